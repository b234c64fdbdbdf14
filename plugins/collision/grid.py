"""Broad phase for walls: a hierarchical spatial hash, built with NumPy and read by kernels.

Each level is a uniform grid, hashed so that empty space costs nothing. A wall too long for the
finest level goes in a coarser one. A wall is listed in every cell within a margin of it, so that
a small, slow collider reads one cell.

Walls that have changed since the last full build are in levels of their own, which are rebuilt
on each change. So a moving platform costs the same on a large map as on a small one.
"""

from itertools import zip_longest
from math import floor, inf
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import kernel
from plugins.collision.components import EXTENT
from plugins.collision.geometry import Floats, Ints, Segment
from plugins.collision.segments import (
    ENDS,
    FLAGS,
    HALF_WIDTH,
    NO_WALLS,
    OWNER,
    SOLID,
    X1,
    X2,
    Y1,
    Y2,
    gone_and_new,
    segment_at,
)

Bounds: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""

MOVING = 8
"""Beside a wall table's flags, for `gather` to skip: the walls of `Grid.movers`."""

_SCALE, _FIRST_BUCKET, _MASK = range(3)  # the columns of `Grid.levels`

_MARGIN = 0.25  # of a cell
_MAX_SPAN = 128  # cells along one wall, unless that would pass `_ITEM_BUDGET`
_MAX_THICKNESS = 4  # cells across it
_COARSER = 8.0  # from one level to the next
_ITEM_BUDGET = 4_000_000  # entries of `Grid.items`, beyond `_ITEMS_PER_WALL`
_ITEMS_PER_WALL = 8
_WALLS_AT_ONCE = 4096  # in a build, which bounds the memory for temporary arrays
_FEW = 8  # changed walls that are quicker to scan than to hash
_BLOCK = 256  # circles that `find_near` works on at a time, so that they stay in the cache
_MAX_CELLS_ACROSS = 4  # of a move in `find_near`; a longer one is quicker to sweep than to rule out


class Grid(NamedTuple):
    """The spatial hash, as kernels read it."""

    walls: Floats
    """A wall table."""
    levels: Floats
    """For each level: cells to a pixel, its first bucket, and its number of buckets less one."""
    starts: NDArray[np.uint32]
    """Where each bucket begins in `items`. It ends where the next begins."""
    items: NDArray[np.uint32]
    """Rows of `walls`."""
    found: Ints
    """Where `gather` leaves its answer."""
    movers: Ints
    """The entities whose walls moved in this tick, ascending."""


class GridBuilder:
    """Keeps a `Grid` up to date with a list of wall tables."""

    def __init__(self) -> None:
        self._rebuild([])

    def _rebuild(self, tables: list[Floats]) -> None:
        self._tables = self._built_from = tables
        self._changes: list[Floats] = []
        """For each table, its walls that are not as in the last full build."""
        self._wasted = 0
        """How many times a changed wall has been hashed again although it had come to rest."""
        self._grid = self._base = self._buffers = _build(np.concatenate([NO_WALLS, *tables]))

    def update(self, tables: list[Floats]) -> Grid:
        """The grid of these tables. An earlier grid is no longer valid.

        The list and the tables are compared by identity first, so they must never change.
        """
        if tables is self._tables:
            return self._grid
        changes, first_row = [], 0
        for table, built, previous, changed in zip_longest(
            tables, self._built_from, self._tables, self._changes, fillvalue=NO_WALLS
        ):
            if table is previous:
                self._wasted += len(changed)
            else:
                gone, come = gone_and_new(built, table)
                owners = self._grid.walls[first_row : first_row + len(built), OWNER]
                owners[:] = built[:, OWNER]
                owners[gone] = 0
                changed = table[come]
                changed = changed[changed[:, OWNER] != 0]
            changes.append(changed)
            first_row += len(built)
        self._tables, self._changes = tables, changes
        changed, size = np.concatenate([NO_WALLS, *changes]), len(self._base.walls)
        if not size or len(changed) > max(_FEW, size / 4) or self._wasted > 10 * size + 1000:
            self._rebuild(tables)
        else:
            self._append(changed)
        return self._grid

    def _append(self, changed: Floats) -> None:
        """Put the changed walls' own levels after those of the last full build."""
        base, extra = self._base, _build(changed) if len(changed) > _FEW else _one_bucket(changed)
        first_row, first_bucket, first_item = len(base.walls), len(base.starts), len(base.items)
        walls = _written(self._buffers.walls, first_row, changed)
        starts = _written(self._buffers.starts, first_bucket, extra.starts + first_item)
        items = _written(self._buffers.items, first_item, extra.items + first_row)
        found = _written(self._buffers.found, len(base.found), extra.found)
        levels = np.concatenate((base.levels, extra.levels + np.array([0, first_bucket, 0])))
        self._buffers = Grid(walls, levels, starts, items, found, base.movers)
        self._grid = self._buffers._replace(walls=walls[: first_row + len(changed)])


