"""The points at which a shortest path can bend: the nodes of the visibility graph.

A shortest path bends only along the arc round a wall's exposed end. Each arc is covered by the
corners of a polygon drawn outside it. That polygon touches the arc wherever another wall comes
near, so it closes no gap that the circle fits through.
"""

from math import pi, tau
from typing import NamedTuple

import numpy as np

from plugins.navigation.obstacles import (
    ONE_WAY,
    REACH,
    SLOP,
    X2,
    Flags,
    Floats,
    Ints,
    Obstacles,
    enumerate_runs,
    nearby_walls,
    run_starts,
)

MARGIN = 0.002
"""The share of its reach by which a path stays clear of a wall, where there is room."""

X, Y, CENTRE_X, CENTRE_Y, RADIUS, FIRST_X, FIRST_Y, LAST_X, LAST_Y = range(9)
"""The columns of `Corners.table`: the corner, its arc, and the arc's normals at both ends."""

_ROUNDING = 1e-9  # radians
_HALVINGS = 4


class Corners(NamedTuple):
    """Those in a cell of the obstacles' grid are `table[starts[cell]:starts[cell + 1]]`."""

    table: Floats
    starts: Ints


class _Arcs(NamedTuple):
    centre: Floats
    radius: Floats
    start: Floats
    sweep: Floats

    def take(self, which: Ints | Flags) -> "_Arcs":
        return _Arcs(*(field[which] for field in self))

    def divided(self, parts: Ints) -> "_Arcs":
        arc, part = enumerate_runs(parts)
        centre, radius, start, sweep = self.take(arc)
        return _Arcs(centre, radius, start + part * sweep / parts[arc], sweep / parts[arc])


def find_corners(grid: Obstacles) -> Corners:
    """The corners that the circle can stand on."""
    arcs = _split_at_gaps(_exposed_arcs(grid.walls), grid)
    arcs = arcs.divided(np.ceil(arcs.sweep / (pi / 2) - _ROUNDING).astype(np.int64))
    tables = []
    for _halving in range(_HALVINGS):  # a part of an arc may be free although its corner is not
        points = mitre(*arcs)
        point, walls, _ = nearby_walls(grid, points, np.full(len(points), -SLOP / 2))
        free = np.ones(len(points), bool)
        free[point[walls[:, ONE_WAY] == 0]] = False
        normals = _direction(arcs.start), _direction(arcs.start + arcs.sweep)
        tables.append(np.column_stack((points, arcs.centre, arcs.radius, *normals))[free])
        if free.all():
            break
        arcs = arcs.take(~free).divided(np.full(np.count_nonzero(~free), 2))
    table = np.concatenate(tables)
    column, row = ((table[:, :CENTRE_X] - (grid.left, grid.top)) / grid.size).astype(np.int64).T
    cell = column * grid.rows + row
    order = np.argsort(cell, kind="stable")
    return Corners(table[order], run_starts(cell, len(grid.starts) - 1))


def mitre(centre: Floats, radius: Floats, start: Floats, sweep: Floats) -> Floats:
    """Where the tangents at the two ends of each arc meet."""
    return centre + _direction(start + sweep / 2) * (radius / np.cos(sweep / 2))[:, None]


def _direction(angles: Floats) -> Floats:
    return np.column_stack((np.cos(angles), np.sin(angles)))


def _exposed_arcs(walls: Floats) -> _Arcs:
    """Where the walls that share an end leave more than a half turn free between them."""
    along = walls[:, X2:REACH] - walls[:, :X2]
    heading = np.arctan2(along[:, 1], along[:, 0])
    angle = np.concatenate((heading, heading + pi)) % tau
    # The two ends of a wall of no length are kept apart, so that each gives half of its circle.
    is_dot = ~along.any(axis=1)
    kind = np.concatenate((walls[:, ONE_WAY] + 2 * is_dot, walls[:, ONE_WAY] + 4 * is_dot))
    ends = np.concatenate((walls[:, :X2], walls[:, X2:REACH]))
    joints = np.column_stack((ends, np.tile(walls[:, REACH], 2), kind))
    order = np.lexsort((angle, *joints.T))
    joints, angle = joints[order], angle[order]
    is_last = np.append((joints[1:] != joints[:-1]).any(axis=1), True)
    following = np.roll(angle, -1)
    following[is_last] = angle[np.roll(is_last, 1)] + tau
    arcs = _Arcs(joints[:, :2], joints[:, 2], angle + pi / 2, following - angle - pi)
    return arcs.take(arcs.sweep > _ROUNDING)


def _split_at_gaps(arcs: _Arcs, grid: Obstacles) -> _Arcs:
    """Add the margin, and cut each arc at the narrowest point of each gap beside it."""
    arc, walls, towards = nearby_walls(grid, arcs.centre, 1.5 * arcs.radius)
    gap = np.hypot(*towards.T) - walls[:, REACH] - arcs.radius[arc]
    passable = gap > -SLOP
    arc, gap, towards = arc[passable], gap[passable], towards[passable]
    margin = MARGIN * arcs.radius
    np.minimum.at(margin, arc, gap / 2)
    cut = (np.arctan2(towards[:, 1], towards[:, 0]) - arcs.start[arc]) % tau
    inside = cut < arcs.sweep[arc]

    each = np.arange(len(margin))
    arc = np.concatenate((each, each, arc[inside]))
    cut = np.concatenate((np.zeros(len(each)), arcs.sweep, cut[inside]))
    order = np.lexsort((cut, arc))
    arc, cut = arc[order], cut[order]
    sweep = np.diff(cut, append=0)  # negative from the end of one arc to the start of the next
    pieces = _Arcs(arcs.centre[arc], (arcs.radius + margin)[arc], arcs.start[arc] + cut, sweep)
    return pieces.take(sweep > 2 * _ROUNDING)


def is_tangent(table: Floats, corner: int, dx: float, dy: float, slack: float) -> bool:
    """Whether a line that leaves a corner by (dx, dy) goes past its wall and not into it.

    No other line is part of a shortest path. `slack` is a tolerance, as a share of the radius.
    """
    first = dx * float(table[corner, FIRST_X]) + dy * float(table[corner, FIRST_Y])
    last = dx * float(table[corner, LAST_X]) + dy * float(table[corner, LAST_Y])
    tolerance = slack * float(table[corner, RADIUS]) + SLOP
    return min(first, last) <= tolerance and max(first, last) >= -tolerance
