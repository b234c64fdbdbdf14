"""From batches of sprites to blits. Sprites that look alike share a picture."""

from functools import cached_property
from math import hypot
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface

from engine import LruCache
from plugins.render.arrays import ROUNDING, Flags, Floats, Ints, hash_rows, nearest
from plugins.render.cache import MEGABYTE, bytes_of
from plugins.render.cpu.blits import NOTHING, Blits, Piece, merged
from plugins.render.cpu.rotation import QUARTER, steps_for, turns
from plugins.render.cpu.sprite_pictures import SpritePicture
from plugins.render.cpu.texture_cache import TextureCache
from plugins.render.draw_list import MAX_REACH, Depths, Sprites, SpriteStyles
from plugins.render.view import ViewTransform

_LEVELS = 64
"""Steps of opacity and of flash. They are few, so that fading makes few pictures."""
_FEW = 2000
"""Up to this many sprites, it pays to check whether a batch has moved at all."""
_LARGE_SOURCE = 2**19
"""Pixels from which a frame that has to be scaled is scaled only where it shows."""
_BY_WIDTH, _BY_HEIGHT = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D
"""Odd numbers that mix a picture's size into its key."""


class _ZoomedStyles:
    """What follows from a batch's styles at one zoom, with a row for each sprite."""

    def __init__(self, styles: SpriteStyles, view: ViewTransform) -> None:
        self.styles, self.basis = styles, _basis(view)
        zoom = view.zooms(styles.hud)
        self.exact_size: Floats = styles.size * zoom[:, None]
        self.bleed = styles.tiled and view.angle % 90 != 0
        self.size = np.maximum(nearest(np.fmin(self.exact_size, 4 * MAX_REACH)), 1)
        self.tint = styles.tint.copy()
        level = nearest(styles.tint[:, 3].astype(float) * (_LEVELS / 255))
        self.tint[:, 3] = nearest(level.astype(float) * (255 / _LEVELS))
        self.flash = nearest(styles.flash * _LEVELS)
        reach = styles.reach * zoom
        self.reach = np.where((reach < MAX_REACH) & (self.tint[:, 3] > 0), reach + 1, np.nan)

        left, top, width, height = styles.area.T
        flags = styles.flip[:, 0] + 2 * styles.flip[:, 1] + 4 * styles.smooth + 8 * self.bleed
        color = self.tint.astype(np.uint8).view(np.uint32)[:, 0].astype(np.int64)
        packed = color + ((flags + 16 * styles.blend + 64 * self.flash) << 32)
        numbers = np.array([source.number for source in styles.sources])[styles.image]
        columns = [numbers, left + (top << 26), width + (height << 26), *styles.anchor.T, packed]
        self.keys = hash_rows(columns)
        """The same in every batch for the same look, whatever its size and angle."""

        rescaled = (self.size[:, 0] != width) | (self.size[:, 1] != height)
        too_long = np.maximum(*self.size.T) > max(hypot(view.width, view.height), 512)
        self.partial: Flags = too_long | (rescaled & (width * height > _LARGE_SOURCE))
        """Which are made only where they show."""
        self.latest: tuple[object, Blits] = None, NOTHING
        """The view and places of the latest frame, and what was drawn for them."""

    @cached_property
    def distinct(self) -> tuple[Ints, Floats, Floats]:
        """Which of the different looks each sprite has, and each look's reach and pixels."""
        keys = _sized(self.keys, *self.size.T)
        if (keys == keys[0]).all():
            samples, which = np.zeros(1, np.int64), np.zeros(len(keys), np.int64)
        else:
            _, samples, which = np.unique(keys, return_index=True, return_inverse=True)
        size, anchor = self.size[samples].astype(float), self.styles.anchor[samples]
        reach = np.hypot(*(np.maximum(anchor, 1 - anchor) * size).T)
        return which, np.fmax(reach, 1), size[:, 0] * size[:, 1]

    def picture(self, row: int, width: int, height: int, turn: int) -> SpritePicture:
        styles = self.styles
        area, anchor, flip, tint = (
            tuple(column[row].tolist())
            for column in (styles.area, styles.anchor, styles.flip, self.tint)
        )
        source, size = styles.sources[styles.image[row]], (int(width), int(height))
        manner = int(self.flash[row]) / _LEVELS, bool(styles.smooth[row]), int(styles.blend[row])
        return SpritePicture(source, area, size, anchor, flip, tint, *manner, self.bleed, int(turn))


class _Poses(NamedTuple):
    """The sprites that show, in whole pixels of the screen."""

    row: Ints
    x: Ints
    y: Ints
    width: Ints
    height: Ints
    turn: Ints
    depth: Depths


_Parts = dict[tuple[int, ...], tuple[Piece, int]]


