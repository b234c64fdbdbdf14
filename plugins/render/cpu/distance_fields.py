"""Shapes as signed distance fields: how far each point is outside the edge, in screen pixels."""

from functools import lru_cache
from math import hypot
from typing import NamedTuple, TypeAlias

import numpy as np

from plugins.render.arrays import Floats

Points: TypeAlias = list[tuple[float, float]]
"""A figure's `corners` are points whose hull holds all of it."""


class Box(NamedTuple):
    """A rectangle with round corners. A circle is one that is all corners."""

    left: float
    top: float
    width: float
    height: float
    corner: float

    def corners(self) -> Points:
        return _corners(self.left, self.top, self.left + self.width, self.top + self.height)

    def distance(self, x: Floats, y: Floats) -> Floats:
        half_width, half_height = self.width / 2, self.height / 2
        corner = min(max(self.corner, 0), half_width, half_height)
        past_x = abs(x - (self.left + half_width)) - (half_width - corner)
        past_y = abs(y - (self.top + half_height)) - (half_height - corner)
        outside = np.sqrt(np.maximum(past_x, 0) ** 2 + np.maximum(past_y, 0) ** 2)
        distance: Floats = outside + np.minimum(np.maximum(past_x, past_y), 0) - corner
        return distance


class Capsule(NamedTuple):
    """All within half of `width` of the segment from the origin to (x, y)."""

    x: float
    y: float
    width: float

    def corners(self) -> Points:
        half = self.width / 2
        return _corners(
            min(self.x, 0) - half,
            min(self.y, 0) - half,
            max(self.x, 0) + half,
            max(self.y, 0) + half,
        )

    def distance(self, x: Floats, y: Floats) -> Floats:
        return np.sqrt(_squared_to_segment(x, y, self.x, self.y)) - self.width / 2


class Corners(NamedTuple):
    """A polygon, enlarged by `zoom`. Where it crosses itself, every other region is inside."""

    points: tuple[tuple[float, float], ...]
    zoom: float

    def corners(self) -> Points:
        return [(x * self.zoom, y * self.zoom) for x, y in self.points]

    def distance(self, x: Floats, y: Floats) -> Floats:
        points = self.corners()
        least = np.full(np.broadcast(x, y).shape, np.inf)
        inside = np.zeros(least.shape, bool)
        for (x1, y1), (x2, y2) in zip(points, points[1:] + points[:1], strict=True):
            np.minimum(least, _squared_to_segment(x - x1, y - y1, x2 - x1, y2 - y1), out=least)
            if y1 != y2:
                inside ^= ((y < y1) != (y < y2)) & (x < x1 + (y - y1) * ((x2 - x1) / (y2 - y1)))
        distance: Floats = np.sqrt(least) * np.where(inside, -1, 1)
        return distance


Figure: TypeAlias = Box | Capsule | Corners


@lru_cache(4096)
def reach_of(points: tuple[tuple[float, float], ...]) -> float:
    """The distance from the origin to the farthest point."""
    return max(hypot(x, y) for x, y in points)


def _corners(left: float, top: float, right: float, bottom: float) -> Points:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _squared_to_segment(x: Floats, y: Floats, end_x: float, end_y: float) -> Floats:
    length = end_x * end_x + end_y * end_y or 1
    along = (x * (end_x / length) + y * (end_y / length)).clip(0, 1)
    squared: Floats = (x - along * end_x) ** 2 + (y - along * end_y) ** 2
    return squared
