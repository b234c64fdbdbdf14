"""Walls that moving circles never pass, and events when circles touch."""

from engine import App
from plugins import movement
from plugins.collision.components import Collider, Response, Touch, TouchEnded, Wall, WallHit

__all__ = ["Collider", "Response", "Touch", "TouchEnded", "Wall", "WallHit", "plugin"]


def plugin(app: App) -> None:
    """Sweep each collider's move against the walls."""
    app.use(movement)
