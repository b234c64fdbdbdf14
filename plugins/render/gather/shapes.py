"""From shape components to batches of the draw list."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from engine import Without, World
from plugins.movement import Transform
from plugins.render.colors import rgba
from plugins.render.components import Circle, Line, Polygon, Rectangle
from plugins.render.draw_list import Circles, Lines, Polygons, Rectangles, Shapes
from plugins.render.gather.columns import ChangeDetector, Columns
from plugins.render.gather.placement import Placement
from plugins.render.gather.sprites import with_opacity

_CHUNK = 8192
"""Rows to a batch. When one shape changes, only its batch is read and drawn anew."""


def _circles(columns: Columns, **common: Any) -> Shapes:
    return Circles(**common, outline=columns["outline"], radius=columns["radius"])


def _rectangles(columns: Columns, **common: Any) -> Shapes:
    measures: dict[str, Any] = {n: columns[n] for n in ("outline", "width", "height", "corner")}
    return Rectangles(**common, **measures, anchor=columns.decode("anchor", tuple, (0, 0)))


def _polygons(columns: Columns, **common: Any) -> Shapes:
    outlines = [points or () for points in columns.values("points")]
    return Polygons(
        **common, outline=columns["outline"], outlines=outlines, which=columns["points"]
    )


def _lines(columns: Columns, **common: Any) -> Shapes:
    ends = [(columns[f"x{n}"], columns[f"y{n}"]) for n in (1, 2)]
    if common["angle"].any():
        along, across = np.cos(np.radians(common["angle"])), np.sin(np.radians(common["angle"]))
        ends = [(x * along - y * across, x * across + y * along) for x, y in ends]
    (x, y), (end_x, end_y) = ((common["x"] + x, common["y"] + y) for x, y in ends)
    zeros = np.zeros(len(x))
    common.update(x=x, y=y, angle=zeros, outline=zeros)
    return Lines(**common, end_x=end_x, end_y=end_y, width=columns["width"])


_KINDS: list[tuple[type, Any, tuple[str, ...], Callable[..., Shapes]]] = [
    (Rectangle, Transform, ("color", "anchor"), _rectangles),
    (Polygon, Transform, ("color", "points"), _polygons),
    (Circle, Transform, ("color",), _circles),
    (Line, Transform, ("color",), _lines),
    (Line, Without[Transform], ("color",), _lines),
]
"""In draw order: the component, what places it, its fields that are not numbers, and its reader."""


class ShapeGatherer:
    """While shapes stay as they are, a frame only compares their columns."""

    def __init__(self) -> None:
        self._chunks: dict[tuple[int, int], tuple[ChangeDetector, Shapes]] = {}

    def gather(self, world: World, placement: Placement) -> list[Shapes]:
        self._chunks = {
            (kind, number): chunk
            for kind in range(len(_KINDS))
            for number, chunk in self._chunks_of(kind, world, placement)
        }
        return [shapes for _, shapes in self._chunks.values()]

    def _chunks_of(
        self, kind: int, world: World, placement: Placement
    ) -> Iterator[tuple[int, tuple[ChangeDetector, Shapes]]]:
        component, placer, coded, read = _KINDS[kind]
        batch = world.batch(component, placer)
        if not len(rows := batch.rows):
            return
        hud = batch[component].hud.whole[batch.span]
        places = placement.positions(batch, hud) if placer is Transform else ()
        cuts = rows.searchsorted(np.arange(0, rows[-1] + _CHUNK + 1, _CHUNK)).tolist()
        for number, (start, stop) in enumerate(pairwise(cuts)):
            if start == stop:
                continue
            columns = Columns(batch, component, rows[start:stop])
            at = [column[start:stop] for column in places]
            memory = [*at, *columns.memory()]
            values = placement.y_sorted, [columns.values(name) for name in coded]
            chunk = self._chunks.get((kind, number))
            if chunk is None or not chunk[0].unchanged(memory, values):
                x, y, angle = at or np.zeros((3, stop - start))
                on_hud = columns["hud"]
                depth = placement.depths(columns["layer"], on_hud, columns.entities, y)
                color = with_opacity(columns.decode("color", rgba, (0,) * 4), columns["opacity"])
                common = {"depth": depth, "hud": on_hud, "color": color, "retained": True}
                chunk = ChangeDetector(), read(columns, x=x, y=y, angle=angle, **common)
                chunk[0].remember(memory, values)
            yield number, chunk
