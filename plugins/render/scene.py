"""Drawing a frame: every kind of thing is turned into stamps, which go down in one order."""

from typing import Self

import numpy as np

from engine import AutoResource, Batch, Canvas, Query, Transient, Without, World
from plugins.movement import Transform, drawn
from plugins.render.arrays import AnyBatch, Table
from plugins.render.components import Circle, Line, Polygon, Rectangle, Sprite, Text
from plugins.render.pen import Dots, Pen
from plugins.render.shapes import kinds
from plugins.render.shapes.group import ShapeGroup
from plugins.render.shapes.stamper import ShapeStamper
from plugins.render.sprites.images import Images
from plugins.render.sprites.stamper import SpriteStamper
from plugins.render.stamps import NOTHING, Stamps, merged
from plugins.render.text.fonts import Fonts
from plugins.render.text.stamper import TextStamper
from plugins.render.view import Lens


class Studio(AutoResource, Transient):
    """All that one world keeps from frame to frame in order to draw quickly."""

    def __init__(self, world: World) -> None:
        self.sprites = SpriteStamper(world.resource(Images))
        self.texts = TextStamper(world.resource(Fonts))
        self.dots = ShapeStamper()
        self.shapes = [
            ShapeGroup(world.batch(Rectangle, Transform), Rectangle, kinds.rectangles, placed=True),
            ShapeGroup(world.batch(Polygon, Transform), Polygon, kinds.polygons, placed=True),
            ShapeGroup(world.batch(Circle, Transform), Circle, kinds.circles, placed=True),
            ShapeGroup(world.batch(Line, Transform), Line, kinds.lines, placed=True),
            ShapeGroup(world.batch(Line, Without[Transform]), Line, kinds.lines, placed=False),
        ]

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)


def draw(world: World, canvas: Canvas, studio: Studio, pen: Pen) -> None:
    """Draw the shapes, sprites and texts, and what the `Pen` was given, from the lowest layer."""
    paintings, dots = pen._take()
    lens = pen._lens()
    with np.errstate(invalid="ignore", over="ignore"):  # what is at no number is not drawn
        shapes = [group.stamps(canvas, lens) for group in studio.shapes]
        others = [
            _stamp_sprites(world.batch(Sprite, Transform), studio, canvas, lens),
            studio.texts.stamps(world, canvas, lens),
            _stamp_dots(dots, studio, lens),
        ]
    painted = np.array([depth for depth, _ in paintings], complex)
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


def check_assets(sprites: Batch[Sprite], texts: Query[Text], images: Images, fonts: Fonts) -> None:
    """Report an image or font that cannot be had, in a run that never draws too."""
    images.load(sprites[Sprite].image.values)
    for font in {text.font for text in texts if text.font is not None}:
        fonts.measure(Text(" ", font=font))


def _stamp_sprites(batch: AnyBatch, studio: Studio, canvas: Canvas, lens: Lens) -> Stamps:
    if not len(batch):
        return NOTHING
    return studio.sprites.stamps(Table(batch, Sprite, batch.rows), *drawn(batch, canvas), lens)


def _stamp_dots(batches: list[Dots], studio: Studio, lens: Lens) -> Stamps:
    if not batches:
        return NOTHING
    x, y, radius, color, depth = map(np.concatenate, zip(*batches, strict=True))
    return studio.dots.stamps(kinds.discs(x, y, radius, np.zeros(len(x))), color, depth, lens)
