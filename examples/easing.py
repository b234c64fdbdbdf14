"""One tween, there and back, with each easing curve."""

from engine import App, Stage, Window, World
from plugins import render, tween
from plugins.movement import Transform
from plugins.render import Circle, Line, Text
from plugins.tween import Ease, Tween


def line_up(world: World) -> None:
    for row, ease in enumerate(Ease):
        y = 30 + 30 * row
        world.spawn(Text(ease.name, at=(20, y), size=15, anchor=(0, 0.5)))
        world.spawn(Line(300, y, 640, y, "gray30", width=2))
        slide = Tween(Transform, {"x": 640}, 1.5, ease, yoyo=True, repeat=True)
        world.spawn(Transform(300, y), Circle(9, "gold"), slide)


def plugin(app: App) -> None:
    app.use(tween, render)
    app.insert(Window(title="Easing", background=(16, 20, 32)))
    app.add(Stage.START, line_up)
