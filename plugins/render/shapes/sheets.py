"""Flattening a long run of shapes onto one surface, which is kept while they stand still."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import Surface

from plugins.render.arrays import Watch
from plugins.render.stamps import Depths, Stamps, merged

_LONG = 400
"""From this many stamps, one blit of the whole screen is quicker than a blit for each."""
_MOST_SHEETS = 4


class Sheets:
    """The flattened runs of one kind of shape.

    Whether a run is flattened depends on the scene alone, so a scene always gives the same pixels.
    """

    def __init__(self) -> None:
        self._sheets = [_Sheet() for _ in range(_MOST_SHEETS)]
        self._given: Stamps | None = None
        self._layer_starts: list[int] = []
        self._cuts: list[int] = []
        self._result: Stamps

    def flatten(self, stamps: Stamps, others: list[Depths], size: tuple[int, int]) -> Stamps:
        """The same picture in fewer stamps. A run ends with its layer, or at any of `others`."""
        count = len(stamps.depth)
        if count < _LONG:
            return stamps
        if stamps is not self._given:
            self._layer_starts = (np.diff(stamps.depth.real).nonzero()[0] + 1).tolist()
        between = (stamps.depth.searchsorted(depths).tolist() for depths in others)
        cuts = sorted({0, count, *self._layer_starts}.union(*between))
        if stamps is not self._given or cuts != self._cuts:
            runs = ((start, stop) for start, stop in pairwise(cuts) if stop - start >= _LONG)
            parts, done = [], 0
            for sheet, (start, stop) in zip(self._sheets, runs, strict=False):
                parts += [
                    stamps.part(slice(done, start)),
                    sheet.of(stamps.part(slice(start, stop)), size),
                ]
                done = stop
            self._result = merged([*parts, stamps.part(slice(done, None))])
            self._given, self._cuts = stamps, cuts
        return self._result


class _Sheet:
    def __init__(self) -> None:
        self._surface = Surface((0, 0))
        self._watch = Watch()

    def of(self, run: Stamps, size: tuple[int, int]) -> Stamps:
        if not self._watch.unchanged(run[1:], size):
            self._surface = Surface(size, pygame.SRCALPHA)
            run.press(self._surface)
            self._watch.remember(run[1:], size)
        origin = np.zeros(1, np.int64)
        return Stamps.of([[(self._surface, 0, 0)]], origin, run.depth[:1], origin, origin)
