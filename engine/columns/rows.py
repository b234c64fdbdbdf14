"""Which rows of the tables belong to a `Batch`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.columns.table import Rows, Tables, enlarged


class RowSet:
    """The rows of the entities that match a filter. The store tells it of each change."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._members: NDArray[np.bool_] = np.zeros(len(tables.owners), bool)
        self._rows: Rows | None = None

    def rows(self) -> Rows:
        """In ascending order. It is the same object until an entity joins or leaves."""
        if self._rows is None:
            self._rows = self._members[: self.tables.used].nonzero()[0]
        return self._rows

    def span(self) -> slice | Rows:
        """`rows`, or the equal slice if they have no gap."""
        rows = self.rows()
        if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
            return slice(rows[0], rows[-1] + 1)
        return rows

    def find(self, entities: ArrayLike) -> Rows:
        """The row of each of `entities`, or -1 for one that is not in the set."""
        wanted = np.asarray(entities)
        if not len(wanted):
            return np.zeros(0, np.int64)
        # A swarm asks for the same entity many times over, so look each run up once.
        starts = np.concatenate(([0], (wanted[1:] != wanted[:-1]).nonzero()[0] + 1, [len(wanted)]))
        lookups = map(self.tables.row_of.get, wanted[starts[:-1]].tolist(), repeat(-1))
        rows = np.fromiter(lookups, np.int64, len(starts) - 1)
        rows[~self._members.take(rows, mode="clip") | (rows >= len(self._members))] = -1
        return rows.repeat(starts[1:] - starts[:-1])

    def add(self, entity: int, components: Mapping[type, Any]) -> None:
        row = self.tables.row_of[entity]
        if row >= len(self._members):
            self._members = enlarged(self._members, len(self.tables.owners))
        self._members[row] = True
        self._rows = None

    def add_many(self, entities: range, rows: Rows, components: Sequence[Any]) -> None:
        if len(self._members) < len(self.tables.owners):
            self._members = enlarged(self._members, len(self.tables.owners))
        self._members[rows] = True
        self._rows = None

    def remove(self, entity: int) -> None:
        self._members[self.tables.row_of[entity]] = False
        self._rows = None

    def clear(self) -> None:
        self._members[:] = False
        self._rows = None


class Selection(RowSet):
    """Some entities of another set, in a given order, for as long as they stay in that set."""

    def __init__(self, whole: RowSet, entities: range, rows: Rows) -> None:
        self.tables = whole.tables
        self._whole, self._entities = whole, entities
        self._selected, self._valid_for = rows, whole.rows()

    def rows(self) -> Rows:
        if self._valid_for is not self._whole.rows():
            rows = self._whole.find(self._entities)
            self._selected, self._valid_for = rows[rows >= 0], self._whole.rows()
        return self._selected

    def span(self) -> Rows:
        return self.rows()

    def find(self, entities: ArrayLike) -> Rows:
        wanted = np.asarray(entities)
        selected = (wanted >= self._entities.start) & (wanted < self._entities.stop)
        return np.where(selected, self._whole.find(wanted), -1)
