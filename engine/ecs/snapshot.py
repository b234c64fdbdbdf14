"""A world's game state as JSON data."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import PurePath
from types import ModuleType
from typing import Any

import numpy as np

from engine.ecs.resources import Transient
from engine.ecs.world import World
from engine.resources.time import Time

_OMITTED: Any = object()
_SCALARS = frozenset({int, float, str, bool, type(None)})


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
        if (data := _plain(each, ())) is not _OMITTED:
            kind = type(each)
            taken = kind.__name__ in named
            named[f"{kind.__module__}.{kind.__name__}" if taken else kind.__name__] = data
    return named


def _plain(value: Any, within: tuple[int, ...]) -> Any:
    """`value` as JSON data, or `_OMITTED`. `within` is the objects around it, to cut cycles."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Transient | World | ModuleType) or id(value) in within:
        return _OMITTED
    within = (*within, id(value))
    if hasattr(type(value), "__state__"):
        return _plain(value.__state__(), within)
    if isinstance(value, Enum):
        return value.name
    if is_dataclass(value) and not isinstance(value, type):
        return _attributes(value, [field.name for field in fields(value)], within)
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), within)
    if isinstance(value, PurePath | str):
        return str(value)
    if isinstance(value, int | float):
        return value.real
    if isinstance(value, bytes | bytearray):
        return value.hex()
    if isinstance(value, Mapping):
        return _members(((str(_plain(key, within)), item) for key, item in value.items()), within)
    if isinstance(value, set | frozenset):
        return sorted(_items(value, within), key=repr)
    if isinstance(value, deque) or (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        return _items(value, within)  # also pygame's Vector2, Rect and Color
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    if callable(value) or not (names or hasattr(value, "__dict__")):
        return _OMITTED
    return _attributes(value, names, within)


def _attributes(value: object, names: list[str], within: tuple[int, ...]) -> dict[str, Any]:
    return _members(((n, getattr(value, n, None)) for n in names if n[0] != "_"), within)


def _members(pairs: Iterable[tuple[str, Any]], within: tuple[int, ...]) -> dict[str, Any]:
    return {name: data for name, item in pairs if (data := _plain(item, within)) is not _OMITTED}


def _items(items: Iterable[Any], within: tuple[int, ...]) -> list[Any]:
    return [data for item in items if (data := _plain(item, within)) is not _OMITTED]
