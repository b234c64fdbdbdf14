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
    x1, y1, x2, y2, reach, _ = walls.T.copy()
    left, top = (float((np.minimum(a, b) - 2 * reach).min()) for a, b in ((x1, x2), (y1, y2)))
    width = float((np.maximum(x1, x2) + 2 * reach).max()) - left
    height = float((np.maximum(y1, y2) + 2 * reach).max()) - top
    cells = max(len(walls), _MIN_CELLS)
    size = max(sqrt(width * height / cells), max(width, height) / cells, 2 * float(reach.mean()))
    left, top = left - size, top - size  # an empty cell on every side
    columns, rows = int(width / size) + 3, int(height / size) + 3
    grid = Obstacles(walls, left, top, size, columns, rows, np.zeros(0, int), np.zeros(0, int))

    # Pieces no longer than a cell keep a diagonal wall out of most of its bounding box.
    pieces = (np.maximum(abs(x2 - x1), abs(y2 - y1)) / size).astype(np.int64) + 1
    wall, piece = enumerate_runs(pieces)
    half_x, half_y = ((along / (2 * pieces))[wall] for along in (x2 - x1, y2 - y1))
    x, y = x1[wall] + (2 * piece + 1) * half_x, y1[wall] + (2 * piece + 1) * half_y
    pad = reach[wall] + size * 1e-6
    box, cell = _cells_of_boxes(grid, x, y, abs(half_x) + pad, abs(half_y) + pad)
    pairs = np.sort(cell * len(walls) + wall[box])
    cell, members = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(walls))
    starts = run_starts(cell, columns * rows)
    return grid._replace(starts=starts, members=members)


def enumerate_runs(counts: Ints) -> tuple[Ints, Ints]:
    """Every pair (i, k) with k < counts[i], as two arrays."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def run_starts(numbers: Ints, count: int) -> Ints:
    """Where each number below `count` begins once `numbers` are sorted, and then their end."""
    return np.append(0, np.bincount(numbers, minlength=count).cumsum())


def _cells_of_boxes(
    grid: Obstacles, x: Floats, y: Floats, across: Floats, down: Floats
) -> tuple[Ints, Ints]:
    """Every pair of a box and a cell that it overlaps. `across` and `down` are half its sides."""

    def cells(places: Floats, origin: float, count: int) -> Ints:
        return ((places - origin) / grid.size).clip(0, count - 1).astype(np.int64)

    left, right = (cells(side, grid.left, grid.columns) for side in (x - across, x + across))
    top, bottom = (cells(side, grid.top, grid.rows) for side in (y - down, y + down))
    box, column = enumerate_runs(right - left + 1)
    firsts = (left[box] + column) * grid.rows + top[box]
    strip, row = enumerate_runs((bottom - top + 1)[box])
    return box[strip], firsts[strip] + row


def nearby_walls(grid: Obstacles, points: Floats, within: Floats) -> tuple[Ints, Floats, Floats]:
    """Each pair of a point and a grown wall that is less than `within` from it.

    Returns the point's number, the wall, and the vector from the point to the wall's centre line.
    """
    x, y = points.T.copy()
    point, cell = _cells_of_boxes(grid, x, y, within, within)
    visit, number = enumerate_runs(grid.starts[cell + 1] - grid.starts[cell])
    point, wall = point[visit], grid.members[grid.starts[cell][visit] + number]
    x1, y1, x2, y2, reach, _ = grid.walls.T.copy()
    dx, dy, ex, ey = x1[wall] - x[point], y1[wall] - y[point], (x2 - x1)[wall], (y2 - y1)[wall]
    share = (-(dx * ex + dy * ey) / np.maximum(ex * ex + ey * ey, 1e-300)).clip(0, 1)
    dx, dy = dx + share * ex, dy + share * ey
    near = np.flatnonzero(np.sqrt(dx * dx + dy * dy) - reach[wall] < within[point])
    return point[near], grid.walls.take(wall[near], axis=0), np.column_stack((dx[near], dy[near]))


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
