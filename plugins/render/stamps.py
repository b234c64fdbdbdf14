"""What everything drawn comes down to: surfaces, where they go, and in which order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from plugins.render.arrays import Ints

Piece: TypeAlias = tuple[Surface, int, int]
"""A surface, and its top left relative to the position of the thing that it shows."""

Picture: TypeAlias = Sequence[Piece]

Depths: TypeAlias = NDArray[np.complex128]
"""Layer + entity * 1j. NumPy sorts complex numbers by the first part and then the second."""

_HUD = 2.0**40
"""Added to the layers of the HUD."""


def depths(layer: Any, hud: Any, entity: Any) -> Depths:
    """The place of each thing in the order of drawing."""
    found: Depths = np.clip(layer, -_HUD / 4, _HUD / 4) + hud * _HUD + entity * 1j
    return found


class Stamps(NamedTuple):
    """Surfaces with the screen position of their top left, from the bottom up."""

    depth: Depths
    surfaces: NDArray[np.object_]
    x: Ints
    y: Ints

    @classmethod
    def of(
        cls, pictures: Sequence[Picture], which: Ints, depth: Depths, x: Ints, y: Ints
    ) -> Stamps:
        """Things at `x` and `y`, where `which` says which of the pictures each one shows."""
        if not any(pictures):
            return NOTHING
        surfaces, left, top = zip(*chain.from_iterable(pictures), strict=True)
        if len(surfaces) != len(pictures) or not all(pictures):
            counts = np.array([len(picture) for picture in pictures])
            each = counts[which]
            depth, x, y = depth.repeat(each), x.repeat(each), y.repeat(each)
            which = np.arange(len(x)) + (counts.cumsum()[which] - each.cumsum()).repeat(each)
        shown = np.fromiter(surfaces, object, len(surfaces))[which]
        return cls(depth, shown, x + np.array(left)[which], y + np.array(top)[which]).in_order()

    def in_order(self) -> Stamps:
        if (self.depth[1:] >= self.depth[:-1]).all():
            return self
        return self.part(self.depth.argsort(kind="stable"))

    def part(self, index: slice | Ints) -> Stamps:
        return Stamps(self.depth[index], self.surfaces[index], self.x[index], self.y[index])

    def press(self, target: Surface) -> None:
        """Draw them all."""
        places = zip(self.x.tolist(), self.y.tolist(), strict=True)
        target.fblits(zip(self.surfaces.tolist(), places, strict=True))


NOTHING = Stamps(np.zeros(0, complex), np.zeros(0, object), np.zeros(0, int), np.zeros(0, int))


def merged(groups: Sequence[Stamps]) -> Stamps:
    """Several groups in one order."""
    groups = [group for group in groups if len(group.depth)] or [NOTHING]
    if len(groups) == 1:
        return groups[0]
    return Stamps(*map(np.concatenate, zip(*groups, strict=True))).in_order()


def bytes_of(picture: Picture) -> int:
    """The memory that a picture's pixels take."""
    return sum(4 * surface.width * surface.height for surface, _, _ in picture)
