"""A camera that follows a ship through a large world, under a HUD that stays put."""

from dataclasses import dataclass

from engine import App, Input, Query, Rng, Stage, Window, World
from plugins import input, render
from plugins.input import KeyMovement
from plugins.movement import Transform, Velocity
from plugins.render import Camera, Line, Sprite, Text, View

SIDE = 3000
HELP = "Arrows fly · Wheel zooms · Space shakes · The star marks the mouse"


@dataclass
class Marker:
    pass


def setup(world: World, rng: Rng) -> None:
    for step in range(0, SIDE + 1, 200):
        world.spawn(Line(step, 0, step, SIDE, "#252b42"))
        world.spawn(Line(0, step, SIDE, step, "#252b42"))
    for _ in range(200):
        place = Transform(rng.uniform(0, SIDE), rng.uniform(0, SIDE), rng.uniform(0, 360))
        world.spawn(Sprite("rock.png"), place, Velocity(spin=rng.uniform(-40, 40)))
    middle = Transform(SIDE / 2, SIDE / 2)
    ship = world.spawn(KeyMovement(400), Sprite("ship.png", layer=1), middle, Velocity())
    world.insert(Camera(follow=ship, lag=0.2, bounds=(0, 0, SIDE, SIDE)))
    world.spawn(Marker(), Sprite("star.png"), Transform())
    world.spawn(Text(HELP, at=(16, 12), size=18))


def face_forwards(ships: Query[KeyMovement, Transform, Velocity]) -> None:
    for _, at, velocity in ships:
        if velocity.x or velocity.y:
            at.angle = at.angle_to(at.x + velocity.x, at.y + velocity.y)


def work_camera(camera: Camera, keys: Input) -> None:
    camera.zoom = min(max(camera.zoom * 1.1**keys.wheel, 0.25), 3)
    if keys.pressed("space"):
        camera.shake(12)


def point(markers: Query[Marker, Transform], view: View) -> None:
    for _, at in markers:
        at.x, at.y = view.mouse


def plugin(app: App) -> None:
    app.use(input, render)
    app.insert(Window(title="Camera", background=(14, 16, 28)))
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, face_forwards, point, work_camera)
