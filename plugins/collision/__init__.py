"""Walls and solids that moving circles and boxes never pass, and events when those touch."""

from engine import App, Stage
from plugins import movement
from plugins.collision.check import check_walls
from plugins.collision.components import (
    Collider,
    Crushed,
    Response,
    Solid,
    Touch,
    TouchEnded,
    Wall,
    WallHit,
)
from plugins.collision.geometry import closest_point, overlaps
from plugins.collision.queries import RayHit, nearest, raycast, within
from plugins.collision.segments import Segments
from plugins.collision.solids import record_new_solids
from plugins.collision.sweeping import mark_moves, sweep, sweep_while_paused
from plugins.collision.touches import detect_touches
from plugins.collision.walking import Walking
from plugins.collision.walls import Walls, add_wall_source, wall_segments

__all__ = [
    "Collider",
    "Crushed",
    "RayHit",
    "Response",
    "Segments",
    "Solid",
    "Touch",
    "TouchEnded",
    "Walking",
    "Wall",
    "WallHit",
    "Walls",
    "add_wall_source",
    "check_walls",
    "closest_point",
    "detect_touches",
    "mark_moves",
    "nearest",
    "overlaps",
    "plugin",
    "raycast",
    "sweep",
    "wall_segments",
    "within",
]


def plugin(app: App) -> None:
    """Sweep each collider's move against the walls, and report the colliders that it touched."""
    app.use(movement)
    app.add(Stage.INPUT, record_new_solids, place="first")
    app.add(Stage.COLLIDE, sweep, detect_touches, place="first")
    app.add(Stage.CHECK, check_walls)
    app.use(holding)


def holding(app: App) -> None:
    """A separate plugin that no pause reaches, so that walls hold whenever `move` runs."""
    # "last" of those before `move`, so that no system comes between the two.
    app.add(Stage.MOVE, mark_moves, before=movement.move, place="last", always=True)
    app.add(Stage.COLLIDE, sweep_while_paused, after=detect_touches, place="first", always=True)
