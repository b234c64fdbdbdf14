"""The shapes of one batch. While they stay as they are, a frame only compares their columns."""

from collections.abc import Callable
from itertools import pairwise
from operator import is_

import numpy as np

from engine import Canvas
from plugins.movement import drawn
from plugins.render.arrays import AnyBatch, Floats, Table, Watch, nearest
from plugins.render.colors import rgba
from plugins.render.shapes.sheets import Sheets
from plugins.render.shapes.stamper import Shapes, ShapeStamper
from plugins.render.stamps import NOTHING, Stamps, depths, merged
from plugins.render.view import Lens

Measure = Callable[[Table, Floats, Floats, Floats, Lens], Shapes]

_CHUNK = 8192
"""Rows that are worked out anew when one of them changes."""


class ShapeGroup:
    """The entities with one kind of shape, and either with a `Transform` (`placed`) or without."""

    def __init__(self, batch: AnyBatch, kind: type, measure: Measure, *, placed: bool) -> None:
        self.sheets = Sheets()
        self._batch, self._kind, self._measure, self._placed = batch, kind, measure, placed
        self._coded = [name for name in ("color", "anchor", "points") if name in vars(kind)]
        self._stamper = ShapeStamper()
        self._chunks: dict[int, _Chunk] = {}
        self._parts: list[Stamps] = []
        self._stamps = NOTHING

    def stamps(self, canvas: Canvas, lens: Lens) -> Stamps:
        """Those that show, in order. It is the same object for as long as they do not change."""
        rows = self._batch.rows
        if not len(rows):
            return NOTHING
        places = drawn(self._batch, canvas) if self._placed else None
        cuts = rows.searchsorted(np.arange(0, rows[-1] + _CHUNK + 1, _CHUNK)).tolist()
        parts = []
        for number, (start, stop) in enumerate(pairwise(cuts)):
            if start < stop:
                table = Table(self._batch, self._kind, rows[start:stop])
                at = [column[start:stop] for column in places or ()] or list(np.zeros((3, 1)))
                chunk = self._chunks.setdefault(number, _Chunk())
                chunk.update(table, at, self._coded, self._measure, lens)
                parts.append(chunk.stamps(self._stamper, lens))
        if len(parts) != len(self._parts) or not all(map(is_, parts, self._parts)):
            self._parts, self._stamps = parts, merged(parts)
        return self._stamps


class _Chunk:
    def __init__(self) -> None:
        self._watch = Watch()
        self._lens: Lens | None = None
        self._stamps = NOTHING

    def update(
        self, table: Table, at: list[Floats], coded: list[str], measure: Measure, lens: Lens
    ) -> None:
        """Measure the shapes with the world's origin at the screen's, so that panning reuses it."""
        columns = [*at, *table.arrays.values()]
        values = lens.zoom, [table.values(name) for name in coded]
        if not self._watch.unchanged(columns, values):
            self._color = table.decode("color", rgba, (0, 0, 0, 0))
            self._color[:, 3] = nearest(self._color[:, 3] * np.fmax(table["opacity"], 0).clip(0, 1))
            self._depth = depths(table["layer"], table["hud"], table["entity"])
            x, y, angle = at
            self._shapes = measure(table, x, y, angle, lens._replace(left=0, top=0))
            self._in_world, self._lens = ~table["hud"], None
            self._watch.remember(columns, values)

    def stamps(self, stamper: ShapeStamper, lens: Lens) -> Stamps:
        if lens != self._lens:
            shapes, panned = self._shapes, self._in_world
            shapes = shapes._replace(
                x=shapes.x + panned * lens.left, y=shapes.y + panned * lens.top
            )
            self._stamps, self._lens = stamper.stamps(shapes, self._color, self._depth, lens), lens
        return self._stamps
