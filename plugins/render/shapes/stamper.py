"""Finding the picture of each shape on the screen. Shapes that look alike share one."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plugins.render.arrays import Flags, Floats, Ints, digests
from plugins.render.cache import MEGABYTE, Cache, bytes_of
from plugins.render.gallery import Gallery
from plugins.render.shapes.figures import Figure
from plugins.render.shapes.raster import Drawing
from plugins.render.stamps import MAX_REACH, NOTHING, Depths, Piece, Stamps
from plugins.render.turning import steps_for, turned, turns
from plugins.render.view import Lens

SUBPIXELS = 4
"""Shapes are placed to this part of a pixel."""

_TURNED_AS_IMAGE = 128
"""Up to this reach, turning the upright picture is much quicker than drawing it anew."""
_CLIPPED = 1024
"""From this reach, only the part on the screen is drawn."""
_WINDOW_STEP = 256
"""Pixels that such a shape can move before that part has to be drawn anew."""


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
        self._pictures = Gallery(24 * MEGABYTE)
        self._upright: Cache[Drawing, Piece] = Cache(32 * MEGABYTE)

    def stamps(self, shapes: Shapes, color: Ints, depth: Depths, lens: Lens) -> Stamps:
        """Those of the shapes that show. `color` has a row of four channels for each."""
        near = lens.sees(shapes.x, shapes.y, shapes.reach) & np.isfinite(shapes.angle)
        seen = (
            near & (shapes.reach > 0) & (shapes.reach < MAX_REACH) & (color[:, 3] > 0)
        ).nonzero()[0]
        if not len(seen):
            return NOTHING
        x, y, angle, reach, outline, *measures = (
            column[seen] for column in (*shapes[:4], shapes.outline, *shapes.measures)
        )
        color, outline = color.take(seen, axis=0), np.fmax(outline, 0)
        turn = turns(angle, steps_for(reach, error=0.25)) if angle.any() else np.zeros(len(x), int)
        as_image, clipped = (turn != 0) & (reach <= _TURNED_AS_IMAGE), reach > _CLIPPED
        (left, fine_x), (top, fine_y) = _pixel_and_part(x, as_image), _pixel_and_part(y, as_image)
        packed = color.astype(np.uint8).view(np.uint32)[:, 0]
        keys = digests([*measures, packed, outline, turn + fine_x + fine_y / SUBPIXELS])
        window = _windows(left, top, lens) if clipped.any() else []
        if window:
            keys += clipped * digests(window)

        def make(i: int) -> list[Piece]:
            figure = shapes.figure(*(measure[i].item() for measure in measures))
            drawing = Drawing(figure, tuple(color[i].tolist()), float(outline[i]))
            if as_image[i]:
                [(surface, x, y)] = self._upright.fetch([drawing], _make_upright)
                at_angle = drawing._replace(turn=int(turn[i]))
                return [turned(surface, (-x, -y), at_angle.turn, within=at_angle.box())]
            part = tuple(int(edge[i]) for edge in window) if clipped[i] else None
            return drawing._replace(turn=turn[i], x=fine_x[i], y=fine_y[i], window=part).picture()

        return self._pictures.stamps(keys, make, depth[seen], left, top)


def _windows(x: Ints, y: Ints, lens: Lens) -> list[Ints]:
    """The left, top, right and bottom of a box around the screen, as seen from each point."""
    left, top = -x // _WINDOW_STEP * _WINDOW_STEP, -y // _WINDOW_STEP * _WINDOW_STEP
    return [left, top, left + lens.width + _WINDOW_STEP, top + lens.height + _WINDOW_STEP]


def _pixel_and_part(place: Floats, whole: Flags) -> tuple[Ints, Floats]:
    rounded = np.floor(np.where(whole, np.floor(place + 0.5), place) * SUBPIXELS + 0.5) / SUBPIXELS
    pixel = np.floor(rounded)
    return pixel.astype(np.int64), rounded - pixel


def _make_upright(drawing: Drawing) -> tuple[Piece, int]:
    piece = drawing.whole()
    return piece, bytes_of(piece[0])
