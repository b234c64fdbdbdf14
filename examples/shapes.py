"""Shapes and text, in layers."""

from engine import App, Stage, Window, World
from plugins import render
from plugins.movement import Transform, Velocity
from plugins.render import Circle, Line, Polygon, Rectangle, Text


def setup(world: World) -> None:
    world.spawn(Text("Shapes", at=(400, 40), size=48, anchor=(0.5, 0)))
    world.spawn(Line(80, 120, 720, 120, "slategray", width=2))
    for y, outline in ((230, 0), (410, 4)):
        shapes = (
            Circle(55, "tomato", outline),
            Rectangle(110, 70, "gold", outline, corner=12),
            Polygon.regular(5, 60, color="mediumseagreen", outline=outline),
            Polygon([(65, 0), (-45, 45), (-20, 0), (-45, -45)], "dodgerblue", outline),
        )
        for column, shape in enumerate(shapes):
            world.spawn(shape, Transform(145 + 170 * column, y), Velocity(spin=30))
    # Spawned last, it would be on top but for its layer.
    world.spawn(Rectangle(640, 180, "white", corner=24, opacity=0.1, layer=-1), Transform(400, 320))
    world.spawn(Text("Text turns too", color="plum"), Transform(400, 535, angle=-5))


def plugin(app: App) -> None:
    app.use(render)
    app.insert(Window(title="Shapes", background=(22, 26, 40)))
    app.add(Stage.START, setup)
