"""Distance and time of impact between a circle and one wall, by pymunk's shape queries."""

from functools import lru_cache
from math import hypot, inf
from typing import TypeAlias

import pymunk
from pymunk import Vec2d

from plugins.collision import Walls

Segment: TypeAlias = tuple[float, float, float, float]

_SHORTEST = 1e-9  # pixels; pymunk's queries miss a segment with no length
_END = pymunk.Circle(pymunk.Body(body_type=pymunk.Body.STATIC), 0)
"""Stands for either end of any wall, since a segment's own query can miss its round ends."""
_END.cache_bb()


def wall_shape(body: pymunk.Body, segment: Segment, half: float) -> pymunk.Shape:
    """The pymunk shape of a wall that is `half` thick on each side of a segment."""
    a, b = Vec2d(*segment[:2]), Vec2d(*segment[2:])
    if (b - a).length > _SHORTEST:
        return pymunk.Segment(body, a, b, half)
    return pymunk.Circle(body, half, a)


def circle_distance(
    x: float, y: float, segment: Segment, half: float
) -> tuple[float, float, float]:
    """The distance from a wall's centre line to (x, y), and the direction that leads away."""
    gap, nx, ny = _capsule(segment, half).separation(x, y)
    return gap + half, nx, ny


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
    """How far a circle goes in direction (ux, uy) until it hits a wall, and the normal there."""
    capsule = _capsule(segment, half)
    travel = capsule.impact_distance(x, y, ux, uy, length, radius)
    if travel == inf:
        return inf, 0.0, 0.0
    return travel, *capsule.separation(x + ux * travel, y + uy * travel)[1:]


class _Capsule:
    """A wall as a shape that is in no space."""

    def __init__(self, segment: Segment, half: float) -> None:
        self.a, self.b, self.half = Vec2d(*segment[:2]), Vec2d(*segment[2:]), half
        self.length = (self.b - self.a).length
        self.along = (self.b - self.a).normalized()
        self.shape = wall_shape(pymunk.Body(body_type=pymunk.Body.STATIC), segment, half)
        self.shape.cache_bb()

    def separation(self, x: float, y: float) -> tuple[float, float, float]:
        """The distance from the wall's surface to (x, y), and the direction that leads away."""
        found = self.shape.point_query((x, y))
        (ex, ey), dx, dy = self.along, x - self.a.x, y - self.a.y
        if self.length > _SHORTEST and -Walls.SLOP <= dx * ex + dy * ey <= self.length + Walls.SLOP:
            # pymunk's gradient wavers with rounding, which would snag a long slide.
            side = 1 if dx * ey - dy * ex >= 0 else -1
            return found.distance, side * ey, -side * ex
        return found.distance, *found.gradient

    def impact_distance(
        self, x: float, y: float, ux: float, uy: float, length: float, radius: float
    ) -> float:
        """How far a circle goes in direction (ux, uy) until this wall is in its way; else infinity.

        For a circle in contact pymunk reports a hit at once, even if it is leaving; and for one a
        rounding error from contact, none. So the question is put for a circle smaller by the slop,
        and an overlap that comes near to that is judged by direction.
        """
        gap, nx, ny = self.separation(x, y)
        if gap <= radius - 0.75 * Walls.SLOP:
            return 0.0 if ux * nx + uy * ny < -Walls.GRAZE else inf
        if gap - radius >= length:
            return inf
        sunk = self._entry(x, y, ux, uy, radius - Walls.SLOP)
        if sunk >= length:
            return inf
        touched = self._entry(x, y, ux, uy, radius) if gap > radius else 0.0
        return touched if touched <= sunk else gap - radius

    def _entry(self, x: float, y: float, ux: float, uy: float, radius: float) -> float:
        """Each query is cut to the wall's size: pymunk loses digits on long ones and tiny ones."""
        reach, travel = radius + self.half, inf
        for end in (self.a, self.b):
            dx, dy = end.x - x, end.y - y
            ahead, aside = dx * ux + dy * uy, dx * uy - dy * ux
            if ahead > 0 and abs(aside) <= reach:
                hit = _END.segment_query((-2 * reach, aside), (0, aside), reach)
                travel = min(travel, max(ahead - 2 * reach * (1 - hit.alpha), 0) if hit else inf)
        if self.length > _SHORTEST:
            far = hypot(self.a.x - x, self.a.y - y) + self.length + reach
            hit = self.shape.segment_query((x, y), (x + ux * far, y + uy * far), radius)
            if hit and abs(hit.normal.dot(self.along)) < 1e-12:  # its side, not an end
                travel = min(travel, hit.alpha * far)
        return travel


_capsule = lru_cache(maxsize=16_384)(_Capsule)
