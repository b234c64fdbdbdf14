"""From batches of shapes to blits. Shapes that look alike share one cached picture."""

from collections.abc import Callable
from functools import lru_cache
from operator import is_
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Surface

from engine import LruCache
from plugins.render.arrays import ROUNDING, Flags, Floats, Ints, hash_rows
from plugins.render.cache import MEGABYTE, bytes_of
from plugins.render.cpu.blits import NOTHING, Blits, Piece, merged
from plugins.render.cpu.distance_fields import Box, Capsule, Corners, Figure, reach_of
from plugins.render.cpu.flattening import Flattener
from plugins.render.cpu.rasterizer import Raster
from plugins.render.cpu.rotation import steps_for, turned, turns
from plugins.render.cpu.texture_cache import TextureCache
from plugins.render.draw_list import MAX_REACH, Circles, Lines, Points, Polygons, Rectangles, Shapes
from plugins.render.view import ViewTransform

_SUBPIXELS = 4
"""Shapes are placed to this part of a pixel."""
_CROWD = 200
"""With more shapes in a batch than this, they go on whole pixels, which takes fewer pictures."""
_TURNED_AS_IMAGE = 128
"""Up to this reach, turning the upright picture is much quicker than drawing it anew."""
_CLIPPED = 1024
"""From this reach, only the part on the screen is drawn."""
_WINDOW_STEP = 256
"""Pixels that such a shape can move before that part has to be drawn anew."""


class _Figures(NamedTuple):
    """A batch in screen pixels, with the world's origin at the screen's: panning keeps it true."""

    x: Floats
    y: Floats
    angle: Floats
    reach: Floats
    """How far each extends from its position."""
    figure: Callable[..., Figure]
    measures: list[Floats]
    """The arguments of `figure`."""
    outline: Floats


class _Drawn(NamedTuple):
    view: ViewTransform
    figures: _Figures
    blits: Blits


class ShapeRenderer:
    """Draws the batches of one class of shape."""

    def __init__(self) -> None:
        self.flattener = Flattener()
        self._pictures = TextureCache(24 * MEGABYTE)
        self._upright: LruCache[Raster, Piece] = LruCache(32 * MEGABYTE, lambda p: bytes_of(p[0]))
        self._drawn: dict[Shapes, _Drawn] = {}
        self._parts: list[Blits] = []
        self._blits = NOTHING

    def blits(self, batches: list[Shapes], view: ViewTransform) -> Blits:
        """Those that show, in order. It is the same object for as long as nothing changes."""
        self._drawn = {batch: self._draw(batch, view) for batch in batches}
        parts = [each.blits for each in self._drawn.values()]
        if len(parts) != len(self._parts) or not all(map(is_, parts, self._parts)):
            self._parts, self._blits = parts, merged(parts)
        return self._blits

    def _draw(self, batch: Shapes, view: ViewTransform) -> _Drawn:
        old = self._drawn.get(batch)
        if old is not None and old.view == view:
            return old
        if old is not None and (old.view.zoom, old.view.angle) == (view.zoom, view.angle):
            figures = old.figures
        else:
            figures = _figures_of(batch, view._replace(left=0, top=0))
        panned = ~batch.hud
        placed = figures._replace(x=figures.x + panned * view.left, y=figures.y + panned * view.top)
        return _Drawn(view, figures, self._blits_of(placed, batch, view))

    def _blits_of(self, figures: _Figures, batch: Shapes, view: ViewTransform) -> Blits:
        near = view.sees(figures.x, figures.y, figures.reach) & np.isfinite(figures.angle)
        shows = (figures.reach > 0) & (figures.reach < MAX_REACH) & (batch.color[:, 3] > 0)
        if not len(seen := (near & shows).nonzero()[0]):
            return NOTHING
        x, y, angle, reach, outline, *measures = (
            column[seen] for column in (*figures[:4], figures.outline, *figures.measures)
        )
        color, outline = batch.color.take(seen, axis=0), np.fmax(outline, 0)
        turn = turns(angle, steps_for(reach, error=0.25)) if angle.any() else np.zeros(len(x), int)
        as_image, clipped = (turn != 0) & (reach <= _TURNED_AS_IMAGE), reach > _CLIPPED
        (left, fine_x), (top, fine_y) = _pixel_and_part(x, as_image), _pixel_and_part(y, as_image)
        packed = color.astype(np.uint8).view(np.uint32)[:, 0]
        keys = hash_rows([*measures, packed, outline, turn + fine_x + fine_y / _SUBPIXELS])
        window = _windows(left, top, view) if clipped.any() else []
        if window:
            keys += clipped * hash_rows(window)

        def make(i: int) -> list[Piece]:
            figure = figures.figure(*(measure[i].item() for measure in measures))
            raster = Raster(figure, tuple(color[i].tolist()), float(outline[i]))
            if as_image[i]:
                surface, x, y = self._upright.get(raster, Raster.whole)
                at_angle = raster._replace(turn=int(turn[i]))
                return [turned(surface, (-x, -y), at_angle.turn, within=at_angle.box())]
            part = tuple(int(edge[i]) for edge in window) if clipped[i] else None
            return raster._replace(turn=turn[i], x=fine_x[i], y=fine_y[i], window=part).picture()

        return self._pictures.blits(keys, make, batch.depth[seen], left, top)


