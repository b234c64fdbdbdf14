"""Distance and time of impact between a circle and one wall, as pure functions.

A wall is a segment from (x1, y1) to (x2, y2). A circle touches it when its centre is `reach` from
that segment: its radius plus half the wall's width.
"""

from math import inf, sqrt
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from plugins.collision.components import Point, Wall

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Segment: TypeAlias = tuple[float, float, float, float]

SLOP = 1e-6
"""Pixels of overlap that count as touching, so that rounding never snags a circle."""

GRAZE = 1e-9
"""The sine of an angle too slight to count as heading into a wall."""

MIN_RADIUS = 1e-3
"""A point is swept as a circle of this size, so that it is always on one side of a line."""


def closest_point(x: float, y: float, wall: Wall) -> Point:
    """The point of the wall's centre line that is nearest to (x, y)."""
    return project(x, y, (wall.x1, wall.y1, wall.x2, wall.y2))


def overlaps(x: float, y: float, radius: float, wall: Wall) -> bool:
    """Whether a circle at (x, y) overlaps the wall. Touching is not overlapping."""
    reach = radius + wall.width / 2
    return distance_squared(x, y, (wall.x1, wall.y1, wall.x2, wall.y2)) < reach * reach


def project(x: float, y: float, segment: Segment) -> Point:
    """The nearest point of a segment."""
    x1, y1, x2, y2 = segment
    ex, ey = x2 - x1, y2 - y1
    along, whole = (x - x1) * ex + (y - y1) * ey, ex * ex + ey * ey
    t = min(max(along, 0.0), whole) / whole if whole > 0 else 0.0
    return x1 + t * ex, y1 + t * ey


def distance_squared(x: float, y: float, segment: Segment) -> float:
    near_x, near_y = project(x, y, segment)
    return (x - near_x) * (x - near_x) + (y - near_y) * (y - near_y)


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1]


def deflect(vector: Point, normal: Point, times: float) -> Point:
    """Remove the part of a vector that heads into a wall: once to slide, twice to bounce."""
    into = min(dot(vector, normal), 0.0) * times
    return vector[0] - into * normal[0], vector[1] - into * normal[1]


def unit(dx: float, dy: float) -> tuple[float, float, float]:
    """A vector's length and direction, without overflow. A zero vector points down."""
    scale = max(abs(dx), abs(dy))
    if scale == 0:
        return 0.0, 0.0, 1.0
    dx, dy = dx / scale, dy / scale
    length = sqrt(dx * dx + dy * dy)
    return length * scale, dx / length, dy / length


def separation(x: float, y: float, segment: Segment) -> tuple[float, float, float]:
    """The distance from a segment to (x, y), and the direction that leads away from it."""
    x1, y1, x2, y2 = segment
    length, ex, ey = unit(x2 - x1, y2 - y1)
    along = (x - x1) * ex + (y - y1) * ey
    if length == 0 or along < -SLOP:
        return unit(x - x1, y - y1)
    if along > length + SLOP:
        return unit(x - x2, y - y2)
    across = (x - x1) * ey - (y - y1) * ex
    return (across, ey, -ex) if across >= 0 else (-across, -ey, ex)


def cast_circle(
    x: float,
    y: float,
    ux: float,
    uy: float,
    length: float,
    radius: float,
    segment: Segment,
    half: float,
) -> tuple[float, float, float]:
    """`impact_distance`, and the normal at the impact."""
    travel = impact_distance(x, y, ux, uy, length, radius + half, segment)
    if travel == inf:
        return inf, 0.0, 0.0
    _, nx, ny = separation(x + ux * travel, y + uy * travel, segment)
    return travel, nx, ny


def impact_distance(
    x: float, y: float, ux: float, uy: float, length: float, reach: float, segment: Segment
) -> float:
    """How far a circle goes in direction (ux, uy) until a wall is in its way; else infinity.

    A wall that the next `length` pixels would only graze is not in the way. Nor is one that the
    circle already overlaps, so long as it goes no deeper.
    """
    distance, nx, ny = separation(x, y, segment)
    if distance <= reach - SLOP:
        return 0.0 if ux * nx + uy * ny < -GRAZE else inf
    if _entry(x, y, ux, uy, reach - SLOP, segment) >= length:
        return inf
    return 0.0 if distance <= reach else _entry(x, y, ux, uy, reach, segment)


def _entry(x: float, y: float, ux: float, uy: float, reach: float, segment: Segment) -> float:
    """How far a ray from outside goes until it is within `reach` of a segment."""
    x1, y1, x2, y2 = segment
    length, ex, ey = unit(x2 - x1, y2 - y1)
    across, drift = (x - x1) * ey - (y - y1) * ex, ux * ey - uy * ex
    if across < 0:
        across, drift = -across, -drift
    if drift < -1e-30:  # any less, and the division could overflow
        travel = max(across - reach, 0.0) / -drift
        if 0 <= (x - x1) * ex + (y - y1) * ey + travel * (ux * ex + uy * ey) <= length:
            return travel
    return min(
        entry_to_disc(x1 - x, y1 - y, ux, uy, reach), entry_to_disc(x2 - x, y2 - y, ux, uy, reach)
    )


def entry_to_disc(x: float, y: float, ux: float, uy: float, radius: float) -> float:
    """How far a ray from the origin goes until it meets the disc at (x, y); else infinity."""
    ahead, aside = x * ux + y * uy, abs(x * uy - y * ux)
    if ahead <= 0 or aside > radius:
        return inf
    return max(ahead - sqrt((radius - aside) * (radius + aside)), 0.0)
