"""Lamps that shine while the ring touches them. The arrows move the ring."""

from engine import App, Events, Stage, Window, World
from plugins import collision, input, render
from plugins.collision import Collider, Touch, TouchEnded
from plugins.input import KeyMovement
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Text

LIT, DARK = "gold", (52, 58, 84)


def setup(world: World) -> None:
    world.spawn(Text("Arrows move the ring", at=(16, 12), size=18))
    for x in range(50, 800, 50):
        for y in range(75, 600, 50):
            world.spawn(Transform(x, y), Collider(14, layer="lamp"), Circle(14, DARK))
    ring = Collider(90, touches="lamp")
    world.spawn(Transform(400, 325), Velocity(), KeyMovement(300), ring, Circle(90, outline=3))


def switch_lamps(began: Events[Touch], ended: Events[TouchEnded], world: World) -> None:
    for touch in began:
        world.get(touch.other, Circle).color = LIT
    for parting in ended:
        world.get(parting.other, Circle).color = DARK


def plugin(app: App) -> None:
    app.use(collision, input, render)
    app.insert(Window(title="Touches", background=(16, 18, 32)))
    app.add(Stage.START, setup)
    app.add(Stage.REACT, switch_lamps)