def draw_rough_lines(lines: Lines, view: ViewTransform, target: Surface) -> None:
    """Draw straight on the target, as pictures that serve only once would cost more."""
    start = view.project(lines.x, lines.y, lines.hud)
    ends = np.column_stack([*start, *view.project(lines.end_x, lines.end_y, lines.hud)])
    widths = np.fmax(np.rint(lines.width * view.zooms(lines.hud)), 1)
    sound = (abs(ends).max(axis=1) < 1e6) & (widths < 1e6)
    rows = (column[sound].tolist() for column in (ends, lines.color, widths))
    for (x1, y1, x2, y2), color, width in zip(*rows, strict=True):
        pygame.draw.aaline(target, color, (x1, y1), (x2, y2), int(width))


def _figures_of(batch: Shapes, view: ViewTransform) -> _Figures:
    x, y = view.project(batch.x, batch.y, batch.hud)
    zoom = view.zooms(batch.hud)
    if isinstance(batch, Lines):
        return _capsules(batch, x, y, zoom, view)
    placed = (_rounded(x, 1), _rounded(y, 1)) if batch.rough or len(x) > _CROWD else (x, y)
    angle, outline = view.angles(batch.angle, batch.hud), batch.outline * zoom
    if isinstance(batch, Circles):
        radius = batch.radius * zoom
        radius = np.ceil(radius * 4) / 4 if batch.rough else _rounded(radius, 8)
        return _Figures(*placed, np.zeros(len(x)), radius, _disc, [radius], outline)
    if isinstance(batch, Polygons):
        reach, figure, measures = _polygons(batch, zoom)
        return _Figures(*placed, angle, reach, figure, measures, outline)
    assert isinstance(batch, Rectangles)
    width, height = batch.width * zoom, batch.height * zoom
    # Under a zoom, plain boxes get both edges on whole pixels, so that those that abut still do.
    plain = (zoom != 1) & (angle % 360 == 0) & ~(batch.corner > 0) & ~(outline > 0)
    plain &= np.minimum(width, height) >= 2
    x, left, width = _span(x, placed[0], width, batch.anchor[:, 0], plain)
    y, top, height = _span(y, placed[1], height, batch.anchor[:, 1], plain)
    reach = np.hypot(np.maximum(-left, left + width), np.maximum(-top, top + height))
    reach[(width <= 0) | (height <= 0)] = 0
    measures = [left, top, width, height, batch.corner * zoom]
    return _Figures(x, y, angle, reach, Box, measures, outline)


def _span(
    exact: Floats, placed: Floats, length: Floats, anchor: Floats, snap: Flags
) -> tuple[Floats, Floats, Floats]:
    """Along one axis of boxes: the position, the start relative to it, and the length."""
    fine = _rounded(length, 8)
    if not snap.any():
        return placed, -anchor * fine, fine
    low, high = (np.floor(exact + (end - anchor) * length + ROUNDING) for end in (0, 1))
    start = np.where(snap, 0, -anchor * fine)
    return np.where(snap, low, placed), start, np.where(snap, high - low, fine)


def _polygons(batch: Polygons, zoom: Floats) -> tuple[Floats, Callable[..., Figure], list[Floats]]:
    fingerprints = list(map(_fingerprint, batch.outlines))
    known = dict(zip(fingerprints, batch.outlines, strict=True))
    reach = np.array([reach_of(points) if points else 0.0 for points in batch.outlines])

    def figure(fingerprint: int, zoom: float) -> Corners:
        return Corners(known[fingerprint], zoom)

    return reach[batch.which] * zoom, figure, [np.array(fingerprints)[batch.which], zoom]


def _capsules(batch: Lines, x: Floats, y: Floats, zoom: Floats, view: ViewTransform) -> _Figures:
    width = _rounded(batch.width * zoom, 16)
    # A stroke of odd width runs through the middle of pixels, so that it is sharp.
    shift = np.maximum(np.rint(width), 1) % 2 / 2
    ends = x, y, *view.project(batch.end_x, batch.end_y, batch.hud)
    x1, y1, x2, y2 = (_rounded(each + shift, _SUBPIXELS) for each in ends)
    measures = [x2 - x1, y2 - y1, width]
    reach = np.where(width > 0, np.maximum(abs(x2 - x1), abs(y2 - y1)) + width / 2, 0)
    # As an outline, a stroke under a pixel wide is as faint as it should be.
    return _Figures(x1, y1, np.zeros(len(x1)), reach, Capsule, measures, width * (width < 1))


@lru_cache(4096)
def _fingerprint(points: Points) -> int:
    """A hash of the bytes, as that of the numbers is the same for -1 and -2."""
    return hash(np.array(points, float).tobytes())


def _disc(radius: float) -> Box:
    return Box(-radius, -radius, 2 * radius, 2 * radius, radius)


def _rounded(values: Floats, parts: int) -> Floats:
    return np.floor(values * parts + 0.5) / parts


def _windows(x: Ints, y: Ints, view: ViewTransform) -> list[Ints]:
    """The left, top, right and bottom of a box around the screen, as seen from each point."""
    left, top = -x // _WINDOW_STEP * _WINDOW_STEP, -y // _WINDOW_STEP * _WINDOW_STEP
    return [left, top, left + view.width + _WINDOW_STEP, top + view.height + _WINDOW_STEP]


def _pixel_and_part(place: Floats, whole: Flags) -> tuple[Ints, Floats]:
    rounded = _rounded(np.where(whole, _rounded(place, 1), place), _SUBPIXELS)
    pixel = np.floor(rounded)
    return pixel.astype(np.int64), rounded - pixel
