"""Change detection: telling that a graph of objects is as it was, much faster than reading it.

A `Watch` remembers which object each attribute and each container held. Checking them is a few
loops that stay in C. It goes by identity, since `==` may overlook a difference.
"""

from __future__ import annotations

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import is_dataclass
from enum import Enum
from itertools import chain, compress, repeat
from operator import is_, is_not, ne, not_
from pathlib import PurePath
from typing import Any, Generic, TypeVar

from engine.lru import per_class
from engine.runtime.state import (
    SCALARS,
    is_listed,
    is_listed_by_attributes,
    public_attributes,
    public_fields,
)

K = TypeVar("K")

_COLLECTIONS = (list, set, deque)
_MAPPINGS = (dict, defaultdict, OrderedDict, Counter)
_READ_BY_JSON = (list, tuple, dict)
"""The JSON encoder reads their subclasses, whatever else those declare."""


class Watch:
    """All the places through which what `state()` shows of some values can change."""

    def __init__(self, values: Iterable[Any], holders: Iterable[Any] = (), name: str = "") -> None:
        """If the values are the attribute `name` of `holders`, that is watched too."""
        self.attributes = [(each, name, getattr(each, name, None)) for each in holders]
        self.containers: list[tuple[Iterable[Any], tuple[Any, ...]]] = []
        self.is_complete = True
        """False if something can change unseen, such as an array."""
        waiting, seen = list(values), set()
        for value in waiting:
            if type(value) not in SCALARS and id(value) not in seen and self.is_complete:
                seen.add(id(value))
                waiting += self._enter(value)

    @property
    def is_constant(self) -> bool:
        """Whether nothing can change at all."""
        return self.is_complete and not self.attributes and not self.containers

    def _enter(self, value: Any) -> Iterable[Any]:
        """Note the places in one object, and return what they hold."""
        kind = type(value)
        if kind in _COLLECTIONS:
            return self._note_container(value)
        if kind in _MAPPINGS:
            return self._note_container(value) + self._note_container(value.values())
        if _is_atom(kind):
            return ()
        if hasattr(kind, "__state__"):
            if not isinstance(value, _READ_BY_JSON):
                return self._note_container(_DeclaredState(value))
        elif isinstance(value, tuple | frozenset):
            return value
        elif is_dataclass(kind) and not isinstance(value, _READ_BY_JSON):
            if kind.__dataclass_params__.frozen:  # type: ignore[attr-defined]
                return [getattr(value, name, None) for name in public_fields(kind)]
            return self._note_attributes(value, public_fields(kind))
        elif is_listed_by_attributes(kind):
            if hasattr(value, "__dict__"):
                self._note_container(vars(value))  # for an attribute that is added
            return self._note_attributes(value, public_attributes(value))
        self.is_complete = False
        return ()

    def _note_container(self, container: Any) -> tuple[Any, ...]:
        self.containers.append((container, items := tuple(container)))
        return items

    def _note_attributes(self, holder: object, names: Sequence[str]) -> list[Any]:
        held = [getattr(holder, name, None) for name in names]
        self.attributes += zip(repeat(holder), names, held)
        return held


class _DeclaredState:
    """What an object's `__state__` gives now, as a container. Its form and size come first."""

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def __iter__(self) -> Iterator[Any]:
        state = self._owner.__state__()
        if type(state) is dict:
            return chain((True, len(state)), state, state.values())
        return iter((False, state))


class Watches(Generic[K]):
    """Many complete watches, checked together."""

    def __init__(self, watches: Mapping[K, Watch]) -> None:
        attributes = [(key, *place) for key, each in watches.items() for place in each.attributes]
        self._attributes = list(zip(*attributes, strict=True)) or [()] * 4
        containers = [
            (key, live, copy) for key, each in watches.items() for live, copy in each.containers
        ]
        self._containers = list(zip(*containers, strict=True)) or [()] * 3
        sized = [
            (key, live, len(copy)) for key, live, copy in containers if isinstance(live, Sized)
        ]
        self._lengths = list(zip(*sized, strict=True)) or [()] * 3

    def changed(self) -> set[K]:
        """The keys of those in which some place holds another object now."""
        keys, holders, names, held = self._attributes
        found = set(compress(keys, map(is_not, map(getattr, holders, names, repeat(None)), held)))
        keys, containers, lengths = self._lengths
        found.update(compress(keys, map(ne, map(len, containers), lengths)))
        keys, containers, copies = self._containers
        same_items = map(all, map(map, repeat(is_), containers, copies))
        found.update(compress(keys, map(not_, same_items)))
        return found


@per_class
def _is_atom(kind: type) -> bool:
    """Whether `state()` always shows the same of an instance, or never anything."""
    if not is_listed(kind):
        return not issubclass(kind, _READ_BY_JSON)
    immutable = issubclass(kind, Enum | PurePath | bytes | str | int | float)
    return immutable and not hasattr(kind, "__state__")
