"""Missiles, and anything else that chases an entity."""

from engine import App, Stage
from plugins import movement
from plugins.homing.arrival import announce_arrivals
from plugins.homing.components import Arrived, Homing
from plugins.homing.steering import steer_towards_targets

__all__ = ["Arrived", "Homing", "announce_arrivals", "plugin", "steer_towards_targets"]


def plugin(app: App) -> None:
    """Steer once the game has set its targets going, and report arrivals once walls have acted."""
    app.use(movement)
    app.add(Stage.UPDATE, steer_towards_targets, place="last")
    app.add(Stage.REACT, announce_arrivals, place="first")
