"""Timers, and entities that last for a time or for a state."""

from engine import App, Exit, Stage
from plugins.timers.lifetimes import During, Lifetime, despawn_out_of_state, expire_lifetimes
from plugins.timers.timer import Timer, TimerFired, run_timers, trigger

__all__ = [
    "During",
    "Lifetime",
    "Timer",
    "TimerFired",
    "despawn_out_of_state",
    "expire_lifetimes",
    "plugin",
    "run_timers",
    "trigger",
]


def plugin(app: App) -> None:
    """Fire timers before the game updates, and despawn entities after it has reacted."""
    app.add(Stage.UPDATE, run_timers, place="first")
    app.add(Stage.REACT, expire_lifetimes, place="last")
    app.add(Exit(), despawn_out_of_state)
