"""The object behind a columnar component: a ctypes structure that can be pointed at a row.

ctypes reads and writes fields in C, in less than half the time of a Python property, and that
is the whole cost of a loop over handles.
"""

from __future__ import annotations

from ctypes import Structure, addressof, c_double, c_void_p, memmove, sizeof
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, ClassVar, Protocol, Self

from numpy.typing import NDArray

# A ctypes object keeps the address of its data right after its object header. ctypes has no call
# to change it, so `point` writes it there, and the import fails if it is anywhere else.
_ADDRESS_OFFSET = object.__basicsize__
_word_at = c_void_p.from_address
_sample = c_double()
if _word_at(id(_sample) + _ADDRESS_OFFSET).value != addressof(_sample):
    raise ImportError("the engine needs CPython: this interpreter lays out ctypes differently")


@dataclass(eq=False, repr=False)
class Layout:
    """Where each field of a columnar class is stored."""

    record: type[Structure] = Structure
    """The numeric fields of one entity, side by side."""
    numbers: dict[str, str] = field(default_factory=dict)
    """For each numeric field, its name in the record."""
    enums: dict[str, list[Enum]] = field(default_factory=dict)
    """For each enum field, its members. The column holds positions in that list."""
    objects: dict[str, str] = field(default_factory=dict)
    """For each other field, the slot of the handle that holds it. The column holds a code."""
    private: dict[str, tuple[type, Any]] = field(default_factory=dict)
    """The type and initial value of each `_private` column."""
    presets: list[tuple[str, Any]] = field(default_factory=list)
    """The defaults of the fields that the constructor does not take."""


class Storage(Protocol):
    """What a handle needs of the table that it is attached to."""

    columns: dict[str, NDArray[Any]]

    def recode(self, name: str, row: int, value: Any) -> None: ...


class Handle(Structure):
    """Base of every `@columnar` class.

    A handle never owns the memory it points at, so it frees none. It keeps the owner alive: its
    `_table` while it is on an entity, and a record of its own, `_loose`, before and after. These
    members have underscores because a component's own fields share their namespace. Only this
    package uses them.
    """

    __slots__ = ("_loose", "_row", "_table")
    _layout: ClassVar[Layout]
    _loose: Structure | None
    _table: Storage | None
    _row: int

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        layout = cls._layout
        record = layout.record()
        self = cls.from_address(addressof(record))
        self._loose = record
        self._table = None
        for name, value in layout.presets:
            setattr(self, name, value)
        return self

    def __eq__(self, other: object) -> bool:
        return _values(self) == _values(other) if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in _values(self).items())
        return f"{type(self).__qualname__}({listed})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same values and belongs to no entity."""
        return with_values, (type(self), _values(self))


def point(handle: Handle, address: int) -> None:
    """Make `handle` read and write the record at `address`."""
    _word_at(id(handle) + _ADDRESS_OFFSET).value = address


def layout_of(kind: type[Handle]) -> Layout:
    """How a columnar class is stored."""
    return kind._layout


def row_of(handle: Handle) -> int | None:
    """The handle's row, or None if it is on no entity."""
    return None if handle._table is None else handle._row


def with_values(kind: type[Handle], values: dict[str, Any]) -> Handle:
    """A new handle with these fields, made without `__init__` or `__post_init__`."""
    handle = kind.__new__(kind)
    for name, value in values.items():
        setattr(handle, name, value)
    return handle


def read_loose(handle: Handle) -> tuple[bytes, list[Any]]:
    """The record and the object fields of a handle that is on no entity."""
    return bytes(handle), [getattr(handle, slot, None) for slot in handle._layout.objects.values()]


def write_loose(handle: Handle, record: bytes, objects: list[Any]) -> None:
    """The reverse of `read_loose`."""
    memmove(addressof(handle), record, sizeof(handle))
    for slot, value in zip(handle._layout.objects.values(), objects, strict=True):
        setattr(handle, slot, value)


def _values(handle: Any) -> dict[str, Any]:
    return {field.name: getattr(handle, field.name) for field in fields(handle)}
