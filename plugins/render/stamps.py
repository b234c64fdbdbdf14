"""What everything drawn comes down to: surfaces, where they go, and in which order.

The surfaces have premultiplied alpha, which pygame blits fastest and which filters with no fringe.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pygame import BLEND_PREMULTIPLIED, Rect, Surface

from plugins.render.arrays import Ints

Piece: TypeAlias = tuple[Surface, int, int]
"""A surface, and its top left relative to the position of the thing that it shows."""

Depths: TypeAlias = NDArray[np.complex128]
"""Layer + entity * 1j. NumPy sorts complex numbers by the first part and then the second."""

MAX_REACH = 1e8
"""Pixels from its position past which a thing is not drawn: SDL's coordinates could overflow."""

_HUD = 2.0**40
"""Added to the layers of the HUD."""
_CROWD = 3000
_BAND_BYTES = 2**18
"""A crowd is drawn a band of the screen at a time, which then stays in the processor's cache."""


def depths(layer: Any, hud: Any, entity: Any) -> Depths:
    """The place of each thing in the order of drawing."""
    found = np.empty(np.shape(layer), complex)
    found.real = np.fmin(np.fmax(layer, -_HUD / 4), _HUD / 4) + hud * _HUD
    found.imag = entity
    return found


class Stamps(NamedTuple):
    """Surfaces with the screen position of their top left."""

    depth: Depths
    surfaces: NDArray[np.object_]
    x: Ints
    y: Ints
    height: Ints

    @classmethod
    def of(cls, pieces: Sequence[Piece], depth: Depths, x: Ints | int, y: Ints | int) -> Stamps:
        """One or more things at `x` and `y`, with a piece for each."""
        surfaces, left, top = zip(*pieces, strict=True)
        heights = np.array([surface.height for surface in surfaces])
        return cls(depth, np.fromiter(surfaces, object), np.add(x, left), np.add(y, top), heights)

    def part(self, index: slice | Ints) -> Stamps:
        return Stamps._make(column[index] for column in self)

    def press(self, target: Surface) -> None:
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
        places = zip(self.x[index].tolist(), self.y[index].tolist(), strict=True)
        target.fblits(zip(self.surfaces[index].tolist(), places, strict=True), BLEND_PREMULTIPLIED)


NOTHING = Stamps(np.zeros(0, complex), np.zeros(0, object), *np.zeros((3, 0), np.int64))


def merged(groups: Sequence[Stamps]) -> Stamps:
    """The groups as one, from the bottom up. Equal depths keep their order."""
    first, *others = [group for group in groups if len(group.depth)] or [NOTHING]
    whole = Stamps(*map(np.concatenate, zip(first, *others, strict=True))) if others else first
    if (whole.depth[1:] >= whole.depth[:-1]).all():
        return whole
    return whole.part(whole.depth.argsort(kind="stable"))
