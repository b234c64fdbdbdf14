"""Walls that moving circles never pass, and events when circles touch."""

from engine import App, Stage
from plugins import movement
from plugins.collision.check import check_walls
from plugins.collision.components import Collider, Response, Touch, TouchEnded, Wall, WallHit
from plugins.collision.geometry import closest_point, overlaps
from plugins.collision.rays import RayHit, raycast
from plugins.collision.sweeping import mark_moves, sweep
from plugins.collision.touches import detect_touches
from plugins.collision.walls import Walls

__all__ = [
    "Collider",
    "RayHit",
    "Response",
    "Touch",
    "TouchEnded",
    "Wall",
    "WallHit",
    "Walls",
    "check_walls",
    "closest_point",
    "detect_touches",
    "mark_moves",
    "overlaps",
    "plugin",
    "raycast",
    "sweep",
]


def plugin(app: App) -> None:
    """Sweep each collider's move against the walls, and tell of the colliders that it touched."""
    app.use(movement)
    # "last" of those before `move`, so that no system comes between the two.
    app.add(Stage.MOVE, mark_moves, before=movement.move, place="last")
    app.add(Stage.COLLIDE, sweep, detect_touches, place="first")
    app.add(Stage.CHECK, check_walls)
