"""The walls, grown by a circle's radius and indexed in a uniform grid.

A circle fits where its centre is outside every grown wall, so the rest of the plugin moves points.
"""

from math import floor, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

SLOP = 2e-6
"""Pixels of overlap that count as touching: a little more than collision may leave behind."""

MIN_RADIUS = 1e-3
"""A point travels as a circle of this size, as in collision, so it never lies on a wall."""

X1, Y1, X2, Y2, REACH, ONE_WAY = range(6)
"""The columns of `Obstacles.walls`. `REACH` is half the wall's width plus the circle's radius."""

_MIN_CELLS = 64


class Obstacles(NamedTuple):
    """Cell `column * rows + row` holds the walls `members[starts[cell]:starts[cell + 1]]`."""

    walls: Floats
    left: float
    top: float
    size: float
    columns: int
    rows: int
    starts: Ints
    members: Ints


def index_walls(walls: Floats) -> Obstacles:
    """Put each wall in every cell that it reaches, with about as many cells as walls."""
    ends, reach = walls[:, :REACH].reshape(-1, 2, 2), walls[:, REACH]
    low = (ends.min(axis=1) - 2 * reach[:, None]).min(axis=0)
    span = (ends.max(axis=1) + 2 * reach[:, None]).max(axis=0) - low
    cells = max(len(walls), _MIN_CELLS)
    size = float(max(sqrt(span.prod() / cells), span.max() / cells, 2 * reach.mean()))
    left, top = (low - size).tolist()  # an empty cell on every side
    columns, rows = (int(each / size) + 3 for each in span)
    grid = Obstacles(walls, left, top, size, columns, rows, np.zeros(0, int), np.zeros(0, int))

    # Pieces no longer than a cell keep a diagonal wall out of most of its bounding box.
    along = ends[:, 1] - ends[:, 0]
    pieces = (abs(along).max(axis=1) / size).astype(np.int64) + 1
    wall, piece = enumerate_runs(pieces)
    half = along[wall] / (2 * pieces[wall, None])
    centres = ends[wall, 0] + (2 * piece[:, None] + 1) * half
    box, cell = _cells_of_boxes(grid, centres, abs(half) + reach[wall, None] + size * 1e-6)
    pairs = np.sort(cell * len(walls) + wall[box])
    cell, members = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(walls))
    starts = np.searchsorted(cell, np.arange(columns * rows + 1))
    return grid._replace(starts=starts, members=members)


def enumerate_runs(counts: Ints) -> tuple[Ints, Ints]:
    """Every pair (i, k) with k < counts[i], as two arrays."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def _cells_of_boxes(grid: Obstacles, centres: Floats, halves: Floats) -> tuple[Ints, Ints]:
    """Every pair of a box and a cell that it overlaps."""
    origin, last = (grid.left, grid.top), (grid.columns - 1, grid.rows - 1)
    low = ((centres - halves - origin) / grid.size).clip(0, last).astype(np.int64)
    high = ((centres + halves - origin) / grid.size).clip(0, last).astype(np.int64)
    counts = high - low + 1
    box, number = enumerate_runs(counts.prod(axis=1))
    column, row = np.divmod(number, counts[box, 1])
    return box, (low[box, 0] + column) * grid.rows + low[box, 1] + row


def nearby_walls(grid: Obstacles, points: Floats, within: Floats) -> tuple[Ints, Floats, Floats]:
    """Each pair of a point and a grown wall that is less than `within` from it.

    Returns the point's number, the wall, and the vector from the point to the wall's centre line.
    """
    point, cell = _cells_of_boxes(grid, points, within[:, None])
    visit, number = enumerate_runs(grid.starts[cell + 1] - grid.starts[cell])
    point, walls = point[visit], grid.walls[grid.members[grid.starts[cell[visit]] + number]]
    first, along = walls[:, :X2] - points[point], walls[:, X2:REACH] - walls[:, :X2]
    share = -(first * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-300)
    towards = first + share.clip(0, 1)[:, None] * along
    near = np.hypot(*towards.T) - walls[:, REACH] < within[point]
    return point[near], walls[near], towards[near]


def is_clear(grid: Obstacles, ax: float, ay: float, bx: float, by: float, lenient: bool) -> bool:
    """Whether the circle can go straight from a to b.

    With `lenient`, it may overlap a wall as deeply as it does at a or at b.
    """
    walls, left, top, size, columns, rows, starts, members = grid
    u1, v1, u2, v2 = (ax - left) / size, (ay - top) / size, (bx - left) / size, (by - top) / size
    first, last = cell_along(u1, columns), cell_along(u2, columns)
    across, down = 1 if last >= first else -1, 1 if v2 >= v1 else -1
    row, tested = cell_along(v1, rows), -1
    for column in range(first, last + across, across):
        leaves = v2
        if column != last:
            leaves = v1 + (v2 - v1) * (column + max(across, 0) - u1) / (u2 - u1)
        enters, row = row, cell_along(leaves, rows)
        for cell in range(column * rows + enters, column * rows + row + down, down):
            for member in range(starts[cell], starts[cell + 1]):
                wall = int(members[member])
                if wall != tested and _blocks(walls, wall, ax, ay, bx, by, lenient):
                    return False
                tested = wall
    return True


def cell_along(place: float, count: int) -> int:
    """The column or row at a place measured in cells, or the nearest one."""
    return floor(min(max(place, 0.0), count - 1.0))


def _blocks(
    walls: Floats, wall: int, ax: float, ay: float, bx: float, by: float, lenient: bool
) -> bool:
    reach = float(walls[wall, REACH])
    x1, x2 = float(walls[wall, X1]), float(walls[wall, X2])
    if min(x1, x2) - reach > max(ax, bx) or max(x1, x2) + reach < min(ax, bx):
        return False
    y1, y2 = float(walls[wall, Y1]), float(walls[wall, Y2])
    if min(y1, y2) - reach > max(ay, by) or max(y1, y2) + reach < min(ay, by):
        return False
    dx, dy, ex, ey = bx - ax, by - ay, x2 - x1, y2 - y1
    side1, side2 = dx * (y1 - ay) - dy * (x1 - ax), dx * (y2 - ay) - dy * (x2 - ax)
    aside = reach * sqrt(dx * dx + dy * dy)
    if min(side1, side2) > aside or max(side1, side2) < -aside:
        return False
    behind_a, behind_b = ex * (ay - y1) - ey * (ax - x1), ex * (by - y1) - ey * (bx - x1)
    if walls[wall, ONE_WAY] and (behind_a > 0 or behind_b <= behind_a):
        return False
    if side1 * side2 < 0 and behind_a * behind_b < 0:
        return True
    at_ends = min(_distance(ax - x1, ay - y1, ex, ey), _distance(bx - x1, by - y1, ex, ey))
    between = min(_distance(x1 - ax, y1 - ay, dx, dy), _distance(x2 - ax, y2 - ay, dx, dy))
    if lenient:
        reach = max(min(reach, at_ends), 2 * SLOP)
    return min(at_ends, between) < reach - SLOP


def _distance(x: float, y: float, ex: float, ey: float) -> float:
    """From (x, y) to the segment between the origin and (ex, ey)."""
    along, whole = x * ex + y * ey, ex * ex + ey * ey
    share = min(max(along, 0.0), whole) / whole if whole > 0 else 0.0
    x, y = x - share * ex, y - share * ey
    return sqrt(x * x + y * y)
