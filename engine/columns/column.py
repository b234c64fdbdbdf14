"""The fields of a batch, as objects that NumPy can compute with."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from numbers import Number
from typing import Any, NamedTuple, NoReturn
from weakref import WeakValueDictionary

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from engine.columns.rows import RowSet
from engine.columns.table import Rows, Table
from engine.errors import EngineError, suggest


class _Part(NamedTuple):
    """What a slice or mask selected."""

    rows: Rows
    entities: Rows


class _Overwritten(NamedTuple):
    """A view's values on either side of an assignment that was made through another view."""

    before: NDArray[Any]
    after: NDArray[Any]


class Column(NDArrayOperatorsMixin):
    """A live view of one field for the entities of a batch, which acts as a NumPy array.

    It holds no values: `+=`, item assignment and `out=` go straight to the world, on slices and
    masks too. Whatever it hands out as a real array is read-only, so no write can be lost.
    """

    __slots__ = ("__weakref__", "_members", "_name", "_overwritten", "_part", "_table", "_views")

    def __init__(
        self,
        table: Table,
        name: str,
        members: RowSet,
        views: WeakValueDictionary[int, Column],
        part: _Part | None = None,
    ) -> None:
        self._table, self._name, self._members, self._part = table, name, members, part
        self._views = views
        """The other views of this field that somebody still holds."""
        self._overwritten: _Overwritten | None = None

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

        if ufunc in (np.equal, np.not_equal) and method == "__call__":
            inputs = self._comparable(*inputs)
        elif self._name in self._table.layout.enums:
            inputs = tuple(map(self._encoded, inputs))
        kwargs = {key: plain(value) for key, value in kwargs.items()}
        if outputs:
            kwargs["out"] = tuple(map(plain, outputs))
        result = getattr(ufunc, method)(*map(plain, inputs), **kwargs)
        for column in written:
            if column._name in column._table.palettes:
                raise EngineError(f"{column._name!r} is not numeric; assign to it instead")
            column._table.columns[column._name][column._rows()] = copies[id(column)]
        return outputs[0] if len(outputs) == 1 else result

    def __getitem__(self, key: Any) -> Any:
        rows = self._select(key)
        if rows.ndim == 0:
            return self._table.columns[self._name][rows]
        if rows.ndim > 1:
            return np.asarray(self)[key]
        part = _Part(rows, self._members.tables.owners[rows])
        view = Column(self._table, self._name, self._members, self._views, part)
        self._views[id(view)] = view
        return view

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._name in self._table.palettes:
            self._assign_objects(np.atleast_1d(self._select(key)), value)
            return
        rows = self._rows() if key is ... else self._select(key)
        source = value._as_source() if isinstance(value, Column) else self._encoded(value)
        if not self._views:
            self._table.columns[self._name][rows] = source
            return
        with self._keeping_old_values(but=value):
            self._table.columns[self._name][rows] = source

    def __len__(self) -> int:
        return len(self._members.rows() if self._part is None else self._part.rows)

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

    def _rows(self) -> Any:
        if self._part is None:
            return self._members.span()
        if not self._is_whole():
            raise EngineError(
                f"this part of column {self._name!r} has lost an entity; take it anew"
            )
        return self._part.rows

    def _is_whole(self) -> bool:
        part = self._part
        return part is None or np.array_equal(self._members.find(part.entities), part.rows)

    def _select(self, key: Any) -> Any:
        rows = self._members.rows() if self._part is None else self._rows()
        return rows[np.asarray(key) if isinstance(key, Column) else key]

    @contextmanager
    def _keeping_old_values(self, but: object) -> Iterator[None]:
        """In `a[m], b[m] = b[m], a[m]`, the second assignment needs what the first overwrote."""
        others = [v for v in self._views.values() if v is not self and v is not but]
        held = [(view, view._as_source()) for view in others if view._is_whole()]
        yield
        for view, before in held:
            view._overwritten = _Overwritten(before, np.asarray(view))

    def _as_source(self) -> NDArray[Any]:
        """The values that assigning this view gives."""
        now, kept, self._overwritten = np.asarray(self), self._overwritten, None
        return kept.before if kept and np.array_equal(kept.after, now, equal_nan=True) else now

    def _encoded(self, value: Any) -> Any:
        """For an enum column, members as their positions. Anything else stays as it is."""
        members = self._table.layout.enums.get(self._name)
        if members is None:
            return value
        if isinstance(value, Enum):
            if not isinstance(value, type(members[0])):
                raise EngineError(f"{self._name!r} holds a {type(members[0]).__name__}: {value!r}")
            return members.index(value)
        listed = isinstance(value, list | tuple) or getattr(value, "dtype", None) == np.object_
        return [self._encoded(each) for each in value] if listed else value

    def _comparable(self, first: Any, second: Any) -> tuple[Any, Any]:
        """Two operands of `==`, one of them this column, as the numbers that it stores."""
        other = second if first is self else first
        if self._name in self._table.layout.enums:
            return self, self._encoded(other)
        if self._name in self._table.palettes:
            if isinstance(other, Number | np.ndarray | Column | list):  # these are codes
                return self, other
            return np.isin(
                np.asarray(self), self._table.palettes[self._name].codes_equal_to(other)
            ), True
        return (np.isnan(np.asarray(self)), True) if other is None else (self, other)

    def _assign_objects(self, rows: Rows, value: Any) -> None:
        """A list, an array or a column gives one value for each row; anything else, one for all."""
        table, name = self._table, self._name
        if isinstance(value, Column):
            palette = value._table.palettes.get(value._name)
            value = [palette.values[code] for code in value] if palette else np.asarray(value)
        if _is_whole_numbers(value):
            raise EngineError(
                f"{name!r} is not numeric, and its codes cannot be assigned; give the value "
                "itself, or set a whole number on the component"
            )
        if isinstance(value, np.ndarray):
            value = list(map(tuple, value.tolist())) if value.ndim > 1 else value.tolist()
        if not isinstance(value, list):
            table.fill(name, np.unique(rows), value)
            return
        if len(value) != len(rows):
            raise EngineError(
                f"{name!r} is given {len(value)} values for {len(rows)} entities; "
                "give one for each, or a single value that is not a list"
            )
        for row, each in zip(rows.tolist(), value, strict=True):
            setattr(table.handles[row], name, each)

    def _successor(self) -> Column:
        """A new view of the same, so that this one lives on only if somebody else holds it."""
        self._views[id(self)] = self
        return Column(self._table, self._name, self._members, self._views)


def _is_whole_numbers(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim < 2 and value.dtype.kind in "iu"
    return type(value) is int or isinstance(value, np.integer)


class Fields:
    """One component of a batch. Each field is an attribute, and is a `Column`."""

    def __init__(self, table: Table, members: RowSet) -> None:
        for name in table.columns:
            vars(self)[name] = Column(table, name, members, WeakValueDictionary())

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this component has no field {name!r}{suggest(name, vars(self))}")

    def __iter__(self) -> NoReturn:
        raise EngineError(
            "a Batch is not looped over: unpack it, as in `transform, velocity = batch`, and work "
            "on whole columns; or ask for a Query to get one entity at a time"
        )

    def __setattr__(self, name: str, value: Any) -> None:
        if value is not getattr(self, name):  # `+=` has already written it
            vars(self)[name] = column = vars(self)[name]._successor()
            column[...] = value
