"""A cache that drops what has gone unused the longest."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class LruCache(Generic[K, V]):
    """Keeps values up to a total weight of `capacity`. Each weighs 1 unless `weigh` is given.

    It outgrows its capacity only to hold all that the latest call asked for.
    """

    def __init__(self, capacity: float, weigh: Callable[[V], float] | None = None) -> None:
        self.capacity = capacity
        self.weight: float = 0
        """The total of all that it holds."""
        self._weigh = weigh
        self._values: OrderedDict[K, V] = OrderedDict()
        self._weights: dict[K, float] = {}

    def get(self, key: K, make: Callable[[K], V]) -> V:
        """The value of `key`, from `make(key)` if it is not held."""
        if key in self._values:
            self._values.move_to_end(key)
            return self._values[key]
        return self.get_all((key,), make)[0]

    def get_all(self, keys: Sequence[K], make: Callable[[K], V]) -> list[V]:
        """The value of each key. None of them is dropped to make room for another."""
        values = self._values
        for key in keys:
            if key in values:
                values.move_to_end(key)
            else:
                values[key] = value = make(key)
                self._weights[key] = 1 if self._weigh is None else self._weigh(value)
                self.weight += self._weights[key]
        spare = len(values) - len(set(keys)) if self.weight > self.capacity else 0
        while self.weight > self.capacity and spare:
            self.weight -= self._weights.pop(values.popitem(last=False)[0])
            spare -= 1
        return list(map(values.__getitem__, keys))

    def clear(self) -> None:
        """Drop everything."""
        self._values.clear()
        self._weights.clear()
        self.weight = 0

    def __contains__(self, key: K) -> bool:
        return key in self._values

    def __len__(self) -> int:
        return len(self._values)


def per_class(function: Callable[[Any], V]) -> Callable[[Any], V]:
    """Decorates a function of a class, so that it is worked out once for each."""
    return lru_cache(maxsize=4096)(function)
