"""`--survive`: missiles keep coming, and the score is the time until one hits."""

from engine import App, Enter, Stage
from plugins import audio, particles, saves, timers

from .arena import build_arena
from .attack import launch_missiles, start_attack, warn_of_salvos
from .hud import show_hud, show_ready_screen, show_result, update_clock
from .rounds import Best, Phase, Score, count_time, end_on_hit, keep_best, restart, start_round
from .wrecks import burst_on_impact, burst_the_rest

__all__ = ["build_arena", "plugin", "show_ready_screen"]


def plugin(app: App) -> None:
    """A round is `Phase.PLAYING`, and all that belongs to it is spawned `During` that."""
    app.use(audio, particles, timers)
    app.insert(Phase.PLAYING, Score())
    saves.keep(app, Best)

    app.add(Enter(Phase.PLAYING), start_round, start_attack, show_hud)
    app.add(Stage.UPDATE, count_time, warn_of_salvos, launch_missiles, when=Phase.PLAYING)
    app.add(Stage.REACT, burst_on_impact, end_on_hit, update_clock, when=Phase.PLAYING)

    app.add(Enter(Phase.OVER), burst_the_rest, show_result, keep_best)
    app.add(Stage.INPUT, restart, when=(Phase.READY, Phase.OVER))
