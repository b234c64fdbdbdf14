"""Reading a component's columns, and noticing whether they have changed since the last frame."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import Batch
from plugins.render.arrays import Ints

AnyBatch: TypeAlias = Batch[*tuple[Any, ...]]


class Columns:
    """One component's fields at some rows of a batch, as plain arrays to read in this frame."""

    def __init__(self, batch: AnyBatch, kind: type, rows: Ints) -> None:
        self._batch, self._fields, self._rows = batch, batch[kind], rows
        self._range = slice(rows[0], rows[-1] + 1)
        self._span = self._range if rows[-1] - rows[0] < len(rows) else rows

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A copy of a field's values, or of its codes if it is not numeric."""
        return np.array(getattr(self._fields, name).whole[self._span])

    @property
    def entities(self) -> Ints:
        return np.array(self._batch.owners[self._span])

    def values(self, name: str) -> list[Any]:
        """For a field that is not numeric, what each code stands for."""
        return list(getattr(self._fields, name).values)

    def decode(self, name: str, convert: Callable[[Any], Any], blank: Any) -> NDArray[Any]:
        """`convert` of each entity's value, which is called once for each different value."""
        converted = [blank if value is None else convert(value) for value in self.values(name)]
        return np.array(converted).take(self[name], axis=0)

    def memory(self) -> list[NDArray[Any]]:
        """Arrays that change whenever a field does, and that are quick to compare.

        Numeric fields lie side by side in one array of records, which is taken whole.
        """
        blocks = {}
        for column in vars(self._fields).values():
            whole = column.whole
            records = whole.base if whole.base is not None and whole.base.dtype.names else whole
            blocks[id(records)] = records
        arrays = [block[self._range] for block in (*blocks.values(), self._batch.owners)]
        return arrays if self._span is self._range else [*arrays, self._rows]


class ChangeDetector:
    """Compares some arrays, bit for bit, and some values with those of the last `remember`."""

    def __init__(self) -> None:
        self._arrays: list[bytearray] = []
        self._values: object = None

    def unchanged(self, arrays: Sequence[NDArray[Any]], values: object) -> bool:
        return values == self._values and self._arrays == list(map(_bytes_of, arrays))

    def remember(self, arrays: Sequence[NDArray[Any]], values: object) -> None:
        self._arrays, self._values = [bytearray(_bytes_of(array)) for array in arrays], values


def _bytes_of(array: NDArray[Any]) -> memoryview:
    """A `bytearray` compares itself with this by `memcmp`, which stops at the first difference."""
    return np.ascontiguousarray(array).view(np.uint8).data
