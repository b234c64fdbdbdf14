"""A lamp whose rays end at the first wall. Drag to move it."""

from dataclasses import dataclass
from math import cos, radians, sin

from engine import App, Input, Query, Rng, Stage, Window, World
from plugins import collision, render
from plugins.collision import Wall, raycast
from plugins.render import Line, Text

REACH = 1000


@dataclass
class Lamp:
    x: float = 400
    y: float = 300


@dataclass
class Ray:
    angle: float


def setup(world: World, rng: Rng) -> None:
    world.spawn(Text("Drag to move the lamp", at=(16, 12), size=18))
    for _ in range(14):
        x, y = rng.uniform(80, 720), rng.uniform(80, 520)
        ends = x, y, x + rng.uniform(-120, 120), y + rng.uniform(-120, 120)
        world.spawn(Wall(*ends, width=8), Line(*ends, "steelblue", width=8, layer=1))
    for angle in range(0, 360, 4):
        world.spawn(Ray(angle), Line(0, 0, 0, 0, "gold"))


def carry(lamp: Lamp, keys: Input) -> None:
    if keys.held("mouse_left"):
        lamp.x, lamp.y = keys.mouse


def shine(rays: Query[Ray, Line], lamp: Lamp, world: World) -> None:
    for ray, line in rays:
        far = lamp.x + REACH * cos(radians(ray.angle)), lamp.y + REACH * sin(radians(ray.angle))
        hit = raycast(world, (lamp.x, lamp.y), far)
        line.x1, line.y1 = lamp.x, lamp.y
        line.x2, line.y2 = hit.point if hit else far


def plugin(app: App) -> None:
    app.use(collision, render)
    app.insert(Window(title="Ray cast", background=(16, 18, 32)), Lamp())
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, carry)
    app.add(Stage.REACT, shine)
