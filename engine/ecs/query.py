"""`Query`: the entities with some components, one at a time."""

# mypy takes the overloads below to overlap, though it picks the right one for each query.
# mypy: disable-error-code="overload-overlap, overload-cannot-match"

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from itertools import compress
from operator import itemgetter
from typing import Any, Generic, TypeAlias, TypeVar, TypeVarTuple, overload
from weakref import ref

from engine.errors import EngineError

Entity: TypeAlias = int
"""An entity's number, which is never reused. List it in a query to have it in each row."""

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
Us = TypeVarTuple("Us")


class Without(Generic[*Ts]):
    """Last in a query or batch, leaves out entities with any of these components.

    It adds nothing to the rows: `Query[Transform, Without[Frozen]]` yields each `Transform`.
    """


class _Roll(list[bool]):
    """The rows as they stood when a loop began, and for each whether it is still to be visited."""

    entities: list[Entity]
    rows: list[Any]


class Query(Generic[*Ts]):
    """A system parameter that yields, in entity order, those having all the listed components.

    `Query[A]` yields each `A`, and `Query[Entity, A, B]` yields tuples. A loop does not visit an
    entity that is spawned or despawned while it runs.
    """

    def __init__(self, kinds: tuple[type, ...]) -> None:
        self._name = f"Query[{', '.join('Entity' if k is Entity else k.__name__ for k in kinds)}]"
        self._pick: Callable[[Mapping[type, Any]], Any] = itemgetter(*kinds)
        self._wants_entity = Entity in kinds
        self._rows: dict[Entity, Any] = {}
        self._in_order = True
        self._highest = 0
        self._roll: _Roll | None = None
        self._rolls_in_use: list[ref[_Roll]] = []

    @overload
    def __iter__(self: Query[T]) -> Iterator[T]: ...
    @overload
    def __iter__(self: Query[T, Without[*tuple[Any, ...]]]) -> Iterator[T]: ...
    @overload
    def __iter__(self: Query[*Us, Without[*tuple[Any, ...]]]) -> Iterator[tuple[*Us]]: ...
    @overload
    def __iter__(self) -> Iterator[tuple[*Ts]]: ...
    def __iter__(self) -> Iterator[Any]:
        roll = self._roll
        if roll is None:
            roll = self._roll = self._call_roll()
        return compress(roll.rows, roll)  # all in C: as fast as a list, yet it can skip the dead

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<{self._name} of {len(self)}>"

    @overload
    def single(self: Query[T]) -> T: ...
    @overload
    def single(self: Query[T, Without[*tuple[Any, ...]]]) -> T: ...
    @overload
    def single(self: Query[*Us, Without[*tuple[Any, ...]]]) -> tuple[*Us]: ...
    @overload
    def single(self) -> tuple[*Ts]: ...
    def single(self) -> Any:
        """The one row of a query that must match exactly one entity."""
        if len(self._rows) != 1:
            raise EngineError(
                f"{self._name} matches {len(self._rows)} entities, not one; loop over it instead"
            )
        return next(iter(self._rows.values()))

    def _call_roll(self) -> _Roll:
        if not self._in_order:
            self._rows = dict(sorted(self._rows.items(), key=itemgetter(0)))
            self._in_order = True
        roll = _Roll([True] * len(self._rows))
        roll.entities = list(self._rows)
        roll.rows = list(self._rows.values())
        self._rolls_in_use.append(ref(roll, self._rolls_in_use.remove))
        return roll

    def _admit(self, entity: Entity, components: Mapping[type, Any]) -> None:
        row = self._pick({**components, Entity: entity} if self._wants_entity else components)
        self._roll = None
        if entity > self._highest:
            self._highest = entity
        else:
            self._in_order = self._in_order and entity in self._rows
            self._amend_rolls(entity, row, present=True)
        self._rows[entity] = row

    def _dismiss(self, entity: Entity) -> None:
        del self._rows[entity]
        self._roll = None
        if self._rolls_in_use:
            self._amend_rolls(entity, None, present=False)

    def _amend_rolls(self, entity: Entity, row: Any, *, present: bool) -> None:
        """Tell the loops now running that an entity's row has changed or gone."""
        for reference in tuple(self._rolls_in_use):
            if (roll := reference()) is not None:
                index = bisect_left(roll.entities, entity)
                if index < len(roll) and roll.entities[index] == entity:
                    roll[index], roll.rows[index] = present, row

    def _reset(self) -> None:
        for entity in list(self._rows):
            self._dismiss(entity)
