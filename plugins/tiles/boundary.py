"""The boundary of a map's solid tiles and shapes, as wall segments.

Edges cancel and merge only with others on the same line. So the lines are divided into strips,
each traced on its own, and a changed tile costs only the few strips that cross it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import EngineError
from plugins.tiles.edges import DECIMALS, NO_EDGES, Edges, edges_of, left_to_right, merge
from plugins.tiles.grid import Ints, Point, Points, rotated
from plugins.tiles.loading import Cells, LoadedMap
from plugins.tiles.model import ID_MASK, Layer, ObjectLayer
from plugins.tiles.placement import place_in_cell

MAX_EDGES = 4_000_000
"""Of a map's solid or of its one-way layers, before they are merged."""
_STRIP_LINES = 32

_Mask = NDArray[np.bool_]
_Window = tuple[slice, slice]
"""Some rows and columns of a layer's array."""


class Strip(NamedTuple):
    """The lines parallel to the rows (`axis` 0) or columns (1), from `start` up to `stop` cells.

    With no axis, it is all the lines that are parallel to neither.
    """

    axis: int | None = None
    start: float = -inf
    stop: float = inf


class _Shapes(NamedTuple):
    sides: Edges
    """Clockwise round areas."""
    lines: Edges
    """Two-sided, and round nothing."""


