"""`@columnar`: how a class's fields map to columns."""

from __future__ import annotations

import math
from ctypes import Structure, c_bool, c_double, c_int64
from dataclasses import KW_ONLY, MISSING, dataclass, field, fields
from enum import Enum, Flag
from operator import attrgetter
from typing import Any, ClassVar, TypeVar, cast, dataclass_transform, get_origin, get_type_hints

from engine.columns.handle import Handle, Layout
from engine.errors import EngineError

T = TypeVar("T")

_NUMBERS: dict[Any, type] = {float: c_double, bool: c_bool}
_LEAST_INT, _MOST_INT = -(2**63), 2**63 - 1


@dataclass_transform(field_specifiers=(field,))
def columnar(cls: type[T]) -> type[T]:
    """Declare a component like a dataclass, but keep its fields in NumPy columns for `Batch`.

    `float`, `int` and `bool` fields are columns of that type. `float | None` holds NaN for None,
    and an enum holds the member's position. A field of any other type must be hashable; its
    column holds codes into `Column.values`. A numeric field named `_like_this` is private:
    it starts at its default, and is in snapshots but not in the constructor or in `state()`.
    """
    if cls.__bases__ != (object,):
        raise EngineError(f"columnar class {cls.__name__} cannot have a base class")
    hints = {n: h for n, h in get_type_hints(cls).items() if get_origin(h) is not ClassVar}
    cls.__annotations__ = {n: hint for n, hint in hints.items() if n[0] != "_" or hint is KW_ONLY}
    hints = {name: hint for name, hint in hints.items() if hint is not KW_ONLY}
    declared: Any = dataclass(cls, repr=False, eq=False)  # `Handle` has those two
    members = dict(vars(declared))
    for name in (*hints, "__dict__", "__weakref__"):
        members.pop(name, None)

    layout = Layout()
    layout.presets = [
        (each.name, each.default)
        for each in fields(declared)
        if not each.init and each.default is not MISSING
    ]
    record: list[tuple[str, type]] = []
    for name, hint in hints.items():
        if name[0] == "_":
            layout.private[name] = (hint, getattr(cls, name, 0))
            members[name] = _private_property(name)
        elif hint in _NUMBERS:
            layout.numbers[name] = name
            record.append((name, _NUMBERS[hint]))
        elif hint is int:
            layout.numbers[name] = stored = f"_int_{name}"
            record.append((stored, c_int64))
            members[name] = _int_property(name, stored)
        elif hint == float | None:
            layout.numbers[name] = f"_{name}"
            record.append((f"_{name}", c_double))
            members[name] = _optional_property(f"_{name}")
        elif isinstance(hint, type) and issubclass(hint, Enum) and not issubclass(hint, Flag):
            layout.numbers[name] = f"_{name}"
            record.append((f"_{name}", c_int64))
            layout.enums[name] = list(hint)
            members[name] = _enum_property(f"_{name}", hint)
        else:
            layout.objects[name] = f"_{name}"
            members[name] = _object_property(name)
    record = record or [("_unused", c_bool)]
    layout.record = cast(Any, type("Record", (Structure,), {"_fields_": record, "__slots__": ()}))
    members.update(
        __qualname__=cls.__qualname__,
        __slots__=list(layout.objects.values()),
        _fields_=record,
        _layout=layout,
    )
    return cast(type[T], type(cls.__name__, (Handle,), members))


def _int_property(name: str, stored: str) -> property:
    """ctypes alone would wrap a large value around."""

    def write(self: Handle, value: int) -> None:
        if not _LEAST_INT <= value <= _MOST_INT:
            raise EngineError(
                f"{type(self).__name__}.{name} is out of range: a columnar int has 64 bits; "
                "make it a float, or keep it in a plain dataclass"
            )
        setattr(self, stored, value)

    return property(attrgetter(stored), write)


def _optional_property(stored: str) -> property:
    def read(self: Handle) -> float | None:
        value: float = getattr(self, stored)
        return None if math.isnan(value) else value

    def write(self: Handle, value: float | None) -> None:
        setattr(self, stored, math.nan if value is None else value)

    return property(read, write)


def _enum_property(stored: str, kind: type[Enum]) -> property:
    members = list(kind)

    def write(self: Handle, value: Enum) -> None:
        if not isinstance(value, kind):
            choices = ", ".join(f"{kind.__name__}.{member.name}" for member in members)
            raise EngineError(f"{type(self).__name__}.{stored[1:]} is {value!r}; use {choices}")
        setattr(self, stored, members.index(value))

    return property(lambda self: members[getattr(self, stored)], write)


def _object_property(name: str) -> property:
    stored = f"_{name}"

    def write(self: Handle, value: Any) -> None:
        try:
            hash(value)
        except TypeError:
            raise EngineError(
                f"{type(self).__name__}.{name} cannot hold a {type(value).__name__}, which can "
                "change in place; use a tuple or another hashable value"
            ) from None
        if self._table is not None:
            self._table.recode(name, self._row, value)
        setattr(self, stored, value)

    return property(attrgetter(stored), write)


def _private_property(name: str) -> property:
    def read(self: Handle) -> Any:
        if self._table is None:
            return self._layout.private[name][1]
        return self._table.columns[name][self._row].item()

    def write(self: Handle, value: Any) -> None:
        if self._table is not None:
            self._table.columns[name][self._row] = value

    return property(read, write)
