"""`Batch`: all the entities with some components, a column at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import Any, Generic, NoReturn, TypeVarTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.columns.column import Column
from engine.columns.handle import Handle
from engine.columns.table import Tables, enlarged
from engine.errors import EngineError, suggest

Ts = TypeVarTuple("Ts")


class Fields:
    """One component of a batch. Each field is an attribute, and is a `Column`."""

    def __init__(self, columns: dict[str, Column]) -> None:
        vars(self).update(columns)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this component has no field {name!r}{suggest(name, vars(self))}")

    def __iter__(self) -> NoReturn:
        raise EngineError(
            "a Batch is not looped over: unpack it, as in `transform, velocity = batch`, and work "
            "on whole columns; or ask for a Query to get one entity at a time"
        )

    def __setattr__(self, name: str, value: Any) -> None:
        column = getattr(self, name)
        if value is not column:  # `+=` has already written it
            column[...] = value


class Batch(Generic[*Ts]):
    """A system parameter that gives the columns of the entities having all the listed components.

        def fall(bodies: Batch[Transform, Velocity], time: Time) -> None:
            transform, velocity = bodies
            velocity.y += 500 * time.dt

    Unpacking gives one item for each columnar component. Plain components and `Without[...]`
    only select. Entities come in row order, which is repeatable but is not entity order.
    """

    def __init__(self, tables: Tables, kinds: tuple[type, ...]) -> None:
        columnar = [kind for kind in kinds if issubclass(kind, Handle)]
        if not columnar:
            names = ", ".join(kind.__name__ for kind in kinds)
            raise EngineError(f"Batch[{names}] has no @columnar component; use Query[{names}]")
        if int in kinds:
            raise EngineError("a Batch lists no Entity; leave it out, and read `batch.entities`")
        self._tables = tables
        self._parts = {
            kind: Fields({name: Column(table, name, self) for name in table.columns})
            for kind, table in zip(columnar, map(tables.table, columnar), strict=True)
        }
        self._members: NDArray[np.bool_] = np.zeros(len(tables.owners), bool)
        self._rows: NDArray[np.int64] | None = None

    def __iter__(self) -> Iterator[Any]:
        return iter(self._parts.values())

    def __getitem__(self, kind: type) -> Any:
        """The columns of one of the components: `batch[Transform].x`."""
        if kind not in self._parts:
            names = ", ".join(each.__name__ for each in self._parts)
            raise EngineError(f"this Batch has the columns of {names} only, not of {kind!r}")
        return self._parts[kind]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def rows(self) -> NDArray[np.int64]:
        """The entities' row numbers, ascending, for a kernel to index whole columns with.

        It is the same object until an entity joins or leaves the batch.
        """
        if self._rows is None:
            self._rows = self._members[: self._tables.used].nonzero()[0]
        return self._rows

    @property
    def span(self) -> slice | NDArray[np.int64]:
        """`rows`, or the equal slice if they have no gap, which NumPy reads much faster."""
        rows = self.rows
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
            return slice(rows[0], rows[-1] + 1)
        return rows

    @property
    def entities(self) -> NDArray[np.int64]:
        """The entity at each of `rows`."""
        return self.owners[self.rows]

    @property
    def owners(self) -> NDArray[np.int64]:
        """The whole column of entities, to index by row."""
        return self._tables.owners

    def find(self, entities: ArrayLike) -> NDArray[np.int64]:
        """The row of each of `entities`, or -1 for one that is not in this batch."""
        wanted = np.asarray(entities)
        if not len(wanted):
            return np.zeros(0, np.int64)
        # A swarm asks for the same entity many times over, so look each run up once.
        starts = np.concatenate(([0], (wanted[1:] != wanted[:-1]).nonzero()[0] + 1, [len(wanted)]))
        lookups = map(self._tables.row_of.get, wanted[starts[:-1]].tolist(), repeat(-1))
        rows = np.fromiter(lookups, np.int64, len(starts) - 1)
        rows[~self._members.take(rows, mode="clip") | (rows >= len(self._members))] = -1
        return rows.repeat(starts[1:] - starts[:-1])

    def _admit(self, entity: int, components: Mapping[type, Any]) -> None:
        row = self._tables.row_of[entity]
        if row >= len(self._members):
            self._members = enlarged(self._members, len(self._tables.owners))
        self._members[row] = True
        self._rows = None

    def _dismiss(self, entity: int) -> None:
        self._members[self._tables.row_of[entity]] = False
        self._rows = None

    def _reset(self) -> None:
        self._members[:] = False
        self._rows = None
