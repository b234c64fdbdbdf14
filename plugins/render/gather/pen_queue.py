"""What the `Pen` has been given for this frame, and turning that into batches of the draw list."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from engine import AutoResource, EngineError, Transient, Window, World
from plugins.render.arrays import Floats
from plugins.render.colors import Rgba
from plugins.render.draw_list import (
    Circles,
    DrawList,
    Lines,
    Painting,
    Points,
    Polygons,
    Rectangles,
    Shapes,
    Sprites,
    SpriteStyles,
    depths,
)
from plugins.render.gather.placement import Placement
from plugins.render.gather.sprites import outside, with_opacity
from plugins.render.gather.text import PlacedText, TextGatherer
from plugins.render.sprites.images import Source

T = TypeVar("T")

_AFTER_ENTITIES = 2.0**52

WHOLE_IMAGE = (0, 0, -1, -1)
OWN_SIZE = (-1, -1)


class Spot(NamedTuple):
    """Where one thing goes."""

    x: float
    y: float
    angle: float
    layer: float
    hud: bool
    order: float
    on: int
    """The entity that x and y are relative to, or -1."""


_ON = Spot._fields.index("on")


class ImageRow(NamedTuple):
    """How one image looks. Each field is one value, or an array of them for several images."""

    area: Any
    size: Any
    anchor: Any
    flip: Any
    tint: Any
    opacity: Any
    smooth: Any
    blend: Any


class PenQueue(AutoResource, Transient):
    """Single things are kept as rows of numbers, and become arrays once, in `drain`.

    A game mostly repeats the calls of the frame before. Those get the same batches again, so that
    the back ends reuse their work.
    """

    def __init__(self) -> None:
        self._calls = 0
        self._reusable: dict[Hashable, Any] = {}
        self._reused: dict[Hashable, Any] = {}
        self._clear()

    def _clear(self) -> None:
        self.paintings: list[Painting] = []
        self.shapes: list[Shapes] = []
        self.sprites: list[Sprites] = []
        self._shape_rows: dict[type[Shapes], list[tuple[float, ...]]] = defaultdict(list)
        self._outlines: dict[Points, int] = {}
        self._images: list[tuple[Spot, Source, ImageRow]] = []
        self._texts: list[tuple[Spot, PlacedText]] = []

    def __bool__(self) -> bool:
        return self._calls > 0

    def next_order(self) -> float:
        """The place within its layer of the next call: above entities and earlier calls."""
        self._calls += 1
        return _AFTER_ENTITIES + self._calls

    def add_shape(
        self, kind: type[Shapes], spot: Spot, color: Rgba, opacity: float, *measures: float
    ) -> None:
        """The measures begin with the outline, and go on as `_shapes_of` reads them."""
        self._shape_rows[kind].append((*spot, *color, opacity, *measures))

    def outline_number(self, points: Points) -> int:
        return self._outlines.setdefault(points, len(self._outlines))

    def add_image(self, spot: Spot, source: Source, row: ImageRow) -> None:
        self._images.append((spot, source, row))

    def styles(
        self, world: World, sources: list[Source], count: int, row: ImageRow, hud: Any, tiled: bool
    ) -> SpriteStyles:
        """The styles of `count` images, which have one source between them or one each."""
        arrays = (np.asarray(each, float) for each in (*row, hud))
        pixel_art = world.resource(Window).pixel_art
        key = count, tiled, pixel_art, *sources, *((each.shape, each.tobytes()) for each in arrays)
        return self._reuse(key, partial(_styles_of, sources, count, row, hud, tiled, pixel_art))

    def add_text(self, spot: Spot, text: PlacedText) -> None:
        self._texts.append((spot, text))

    def drain(
        self, frame: DrawList, world: World, placement: Placement, texts: TextGatherer
    ) -> None:
        """Move everything into the frame, and leave the queue empty."""
        if not frame.overlay:
            self._reusable, self._reused = self._reused, {}
        if not self:
            return
        try:
            frame.paintings += self.paintings
            frame.shapes += [*self.shapes, *self._single_shapes(placement)]
            frame.sprites += [*self.sprites, *self._single_images(world, placement)]
            frame.sprites += texts.gather(self._placed_texts(placement), placement)
        finally:
            self._calls = 0
            self._clear()

    def _reuse(self, key: Hashable, make: Callable[[], T]) -> T:
        found: T = self._reused.get(key) or self._reusable.get(key) or make()
        self._reused[key] = found
        return found

    def _single_shapes(self, placement: Placement) -> Iterator[Shapes]:
        for kind, rows in self._shape_rows.items():
            make = partial(self._batch_of, kind, rows, placement)
            attached = any(row[_ON] >= 0 for row in rows)
            yield make() if attached else self._reuse((kind, *rows, *self._outlines), make)

    def _batch_of(
        self, kind: type[Shapes], rows: list[tuple[float, ...]], placement: Placement
    ) -> Shapes:
        table = np.array(rows, float).T
        spots, rest = table[: _ON + 1], table[_ON + 1 :]
        common = _located(spots, placement)
        common.update(color=with_opacity(rest[:4].T.astype(np.int64), rest[4]), outline=rest[5])
        return self._shapes_of(kind, common, rest[6:])

    def _shapes_of(self, kind: type[Shapes], common: dict[str, Any], measures: Floats) -> Shapes:
        if kind is Circles:
            return Circles(**common, radius=measures[0])
        if kind is Polygons:
            which = measures[0].astype(np.int64)
            return Polygons(**common, outlines=list(self._outlines), which=which)
        if kind is Lines:
            across, down, width = measures
            end_x, end_y = common["x"] + across, common["y"] + down
            return Lines(**common, end_x=end_x, end_y=end_y, width=width)
        width, height, corner = measures[:3]
        anchor = measures[3:].T
        return Rectangles(**common, width=width, height=height, corner=corner, anchor=anchor)

    def _single_images(self, world: World, placement: Placement) -> Iterator[Sprites]:
        if self._images:
            spots, sources, rows = zip(*self._images, strict=True)
            common = _located(np.array(spots, float).T, placement)
            columns = ImageRow._make(map(np.array, zip(*rows, strict=True)))
            styles = self.styles(world, list(sources), len(rows), columns, common.pop("hud"), False)
            yield Sprites(styles, **common)

    def _placed_texts(self, placement: Placement) -> list[PlacedText]:
        if not self._texts:
            return []
        common = _located(np.array([spot for spot, _ in self._texts], float).T, placement)
        places = (common[name].tolist() for name in ("x", "y", "depth"))
        return [
            text._replace(x=x, y=y, depth=depth)
            for (_, text), x, y, depth in zip(self._texts, *places, strict=True)
        ]


def _styles_of(
    sources: list[Source], count: int, row: ImageRow, hud: Any, tiled: bool, pixel_art: bool
) -> SpriteStyles:
    image = np.broadcast_to(np.arange(len(sources)), count)

    def column(values: Any, kind: type, *width: int) -> Any:
        filled: Any = np.empty((count, *width), kind)
        filled[...] = values
        return filled

    facts = np.array([(*each.surface.size, *each.grid) for each in sources]).take(image, axis=0)
    area, size = column(row.area, np.int64, 4), column(row.size, float, 2)
    whole, own = (area == WHOLE_IMAGE).all(axis=1), (size == OWN_SIZE).all(axis=1)
    area[whole, 2:] = (facts[:, :2] // facts[:, 2:])[whole]
    size[own] = area[own, 2:]
    for bad in outside(area, facts).nonzero()[0]:
        raise EngineError(
            f"the Pen got the area {area[bad].tolist()} of an image that is "
            f"{facts[bad, 0]}x{facts[bad, 1]}; give (left, top, width, height) within it"
        )
    return SpriteStyles(
        sources=sources,
        image=image,
        area=area,
        size=size,
        anchor=column(row.anchor, float, 2),
        flip=column(row.flip, bool, 2),
        tint=with_opacity(column(row.tint, np.int64, 4), column(row.opacity, float)),
        flash=np.zeros(count),
        smooth=column(row.smooth, bool) & (not pixel_art),
        blend=column(row.blend, np.int64),
        hud=column(hud, bool),
        tiled=tiled,
    )


def _located(spots: Floats, placement: Placement) -> dict[str, Any]:
    """The fields that all batches share, from an array with a row for each field of `Spot`."""
    x, y, angle, layer, on_hud, order, on = spots
    hud, attached = on_hud > 0, on >= 0
    from_x, from_y = placement.offsets(on.astype(np.int64))
    if (pinned := hud & attached).any():
        from_x[pinned], from_y[pinned] = placement.view.to_screen(from_x[pinned], from_y[pinned])
    depth = depths(layer, hud, order)
    return {"x": x + from_x, "y": y + from_y, "angle": angle, "depth": depth, "hud": hud}
