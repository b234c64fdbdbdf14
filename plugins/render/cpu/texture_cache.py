"""A cache of finished pictures, which looks up a whole array of keys at once."""

from collections.abc import Callable, Sequence

import numpy as np
from pygame import Surface

from plugins.render.arrays import Ints
from plugins.render.cache import bytes_of
from plugins.render.cpu.blits import Blits, Piece
from plugins.render.draw_list import Depths

_HINTS = 2**16
_BLANK = Surface((0, 0), depth=32), 0, 0


class TextureCache:
    """Pictures by 64-bit key, within `limit` bytes. It outgrows that only to hold one request.

    A picture is a run of pieces, which are rows of arrays sorted by key.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._surfaces = np.zeros(0, object)
        self._numbers = np.zeros((7, 0), np.int64)
        self._hints = np.zeros(_HINTS, np.int32)
        """By the low bits of a key, the row where it was last found. That saves most searches."""
        self._requests = 0
        self._add([(np.iinfo(np.int64).max, [_BLANK])])  # so that every search ends at a row

    @property
    def size(self) -> int:
        """The bytes held."""
        return int(self._bytes.sum())

    def blits(
        self,
        keys: Ints,
        make: Callable[[int], Sequence[Piece]],
        depth: Depths,
        x: Ints,
        y: Ints,
        blend: Ints | None = None,
    ) -> Blits:
        """The things with these keys. `make(i)` gives the picture of the i-th, if that is new."""
        modes = np.zeros(len(keys), np.int8) if blend is None else blend.astype(np.int8)
        self._requests += 1
        rows = self._find(keys)
        if len(new := (self._keys[rows] != keys).nonzero()[0]):
            self._used[rows[self._keys[rows] == keys]] = self._requests
            wanted, samples = np.unique(keys[new], return_index=True)
            self._add(list(zip(wanted.tolist(), map(make, new[samples].tolist()), strict=True)))
            rows = self._find(keys)
        self._used[rows] = self._requests
        if (counts := self._counts[rows]).max(initial=0) > 1:
            depth, modes = depth.repeat(counts), modes.repeat(counts)
            x, y = x.repeat(counts), y.repeat(counts)
            rows = np.arange(len(x)) + (rows + counts - counts.cumsum()).repeat(counts)
        x, y = x + self._left[rows], y + self._top[rows]
        return Blits(depth, self._surfaces[rows], x, y, self._height[rows], modes)

    def _find(self, keys: Ints) -> Ints:
        """The first row of each key, or another row if it has none."""
        slots = keys & (_HINTS - 1)
        rows: Ints = self._hints[slots].astype(np.int64)
        wrong = (self._keys[rows] != keys).nonzero()[0]
        self._hints[slots[wrong]] = rows[wrong] = self._keys.searchsorted(keys[wrong])
        return rows

    def _add(self, pictures: list[tuple[int, Sequence[Piece]]]) -> None:
        """Insert new pictures, which are given in order of key."""
        surfaces, numbers = [], []
        for key, picture in pictures:
            for surface, left, top in picture or [_BLANK]:
                surfaces.append(surface)
                about = max(len(picture), 1), bytes_of(surface), self._requests
                numbers.append((key, left, top, surface.height, *about))
        new = np.array(numbers, np.int64).T
        places = self._numbers[0].searchsorted(new[0])
        self._surfaces = np.insert(self._surfaces, places, np.fromiter(surfaces, object))
        self._arrange(np.insert(self._numbers, places, new, axis=1))
        if self.size > self.limit:
            self._drop_unused()

    def _drop_unused(self) -> None:
        """Drop whole pictures, those unused the longest first, until the rest fit."""
        _, firsts = np.unique(self._keys, return_index=True)
        self._used[-1] = self._requests
        order = self._used[firsts].argsort()
        sizes = np.add.reduceat(self._bytes, firsts)[order]
        # A little more than is needed, so that the next few additions need no sorting.
        kept = np.empty(len(firsts), bool)
        kept[order] = sizes.cumsum() - sizes >= self.size - 0.97 * self.limit
        kept = (kept | (self._used[firsts] == self._requests)).repeat(self._counts[firsts])
        self._surfaces = self._surfaces[kept]
        self._arrange(self._numbers.compress(kept, axis=1))

    def _arrange(self, numbers: Ints) -> None:
        self._numbers = numbers
        self._keys, self._left, self._top, self._height = numbers[:4]
        self._counts, self._bytes, self._used = numbers[4:]
        self._hints.fill(0)
