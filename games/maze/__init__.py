"""Steer a pentagon among walls that you draw, or race it through a maze."""

from engine import App, Enter, Exit, Stage, Window
from plugins import collision, input, render
from plugins.input import Actions

from . import editing, hud, player, race, saving
from .options import Options, choose_level
from .player import Token
from .race import Phase

__all__ = ["Options", "Phase", "Token", "plugin"]


def plugin(app: App) -> None:
    """Set up the level that the options ask for."""
    options = app.world.resource(Options)
    level = app.world.run(choose_level)
    width, height = level.size
    app.insert(level, Window(width, height, "Maze", background=(255, 255, 255)), Phase.PLAYING)
    app.insert(
        Actions(
            **player.ARROWS,
            erase="mouse_right",
            undo=("ctrl+z", "meta+z"),
            save=("ctrl+s", "meta+s"),
            cancel="escape",
            restart=("r", "pad_start"),
        )
    )

    app.use(render, collision)
    app.use(input, when=Phase.PLAYING)
    if options.collision == "pymunk":
        from plugins import physics

        app.use(physics)

    app.add(Stage.START, race.mark_goals, editing.build_walls, player.spawn_token, hud.spawn_hud)
    app.add(Stage.INPUT, editing.stretch_wall, editing.draw_wall, editing.erase_wall, editing.undo)
    app.add(Stage.INPUT, saving.save, race.restart)
    steer = player.step if level.movement == "step" else player.brake_at_edges
    app.add(Stage.UPDATE, steer, when=Phase.PLAYING)
    app.add(Stage.REACT, player.stay_on_canvas)
    app.add(Stage.REACT, race.run_stopwatch, race.reach_goal, when=Phase.PLAYING)
    app.add(Stage.REACT, hud.show_status)
    app.add(Enter(Phase.WON), player.halt, hud.show_result)
    app.add(Exit(Phase.WON), hud.hide_result)
    app.add(Stage.CHECK, player.check_on_canvas)