class SpriteRenderer:
    """Draws batches of sprites."""

    def __init__(self) -> None:
        self.pictures = TextureCache(128 * MEGABYTE)
        self._upright: LruCache[int, Surface] = LruCache(32 * MEGABYTE, _bytes_kept_by)
        self._parts: _Parts = {}
        self._parts_before: _Parts = {}
        """Parts of large sprites seldom serve again, so only those of the last frame are kept."""
        self._zoomed: dict[SpriteStyles, _ZoomedStyles] = {}
        self._before: dict[SpriteStyles, _ZoomedStyles] = {}

    def blits(self, batches: list[Sprites], view: ViewTransform, *, keep: bool) -> list[Blits]:
        """For each batch, those that show. With `keep`, they add to the latest frame."""
        if not keep:
            self._before, self._zoomed = self._zoomed, {}
            self._parts_before, self._parts = self._parts, {}
        for batch in batches:
            zoomed = self._before.get(batch.styles)
            if zoomed is None or zoomed.basis != _basis(view):
                zoomed = _ZoomedStyles(batch.styles, view)
            self._zoomed[batch.styles] = zoomed
        return [self._blits_of(batch, self._zoomed[batch.styles], view) for batch in batches]

    def _blits_of(self, batch: Sprites, zoomed: _ZoomedStyles, view: ViewTransform) -> Blits:
        if len(batch.x) > _FEW:
            return self._new_blits(batch, zoomed, view)
        places = view, *(column.tobytes() for column in batch[1:])
        if places != zoomed.latest[0]:
            zoomed.latest = places, self._new_blits(batch, zoomed, view)
        return zoomed.latest[1]

    def _new_blits(self, batch: Sprites, zoomed: _ZoomedStyles, view: ViewTransform) -> Blits:
        poses = self._poses(batch, zoomed, view)
        if poses is None:
            return NOTHING
        if not (partial := zoomed.partial[poses.row]).any():
            return self._whole(zoomed, poses)
        parts = [self._part(zoomed, poses, i, view) for i in partial.nonzero()[0].tolist()]
        if not partial.all():
            parts.append(self._whole(zoomed, _Poses._make(column[~partial] for column in poses)))
        return merged(parts)

    def _poses(self, batch: Sprites, zoomed: _ZoomedStyles, view: ViewTransform) -> _Poses | None:
        x, y = view.project(batch.x, batch.y, batch.styles.hud)
        angle = view.angles(batch.angle, batch.styles.hud)
        if not len(row := (view.sees(x, y, zoomed.reach) & np.isfinite(angle)).nonzero()[0]):
            return None
        some = row if len(row) < len(x) else slice(None)
        x, y, angle, turn = x[some], y[some], angle[some], np.zeros(len(row), np.int64)
        if angle.any():
            which = zoomed.distinct[0][some]
            turn = turns(angle, self._angle_steps(zoomed, which[angle != 0])[which])
        width, height = zoomed.size[some, 0].copy(), zoomed.size[some, 1].copy()
        poses = _Poses(row, nearest(x), nearest(y), width, height, turn, batch.depth[some])
        if len(square := (turn & (QUARTER - 1) == 0).nonzero()[0]):
            _snap_edges(poses, square if len(square) < len(row) else slice(None), x, y, zoomed)
        return poses

    def _angle_steps(self, zoomed: _ZoomedStyles, turning: Ints) -> Ints:
        """The angles to keep of each look: fewer, if so many looks turn that all would not fit."""
        _, reach, pixels = zoomed.distinct
        sizes = np.zeros(len(reach))
        sizes[turning] = 1
        sizes *= 8 * pixels + 1000  # about the bytes of a turned picture
        steps = fine = steps_for(reach)
        # Those too large to keep at every angle are turned anew each time, and lose nothing.
        keepable = sizes * fine < self.pictures.limit / 16
        for error in (1, 2):
            if (sizes * steps)[keepable].sum() > self.pictures.limit * 0.9:
                steps = np.where(keepable, steps_for(reach, error), fine)
        return steps

    def _whole(self, zoomed: _ZoomedStyles, poses: _Poses) -> Blits:
        row, x, y, width, height, turn, depth = poses
        keys = _sized(zoomed.keys[row], width, height)

        def make(i: int) -> list[Piece]:
            picture = zoomed.picture(row[i], width[i], height[i], turn[i])
            return [picture.turned(self._upright.get(int(keys[i]), lambda _: picture.upright()))]

        return self.pictures.blits(keys + turn, make, depth, x, y, zoomed.styles.blend[row])

    def _part(self, zoomed: _ZoomedStyles, poses: _Poses, i: int, view: ViewTransform) -> Blits:
        row, x, y, width, height, turn, depth = (column[i].item() for column in poses)
        picture = zoomed.picture(row, width, height, turn)
        window: Rect = picture.window((view.width, view.height), x, y)
        if not window:
            return NOTHING
        key = int(zoomed.keys[row]), width, height, turn, *window
        made = self._parts.get(key) or self._parts_before.get(key) or picture.part(window)
        piece, blend = self._parts[key] = made
        return Blits.one(piece, depth, x, y, blend)


def _snap_edges(
    poses: _Poses, some: Ints | slice, x: Floats, y: Floats, zoomed: _ZoomedStyles
) -> None:
    """Round both edges of sprites that lie square to the screen, so that those that abut do so."""
    row, quarters = poses.row[some], poses.turn[some] // QUARTER
    size = zoomed.exact_size.take(row, axis=0)
    low = -zoomed.styles.anchor.take(row, axis=0) * size
    high = low + size
    if quarters.any():
        turn = np.array([1, 1j, -1, -1j])[quarters, None]
        one, other = ((corner.view(complex) * turn).view(float) for corner in (low, high))
        low, high = np.minimum(one, other), np.maximum(one, other)
    at = np.column_stack([x[some], y[some]]) + ROUNDING
    start = np.floor(at + low).astype(np.int64)
    across, down = np.maximum(np.floor(at + high).astype(np.int64) - start, 1).T
    poses.x[some], poses.y[some] = start.T
    sideways = quarters & 1
    poses.width[some] = np.where(sideways, down, across)
    poses.height[some] = np.where(sideways, across, down)


def _basis(view: ViewTransform) -> tuple[float, ...]:
    """What of the view `_ZoomedStyles` depends on."""
    return view.width, view.height, view.zoom, view.angle % 90 != 0


def _sized(keys: Ints, width: Ints, height: Ints) -> Ints:
    return keys + width * _BY_WIDTH + height * _BY_HEIGHT


def _bytes_kept_by(surface: Surface) -> int:
    """A subsurface keeps its parent alive, which may be an image that is no longer used."""
    return min(bytes_of(surface.get_abs_parent()), 16 * bytes_of(surface))
