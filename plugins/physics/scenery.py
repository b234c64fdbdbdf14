"""The walls in the pymunk space. This is the variant that `Walls` hands its questions to."""

from math import inf

import pymunk
from pymunk import Vec2d

from plugins.physics.capsule import Capsule

WALL = 1 << 31
"""The filter category of walls."""
_ONLY_WALLS = pymunk.ShapeFilter(mask=WALL)
_FIRST_STRIDE = 64.0  # pixels

Joint = tuple[Vec2d, float]


class Scenery:
    """A capsule for each `Wall`."""

    def __init__(self, space: pymunk.Space) -> None:
        self.capsules: dict[int, Capsule] = {}
        self.version = 0
        """Goes up with each change."""
        self._space = space
        self._by_shape: dict[pymunk.Shape, Capsule] = {}
        self._joints: dict[Joint, list[Capsule]] = {}
        """The walls of one width that end at one point."""
        self._unwelded: set[Capsule] = set()

    def add(self, wall: int, x1: float, y1: float, x2: float, y2: float, width: float) -> None:
        capsule = Capsule(wall, Vec2d(x1, y1), Vec2d(x2, y2), width)
        capsule.shape.filter = pymunk.ShapeFilter(categories=WALL)
        self.capsules[wall] = self._by_shape[capsule.shape] = capsule
        self._space.add(capsule.body, capsule.shape)
        for joint in _joints_of(capsule):
            self._joints.setdefault(joint, []).append(capsule)
            self._unwelded.update(self._joints[joint])
        self.version += 1

    def remove(self, wall: int) -> None:
        capsule = self.capsules.pop(wall)
        del self._by_shape[capsule.shape]
        self._space.remove(capsule.shape, capsule.body)
        for joint in _joints_of(capsule):
            self._joints[joint].remove(capsule)
            self._unwelded.update(self._joints[joint])
            if not self._joints[joint]:
                del self._joints[joint]
        self._unwelded.discard(capsule)
        self.version += 1

    def weld(self) -> None:
        """Tell pymunk which walls continue which, or sliding bodies would trip on the seams."""
        for capsule in self._unwelded:
            assert isinstance(capsule.shape, pymunk.Segment)
            a, b = capsule.a, capsule.b
            capsule.shape.set_neighbors(self._beyond(capsule, a, b), self._beyond(capsule, b, a))
        self._unwelded.clear()

    def neighbours(
        self, x: float, y: float, within: float
    ) -> list[tuple[int, float, float, float, float]]:
        near = []
        for capsule in self._in_box(x, y, x, y, within):
            gap, nx, ny = capsule.separation(x, y)
            if gap < within:
                near.append((capsule.entity, gap + capsule.half, capsule.half, nx, ny))
        return near

    def first_contact(
        self, x: float, y: float, ux: float, uy: float, length: float, radius: float
    ) -> tuple[int, float, float, float]:
        nearest, searched = (inf, 0), 0.0
        while searched < length and searched <= nearest[0]:
            begin, searched = searched, min(2 * searched + _FIRST_STRIDE, length)
            box = (x + ux * begin, y + uy * begin, x + ux * searched, y + uy * searched)
            for capsule in self._in_box(*box, radius):
                travel = capsule.contact(x, y, ux, uy, length, radius)
                nearest = min(nearest, (travel, capsule.entity))
        travel, wall = nearest
        if not wall:
            return 0, length, 0.0, 0.0
        return wall, travel, *self.capsules[wall].separation(x + ux * travel, y + uy * travel)[1:]

    def _in_box(self, x1: float, y1: float, x2: float, y2: float, pad: float) -> list[Capsule]:
        box = pymunk.BB(min(x1, x2) - pad, min(y1, y2) - pad, max(x1, x2) + pad, max(y1, y2) + pad)
        shapes = self._space.bb_query(box, _ONLY_WALLS)
        return [self._by_shape[shape] for shape in shapes if shape in self._by_shape]

    def _beyond(self, capsule: Capsule, end: Vec2d, other_end: Vec2d) -> Vec2d:
        """Where the wall goes on from `end`. pymunk ignores the round end on that side."""
        onward = end - other_end
        others = [each for each in self._joints[end, capsule.half] if each is not capsule]
        ways = [each.along if each.a == end else -each.along for each in others]
        turns = [onward.cross(way) for way in ways]
        if not ways:
            return end
        if min(turns) < 0 < max(turns):  # as at the stem of a T, the others hide all of the end
            return end + onward
        return end + max(ways, key=onward.dot)


def _joints_of(capsule: Capsule) -> list[Joint]:
    is_segment = isinstance(capsule.shape, pymunk.Segment)
    return [(end, capsule.half) for end in (capsule.a, capsule.b) if is_segment]
