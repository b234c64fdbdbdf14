"""A missile chases the mouse. With `--survive`, many do, and the player has to last."""

from engine import App, Input, Quit, Stage, Window, World
from plugins import collision, homing, render

from . import chase, survival, trail
from .options import Options
from .pieces import HEIGHT, WIDTH, Missile, follow_mouse

__all__ = ["Missile", "Options", "plugin"]


def plugin(app: App) -> None:
    """Set up what the two modes share, and then the one that was asked for."""
    options = app.world.resource(Options)
    app.insert(Window(WIDTH, HEIGHT, title="Missile", background="black", cursor=False))
    app.use(homing, collision, render, trail)
    if options.collision == "pymunk":
        from plugins import physics  # here, as pymunk takes a while to import

        app.use(physics)
    app.add(Stage.INPUT, follow_mouse, quit_on_escape)
    app.use(survival if options.survive else chase)


def quit_on_escape(keys: Input, world: World) -> None:
    """End the run."""
    if keys.pressed("escape"):
        world.send(Quit())
