"""Keeping pictures that were costly to make, within a number of bytes."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

MEGABYTE = 2**20
_OVERHEAD = 600
"""Bytes that an entry costs beyond its pixels: its key, and pygame's and SDL's records."""


class Cache(Generic[K, V]):
    """Drops what has gone unused the longest. It outgrows `limit` only to hold one request."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self._values: OrderedDict[K, V] = OrderedDict()
        self._sizes: dict[K, int] = {}

    def fetch(self, keys: Sequence[K], make: Callable[[K], tuple[V, int]]) -> list[V]:
        """The value of each key. For one that is missing, `make` gives the value and its bytes."""
        values, touch = self._values, self._values.move_to_end
        for key in keys:
            try:
                touch(key)
            except KeyError:
                values[key], size = make(key)
                self._sizes[key] = size + _OVERHEAD
                self.size += size + _OVERHEAD
        while self.size > self.limit and len(values) > len(keys):
            self.size -= self._sizes.pop(values.popitem(last=False)[0])
        return list(map(values.__getitem__, keys))
