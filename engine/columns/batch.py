"""`Batch`: all the entities with some components, a column at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Generic, TypeVarTuple

from numpy.typing import ArrayLike

from engine.columns.column import Fields
from engine.columns.handle import Handle
from engine.columns.rows import RowSet
from engine.columns.table import Rows
from engine.errors import EngineError

Ts = TypeVarTuple("Ts")


class Batch(Generic[*Ts]):
    """A system parameter that gives the columns of the entities having all the listed components.

        def fall(bodies: Batch[Transform, Velocity], time: Time) -> None:
            transform, velocity = bodies
            velocity.y += 500 * time.dt

    Unpacking gives one item for each columnar component. Plain components and `Without[...]`
    only select. Entities come in row order, which is repeatable but is not entity order.
    """

    def __init__(self, members: RowSet, kinds: tuple[type, ...]) -> None:
        self._members, self._tables = members, members.tables
        self._parts = {
            kind: Fields(self._tables.table(kind), members)
            for kind in kinds
            if issubclass(kind, Handle)
        }

    def __iter__(self) -> Iterator[Any]:
        return iter(self._parts.values())

    def __getitem__(self, kind: type) -> Any:
        """The columns of one of the components: `batch[Transform].x`."""
        if kind not in self._parts:
            names = ", ".join(each.__name__ for each in self._parts)
            raise EngineError(f"this Batch has the columns of {names} only, not of {kind!r}")
        return self._parts[kind]

    def __len__(self) -> int:
        return len(self._members.rows())

    @property
    def rows(self) -> Rows:
        """The entities' row numbers, ascending, for a kernel to index whole columns with.

        It is the same object until an entity joins or leaves the batch.
        """
        return self._members.rows()

    @property
    def span(self) -> slice | Rows:
        """`rows`, or the equal slice if they have no gap, which NumPy reads much faster."""
        return self._members.span()

    @property
    def entities(self) -> Rows:
        """The entity at each of `rows`."""
        return self._tables.owners[self._members.rows()]

    @property
    def owners(self) -> Rows:
        """The whole column of entities, to index by row."""
        return self._tables.owners

    def tobytes(self, kind: type) -> bytes:
        """One component's public numeric fields, to tell cheaply whether any has changed."""
        self[kind]  # which refuses a component that is not in this batch
        return self._tables.table(kind).record_bytes[self.span].tobytes()

    def find(self, entities: ArrayLike) -> Rows:
        """The row of each of `entities`, or -1 for one that is not in this batch."""
        return self._members.find(entities)


def check_batch_terms(kinds: tuple[type, ...]) -> None:
    """Refuse a list of components that a `Batch` cannot be made of."""
    if not any(issubclass(kind, Handle) for kind in kinds):
        names = ", ".join(kind.__name__ for kind in kinds)
        raise EngineError(f"Batch[{names}] has no @columnar component; use Query[{names}]")
    if int in kinds:
        raise EngineError("a Batch lists no Entity; leave it out, and read `batch.entities`")
