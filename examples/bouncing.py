"""Balls that bounce among walls of no thickness. Hold space: no speed gets one through."""

from itertools import pairwise

from engine import App, Events, Input, Query, Rng, Stage, Window, World
from plugins import collision, render
from plugins.collision import Collider, Response, Wall, WallHit
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Line, Text

PEN = [(140, 60), (660, 60), (770, 320), (660, 570), (140, 570), (30, 320), (140, 60)]
CHEVRONS = [[(290, 190), (190, 320), (290, 440)], [(510, 190), (610, 320), (510, 440)]]


def setup(world: World, rng: Rng) -> None:
    world.spawn(Text("Hold space for 30 times the speed", at=(16, 12), size=18))
    for points in (PEN, *CHEVRONS):
        for start, end in pairwise(points):
            color = rng.choice(["tomato", "gold", "mediumspringgreen", "deepskyblue", "orchid"])
            world.spawn(Wall(*start, *end), Line(*start, *end, color, width=2))
    for _ in range(60):
        velocity = Velocity.along(rng.uniform(0, 360), rng.uniform(120, 300))
        world.spawn(Transform(400, 320), velocity, Collider(7, Response.BOUNCE), Circle(7))


def hurry(balls: Query[Velocity], keys: Input) -> None:
    factor = (30 if keys.pressed("space") else 1) / (30 if keys.released("space") else 1)
    for velocity in balls:
        velocity.x *= factor
        velocity.y *= factor


def take_the_walls_color(hits: Events[WallHit], world: World) -> None:
    for hit in hits:
        world.get(hit.entity, Circle).color = world.get(hit.wall, Line).color


def plugin(app: App) -> None:
    app.use(collision, render)
    app.insert(Window(title="Bouncing", background=(16, 18, 32)))
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, hurry)
    app.add(Stage.REACT, take_the_walls_color)