class Boundary:
    """Traces some layers of a map. Positions are from the map's top left corner."""

    def __init__(self, loaded: LoadedMap, layers: list[Layer]) -> None:
        data = self._data = loaded.data
        self._cells = [cells for layer, cells in loaded.cells.items() if layer in layers]
        self._objects = _joined(list(_object_shapes(layers)))
        self._shapes: dict[int, _Shapes | None] = {}
        """By global tile id. None stands for the whole cell."""
        self._counts: dict[Strip, int] = {}
        self._first = np.add(data.grid.corner(data.extent.left, data.extent.top), data.origin)
        self._steps = data.grid.steps()
        self._to_cells = None if self._steps is None else np.linalg.inv(self._steps)
        self._reach = 0.0
        """The farthest, in cells, that an edge lies from its tile's place in the grid."""
        self.strips = [Strip()]
        for axis, count in enumerate(data.extent.size[::-1] if self._steps is not None else ()):
            cuts = [-inf, *range(_STRIP_LINES, count, _STRIP_LINES), inf]
            self.strips += [Strip(axis, *ends) for ends in pairwise(cuts)]

    def revisions(self) -> list[int]:
        """For each strip, a number that goes up when its edges may have changed."""
        for cells in self._cells:
            for gid in cells.used - self._shapes.keys():
                self._shapes[gid] = self._shapes_of(gid)
        revisions = []
        for strip in self.strips:
            axis = strip.axis or 0
            lines = self._window(strip)[axis]
            revisions.append(sum(int(each.writes[axis][lines].sum()) for each in self._cells))
        return revisions

    def trace(self, strip: Strip) -> Edges:
        """The merged edges in a strip. Call `revisions` first."""
        self._counts[strip], window = 0, self._window(strip)
        found = [self._place(self._objects, np.zeros((1, 2)), strip)]
        whole_cells: dict[Point, list[_Mask]] = defaultdict(list)
        for cells in self._cells:
            gids, offset = cells.gids[window], cells.layer.offset
            whole = gids != 0
            for shapes, holds in self._shaped_tiles(cells, gids):
                whole &= ~holds
                found.append(self._place(shapes, self._corners(holds, window) + offset, strip))
            whole_cells[offset].append(whole)
        runs = []
        for offset, masks in whole_cells.items():
            filled = np.logical_or.reduce(masks)
            if self._steps is None:
                cell = _Shapes(*edges_of(self._data.grid.outline(), True))
                found.append(self._place(cell, self._corners(filled, window) + offset, strip))
            elif strip.axis is not None:
                edges = self._exposed_runs(filled, window, strip.axis) + np.tile(offset, 2)
                runs.append(self._select(edges, strip))
        sides, lines = _joined(found)
        if len(sides) or len(runs) > 1:
            runs = [merge(np.vstack([*runs, sides]))]
        return np.vstack([*runs, merge(left_to_right(lines)) if len(lines) else NO_EDGES])

    def _shapes_of(self, gid: int) -> _Shapes | None:
        data, shapes = self._data, None
        corners = cell = data.grid.outline()
        if (tile := data.tilesets.tile(gid)) and tile.shapes:
            pose, center = place_in_cell(data, tile, gid & ~ID_MASK)
            posed = [(pose.apply(points, tile) + center, closed) for points, closed in tile.shapes]
            if not (len(posed) == 1 and posed[0][1] and np.array_equal(posed[0][0], cell)):
                shapes = _joined([_Shapes(*edges_of(*outline)) for outline in posed])
                corners = np.vstack([points for points, _ in posed])
        if self._to_cells is not None:
            for cells in self._cells:
                apart = _times(corners + cells.layer.offset - cell[0], self._to_cells)
                self._reach = max(self._reach, float(abs(apart).max()))
        return shapes

    def _shaped_tiles(
        self, cells: Cells, gids: NDArray[np.uint32]
    ) -> Iterator[tuple[_Shapes, _Mask]]:
        """The shapes of each kind of tile among `gids` that has some, and where it is."""
        for gid in sorted(cells.used):
            if (shapes := self._shapes[gid]) and (holds := gids == gid).any():
                yield shapes, holds

    def _window(self, strip: Strip) -> _Window:
        """The cells that can have an edge in a strip, and their neighbours."""
        margin, count = ceil(self._reach) + 1, max(self._data.extent.size)
        lines = slice(int(max(strip.start - margin, 0)), int(min(strip.stop + margin, count)))
        return (slice(0, count), lines) if strip.axis else (lines, slice(0, count))

    def _corners(self, chosen: _Mask, window: _Window) -> Points:
        """The top left corners of the chosen cells of a window."""
        rows, columns = np.divmod(np.flatnonzero(chosen), chosen.shape[1])
        return self._corners_at(rows + window[0].start, columns + window[1].start)

    def _corners_at(self, rows: Ints, columns: Ints) -> Points:
        data = self._data
        if self._steps is not None:  # exact, where `grid.corner` rounds to whole pixels
            corners: Points = _times(np.column_stack((rows, columns)), self._steps) + self._first
            return corners
        corner = data.grid.corner(columns + data.extent.left, rows + data.extent.top)
        return np.add(np.column_stack(corner), data.origin, dtype=np.float64)

    def _exposed_runs(self, filled: _Mask, window: _Window, axis: int) -> Edges:
        """The sides of whole cells that no neighbour covers, joined along each row or column."""
        outline, runs = self._data.grid.outline(), []
        padded = np.pad(filled.T if axis else filled, 1)
        top, right, bottom, left = range(4)
        for side, covered in zip(
            (left, right) if axis else (top, bottom), (padded[:-2], padded[2:]), strict=True
        ):
            changes = np.diff(padded[1:-1] & ~covered)
            lines, places = np.divmod(np.flatnonzero(changes), changes.shape[1])
            ends = []
            for along in (places[::2], places[1::2] - 1):  # each run's first and last cell
                rows, columns = (along, lines[::2]) if axis else (lines[::2], along)
                ends.append(self._corners_at(rows + window[0].start, columns + window[1].start))
            first, last = ends if side in (top, right) else ends[::-1]
            runs.append(np.hstack([first + outline[side], last + outline[(side + 1) % 4]]))
        return np.vstack(runs)

    def _place(self, shapes: _Shapes, positions: Points, strip: Strip) -> _Shapes:
        """Those of the shapes' edges, at each of many positions, that lie in a strip."""
        placed = []
        for edges in shapes:
            edges = edges[self._is_parallel(edges, strip.axis)]
            self._check_count(len(edges) * len(positions))  # before they are made
            edges = (np.tile(positions, 2)[:, None] + edges).reshape(-1, 4)
            placed.append(self._select(edges, strip))
        return _Shapes(*placed)

    def _is_parallel(self, edges: Edges, axis: int | None) -> _Mask:
        """Which edges have the direction of a strip with this axis."""
        if self._to_cells is None:
            return np.ones(len(edges), bool)
        level = abs(_times(edges[:, 2:] - edges[:, :2], self._to_cells)) < 1e-9
        return ~(level[:, 0] | level[:, 1]) if axis is None else level[:, axis]

    def _select(self, edges: Edges, strip: Strip) -> Edges:
        """Of some edges with a strip's direction, those inside it."""
        if strip.axis is not None and self._to_cells is not None and len(edges):
            start = edges[:, :2] - (self._first + self._data.grid.outline()[0])
            place = _times(start, self._to_cells)[:, strip.axis].round(DECIMALS)
            edges = edges[(strip.start <= place) & (place < strip.stop)]
        self._counts[strip] += len(edges)
        self._check_count(0)
        return edges

    def _check_count(self, coming: int) -> None:
        if sum(self._counts.values()) + coming > MAX_EDGES:
            raise EngineError(
                f"the walls of the map {self._data.files[0]} have over {MAX_EDGES:,} edges; "
                "use fewer or simpler collision shapes, or split the map"
            )


def _object_shapes(layers: list[Layer]) -> Iterator[_Shapes]:
    for layer in layers:
        for placed in layer.placed if isinstance(layer, ObjectLayer) else ():
            obj = placed.object
            for points, closed in placed.outlines:
                position = np.tile((obj.x, obj.y), 2)
                sides, lines = edges_of(rotated(points, obj.angle), closed)
                yield _Shapes(sides + position, lines + position)


def _joined(shapes: list[_Shapes]) -> _Shapes:
    return _Shapes(*map(np.vstack, zip((NO_EDGES, NO_EDGES), *shapes, strict=True)))


def _times(vectors: NDArray[Any], matrix: NDArray[Any]) -> Points:
    """`vectors @ matrix` without BLAS, whose threads take milliseconds on a busy machine."""
    first, second = vectors.T
    return np.column_stack([first * a + second * b for a, b in matrix.T])
