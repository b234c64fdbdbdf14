"""The editor's settings: what the left button does, and what a point snaps to."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from typing import Self

import numpy as np

from engine import AutoResource, World
from plugins.collision import wall_segments

from .levels import Level, Point

SNAP_REACH = 12
"""Pixels from a wall's end."""


class Tool(Enum):
    """What the left button places."""

    WALL = "Walls"
    START = "Start"
    GOAL = "Goals"


@dataclass(frozen=True)
class Grid:
    """Lines `spacing` pixels apart, two of which cross at (x, y)."""

    x: float
    y: float
    spacing: float

    @classmethod
    def of(cls, level: Level) -> Self:
        """The cells of a square maze, and for any other level cells that the token fits."""
        across = [(x1, y1, abs(x2 - x1)) for x1, y1, x2, y2, _ in level.walls if y1 == y2]
        for length, count in Counter(round(wall[2], 6) for wall in across).most_common(1):
            if count > len(level.walls) / 5 and 2 < length / level.radius <= 5:
                return cls(*next(wall for wall in across if round(wall[2], 6) == length))
        return cls(0, 0, max(3 * level.radius, 4))

    def nearest(self, point: Point, offset: float = 0) -> Point:
        """The nearest crossing, or with an `offset` of 0.5 the nearest middle of a cell."""
        x, y = (
            origin + self.spacing * (round((value - origin) / self.spacing - offset) + offset)
            for value, origin in zip(point, (self.x, self.y), strict=True)
        )
        return x, y


@dataclass
class Editor(AutoResource):
    """By default, walls are drawn exactly where the mouse goes. The menu changes that."""

    __state__ = None  # replays of version 0.1 do not have this resource

    tool: Tool = Tool.WALL
    grid: Grid | None = None
    """What points snap to, if anything."""
    snap_to_ends: bool = False
    area: tuple[int, int] | None = None
    """The size of the canvas, if the window has more in it than that."""

    def covers(self, point: Point) -> bool:
        """Whether a point of the window is on the canvas."""
        return self.area is None or (point[0] < self.area[0] and point[1] < self.area[1])

    def line(
        self, start: Point, end: Point, world: World
    ) -> tuple[float, float, float, float] | None:
        """The line that a drag stands for. None if it began off the canvas or snaps to a point."""
        first, last = self.snap(start, world), self.snap(end, world)
        collapsed = first == last and start != end
        return (*first, *last) if self.covers(start) and not collapsed else None

    def snap(self, point: Point, world: World) -> Point:
        """A wall's end nearby wins over the grid."""
        if self.snap_to_ends and len(ends := wall_segments(world).ends.reshape(-1, 2)):
            distances = np.hypot(*(ends - point).T)
            if distances.min() <= SNAP_REACH:
                x, y = ends[distances.argmin()].tolist()
                return x, y
        x, y = self.grid.nearest(point) if self.grid else point
        if self.area is None:
            return x, y
        return min(max(x, 0), self.area[0]), min(max(y, 0), self.area[1])
