"""`Query`: the entities with some components, one at a time."""

# mypy takes the overloads below to overlap, though it picks the right one for each query.
# mypy: disable-error-code="overload-overlap, overload-cannot-match"

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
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


class _Loop(list[object]):
    """The rows as they stood when a loop began, and for each whether it is still to be visited."""

    entities: list[Entity]
    rows: list[Any]


class _StillMatches:
    """Takes the place of True in a `_Loop`, and looks at the entity when its turn comes."""

    def __init__(self, entity: Entity, matches: Callable[[Entity], bool]) -> None:
        self._entity, self._matches = entity, matches

    def __bool__(self) -> bool:
        return self._matches(self._entity)


class QueryIndex:
    """The rows of a query, by entity. The store tells it of each change."""

    def __init__(self, kinds: tuple[type, ...]) -> None:
        self.rows: dict[Entity, Any] = {}
        self._pick: Callable[[Mapping[type, Any]], Any] = itemgetter(*kinds)
        self._wants_entity = Entity in kinds
        self._in_order = True
        self._highest = 0
        self._loop: _Loop | None = None
        """Shared by all loops until the rows change."""
        self._running: list[ref[_Loop]] = []
        self._matches: Callable[[Entity], bool] | None = None
        """Set while the rows may be out of date."""

    def iterate(self) -> Iterator[Any]:
        """The rows in entity order, without those that are removed meanwhile."""
        loop = self._loop
        if loop is None:
            loop = self._loop = self._new_loop()
        return compress(loop.rows, loop)  # all in C: as fast as a list, yet it can skip the dead

    def add(self, entity: Entity, components: Mapping[type, Any]) -> None:
        """Add an entity's row, or replace it."""
        row = self._pick({**components, Entity: entity} if self._wants_entity else components)
        self._loop = None
        if entity > self._highest:
            self._highest = entity
        else:
            self._in_order = self._in_order and entity in self.rows
            self._amend_loops(entity, row, present=True)
        self.rows[entity] = row

    def add_many(self, entities: range, rows: object, components: Sequence[Any]) -> None:
        for entity, own in zip(entities, components, strict=True):
            self.add(entity, own)

    def remove(self, entity: Entity) -> None:
        del self.rows[entity]
        self._loop = None
        if self._running:
            self._amend_loops(entity, None, present=False)

    def clear(self) -> None:
        self._matches = None
        for entity in list(self.rows):
            self.remove(entity)

    def distrust(self, matches: Callable[[Entity], bool]) -> None:
        """Until `clear`, have loops check each entity: esper's own functions have changed some."""
        self._loop, self._matches = None, matches
        for reference in tuple(self._running):
            if (loop := reference()) is not None:
                for index, entity in enumerate(loop.entities):
                    if loop[index] is True:
                        loop[index] = _StillMatches(entity, matches)

    def _new_loop(self) -> _Loop:
        if not self._in_order:
            self.rows = dict(sorted(self.rows.items(), key=itemgetter(0)))
            self._in_order = True
        loop = _Loop([True] * len(self.rows))
        loop.entities = list(self.rows)
        loop.rows = list(self.rows.values())
        self._running.append(ref(loop, self._running.remove))
        if self._matches is not None:
            loop[:] = [_StillMatches(entity, self._matches) for entity in loop.entities]
        return loop

    def _amend_loops(self, entity: Entity, row: Any, *, present: bool) -> None:
        """Tell the loops now running that an entity's row has changed or gone."""
        for reference in tuple(self._running):
            if (loop := reference()) is not None:
                index = bisect_left(loop.entities, entity)
                if index < len(loop) and loop.entities[index] == entity:
                    loop[index], loop.rows[index] = present, row


class Query(Generic[*Ts]):
    """A system parameter that yields, in entity order, those having all the listed components.

    `Query[A]` yields each `A`, and `Query[Entity, A, B]` yields tuples. A loop does not visit an
    entity that is spawned or despawned while it runs.
    """

    def __init__(self, index: QueryIndex, kinds: tuple[type, ...]) -> None:
        self._name = f"Query[{', '.join('Entity' if k is Entity else k.__name__ for k in kinds)}]"
        self._index = index

    @overload
    def __iter__(self: Query[T]) -> Iterator[T]: ...
    @overload
    def __iter__(self: Query[T, Without[*tuple[Any, ...]]]) -> Iterator[T]: ...
    @overload
    def __iter__(self: Query[*Us, Without[*tuple[Any, ...]]]) -> Iterator[tuple[*Us]]: ...
    @overload
    def __iter__(self) -> Iterator[tuple[*Ts]]: ...
    def __iter__(self) -> Iterator[Any]:
        return self._index.iterate()

    def __len__(self) -> int:
        return len(self._index.rows)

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
        if len(self) != 1:
            raise EngineError(
                f"{self._name} matches {len(self)} entities, not one; loop over it instead"
            )
        return next(iter(self._index.rows.values()))
