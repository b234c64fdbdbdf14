"""A world's game state as JSON data, for `app.state()` and for replays."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import fields, is_dataclass
from enum import Enum
from itertools import count
from pathlib import PurePath
from random import Random
from types import ModuleType
from typing import Any

import numpy as np

from engine.ecs.resources import Transient
from engine.ecs.time import Time
from engine.ecs.world import World
from engine.lru import per_class
from engine.resources.rng import digest_of

OMITTED: Any = object()
"""Stands for a value that is not part of `state()`."""
SCALARS = frozenset({int, float, str, bool, type(None)})
"""The types that are JSON data as they are."""

_MAX_DEPTH = 64
"""A longer chain of objects is cut off, well before Python's limit on recursion."""
_KEY_DEPTH = 4
_LARGEST_INT = 10**4000
"""Python refuses to write a much longer one in decimal."""
_AS_TEXT = {
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
    "datetime": ("date", "time", "timedelta", "tzinfo"),
    "ipaddress": ("IPv4Address", "IPv6Address", "IPv4Network", "IPv6Network"),
    "re": ("Pattern",),
    "itertools": ("count",),
    "builtins": ("complex", "slice"),
}
"""Values of the standard library that have no fields to list, by module."""


def state_of(world: World) -> dict[str, Any]:
    """The tick, the entities and the resources, keyed by class name."""
    entities = {str(entity): by_name(own.values()) for entity, own in world.data.entities.items()}
    return {
        "tick": world.resource(Time).tick,
        "entities": entities,
        "resources": dict(sorted(by_name(world.data.resources.by_kind.values()).items())),
    }


def by_name(objects: Iterable[object], *, as_in_0_1: bool = False) -> dict[str, Any]:
    """Those of `objects` that `state()` lists, as JSON data keyed by class name.

    Release 0.1 did not list the values of `_AS_TEXT` or of a `Random`, so its replays lack them.
    """
    named: dict[str, Any] = {}
    for each in objects:
        if (data := _Converter(_MAX_DEPTH, as_in_0_1).convert(each)) is not OMITTED:
            kind = type(each)
            taken = kind.__name__ in named
            named[f"{kind.__module__}.{kind.__name__}" if taken else kind.__name__] = data
    return named


def to_json(value: object) -> Any:
    """One value as JSON data, or `OMITTED`."""
    return _Converter(_MAX_DEPTH, as_in_0_1=False).convert(value)


def json_converter() -> Callable[[object], Any]:
    """`to_json` for several values. It writes an object that leads into a cycle once in all."""
    return _Converter(_MAX_DEPTH, as_in_0_1=False).convert


def is_listed(kind: type) -> bool:
    """Whether `state()` may list instances of this class."""
    return _method_for(kind) is not None


def _is_standard_value(kind: type) -> bool:
    """Whether this is one of the standard library's classes that `state()` gives as text."""
    return any(
        issubclass(kind, getattr(sys.modules[module], name))
        for module, names in _AS_TEXT.items()
        if module in sys.modules
        for name in names
    )


@per_class
def public_fields(kind: type) -> tuple[str, ...]:
    """The fields of a dataclass that `state()` lists."""
    return tuple(field.name for field in fields(kind) if field.name[0] != "_")


def is_listed_by_attributes(kind: type) -> bool:
    """Whether `state()` lists `public_attributes` of this class, having no better way."""
    return _method_for(kind) is _Converter.instance


def public_attributes(value: object) -> list[str]:
    """The names of those in its `__dict__` and its `__slots__`."""
    names = (*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ()))
    return [name for name in names if name[0] != "_"]


class _Converter:
    """Turns one component or resource into JSON data.

    An object that leads into a cycle is written only where it is first met. Cells that know their
    neighbours would otherwise be written once for each path among them, which takes for ever.
    """

    def __init__(self, depth: int, as_in_0_1: bool) -> None:
        self._as_in_0_1 = as_in_0_1
        self._closed: dict[int, object] = {}
        """The objects being written, and those already written with something cut off."""
        self._depth_left, self._cuts = depth, 0

    def convert(self, value: Any) -> Any:
        kind = type(value)
        if kind in SCALARS:
            return hex(value) if kind is int and abs(value) > _LARGEST_INT else value
        if (method := _method_for(kind)) is None:
            return OMITTED
        if id(value) in self._closed or not self._depth_left:
            self._cuts += 1
            return OMITTED
        cuts, self._closed[id(value)] = self._cuts, value
        self._depth_left -= 1
        data = method(self, value)
        self._depth_left += 1
        if cuts == self._cuts:
            del self._closed[id(value)]
        return data

    def dataclass(self, value: object) -> dict[str, Any]:
        return self._attributes(value, public_fields(type(value)))

    def mapping(self, value: Mapping[Any, Any]) -> dict[str, Any]:
        return self._members(zip(map(self._key, value, count()), value.values(), strict=True))

    def items(self, items: Iterable[Any]) -> list[Any]:
        return [data for item in items if (data := self.convert(item)) is not OMITTED]

    def instance(self, value: object) -> Any:
        if not (getattr(value, "__slots__", ()) or hasattr(value, "__dict__")):
            return OMITTED
        return self._attributes(value, public_attributes(value))

    def standard_value(self, value: object) -> Any:
        if self._as_in_0_1:
            return self.instance(value)
        if isinstance(value, Random):
            return self.instance(value) | {"state": digest_of(value)}
        return str(value)

    def _key(self, key: object, place: int) -> str:
        """A key that is not data, such as a class, goes by its name or else by its place."""
        if type(key) in SCALARS:
            return str(self.convert(key))
        data = _Converter(min(self._depth_left, _KEY_DEPTH), self._as_in_0_1).convert(key)
        return getattr(key, "__name__", f"#{place}") if data is OMITTED else str(data)

    def _attributes(self, value: object, names: Iterable[str]) -> dict[str, Any]:
        return self._members((name, getattr(value, name, None)) for name in names)

    def _members(self, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        return {name: data for name, item in pairs if (data := self.convert(item)) is not OMITTED}


@per_class
def _method_for(kind: type) -> Callable[[_Converter, Any], Any] | None:
    """How instances of a class are converted, or None if they are left out."""
    if issubclass(kind, Transient | World | ModuleType | type):
        return None
    if hasattr(kind, "__state__"):
        return kind.__state__ and (lambda converter, value: converter.convert(value.__state__()))
    if issubclass(kind, Enum):
        return lambda _, value: value.name
    if is_dataclass(kind):
        return _Converter.dataclass
    if issubclass(kind, np.ndarray | np.generic):
        return lambda converter, value: converter.convert(value.tolist())
    if issubclass(kind, PurePath | str):
        return lambda _, value: str(value)
    if _is_standard_value(kind) or issubclass(kind, Random):
        return _Converter.standard_value
    if issubclass(kind, int | float):
        return lambda _, value: value.real
    if issubclass(kind, bytes | bytearray):
        return lambda _, value: value.hex()
    if issubclass(kind, Mapping):
        return _Converter.mapping
    if issubclass(kind, set | frozenset):
        return lambda converter, value: sorted(converter.items(value), key=repr)
    if issubclass(kind, Iterable) and issubclass(kind, Sized) and hasattr(kind, "__getitem__"):
        return _Converter.items  # also pygame's Vector2, Rect and Color
    return None if "__call__" in dir(kind) else _Converter.instance
