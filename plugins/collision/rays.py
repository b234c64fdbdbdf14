"""Casting a ray at the walls."""

from dataclasses import dataclass

from engine import EngineError, Entity, World
from plugins.collision.components import EXTENT, Point
from plugins.collision.geometry import MIN_RADIUS, unit
from plugins.collision.walls import Walls


@dataclass(frozen=True)
class RayHit:
    """Where a ray first met a wall."""

    wall: Entity
    point: Point
    """On the wall's surface."""
    normal: Point
    """Of length 1, out of the wall."""
    distance: float
    """Pixels along the ray."""


def raycast(world: World, start: Point, end: Point, radius: float = 0) -> RayHit | None:
    """The first wall on the way from `start` to `end`, or None if the way is clear.

    With a `radius` it is the way of a circle. From inside a wall, the way out is clear.
    """
    x, y = map(float, start)
    length, ux, uy = unit(end[0] - x, end[1] - y)
    if not (length < float("inf") and abs(ux) + abs(uy) > 0 and 0 <= radius <= EXTENT):
        raise EngineError(
            f"cannot cast a ray of radius {radius} from {start} to {end}; "
            f"give finite points, and a radius of 0 to {EXTENT:,.0f} pixels"
        )
    walls = world.resource(Walls)
    walls.refresh()
    swept = max(float(radius), MIN_RADIUS)
    wall, distance, nx, ny = walls.first_contact(x, y, ux, uy, length, swept)
    if not wall:
        return None
    if distance > 0:  # go the last bit that a thinner ray would have gone
        distance = min(distance + (swept - radius) / max(-(ux * nx + uy * ny), 0.01), length)
    point = (x + ux * distance - nx * radius, y + uy * distance - ny * radius)
    return RayHit(wall, point, (nx, ny), distance)
