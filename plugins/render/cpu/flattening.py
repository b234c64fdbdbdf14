"""Flattening a long run of shapes onto one surface, which is kept while they stand still."""

from itertools import pairwise

import numpy as np
import pygame
from pygame import Rect, Surface

from plugins.render.cpu.blits import NOTHING, Blits, merged
from plugins.render.draw_list import Depths

_LONG = 2000
"""From this many blits, one blit of the whole screen is quicker than a blit for each."""
_MOST_RUNS = 4
_FEW = 200
"""If no more blits than this have changed, only the box around them is drawn anew."""


class Flattener:
    """The flattened runs of one kind of shape.

    Whether a run is flattened depends on the scene alone, so a scene always gives the same pixels.
    """

    def __init__(self) -> None:
        self._flat_runs = [_FlatRun() for _ in range(_MOST_RUNS)]
        self._given = self._result = NOTHING
        self._layer_starts = np.zeros(0, np.int64)
        self._runs: list[tuple[int, int]] = []

    def flatten(self, blits: Blits, others: list[Depths], size: tuple[int, int]) -> Blits:
        """The same picture in fewer blits. A run ends with its layer, or at any of `others`."""
        count = len(blits.depth)
        if count < _LONG:
            return blits
        if blits is not self._given:
            self._layer_starts = np.diff(blits.depth.real).nonzero()[0] + 1
        # On both sides, as another part of the same entity may go under a shape or over it.
        between = np.concatenate(others)
        under, over = (
            blits.depth.searchsorted(between),
            blits.depth.searchsorted(between, "right"),
        )
        cuts = np.sort(np.concatenate([[0, count], self._layer_starts, under, over]))
        cuts = cuts[np.diff(cuts, prepend=-1) > 0]  # np.unique would import numpy.ma
        runs = [(start, stop) for start, stop in pairwise(cuts.tolist()) if stop - start >= _LONG]
        if blits is not self._given or runs != self._runs:
            parts, done = [], 0
            for flat, (start, stop) in zip(self._flat_runs, runs, strict=False):
                run = blits.part(slice(start, stop))
                parts += [blits.part(slice(done, start)), flat.of(run, size)]
                done = stop
            self._result = merged([*parts, blits.part(slice(done, None))])
            self._given, self._runs = blits, runs
        return self._result


class _FlatRun:
    def __init__(self) -> None:
        self._surface = Surface((0, 0), depth=32)
        self._run = NOTHING

    def of(self, run: Blits, size: tuple[int, int]) -> Blits:
        if self._surface.size != size:
            self._surface, self._run = Surface(size, pygame.SRCALPHA), NOTHING
        box = _changed(self._run, run) or self._surface.get_rect()
        self._surface.set_clip(box)
        self._surface.fill((0, 0, 0, 0))
        near = (run.y + run.height > box.top) & (run.y < box.bottom) & (run.x < box.right)
        run.part(near.nonzero()[0]).draw(self._surface)
        self._run = run
        return Blits.one((self._surface, 0, 0), run.depth[0], 0, 0)


def _changed(old: Blits, new: Blits) -> Rect | None:
    """A box around what differs between the runs' equal beginnings and ends, if that is little."""
    head = _equal_at_start(old, new)
    old, new = (run.part(slice(head, None)).part(slice(None, None, -1)) for run in (old, new))
    tail = _equal_at_start(old, new)
    if len(old.x) + len(new.x) - 2 * tail > _FEW:
        return None
    _, surfaces, xs, ys, *_ = merged([run.part(slice(tail, None)) for run in (old, new)])
    boxes = [Rect((x, y), each.size) for each, x, y in zip(surfaces, xs, ys, strict=True)]
    return boxes[0].unionall(boxes) if boxes else Rect(0, 0, 1, 1)


def _equal_at_start(old: Blits, new: Blits) -> int:
    both = slice(min(len(old.x), len(new.x)))
    old, new = old.part(both), new.part(both)
    differs = (old.x != new.x) | (old.y != new.y) | (old.surfaces != new.surfaces)
    return int(np.append(differs, True).argmax())
