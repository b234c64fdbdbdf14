"""Lights, and the shadows that walls cast. The white light follows the mouse."""

from dataclasses import dataclass
from itertools import pairwise

from engine import App, Query, Stage, Window, World
from plugins import collision, render
from plugins.collision import Wall
from plugins.movement import Transform
from plugins.render import Ambient, Circle, Light, Line, Sprite, Text, View


@dataclass
class Torch:
    """Marks the light that follows the mouse."""


def setup(world: World) -> None:
    for x, y in ((220, 160), (520, 200), (360, 400)):
        corners = [(x, y), (x + 70, y), (x + 70, y + 70), (x, y + 70), (x, y)]
        for start, end in pairwise(corners):
            world.spawn(Wall(*start, *end), Line(*start, *end, "white", width=3))
    for color, at in (("tomato", Transform(130, 420)), ("dodgerblue", Transform(660, 400))):
        world.spawn(Light(380, color, shadows=True), Circle(8, "white"), at)
    glow = Sprite("coin.png", blend="add")
    world.spawn(Torch(), Light(320, "gray80", shadows=True), glow, Transform(400, 280))
    world.spawn(Text("The HUD is not lit", at=(16, 12)))


def carry(torches: Query[Torch, Transform], view: View) -> None:
    for _, at in torches:
        if view.mouse != (0, 0):
            at.x, at.y = view.mouse


def plugin(app: App) -> None:
    app.use(collision, render)
    app.insert(Window(title="Lights", background=(170, 165, 150)), Ambient((30, 32, 50)))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, carry)
