"""Lists of blits, which is what the CPU back end turns everything into.

The surfaces have premultiplied alpha, which pygame blits fastest and which filters with no fringe.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from plugins.render.arrays import Ints
from plugins.render.draw_list import NORMAL, Depths

Piece: TypeAlias = tuple[Surface, int, int]
"""A surface, and its top left relative to the position of the thing that it shows."""

COPY = 3
"""A blend mode beyond those of the draw list, for a surface that has had `set_alpha(None)`."""

_BLEND_FLAGS = pygame.BLEND_PREMULTIPLIED, pygame.BLEND_RGB_ADD, pygame.BLEND_RGB_MULT, 0
_CROWD = 3000
_BAND_BYTES = 2**20
"""A crowd is drawn a band of the screen at a time, which then stays in the processor's cache."""


class Blits(NamedTuple):
    """Surfaces with the screen position of their top left."""

    depth: Depths
    surfaces: NDArray[np.object_]
    x: Ints
    y: Ints
    height: Ints
    blend: NDArray[np.int8]

    @classmethod
    def one(cls, piece: Piece, depth: complex, x: int, y: int, blend: int = NORMAL) -> Blits:
        surface, left, top = piece
        xs, ys, heights = np.array([[x + left], [y + top], [surface.height]])
        surfaces = np.fromiter([surface], object)
        return cls(np.array([depth]), surfaces, xs, ys, heights, np.array([blend], np.int8))

    def part(self, index: slice | Ints) -> Blits:
        return Blits._make(column[index] for column in self)

    def draw(self, target: Surface) -> None:
        """Draw them all, from first to last, within the target's clip."""
        if len(self.x) < _CROWD:
            self._blit(target, slice(None))
            return
        clip, rows = target.get_clip(), max(_BAND_BYTES // target.get_pitch(), 48)
        bottom = self.y + self.height
        for top in range(clip.top, clip.bottom, rows):
            band = clip.clip(Rect(clip.left, top, clip.width, rows))
            target.set_clip(band)
            self._blit(target, ((bottom > band.top) & (self.y < band.bottom)).nonzero()[0])
        target.set_clip(clip)

    def _blit(self, target: Surface, index: slice | Ints) -> None:
        surfaces, blend = self.surfaces[index].tolist(), self.blend[index]
        x, y = self.x[index].tolist(), self.y[index].tolist()
        if not blend.any():
            target.fblits(zip(surfaces, zip(x, y, strict=True), strict=True), _BLEND_FLAGS[NORMAL])
            return
        blits = list(zip(surfaces, zip(x, y, strict=True), strict=True))
        changes = (np.diff(blend).nonzero()[0] + 1).tolist()
        for start, stop in pairwise([0, *changes, len(blits)]):
            target.fblits(blits[start:stop], _BLEND_FLAGS[blend[start]])


NOTHING = Blits._make(np.zeros(0, kind) for kind in (complex, object, int, int, int, np.int8))


def merged(groups: Sequence[Blits]) -> Blits:
    """The groups as one, from the bottom up. Equal depths keep their order."""
    first, *others = [group for group in groups if len(group.depth)] or [NOTHING]
    whole = Blits(*map(np.concatenate, zip(first, *others, strict=True))) if others else first
    if (whole.depth[1:] >= whole.depth[:-1]).all():
        return whole
    return whole.part(whole.depth.argsort(kind="stable"))
