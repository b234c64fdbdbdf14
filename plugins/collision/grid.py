"""Finding the walls near a place: uniform grids of several cell sizes, in one hash table.

Hashing makes empty space free. A wall too long for the finest grid goes in a coarser one. Each
wall is listed in every cell within a margin of it, so that a small, slow circle reads one cell.
"""

from math import floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import kernel
from plugins.collision.components import EXTENT
from plugins.collision.geometry import Segment

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_MARGIN = 0.25  # of a cell
_MAX_SPAN = 128  # cells along one wall
_MAX_THICKNESS = 4  # cells across it
_COARSER = 8.0  # from one grid to the next
END = -1
"""In place of a link, where a chain ends."""


class Grid(NamedTuple):
    """Chains of the walls in each cell. A wall is known by its row."""

    shapes: Floats
    """For each row: x1, y1, x2, y2 and width."""
    entities: Ints
    """For each row, the wall's entity."""
    rows: Ints
    """The rows that hold a wall."""
    scales: Floats
    """Cells to a pixel, for each grid in use."""
    heads: Ints
    """The first link of each bucket's chain; and last of all, of the chain of spare links."""
    links: Ints
    """For each link: a wall, and the next link."""
    found: Ints
    """Where `gather` leaves its answer."""


def build(shapes: Floats, entities: Ints, rows: Ints) -> Grid:
    """A grid of these walls, with room for as many again."""
    scales = _scales_for(shapes[rows], 1 / _cell_size(shapes[rows]))
    count = 2 * _links_needed(shapes[rows], scales) + 64
    heads = np.full(2 ** count.bit_length() // 2 + 1, END)
    links = np.column_stack((np.zeros(count, np.int64), np.arange(count) - 1))
    heads[-1] = count - 1
    found = np.zeros(2 * len(rows) + 16, np.int64)
    distinct = sorted(set(scales.tolist()), reverse=True)  # np.unique would import numpy.ma
    grid = Grid(shapes, entities, rows, np.array(distinct, scales.dtype), heads, links, found)
    # This runs once, so it takes a great many walls to repay loading the compiler.
    (_relink if len(rows) > 20_000 else _relink.plain)(rows, grid, True)
    return grid


def revise(grid: Grid, shapes: Floats, entities: Ints, rows: Ints, changed: Ints) -> Grid:
    """The grid after the walls at `changed` rows were added, moved or removed."""
    revised = grid._replace(shapes=shapes, entities=entities, rows=rows)
    if len(rows) <= len(grid.found):
        before = changed[changed < len(grid.entities)]
        _relink(before[grid.entities[before] != 0], grid, False)
        if _relink(changed[entities[changed] != 0], revised, True):
            return revised
    return build(shapes, entities, rows)


def shape_of(shapes: Floats, wall: int) -> tuple[Segment, float]:
    """A wall's centre line, and half its width."""
    x1, y1 = float(shapes[wall, 0]), float(shapes[wall, 1])
    x2, y2 = float(shapes[wall, 2]), float(shapes[wall, 3])
    return (x1, y1, x2, y2), float(shapes[wall, 4]) / 2


def cells(middle: float, half: float, scale: float) -> tuple[int, int]:
    """The first and last cell to read, given that the walls are listed with a margin."""
    spread = max(half * scale - _MARGIN, 0.0)
    low, high = middle * scale - spread, middle * scale + spread
    edge = 2 * EXTENT
    return floor(min(max(low, -edge), edge)), floor(min(max(high, -edge), edge))


def bucket_of(heads: int, level: int, column: int, line: int) -> int:
    """Where a cell's chain begins, among this many `Grid.heads`."""
    mixed = column * 2_654_435_761 + line * 2_246_822_519 + level * 3_266_489_917
    return (mixed >> 12) & (heads - 2)


@kernel(large=100)
def _relink(walls: Ints, grid: Grid, adding: bool) -> bool:
    """Add walls to their cells, or take them out. False if the grid has no room for them."""
    for wall in walls:
        (x1, y1, x2, y2), half = shape_of(grid.shapes, wall)
        size = max(abs(x2 - x1) / _MAX_SPAN, abs(y2 - y1) / _MAX_SPAN, 2 * half / _MAX_THICKNESS)
        level = 0
        while size * grid.scales[level] > 1:
            level += 1
            if level == len(grid.scales):
                return False
        scale = float(grid.scales[level])
        line = (x1 * scale, y1 * scale, x2 * scale, y2 * scale)
        pad = half * scale + _MARGIN + 1e-4  # a little more, against rounding
        for column in range(floor(min(x1, x2) * scale - pad), floor(max(x1, x2) * scale + pad) + 1):
            top, bottom = _heights(line, column - pad, column + 1 + pad)
            for cell in range(floor(top - pad), floor(bottom + pad) + 1):
                bucket = bucket_of(len(grid.heads), level, column, cell)
                if not adding:
                    _unlink(grid, bucket, wall)
                elif not _link(grid, bucket, wall):
                    return False
    return True


def _heights(segment: Segment, left: float, right: float) -> tuple[float, float]:
    """The least and greatest y of the part of a segment between two values of x."""
    x1, y1, x2, y2 = segment
    if abs(x2 - x1) > 1e-6:
        start = min(max((left - x1) / (x2 - x1), 0.0), 1.0)
        end = min(max((right - x1) / (x2 - x1), 0.0), 1.0)
        y1, y2 = y1 + start * (y2 - y1), y1 + end * (y2 - y1)
    return min(y1, y2), max(y1, y2)


def _link(grid: Grid, bucket: int, wall: int) -> bool:
    link = grid.heads[-1]
    if link == END:
        return False
    grid.heads[-1] = grid.links[link, 1]
    grid.links[link, 0], grid.links[link, 1] = wall, grid.heads[bucket]
    grid.heads[bucket] = link
    return True


def _unlink(grid: Grid, bucket: int, wall: int) -> None:
    first = link = grid.heads[bucket]
    while grid.links[link, 0] != wall:
        link = grid.links[link, 1]
    grid.links[link, 0] = grid.links[first, 0]  # so that it is the first link which is freed
    grid.heads[bucket] = grid.links[first, 1]
    grid.links[first, 1] = grid.heads[-1]
    grid.heads[-1] = first


def _cell_size(shapes: Floats) -> float:
    """The usual gap between walls, but not far from their usual length. Strays do not count."""
    if not len(shapes):
        return 1.0
    starts, ends = shapes[:, :2], shapes[:, 2:4]
    length = np.sort(abs(ends - starts).max(axis=1))[len(shapes) // 2]
    middles = np.sort(starts + ends, axis=0) / 2
    width, height = middles[len(shapes) * 3 // 4] - middles[len(shapes) // 4]
    gap = 2 * np.sqrt(width * height / len(shapes))
    return float(max(min(gap, max(length, 32)), length / 4, 1))


def _scales_for(shapes: Floats, finest: float) -> Floats:
    """For each wall, the scale of the finest grid that can take it."""
    spans = abs(shapes[:, 2:4] - shapes[:, :2]).max(axis=1)
    sizes = np.maximum(spans / _MAX_SPAN, shapes[:, 4] / _MAX_THICKNESS)
    scales = np.full(len(shapes), finest)
    while (too_fine := sizes * scales > 1).any():
        scales[too_fine] /= _COARSER
    return scales if len(scales) else np.array([finest])


def _links_needed(shapes: Floats, scales: Floats) -> int:
    """An upper bound, which follows from how `_relink` walks a wall."""
    across, down = (abs(shapes[:, 2:4] - shapes[:, :2]) * scales[:, None]).T
    girth = shapes[:, 4] * scales + 2 * _MARGIN + 2.01
    return int((girth * (across + down + girth)).sum())
