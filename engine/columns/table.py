"""The columns of one world. An entity has one row number, the same in every table."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from ctypes import addressof, sizeof
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.columns.handle import Handle, layout_of, point

Rows = NDArray[np.int64]


class PaletteCopy(NamedTuple):
    """A `Palette` as it was when a snapshot was taken."""

    values: list[Any]
    uses: list[int]
    free: list[int]


def palette_key(value: Any) -> Any:
    """Values share a code only if one can stand in for the other, which 1 and 1.0 cannot."""
    if type(value) is str or value is None:
        return value
    return value, type(value), *(map(type, value) if isinstance(value, tuple) else ())


class Palette:
    """Small integer codes for the values of one field. A code is reused once no row has it."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._codes: dict[Any, int] = {}
        self._uses: list[int] = []
        self._free: list[int] = []
        self._copy: PaletteCopy | None = None
        """Shared by all snapshots until the palette changes."""

    def take(self, value: Any, uses: int = 1) -> int:
        """The code of a value that this many more rows now have."""
        self._copy = None
        code = self._codes.get(key := palette_key(value))
        if code is None:
            if not self._free:
                self._free.append(len(self.values))
                self.values.append(None)
                self._uses.append(0)
            code = self._codes[key] = self._free.pop()
            self.values[code] = value
        self._uses[code] += uses
        return code

    def release(self, code: int, uses: int = 1) -> None:
        """Note that this many rows no longer have the code."""
        self._copy = None
        self._uses[code] -= uses
        if not self._uses[code]:
            del self._codes[palette_key(self.values[code])]
            self.values[code] = None
            self._free.append(code)
            if not self._codes:  # as when new, since a snapshot leaves out an empty table
                self._free.sort(reverse=True)

    def codes_equal_to(self, value: Any) -> list[int]:
        return [code for code in self._codes.values() if self.values[code] == value]

    def copy(self) -> PaletteCopy:
        if self._copy is None:
            self._copy = PaletteCopy(self.values[:], self._uses[:], self._free[:])
        return self._copy

    def restore(self, copy: PaletteCopy) -> None:
        if copy is not self._copy:
            self.values[:], self._uses[:], self._free[:] = self._copy = copy
            self._codes = {
                palette_key(self.values[n]): n for n, uses in enumerate(self._uses) if uses
            }


class TableCopy(NamedTuple):
    """A `Table` as it was when a snapshot was taken, up to the last row ever used."""

    records: bytes
    columns: dict[str, bytes]
    """Those outside the records: codes, and private columns."""
    palettes: dict[str, PaletteCopy]


class Table:
    """The columns of one component type, and the handles that point into them."""

    def __init__(self, kind: type[Handle], capacity: int) -> None:
        self.kind = kind
        self.layout = layout = layout_of(kind)
        self.handles: dict[int, Handle] = {}
        self.version = 0
        """Goes up when a handle is attached or detached."""
        self.palettes = {name: Palette() for name in layout.objects}
        self.columns: dict[str, NDArray[Any]] = {
            **{name: np.zeros(0, np.int64) for name in layout.objects},
            **{name: np.zeros(0, hint) for name, (hint, _) in layout.private.items()},
        }
        self.records = np.zeros(0, np.dtype(layout.record))
        self._stride = sizeof(layout.record)
        self.grow(capacity)

    def grow(self, capacity: int) -> None:
        """Make room for this many rows, and point the handles at the new memory."""
        layout = self.layout
        records = enlarged(self.records, capacity)
        self._address = records.ctypes.data
        for row, handle in self.handles.items():
            point(handle, self._address + row * self._stride)
        self.records = records
        self.record_bytes = records.view(np.uint8).reshape(capacity, self._stride)
        self._memory = records.view(np.uint8).data
        self._structures: Any = (layout.record * capacity).from_buffer(self._memory)
        for name, stored in layout.numbers.items():
            self.columns[name] = records[stored]
        self._buffers = {}
        for name in (*layout.objects, *layout.private):
            self.columns[name] = enlarged(self.columns[name], capacity)
            self._buffers[name] = self.columns[name].data
        self._resets = [(self._buffers[n], first) for n, (_, first) in layout.private.items()]

    def attach(self, handle: Handle, row: int) -> None:
        """Move a loose handle's values into `row`."""
        self._structures[row] = handle._loose
        handle._table = self
        handle._row = row
        self.handles[row] = handle
        self.version += 1
        point(handle, self._address + row * self._stride)
        handle._loose = None
        for cells, first in self._resets:
            cells[row] = first
        for name, palette in self.palettes.items():
            self._buffers[name][row] = palette.take(getattr(handle, name))

    def attach_copies(self, template: Handle, rows: Rows) -> list[Handle]:
        """Fill each of `rows` with the template's values, and return their new handles."""
        self.records[rows] = np.frombuffer(bytes(template), self.records.dtype)
        for name, (_, first) in self.layout.private.items():
            self.columns[name][rows] = first
        addresses = (self._address + rows * self._stride).tolist()
        handles = list(map(self.kind.from_address, addresses))
        numbers = rows.tolist()
        _set_each(handles, "_loose", repeat(None))
        _set_each(handles, "_table", repeat(self))
        _set_each(handles, "_row", numbers)
        for name, slot in self.layout.objects.items():
            value = getattr(template, name)
            self.columns[name][rows] = self.palettes[name].take(value, len(rows))
            _set_each(handles, slot, repeat(value))
        self.handles.update(zip(numbers, handles, strict=True))
        self.version += 1
        return handles

    def detach(self, row: int) -> None:
        """Give the handle at `row` its own copy, so that it cannot touch the row's next owner."""
        handle = self.handles[row]
        handle._loose = loose = self.layout.record.from_buffer_copy(handle)
        point(handle, addressof(loose))
        handle._table = None
        del self.handles[row]
        self.version += 1
        for name, palette in self.palettes.items():
            palette.release(self._buffers[name][row])

    def recode(self, name: str, row: int, value: Any) -> None:
        """Note that the object field `name` of `row` now holds `value`."""
        palette, codes = self.palettes[name], self._buffers[name]
        palette.release(codes[row])
        codes[row] = palette.take(value)

    def fill(self, name: str, rows: Rows, value: Any) -> None:
        """Set the object field `name` to one value in all of `rows`, which must be distinct."""
        if not len(rows):
            return
        handles = list(map(self.handles.__getitem__, rows.tolist()))
        setattr(handles[0], name, value)  # which refuses a value that cannot be held
        palette, codes = self.palettes[name], self.columns[name]
        for code, uses in zip(*np.unique(codes[rows], return_counts=True), strict=True):
            palette.release(int(code), int(uses))
        codes[rows] = palette.take(value, len(rows))
        _set_each(handles, self.layout.objects[name], repeat(value))

    def copy(self, length: int) -> TableCopy:
        """The values in the first `length` rows."""
        return TableCopy(
            self._memory[: length * self._stride].tobytes(),
            {name: cells[:length].tobytes() for name, cells in self._buffers.items()},
            {name: palette.copy() for name, palette in self.palettes.items()},
        )

    def restore(self, copy: TableCopy) -> None:
        """Put the values back. The same handles must be attached as when they were copied."""
        self._memory[: len(copy.records)] = copy.records
        for name, saved in copy.palettes.items():
            self._restore_objects(name, saved, copy.columns[name])
        for name, data in copy.columns.items():
            self._buffers[name].cast("B")[: len(data)] = data

    def _restore_objects(self, name: str, saved: PaletteCopy, data: bytes) -> None:
        palette, slot = self.palettes[name], self.layout.objects[name]
        then = np.frombuffer(data, np.int64)
        now = self.columns[name][: len(then)]
        if palette.copy() is saved and now.tobytes() == data:
            return
        # Rows without a handle hold stale codes, hence the clipping.
        old = np.array(list(map(id, saved.values))).take(then, mode="clip")
        new = np.array(list(map(id, palette.values))).take(now, mode="clip")
        for row in (old != new).nonzero()[0].tolist():
            if row in self.handles:
                setattr(self.handles[row], slot, saved.values[then[row]])
        palette.restore(saved)


