"""One field of a batch, as something that NumPy can compute with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from engine.columns.table import Table
from engine.errors import EngineError


class Column(NDArrayOperatorsMixin):
    """A live view of one field for the entities of a batch, which acts as a NumPy array.

    It holds no values: `+=`, item assignment and `out=` go straight to the world, on slices and
    masks too. Whatever it hands out as a real array is read-only, so no write can be lost.
    """

    __slots__ = ("_batch", "_name", "_part", "_table")

    def __init__(self, table: Table, name: str, batch: Any, part: Any = None) -> None:
        self._table, self._name, self._batch = table, name, batch
        self._part = part
        """For a slice or mask: its rows, and the entities that were at them."""

    @property
    def whole(self) -> NDArray[Any]:
        """The column for all rows, to index by `Batch.rows`, as a kernel receives it.

        A spawn may move it, so do not keep it.
        """
        if self._part is not None:
            raise EngineError("pass a kernel the whole column, and select with its rows instead")
        return self._table.columns[self._name]

    @property
    def values(self) -> list[Any]:
        """For a field that is not numeric, the value of each code. Unused codes hold None."""
        return self._table.palettes[self._name].values

    def _rows(self) -> Any:
        if self._part is None:
            return self._batch.span
        rows, entities = self._part
        if not np.array_equal(self._batch.find(entities), rows):
            raise EngineError(
                f"this part of column {self._name!r} has lost an entity; take it anew"
            )
        return rows

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        array = np.array(self._table.columns[self._name][self._rows()], dtype)
        array.flags.writeable = bool(copy)
        return array

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        outputs = kwargs.get("out", ())
        written = [each for each in outputs if isinstance(each, Column)]
        if method == "at":
            written = [each for each in inputs[:1] if isinstance(each, Column)]
        copies = {id(column): np.array(column) for column in written}

        def plain(value: Any) -> Any:
            if id(value) in copies:
                return copies[id(value)]
            return np.asarray(value) if isinstance(value, Column) else value

        kwargs = {key: plain(value) for key, value in kwargs.items()}
        if outputs:
            kwargs["out"] = tuple(map(plain, outputs))
        result = getattr(ufunc, method)(*map(plain, inputs), **kwargs)
        for column in written:
            column[...] = copies[id(column)]
        return outputs[0] if len(outputs) == 1 else result

    def __getitem__(self, key: Any) -> Any:
        rows = self._select(key)
        if rows.ndim == 0:
            return self._table.columns[self._name][rows]
        if rows.ndim > 1:
            return np.asarray(self)[key]
        return Column(self._table, self._name, self._batch, (rows, self._batch.owners[rows]))

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._name in self._table.palettes:
            raise EngineError(f"{self._name!r} is not numeric; set it on the component itself")
        rows = self._rows() if key is ... else self._select(key)
        self._table.columns[self._name][rows] = value

    def _select(self, key: Any) -> Any:
        rows = self._batch.rows if self._part is None else self._rows()
        return rows[np.asarray(key) if isinstance(key, Column) else key]

    def __len__(self) -> int:
        return len(self._batch if self._part is None else self._part[0])

    def __iter__(self) -> Iterator[Any]:
        return iter(np.asarray(self))

    def __bool__(self) -> bool:
        return bool(np.asarray(self))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)

    def __repr__(self) -> str:
        return f"Column({self._name!r}, {np.asarray(self)})"
