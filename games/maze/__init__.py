"""Steer a pentagon among walls that you draw, or race it through a maze."""

from random import SystemRandom

from engine import App, Enter, Exit, Outside, Rng, Stage, Window
from plugins import collision, input, render
from plugins.input import Actions

from . import editing, hud, player, race, saving
from .options import Options, choose_level
from .player import Token
from .race import Phase

__all__ = ["Options", "Phase", "Token", "plugin"]


def plugin(app: App) -> None:
    """Set up the level that the options ask for, and the menu if a person is playing."""
    options, outside = app.world.resource(Options), app.world.resource(Outside)
    profile = outside.fetch("profile", lambda: _profile(outside))
    if profile and "seed" in profile:
        app.world.resource(Rng).seed(profile["seed"])
    level, file = app.world.run(choose_level)
    width, height = level.size
    app.insert(
        level, file, Window(width, height, "Maze", background=(255, 255, 255)), Phase.PLAYING
    )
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
    app.add(Stage.INPUT, editing.preview_wall, editing.draw_wall, editing.erase_wall)
    app.add(Stage.INPUT, editing.undo_or_redo, saving.save_on_request, race.restart)
    app.add(Stage.UPDATE, player.steer, when=Phase.PLAYING)
    app.add(Stage.REACT, player.stay_on_canvas)
    app.add(Stage.REACT, race.run_stopwatch, race.reach_goal, when=Phase.PLAYING)
    app.add(Stage.REACT, hud.show_status, always=True)
    app.add(Enter(Phase.WON), player.halt)
    app.add(Stage.CHECK, player.check_on_canvas)
    if profile is not None or options.menu:
        from . import screens  # here, so that a run without them starts sooner

        app.use(screens)
    else:
        app.add(Enter(Phase.WON), hud.show_result)
        app.add(Exit(Phase.WON), hud.hide_result)


def _profile(outside: Outside) -> dict[str, int] | None:
    """None unless a person is playing. One who gave no seed gets new mazes in each run."""
    if not outside.has_player:
        return None
    return {} if outside.seed_given else {"seed": SystemRandom().getrandbits(32)}
