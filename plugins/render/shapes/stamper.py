"""Finding the picture of each shape on the screen. Shapes that look alike share one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plugins.render.arrays import Floats, Ints, distinct, nearest
from plugins.render.cache import MEGABYTE, Cache
from plugins.render.shapes.figures import Figure
from plugins.render.shapes.raster import Drawing
from plugins.render.stamps import NOTHING, Depths, Picture, Piece, Stamps, bytes_of
from plugins.render.turning import MARGIN, steps_for, turned, turns
from plugins.render.view import Lens

SUBPIXELS = 4
"""Shapes are placed to this part of a pixel."""

_TURNED_AS_IMAGE = 128
"""Up to this reach, turning the upright picture is much quicker than drawing it anew."""
_CLIPPED = 1024
"""From this reach, only the part on the screen is drawn."""
_TOO_FAR = 1e9


class Shapes(NamedTuple):
    """Shapes of one kind, in screen pixels."""

    x: Floats
    y: Floats
    angle: Floats
    reach: Floats
    """How far each extends from its position."""
    figure: Callable[..., Figure]
    measures: list[Floats]
    """The arguments of `figure`."""
    outline: Floats


class ShapeStamper:
    """The pictures made of one kind of shape."""

    def __init__(self) -> None:
        self._pictures: Cache[Drawing, Picture] = Cache(24 * MEGABYTE)
        self._upright: Cache[Drawing, Piece] = Cache(8 * MEGABYTE)

    def stamps(self, shapes: Shapes, color: Ints, depth: Depths, lens: Lens) -> Stamps:
        """Those of the shapes that show. `color` has a row of four channels for each."""
        sound = (shapes.reach > 0) & (shapes.reach < _TOO_FAR) & np.isfinite(shapes.angle)
        seen = (sound & lens.sees(shapes.x, shapes.y, shapes.reach) & (color[:, 3] > 0)).nonzero()[
            0
        ]
        if not len(seen):
            return NOTHING
        x, y, reach, outline = (a[seen] for a in (*shapes[:2], shapes.reach, shapes.outline))
        measures, color = [measure[seen] for measure in shapes.measures], color[seen]
        turn = turns(shapes.angle[seen], steps_for(reach, error=0.25))
        as_image = (turn != 0) & (reach <= _TURNED_AS_IMAGE)
        left, fine_x = np.divmod(
            np.where(as_image, nearest(x) * SUBPIXELS, nearest(x * SUBPIXELS)), SUBPIXELS
        )
        top, fine_y = np.divmod(
            np.where(as_image, nearest(y) * SUBPIXELS, nearest(y * SUBPIXELS)), SUBPIXELS
        )
        clipped = reach > _CLIPPED
        places = [fine_x, fine_y, left * clipped, top * clipped]
        samples, which = distinct([*measures, *color.T, outline, turn, *places])

        windows = [
            (-x, -y, lens.width - x, lens.height - y) if clip else None
            for clip, x, y in zip(*(a[samples].tolist() for a in (clipped, left, top)), strict=True)
        ]
        drawings = map(
            Drawing,
            map(shapes.figure, *(measure[samples].tolist() for measure in measures)),
            map(tuple, color[samples].tolist()),
            *(a[samples].tolist() for a in (outline, turn, fine_x / SUBPIXELS, fine_y / SUBPIXELS)),
            windows,
        )
        pictures = self._pictures.fetch(list(drawings), self._make)
        return Stamps.of(pictures, which, depth[seen], left, top)

    def _make(self, drawing: Drawing) -> tuple[Picture, int]:
        picture: Picture
        if drawing.turn and max(map(abs, drawing.figure.bounds())) <= _TURNED_AS_IMAGE:
            [(surface, left, top)] = self._upright.fetch(
                [drawing._replace(turn=0, x=0, y=0)], _make_upright
            )
            picture = [turned(surface, (-left, -top), drawing.turn)]
        else:
            picture = drawing.picture()
        return picture, bytes_of(picture)


def _make_upright(drawing: Drawing) -> tuple[Piece, int]:
    piece = drawing.whole(MARGIN)
    return piece, bytes_of([piece])
