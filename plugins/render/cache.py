"""Keeping things that were costly to make, within a number of bytes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from pygame import Surface

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

MEGABYTE = 2**20
_OVERHEAD = 500
"""Bytes that a cached surface costs beyond its pixels: its key, and pygame's and SDL's records."""


def bytes_of(surface: Surface) -> int:
    """The memory that a cache spends on a surface."""
    return 4 * surface.width * surface.height + _OVERHEAD


class Cache(Generic[K, V]):
    """Drops what has gone unused the longest. It outgrows `limit` only to hold one request."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self._values: OrderedDict[K, V] = OrderedDict()
        self._sizes: dict[K, int] = {}

    def fetch(self, keys: Sequence[K], make: Callable[[K], tuple[V, int]]) -> list[V]:
        """The value of each key. For one that is missing, `make` gives the value and its bytes."""
        values = self._values
        for key in keys:
            if key in values:
                values.move_to_end(key)
            else:
                values[key], self._sizes[key] = make(key)
                self.size += self._sizes[key]
        spare = len(values) - len(set(keys)) if self.size > self.limit else 0
        while self.size > self.limit and spare:
            self.size -= self._sizes.pop(values.popitem(last=False)[0])
            spare -= 1
        return list(map(values.__getitem__, keys))
