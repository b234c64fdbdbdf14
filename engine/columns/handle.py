"""The object behind a columnar component: a ctypes structure that can be pointed at a row.

ctypes reads and writes fields in C, in less than half the time of a Python property, and that
is the whole cost of a loop over handles.
"""

from __future__ import annotations

from ctypes import Structure, addressof, c_double, c_void_p
from dataclasses import fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

if TYPE_CHECKING:
    from engine.columns.layout import Layout
    from engine.columns.table import Table

# A ctypes object keeps the address of its data right after its object header. ctypes has no call
# to change it, so `point` writes it there, and the import fails if it is anywhere else.
_ADDRESS_OFFSET = object.__basicsize__
_word_at = c_void_p.from_address
_sample = c_double()
if _word_at(id(_sample) + _ADDRESS_OFFSET).value != addressof(_sample):
    raise ImportError("the engine needs CPython: this interpreter lays out ctypes otherwise")


class Handle(Structure):
    """Base of every `@columnar` class.

    A handle never owns the memory it points at, so it frees none. It keeps the owner alive: its
    `_table` while it is on an entity, and a record of its own, `_loose`, before and after.
    """

    __slots__ = ("_loose", "_row", "_table")
    _layout: ClassVar[Layout]
    _loose: Structure | None
    _table: Table | None
    _row: int

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        record = cls._layout.record()
        self = cls.from_address(addressof(record))
        self._loose = record
        self._table = None
        return self

    def __eq__(self, other: object) -> bool:
        return _values(self) == _values(other) if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in _values(self).items())
        return f"{type(self).__qualname__}({listed})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the same values and belongs to no entity."""
        return _rebuild, (type(self), _values(self))


def point(handle: Handle, address: int) -> None:
    """Make `handle` read and write the record at `address`."""
    _word_at(id(handle) + _ADDRESS_OFFSET).value = address


def _values(handle: Any) -> dict[str, Any]:
    return {field.name: getattr(handle, field.name) for field in fields(handle)}


def _rebuild(kind: type[Handle], values: dict[str, Any]) -> Handle:
    return kind(**values)
