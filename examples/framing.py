"""A camera that keeps two ships in view. Arrows fly one, and Q and E turn the camera."""

from dataclasses import dataclass

from engine import App, Input, Rng, Stage, Time, Window, World
from plugins import input, render
from plugins.input import KeyMovement
from plugins.movement import Transform, Velocity
from plugins.render import Camera, Sprite, Text


@dataclass
class Ship:
    pass


def setup(world: World, rng: Rng) -> None:
    for _ in range(300):
        place = Transform(rng.uniform(-1200, 1200), rng.uniform(-1200, 1200))
        world.spawn(Sprite("star.png", opacity=0.3), place)
    world.spawn(Ship(), Sprite("enemy.png"), Transform(150, 0))
    world.spawn(Ship(), Sprite("ship.png"), Transform(-150, 0), Velocity(), KeyMovement(400))
    world.spawn(Text("Arrows fly · Q and E turn the camera", at=(16, 12), size=18))


def turn_camera(camera: Camera, keys: Input, time: Time) -> None:
    camera.angle += 90 * keys.axis("key_q", "key_e") * time.dt


def plugin(app: App) -> None:
    app.use(input, render)
    app.insert(Window(title="Framing", background=(14, 16, 28)))
    app.insert(Camera(follow=Ship, lag=0.15, dead_zone=(60, 40), zoom_range=(0.25, 1.5)))
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, turn_camera)
