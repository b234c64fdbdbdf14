"""Drawing a frame: every kind of thing is turned into stamps, which go down in one order."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any, Self

import numpy as np

from engine import Assets, AutoResource, Canvas, Entity, Query, Transient, Without, World
from plugins.movement import Transform, drawn
from plugins.render.arrays import AnyBatch, Floats, Table, Watch, nearest
from plugins.render.colors import rgba
from plugins.render.components import Circle, Line, Polygon, Rectangle, Sprite, Text
from plugins.render.pen import Dots, Pen
from plugins.render.shapes import kinds
from plugins.render.shapes.sheets import Sheets
from plugins.render.shapes.stamper import Shapes, ShapeStamper
from plugins.render.sprites.stamper import SpriteStamper
from plugins.render.stamps import NOTHING, Stamps, depths, merged
from plugins.render.text import Fonts, Placed, stamp_texts
from plugins.render.view import Lens

Measure = Callable[[Table, Floats, Floats, Floats, Lens], Shapes]


class _ShapeGroup:
    """The shapes of one batch. While none changes, a frame costs one comparison of columns."""

    def __init__(self, batch: AnyBatch, kind: type, measure: Measure, *, placed: bool) -> None:
        self._batch, self._kind, self._measure, self._placed = batch, kind, measure, placed
        self._coded = [name for name in ("color", "anchor", "points") if name in vars(kind)]
        self._stamper, self._watch, self._stamps = ShapeStamper(), Watch(), NOTHING
        self.sheets = Sheets()

    def stamps(self, canvas: Canvas, lens: Lens) -> Stamps:
        if not len(self._batch):
            return NOTHING
        table = Table(self._batch, self._kind)
        x, y, angle = drawn(self._batch, canvas) if self._placed else np.zeros((3, 1))
        columns = [x, y, angle, *table.arrays.values()]
        values = lens, [table.values(name) for name in self._coded]
        if not self._watch.unchanged(columns, values):
            color = table.decode("color", rgba, (0, 0, 0, 0))
            color[:, 3] = nearest(color[:, 3] * np.fmax(table["opacity"], 0).clip(0, 1))
            depth = depths(table["layer"], table["hud"], table["entity"])
            shapes = self._measure(table, x, y, angle, lens)
            self._stamps = self._stamper.stamps(shapes, color, depth, lens)
            self._watch.remember(columns, values)
        return self._stamps


class Studio(AutoResource, Transient):
    """All that one world keeps from frame to frame in order to draw quickly."""

    def __init__(self, world: World) -> None:
        self._assets = world.resource(Assets)
        self._version = self._assets.version
        self._sprites = SpriteStamper(self._assets)
        self.dots = ShapeStamper()
        self.checked: list[Any] = []
        """The images that are known to load."""
        measures: dict[type, Measure] = {
            Circle: kinds.circles,
            Rectangle: kinds.rectangles,
            Polygon: kinds.polygons,
            Line: kinds.lines,
        }
        self.shapes = [
            _ShapeGroup(world.batch(Line, Without[Transform]), Line, kinds.lines, placed=False),
            *(
                _ShapeGroup(world.batch(kind, Transform), kind, measure, placed=True)
                for kind, measure in measures.items()
            ),
        ]

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    @property
    def sprites(self) -> SpriteStamper:
        """It starts over when an asset has changed."""
        if self._version != self._assets.version:
            self._version, self._sprites = self._assets.version, SpriteStamper(self._assets)
        return self._sprites


def draw(world: World, canvas: Canvas, studio: Studio, fonts: Fonts, pen: Pen) -> None:
    """Draw the sprites, shapes and texts, and what the `Pen` was given, from the lowest layer up."""
    paintings, dots = sorted(pen._paintings, key=lambda p: (p[0].real, p[0].imag)), pen._dots
    pen._paintings, pen._dots = [], []
    lens = pen._lens()
    with np.errstate(invalid="ignore", over="ignore"):  # what is at no number is not drawn
        shapes = [group.stamps(canvas, lens) for group in studio.shapes]
        others = [
            _stamp_sprites(world.batch(Sprite, Transform), studio, canvas, lens),
            stamp_texts(list(_placed_texts(world, canvas)), fonts, lens),
            _stamp_dots(dots, studio, lens),
        ]
    painted = np.array(list(map(itemgetter(0), paintings)), complex)
    flattened = []
    for group, own in zip(studio.shapes, shapes, strict=True):
        between = [stamps.depth for stamps in (*shapes, *others) if stamps is not own]
        flattened.append(group.sheets.flatten(own, [*between, painted], lens[:2]))

    everything, done = merged([*flattened, *others]), 0
    for stop, (_, paint) in zip(everything.depth.searchsorted(painted), paintings, strict=True):
        everything.part(slice(done, stop)).press(canvas.surface)
        paint(canvas.surface)
        done = stop
    everything.part(slice(done, None)).press(canvas.surface)


def check_assets(world: World, texts: Query[Text], studio: Studio, fonts: Fonts) -> None:
    """Report an image or font that cannot be had, in a run that never draws too."""
    images = world.batch(Sprite)[Sprite].image.values
    if images != studio.checked:
        studio.sprites.load(images)
        studio.checked = list(images)
    for text in texts:
        if text.font is not None:
            fonts.measure(Text(" ", font=text.font))


def _stamp_sprites(batch: AnyBatch, studio: Studio, canvas: Canvas, lens: Lens) -> Stamps:
    if not len(batch):
        return NOTHING
    return studio.sprites.stamps(Table(batch, Sprite), *drawn(batch, canvas), lens)


def _stamp_dots(batches: list[Dots], studio: Studio, lens: Lens) -> Stamps:
    if not batches:
        return NOTHING
    x, y, radius, color, depth = map(np.concatenate, zip(*batches, strict=True))
    return studio.dots.stamps(kinds.discs(x, y, radius, np.zeros(len(x))), color, depth, lens)


def _placed_texts(world: World, canvas: Canvas) -> Iterator[Placed]:
    for entity, text in world.query(Entity, Text, Without[Transform]):
        yield Placed(entity, text, *text.at, 0, text.anchor or (0, 0), True)
    if batch := world.batch(Text, Transform):
        columns = (column.tolist() for column in (batch.entities, *drawn(batch, canvas)))
        for entity, x, y, angle in zip(*columns, strict=True):
            text = world.get(entity, Text)
            x, y = x + text.at[0], y + text.at[1]
            yield Placed(entity, text, x, y, angle, text.anchor or (0.5, 0.5), text.hud)
