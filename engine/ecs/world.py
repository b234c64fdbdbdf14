"""`World`: everything that a tick reads and writes."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import ExitStack
from enum import Enum
from typing import Any, TypeVar, overload

from engine.columns.batch import Batch
from engine.ecs.mistakes import check_component_class, check_entity, not_an_entity, refuse_class
from engine.ecs.query import Entity, Query
from engine.ecs.resources import AutoResource, missing, not_a_kind
from engine.ecs.systems import BoundSystem, System, WorldData, parameters_of
from engine.errors import EngineError

T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")


class World:
    """Entities with their components, resources and events. Worlds never disturb each other."""

    def __init__(self) -> None:
        self.data = WorldData()
        self._store, self._entities = self.data.store, self.data.entities
        self._resources, self._queues = self.data.resources, self.data.queues
        self._closers = ExitStack()

    def spawn(self, *components: object) -> Entity:
        """Make an entity of these components, at once."""
        return self._store.spawn(components)

    def spawn_many(self, count: int, *components: object) -> Batch[*tuple[Any, ...]]:
        """Make `count` entities, each with its own copy of these components.

        It is several times as fast as a loop over `spawn`. Returns a `Batch` of the new entities
        in the order of their ids, to write their columns through. At least one component must be
        columnar.
        """
        if not hasattr(count, "__index__") or count < 0:
            raise EngineError(f"cannot spawn {count!r} entities; give their number first")
        return self._store.spawn_many(int(count), components)

    def despawn(self, entity: Entity) -> None:
        """Remove an entity, at once. One that is already gone is left so."""
        if type(entity) is not int:
            if not hasattr(entity, "__index__"):
                raise not_an_entity(entity)
            entity = int(entity)
        if entity in self._entities:
            self._store.despawn(entity)

    def alive(self, entity: Entity) -> bool:
        """Whether the entity was spawned and not yet despawned."""
        if type(entity) is not int:
            check_entity(entity)
        return entity in self._entities

    def get(self, entity: Entity, kind: type[T]) -> T:
        """The entity's component of this type."""
        try:
            component: T = self._entities[entity][kind]
        except (KeyError, TypeError):
            has = ", ".join(each.__name__ for each in self._own(entity)) or "no components"
            check_component_class(kind)
            name = kind.__name__
            raise EngineError(
                f"entity {entity} has no {name} (it has {has}); "
                f"add one, or ask world.has(entity, {name}) first"
            ) from None
        return component

    def has(self, entity: Entity, kind: type) -> bool:
        """Whether the entity is alive and has a component of this type."""
        if type(entity) is not int:
            check_entity(entity)
        if type(kind) is not type:
            check_component_class(kind)
        return kind in self._entities.get(entity, ())

    def components(self, entity: Entity) -> tuple[Any, ...]:
        """All of the entity's components."""
        return tuple(self._own(entity).values())

    def add(self, entity: Entity, *components: object) -> None:
        """Give the entity components, each in place of any that it has of the same type."""
        self._own(entity)
        for component in components:
            self._store.add(int(entity), component)

    def remove(self, entity: Entity, kind: type[T]) -> T:
        """Take a component from the entity, and return it."""
        component = self.get(entity, kind)
        self._store.remove(int(entity), kind)
        return component

    @overload
    def query(self, a: type[T], /) -> Query[T]: ...
    @overload
    def query(self, a: type[T], b: type[U], /) -> Query[T, U]: ...
    @overload
    def query(self, a: type[T], b: type[U], c: type[V], /) -> Query[T, U, V]: ...
    @overload
    def query(self, *types: Any) -> Any: ...
    def query(self, *types: Any) -> Any:
        """What a system would get as `Query[*types]`."""
        return self._store.view(Query, types)

    def batch(self, *types: Any) -> Batch[*tuple[Any, ...]]:
        """What a system would get as `Batch[*types]`."""
        batch: Batch[*tuple[Any, ...]] = self._store.view(Batch, types)
        return batch

    def resource(self, kind: type[T]) -> T:
        """The resource of this type. For an enum, the current state."""
        if not isinstance(kind, type):
            raise not_a_kind(kind)
        if kind not in self._resources.by_kind:
            if not issubclass(kind, AutoResource):
                raise missing(kind, "world.resource")
            self._resources.put(kind.create(self))
        resource: T = self._resources.by_kind[kind]
        return resource

    def insert(self, resource: object, *more: object) -> None:
        """Add resources, each in place of any of the same type. A state changes after the tick."""
        for each in (resource, *more):
            if self.data.busy and isinstance(each, Enum) and type(each) in self._resources.by_kind:
                self._resources.pending[type(each)] = each
            else:
                self._resources.put(each)

    def send(self, event: object) -> None:
        """Send an event."""
        refuse_class(event, "event")
        self._queues[type(event)].chunks.append((event,))

    def events(self, kind: type[T]) -> list[T]:
        """The events of this type that were sent in the latest tick or since."""
        queue = self._queues[kind]
        return queue.read(queue.tick_start, queue.end)

    def run(self, system: System) -> Any:
        """Run one system, and return its result. It is no tick: time and input stay as they are."""
        with self.data:
            key = system if isinstance(system, Hashable) else id(system)
            if key not in self.data.bound:
                self.data.adopt(key, BoundSystem(system, parameters_of(system), self))
            return self.data.bound[key].run()

    def on_close(self, callback: Callable[[], object]) -> None:
        """Have `close` call this, to end a connection or a process. The last given goes first."""
        self._closers.callback(callback)

    def close(self) -> None:
        """Release all that the world holds open. It can still be read afterwards."""
        try:
            self._closers.close()
        finally:
            self._store.context.close()

    def _own(self, entity: Entity) -> dict[type, Any]:
        if not hasattr(entity, "__index__"):
            raise not_an_entity(entity)
        if entity not in self._entities:
            raise EngineError(
                f"entity {entity} is dead: it was despawned or never spawned; "
                "ask world.alive(entity) first"
            )
        return self._entities[entity]
