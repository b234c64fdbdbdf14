"""Positions, and velocities that change them."""

from engine import App, Stage
from plugins.movement.components import Transform, Velocity
from plugins.movement.interpolation import drawn, remember_positions, teleport, teleported
from plugins.movement.motion import move

__all__ = ["Transform", "Velocity", "drawn", "move", "plugin", "teleport", "teleported"]


def plugin(app: App) -> None:
    """Move each entity with a `Transform` and a `Velocity`."""
    app.use(between_ticks)
    app.add(Stage.MOVE, move)


def between_ticks(app: App) -> None:
    """A plugin apart, so that it goes on when a game pauses `movement`."""
    app.add(Stage.INPUT, remember_positions, place="first", always=True)
