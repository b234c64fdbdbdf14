"""A game that starts itself: `python standalone.py`. `engine build standalone.py` ships it."""

import engine
from engine import App, Stage, Window, World
from plugins import movement, render
from plugins.movement import Transform, Velocity
from plugins.render import Sprite


def setup(world: World) -> None:
    world.spawn(Transform(200, 150), Velocity(spin=90), Sprite("star.png", scale=4))


def plugin(app: App) -> None:
    app.use(movement, render)
    app.insert(Window(400, 300, title="Standalone"))
    app.add(Stage.START, setup)


if __name__ == "__main__":
    engine.run(plugin)
