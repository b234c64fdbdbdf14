"""A world's game state as JSON data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from dataclasses import fields, is_dataclass
from enum import Enum
from itertools import count
from pathlib import PurePath
from types import ModuleType
from typing import Any

import numpy as np

from engine.ecs.resources import Transient
from engine.ecs.world import World
from engine.resources.time import Time

_OMITTED: Any = object()
SCALARS = frozenset({int, float, str, bool, type(None)})
"""The types that are JSON data as they are."""
_MAX_DEPTH = 64
"""A longer chain of objects is cut off, well before Python's limit on recursion."""
_KEY_DEPTH = 4


def snapshot(world: World) -> dict[str, Any]:
    """The tick, the entities and the resources, keyed by class name."""
    entities = {str(entity): by_name(own.values()) for entity, own in world._entities.items()}
    return {
        "tick": world.resource(Time).tick,
        "entities": entities,
        "resources": dict(sorted(by_name(world._resources.by_kind.values()).items())),
    }


def by_name(objects: Iterable[object]) -> dict[str, Any]:
    """Those of `objects` that are state, as JSON data keyed by class name."""
    named: dict[str, Any] = {}
    for each in objects:
        if (data := _Walk().plain(each)) is not _OMITTED:
            kind = type(each)
            taken = kind.__name__ in named
            named[f"{kind.__module__}.{kind.__name__}" if taken else kind.__name__] = data
    return named


class _Walk:
    """Turns one component or resource into JSON data.

    An object that leads into a cycle is written only where it is first met. Cells that know their
    neighbours would otherwise be written once for each path among them, which takes for ever.
    """

    def __init__(self, depth: int = _MAX_DEPTH) -> None:
        self._closed: dict[int, object] = {}
        """The objects being written, and those already written with something cut off."""
        self._depth_left, self._cuts = depth, 0

    def plain(self, value: Any) -> Any:
        """`value` as JSON data, or `_OMITTED`."""
        if type(value) in SCALARS:
            return value
        if isinstance(value, Transient | World | ModuleType):
            return _OMITTED
        if id(value) in self._closed or not self._depth_left:
            self._cuts += 1
            return _OMITTED
        cuts, self._closed[id(value)] = self._cuts, value
        self._depth_left -= 1
        data = self._convert(value)
        self._depth_left += 1
        if cuts == self._cuts:
            del self._closed[id(value)]
        return data

    def _convert(self, value: Any) -> Any:
        if hasattr(type(value), "__state__"):
            return self.plain(value.__state__())
        if isinstance(value, Enum):
            return value.name
        if isinstance(value, type):
            return _OMITTED
        if is_dataclass(value):
            return self._attributes(value, [field.name for field in fields(value)])
        if isinstance(value, np.ndarray | np.generic):
            return self.plain(value.tolist())
        if isinstance(value, PurePath | str):
            return str(value)
        if isinstance(value, int | float):
            return value.real
        if isinstance(value, bytes | bytearray):
            return value.hex()
        if isinstance(value, Mapping):
            return self._members(zip(map(self._key, value, count()), value.values(), strict=True))
        if isinstance(value, set | frozenset):
            return sorted(self._items(value), key=repr)
        if (
            isinstance(value, Iterable)
            and isinstance(value, Sized)
            and hasattr(value, "__getitem__")
        ):
            return self._items(value)  # also pygame's Vector2, Rect and Color
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        if callable(value) or not (names or hasattr(value, "__dict__")):
            return _OMITTED
        return self._attributes(value, names)

    def _key(self, key: object, place: int) -> str:
        """A key that is no data, such as a class, goes by its name or else by its place."""
        if type(key) in SCALARS:
            return str(key)
        data = _Walk(min(self._depth_left, _KEY_DEPTH)).plain(key)
        return getattr(key, "__name__", f"#{place}") if data is _OMITTED else str(data)

    def _attributes(self, value: object, names: list[str]) -> dict[str, Any]:
        return self._members((name, getattr(value, name, None)) for name in names if name[0] != "_")

    def _members(self, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        return {name: data for name, item in pairs if (data := self.plain(item)) is not _OMITTED}

    def _items(self, items: Iterable[Any]) -> list[Any]:
        return [data for item in items if (data := self.plain(item)) is not _OMITTED]
