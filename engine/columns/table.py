"""The columns of one world. An entity has one row number, the same in every table."""

from __future__ import annotations

from ctypes import addressof, sizeof
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.columns.handle import Handle, point


class Palette:
    """Small integer codes for the values of one field. A code is reused once no row has it."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._uses: list[int] = []
        self._codes: dict[Any, int] = {}
        self._free: list[int] = []

    def take(self, value: Any) -> int:
        code = self._codes.get(value)
        if code is None:
            if not self._free:
                self._free.append(len(self.values))
                self.values.append(None)
                self._uses.append(0)
            code = self._codes[value] = self._free.pop()
            self.values[code] = value
        self._uses[code] += 1
        return code

    def release(self, code: int) -> None:
        self._uses[code] -= 1
        if not self._uses[code]:
            del self._codes[self.values[code]]
            self.values[code] = None
            self._free.append(code)


class Table:
    """The columns of one component type, and the handles that point into them."""

    def __init__(self, kind: type[Handle], capacity: int) -> None:
        self.layout = layout = kind._layout
        self.handles: dict[int, Handle] = {}
        self.palettes = {name: Palette() for name in layout.objects}
        self.columns: dict[str, NDArray[Any]] = {
            **{name: np.zeros(0, np.int64) for name in layout.objects},
            **{name: np.zeros(0, hint) for name, (hint, _) in layout.scratch.items()},
        }
        self._stride = sizeof(layout.record)
        self._records = np.zeros(0, np.dtype(layout.record))
        self.grow(capacity)

    def grow(self, capacity: int) -> None:
        layout = self.layout
        records = enlarged(self._records, capacity)
        self._address = records.ctypes.data
        for row, handle in self.handles.items():
            point(handle, self._address + row * self._stride)
        self._records = records
        self._structures: Any = (layout.record * capacity).from_buffer(records.view(np.uint8).data)
        for name, stored in layout.numbers.items():
            self.columns[name] = records[stored]
        for name in (*layout.objects, *layout.scratch):
            self.columns[name] = enlarged(self.columns[name], capacity)
        self._resets = [(self.columns[n].data, first) for n, (_, first) in layout.scratch.items()]

    def attach(self, handle: Handle, row: int) -> None:
        """Move a loose handle's values into `row`."""
        self._structures[row] = handle._loose
        handle._table = self
        handle._row = row
        self.handles[row] = handle
        point(handle, self._address + row * self._stride)
        handle._loose = None
        for cells, first in self._resets:
            cells[row] = first
        for name, palette in self.palettes.items():
            self.columns[name][row] = palette.take(getattr(handle, name))

    def detach(self, row: int) -> None:
        """Give the handle at `row` its own copy, so that it cannot touch the row's next owner."""
        handle = self.handles[row]
        handle._loose = loose = self.layout.record.from_buffer_copy(handle)
        point(handle, addressof(loose))
        handle._table = None
        del self.handles[row]
        for name, palette in self.palettes.items():
            palette.release(self.columns[name][row])

    def recode(self, name: str, row: int, value: Any) -> None:
        """Note that the object field `name` of `row` now holds `value`."""
        palette, codes = self.palettes[name], self.columns[name]
        palette.release(codes[row])
        codes[row] = palette.take(value)


class Tables:
    """Hands out rows, reusing freed ones, and keeps every table long enough for them."""

    def __init__(self) -> None:
        self.by_kind: dict[type, Table] = {}
        self.row_of: dict[int, int] = {}
        self.owners: NDArray[np.int64] = np.zeros(256, np.int64)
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
                # Pages that are never written cost no memory, so growing far is cheap.
                self.owners = enlarged(self.owners, 8 * row)
                for table in self.by_kind.values():
                    table.grow(8 * row)
        self.owners[row] = entity
        self.row_of[entity] = row
        return row

    def release(self, entity: int) -> None:
        self._free.append(self.row_of.pop(entity))


def enlarged(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A copy of `array`, padded with zeros to `length`."""
    longer = np.zeros(length, array.dtype)
    longer[: len(array)] = array
    return longer
