"""`find_path`: one path between two points."""

from itertools import pairwise
from math import atan2, dist, pi, tau
from typing import TypeVar

import numpy as np

from engine import EngineError, World
from plugins.navigation.components import Point, as_point
from plugins.navigation.corners import CENTRE_X, FIRST_X, mitre
from plugins.navigation.obstacles import Floats, enumerate_runs
from plugins.navigation.roadmap import Roadmap, Roadmaps

_MAX_RADIUS = 1e8
_MIN_SAVING = 0.002  # the share of its length that rounding must save to be worth more points
_MAX_TURN = pi / 8  # at one point of a rounded corner; the corner is then 1.3% longer than its arc

_Angle = TypeVar("_Angle", float, Floats)
_Circle = tuple[float, float, float]
"""A centre and a radius, which is negative if the path turns anticlockwise round it."""


def find_path(world: World, start: Point, goal: Point, radius: float = 0) -> list[Point] | None:
    """The points of a near-shortest path for a circle, from `start` to `goal` inclusive.

    Returns None if there is no path, or if the circle would overlap a wall at either end.
    """
    start, goal = as_point(start, "its start"), as_point(goal, "its goal")
    if not 0 <= radius <= _MAX_RADIUS:
        raise EngineError(
            f"cannot find a path for a radius of {radius}; give 0 to {_MAX_RADIUS:,.0f} pixels"
        )
    roadmaps = world.resource(Roadmaps)
    roadmaps.refresh()
    roadmap = roadmaps.roadmap(float(radius))
    if roadmap is None or _is_clear(roadmap, [start, goal]):
        return [start, goal]
    corners = roadmap.route(start, goal)
    if corners is None:
        return None
    path = [start, *_points(corners[:, :CENTRE_X]), goal]
    rounded = _rounded(path, corners)
    is_shorter = _length(rounded) < (1 - _MIN_SAVING) * _length(path)
    return rounded if is_shorter and _is_clear(roadmap, rounded) else path


def _is_clear(roadmap: Roadmap, path: list[Point]) -> bool:
    points = np.array(path)
    return bool(roadmap.are_clear(points[:-1], points[1:]).all())


def _length(path: list[Point]) -> float:
    return sum(dist(a, b) for a, b in pairwise(path))


def _points(array: Floats) -> list[Point]:
    return [(x, y) for x, y in array.tolist()]


def _rounded(path: list[Point], corners: Floats) -> list[Point]:
    """The path pulled tight round the arcs that its corners stand for. It may meet other walls."""
    circles: list[_Circle] = [(*path[0], 0.0)]
    turns = [0.0]
    for (ax, ay), (bx, by), (cx, cy), (x, y, radius) in zip(
        path, path[1:], path[2:], corners[:, CENTRE_X:FIRST_X].tolist(), strict=False
    ):
        is_clockwise = (cx - ax) * (y - by) > (cy - ay) * (x - bx)
        if (x, y) != circles[-1][:2]:
            circles.append((x, y, radius if is_clockwise else -radius))
            turns.append(0.0)
        turns[-1] += _wrapped(atan2(cy - by, cx - bx) - atan2(by - ay, bx - ax))
    circles.append((*path[-1], 0.0))

    rings, before = np.array(circles), np.array(turns[1:])
    while True:
        headings, arcs = _tangents(rings), rings[1:-1]
        turn = before + _wrapped(np.diff(headings) - before)
        touched = turn * arcs[:, 2] > 0
        if touched.all():
            break
        # The tight path would have to follow these arcs backwards, so it does not touch them.
        rings, before = rings[np.pad(touched, 1, constant_values=True)], turn[touched]
    parts = np.ceil(abs(turn) / _MAX_TURN).astype(np.int64)
    arc, part = enumerate_runs(parts)
    sweep = turn[arc] / parts[arc]
    points = mitre(arcs[arc, :2], arcs[arc, 2], headings[arc] - pi / 2 + part * sweep, sweep)
    return [path[0], *_points(points), path[-1]]


def _tangents(circles: Floats) -> Floats:
    """The heading of the line that leaves each circle and meets the next, in radians."""
    dx, dy, offset = np.diff(circles, axis=0).T
    along = np.sqrt(np.maximum(dx * dx + dy * dy - offset * offset, 0))
    headings: Floats = np.arctan2(dy, dx) - np.arctan2(offset, along)
    return headings


def _wrapped(angle: _Angle) -> _Angle:
    return (angle + pi) % tau - pi
