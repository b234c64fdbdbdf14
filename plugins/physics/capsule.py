"""One wall as a pymunk shape, and what pymunk says of a circle beside it."""

from math import hypot, inf

import pymunk
from pymunk import Vec2d

from plugins.collision import Walls

_SHORTEST = 1e-9  # pixels; pymunk's queries miss a segment with no length
_END = pymunk.Circle(pymunk.Body(body_type=pymunk.Body.STATIC), 0)
"""Stands for either end of any wall, since a segment's own query can miss its round ends."""
_END.cache_bb()


class Capsule:
    """A wall on a static body of its own, by which a contact names it."""

    def __init__(self, entity: int, a: Vec2d, b: Vec2d, width: float) -> None:
        self.entity, self.a, self.b, self.half = entity, a, b, width / 2
        self.length = (b - a).length
        self.along = (b - a).normalized()
        self.body = pymunk.Body(body_type=pymunk.Body.STATIC)
        self.id = self.body.id
        self.shape: pymunk.Shape = (
            pymunk.Segment(self.body, a, b, self.half)
            if self.length > _SHORTEST
            else pymunk.Circle(self.body, self.half, a)
        )
        self.shape.friction = self.shape.elasticity = 1  # pymunk multiplies these by the body's

    def separation(self, x: float, y: float) -> tuple[float, float, float]:
        """The distance from the wall's surface to (x, y), and the direction that leads away."""
        found = self.shape.point_query((x, y))
        (ex, ey), dx, dy = self.along, x - self.a.x, y - self.a.y
        if self.length > _SHORTEST and -Walls.SLOP <= dx * ex + dy * ey <= self.length + Walls.SLOP:
            # pymunk's gradient wavers with rounding, which would snag a long slide.
            side = 1 if dx * ey - dy * ex >= 0 else -1
            return found.distance, side * ey, -side * ex
        return found.distance, *found.gradient

    def contact(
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