def _written(buffer: NDArray[Any], start: int, values: NDArray[Any]) -> NDArray[Any]:
    """The buffer with `values` from `start` on: the same array if they fit, else a longer one."""
    if start + len(values) > len(buffer):
        return np.concatenate((buffer[:start], values, values))
    buffer[start : start + len(values)] = values
    return buffer


def _one_bucket(walls: Floats) -> Grid:
    count = len(walls)
    levels = np.array([[1e-30, 0, 0]])[:count]
    starts, items = np.array([0, count], np.uint32), np.arange(count, dtype=np.uint32)
    return Grid(walls, levels, starts, items, np.zeros(count, np.int64), np.zeros(0, np.int64))


def _build(table: Floats) -> Grid:
    rows = table[:, OWNER].nonzero()[0]
    scales = _choose_scales(table if len(rows) == len(table) else table[rows])
    levels, entries, buckets = [], [np.zeros(0, np.int64)], 0
    while len(rows):
        scale = scales.max()
        here, first_entry = rows[scales == scale], len(entries)
        for first in range(0, len(here), _WALLS_AT_ONCE):
            some = here[first : first + _WALLS_AT_ONCE]
            which, columns, lines = _rasterize(table[some] * scale)
            entries.append(_hash(columns, lines, 2**30 - 1) << 32 | some[which])
        # A sparse table spares lookups false matches. A large one is kept dense, to save memory.
        count = sum(map(len, entries[first_entry:]))
        mask = 2 ** max(min(2 * count, 2**18), count // 4).bit_length() - 1
        for each in entries[first_entry:]:
            each &= mask << 32 | 2**32 - 1
            each += buckets << 32
        levels.append((scale, buckets, mask))
        buckets += mask + 1
        rows, scales = rows[scales != scale], scales[scales != scale]
    listed = np.concatenate(entries)  # each is a bucket in the high half, and a row in the low
    entries.clear()
    listed.sort()
    items, starts = listed.astype(np.uint32), np.zeros(buckets + 1, np.uint32)
    listed >>= 32
    np.cumsum(np.bincount(listed, minlength=buckets), out=starts[1:])
    found, movers = np.zeros(len(table) + 16, np.int64), np.zeros(0, np.int64)
    return Grid(table, np.array(levels, float).reshape(-1, 3), starts, items, found, movers)


def _choose_scales(walls: Floats) -> Floats:
    """For each wall, the scale of the finest level that can take it within the budget."""
    if not len(walls):
        return np.zeros(0)
    across, down = abs(walls[:, X2] - walls[:, X1]), abs(walls[:, Y2] - walls[:, Y1])
    lengths, widths = np.maximum(across, down), 2 * walls[:, HALF_WIDTH]
    scales, span = np.full(len(walls), 1 / _cell_size(walls)), _MAX_SPAN
    while True:
        sizes = np.maximum(lengths / span, widths / min(_MAX_THICKNESS, span))
        while (too_fine := sizes * scales > 1).any():
            scales[too_fine] /= _COARSER
        girth = widths * scales + 2 * _MARGIN + 1
        items = (girth * ((across + down) * scales + girth)).sum()
        if items <= _ITEM_BUDGET + _ITEMS_PER_WALL * len(walls) or span == 1:
            return scales
        span //= 2


def _cell_size(walls: Floats) -> float:
    """The median gap between walls, but not far from their median length."""
    sample = walls[:: len(walls) // 4096 + 1, ENDS]
    starts, ends = sample[:, :2], sample[:, 2:]
    length = np.sort(abs(ends - starts).max(axis=1))[len(sample) // 2]
    middles = np.sort(starts + ends, axis=0) / 2
    width, height = middles[len(sample) * 3 // 4] - middles[len(sample) // 4]
    gap = 2 * np.sqrt(width * height / len(walls))
    return float(max(min(gap, max(length, 32)), min(length / 4, 64), length / _MAX_SPAN, 8))


def _rasterize(walls: Floats) -> tuple[Ints, Ints, Ints]:
    """For walls measured in cells: the wall, column and line of each cell within the margin."""
    x1, y1, x2, y2 = walls[:, ENDS].T
    pad = walls[:, HALF_WIDTH] + _MARGIN + 1e-4  # a little more, against rounding
    which, columns = _ranges(np.minimum(x1, x2) - pad, np.maximum(x1, x2) + pad)
    x1, y1, dx, dy, pad = x1[which], y1[which], (x2 - x1)[which], (y2 - y1)[which], pad[which]
    upright = abs(dx) <= 1e-6
    dx[upright] = 1
    a = y1 + dy * np.where(upright, 0, ((columns - pad - x1) / dx).clip(0, 1))
    b = y1 + dy * np.where(upright, 1, ((columns + 1 + pad - x1) / dx).clip(0, 1))
    strips, lines = _ranges(np.minimum(a, b) - pad, np.maximum(a, b) + pad)
    return which[strips], columns[strips], lines


def _ranges(lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
    """Each whole number from `floor(low)` to `floor(high)`, after the index of its range."""
    first = np.floor(lows).astype(np.int64)
    counts = np.floor(highs).astype(np.int64) - first + 1
    which = np.arange(len(first)).repeat(counts)
    return which, np.arange(len(which)) + (first + counts - counts.cumsum())[which]


def _hash(column: Any, line: Any, mask: int) -> Any:
    """The bucket of a cell within its level. It takes whole numbers, or arrays of them."""
    return (column * 2_654_435_761 + line * 2_246_822_519) >> 12 & mask


def _cell_range(low: float, high: float, scale: float) -> tuple[int, int]:
    """The first and last cell to read for a range, given that walls are listed with a margin."""
    low, high = low * scale + _MARGIN, high * scale - _MARGIN
    if low > high:
        low = high = (low + high) / 2
    if not -2 * EXTENT <= low <= high <= 2 * EXTENT:  # no wall is out there
        low, high = min(max(low, -2 * EXTENT), 2 * EXTENT), min(max(high, -2 * EXTENT), 2 * EXTENT)
    return floor(low), floor(high)


def gather(grid: Grid, box: Bounds, skip: int, entity: int) -> int:
    """Put the rows of the walls whose bounds enter a box in `grid.found`, and return how many.

    It leaves out walls with any flag of `skip`, and the `Solid` of `entity`. A row may repeat.
    """
    walls, levels, starts, items, found, movers = grid
    count = 0
    for level in range(len(levels)):
        scale, mask = float(levels[level, _SCALE]), int(levels[level, _MASK])
        left, right = _cell_range(box[0], box[2], scale)
        top, bottom = _cell_range(box[1], box[3], scale)
        if (right - left + 1) * (bottom - top + 1) > len(walls):
            return _gather_by_scanning(walls, found, movers, box, skip, entity)
        first_bucket = int(levels[level, _FIRST_BUCKET])
        for column in range(left, right + 1):
            for line in range(top, bottom + 1):
                bucket = first_bucket + _hash(column, line, mask)
                for item in range(starts[bucket], starts[bucket + 1]):
                    row = int(items[item])
                    repeated = count > 0 and found[count - 1] == row
                    if not repeated and _is_wanted(walls, movers, row, box, skip, entity):
                        if count == len(found):
                            return _gather_by_scanning(walls, found, movers, box, skip, entity)
                        found[count] = row
                        count += 1
    return count


def _gather_by_scanning(
    walls: Floats,
    found: Ints,
    movers: Ints,
    box: Bounds,
    skip: int,
    entity: int,
) -> int:
    count = 0
    for row in range(len(walls)):
        if _is_wanted(walls, movers, row, box, skip, entity):
            found[count] = row
            count += 1
    return count


def _is_wanted(
    walls: Floats,
    movers: Ints,
    row: int,
    box: Bounds,
    skip: int,
    entity: int,
) -> bool:
    half, y1, y2 = float(walls[row, HALF_WIDTH]), float(walls[row, Y1]), float(walls[row, Y2])
    top, bottom = box[1] - half, box[3] + half
    if (y1 < top and y2 < top) or (y1 > bottom and y2 > bottom):
        return False
    x1, x2, left, right = float(walls[row, X1]), float(walls[row, X2]), box[0] - half, box[2] + half
    if (x1 < left and x2 < left) or (x1 > right and x2 > right):
        return False
    owner, flags = int(walls[row, OWNER]), int(walls[row, FLAGS])
    if owner == 0 or flags & skip or (owner == entity and flags & SOLID):
        return False
    return not (skip & MOVING and is_mover(movers, owner))


def is_mover(movers: Ints, entity: int) -> bool:
    """Whether an entity is among `Grid.movers`, by binary search."""
    low, high = 0, len(movers)
    while low < high:
        middle = (low + high) // 2
        if movers[middle] < entity:
            low = middle + 1
        else:
            high = middle
    return low < len(movers) and bool(movers[low] == entity)


def first_cell_size(grid: Grid) -> float:
    """The side of a cell of the finest level, in pixels."""
    return 1 / float(grid.levels[0, _SCALE]) if len(grid.levels) else inf


@kernel(large=200)
def find_near(moves: Floats, radii: Floats, grid: Grid) -> tuple[Ints, Ints]:
    """The circles that may overlap a wall as their move (x1, y1, x2, y2) begins, and at all.

    A circle with a negative radius is skipped. The buckets of a block of circles are read side by
    side, an item at a time: reading one to its end costs a mispredicted branch for each circle.
    """
    walls, levels, starts, items, _, _ = grid
    at_start, on_the_way = np.zeros(len(moves), np.bool_), np.zeros(len(moves), np.bool_)
    pending = np.empty((_BLOCK * _MAX_CELLS_ACROSS**2, 3), np.uint32)  # circle, item, end
    for first in range(0, len(moves), _BLOCK):
        count = 0
        for level in range(len(levels)):
            scale, mask = float(levels[level, _SCALE]), int(levels[level, _MASK])
            first_bucket = int(levels[level, _FIRST_BUCKET])
            for circle in range(first, min(first + _BLOCK, len(moves))):
                radius = float(radii[circle])
                if radius < 0:
                    continue
                x, y, dx, dy = _move_at(moves, circle)
                x, y = (x + dx / 2) * scale, (y + dy / 2) * scale
                spread = (radius + max(abs(dx), abs(dy)) / 2) * scale - _MARGIN
                if not (spread < (_MAX_CELLS_ACROSS - 1) / 2 and abs(x) + abs(y) < 2 * EXTENT):
                    at_start[circle] = on_the_way[circle] = abs(x) + abs(y) + spread < inf
                elif spread <= 0:
                    bucket = first_bucket + _hash(floor(x), floor(y), mask)
                    count = _enqueue(pending, count, circle, starts[bucket], starts[bucket + 1])
                else:
                    for column in range(floor(x - spread), floor(x + spread) + 1):
                        for line in range(floor(y - spread), floor(y + spread) + 1):
                            bucket = first_bucket + _hash(column, line, mask)
                            count = _enqueue(
                                pending, count, circle, starts[bucket], starts[bucket + 1]
                            )
            while count:
                previous, count = count, 0
                for index in range(previous):
                    number, item, end = pending[index, 0], pending[index, 1], pending[index, 2]
                    row = items[item]
                    reach = float(radii[number]) + float(walls[row, HALF_WIDTH])
                    overlaps, meets = _may_meet(
                        _move_at(moves, number), reach, segment_at(walls, row)
                    )
                    if meets:
                        at_start[number] |= overlaps
                        on_the_way[number] = True
                    count = _enqueue(pending, count, number, item + 1, end)
    return at_start.nonzero()[0], on_the_way.nonzero()[0]


def _enqueue(pending: NDArray[np.uint32], count: int, circle: int, item: int, end: int) -> int:
    """Add the rest of a bucket unless it is empty, without a branch. Returns the new count."""
    pending[count, 0], pending[count, 1], pending[count, 2] = circle, item, end
    return count + int(item < end)


def _move_at(moves: Floats, number: int) -> tuple[float, float, float, float]:
    """The start of a move, and its displacement."""
    x, y = float(moves[number, 0]), float(moves[number, 1])
    return x, y, float(moves[number, 2]) - x, float(moves[number, 3]) - y


def _may_meet(
    move: tuple[float, float, float, float], reach: float, segment: Segment
) -> tuple[bool, bool]:
    """Whether a point is within `reach` of a segment as its move begins, and may be during it.

    The distance to a segment is convex, so it falls no faster than it does at the start.
    """
    (x, y, dx, dy), (x1, y1, x2, y2) = move, segment
    x, y, ex, ey = x - x1, y - y1, x2 - x1, y2 - y1
    share = min(max((x * ex + y * ey) / (ex * ex + ey * ey + 1e-300), 0.0), 1.0)
    x, y = x - share * ex, y - share * ey
    squared = x * x + y * y
    least = max(squared + min(x * dx + y * dy, 0.0), 0.0)  # times the distance at the start
    padded = reach + 1e-3 * (abs(dx) + abs(dy))  # against rounding in the direction
    return squared < reach * reach, least * least <= padded * padded * squared