class Allocation(NamedTuple):
    """Which rows are handed out. It decides the order of each `Batch`, so it is state."""

    owners: Rows
    """The entity at each row. That of a free row has no meaning."""
    free: list[int]


class Tables:
    """Hands out rows, reusing freed ones, and keeps every table long enough for them."""

    def __init__(self) -> None:
        self.by_kind: dict[type, Table] = {}
        self.row_of: dict[int, int] = {}
        self.owners: Rows = np.zeros(256, np.int64)
        """The entity at each row in use."""
        self.used = 0
        """Rows from here on have never been handed out."""
        self._free: list[int] = []

    def table(self, kind: type[Handle]) -> Table:
        if kind not in self.by_kind:
            self.by_kind[kind] = Table(kind, len(self.owners))
        return self.by_kind[kind]

    def claim(self, entity: int) -> int:
        """Give a row to an entity that has none."""
        if self._free:
            row = self._free.pop()
        else:
            row = self.used
            self.used += 1
            if row == len(self.owners):
                self._reserve(self.used)
        self.owners[row] = entity
        self.row_of[entity] = row
        return row

    def claim_many(self, entities: range) -> Rows:
        """The rows that `claim` would give to each in turn."""
        reused = [self._free.pop() for _ in range(min(len(entities), len(self._free)))]
        first, self.used = self.used, self.used + len(entities) - len(reused)
        self._reserve(self.used)
        rows = np.concatenate((np.array(reused, np.int64), np.arange(first, self.used)))
        self.owners[rows] = np.arange(entities.start, entities.stop)
        self.row_of.update(zip(entities, rows.tolist(), strict=True))
        return rows

    def release(self, entity: int) -> None:
        self._free.append(self.row_of.pop(entity))

    def allocation(self) -> Allocation:
        return Allocation(self.owners[: self.used].copy(), self._free[:])

    def reallocate(self, allocation: Allocation) -> None:
        """Go back to an earlier allocation. The caller brings `row_of` up to date."""
        self.used = len(allocation.owners)
        self._reserve(self.used)
        self.owners[: self.used] = allocation.owners
        self._free[:] = allocation.free

    def _reserve(self, rows: int) -> None:
        capacity = len(self.owners)
        while capacity < rows:
            capacity *= 8  # pages that are never written cost no memory, so growing far is cheap
        if capacity > len(self.owners):
            self.owners = enlarged(self.owners, capacity)
            for table in self.by_kind.values():
                table.grow(capacity)


def enlarged(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy of `array`, padded with zeros to `length`."""
    longer = np.zeros(length, array.dtype)
    longer[: len(array)] = array
    return longer


def _set_each(objects: Iterable[object], name: str, values: Iterable[Any]) -> None:
    deque(map(setattr, objects, repeat(name), values), maxlen=0)  # a loop that stays in C
