"""A missile chases the mouse. With `--survive`, many do, and the player has to last."""

from engine import App, Input, Outside, Quit, Stage, Window, World
from plugins import collision, homing, render

from . import chase, survival, trail
from .options import Options
from .pieces import HEIGHT, WIDTH, Missile, follow_mouse

__all__ = ["Missile", "Options", "plugin"]


def plugin(app: App) -> None:
    """Set up what both modes share, and then the menus or else the mode that was asked for."""
    options, outside = app.world.resource(Options), app.world.resource(Outside)
    app.insert(Window(WIDTH, HEIGHT, title="Missile", background="black", cursor=False))
    app.use(homing, collision, render, trail)
    if options.collision == "pymunk":
        from plugins import physics  # here, as pymunk takes a while to import

        app.use(physics)
    app.add(Stage.INPUT, follow_mouse, quit_on_escape)
    if outside.fetch("profile", lambda: outside.has_player or None) or options.menu:
        from . import menu  # here, so that a run without it starts sooner

        app.use(survival, chase, menu)
    elif options.survive:
        app.use(survival)
        app.add(Stage.START, survival.build_arena)
    else:
        app.use(chase)
        app.add(Stage.START, chase.launch)


def quit_on_escape(keys: Input, world: World) -> None:
    """End the run."""
    if keys.pressed("escape"):
        world.send(Quit())
