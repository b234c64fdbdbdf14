"""`World`: everything that a tick reads and writes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from typing import Any, TypeVar, overload

import esper

from engine.columns.batch import Batch
from engine.ecs.events import Channel
from engine.ecs.query import Entity, Query
from engine.ecs.resources import AutoResource, Resources, missing, not_a_kind
from engine.ecs.store import Store, refuse_class
from engine.ecs.systems import Bound, System
from engine.errors import EngineError

T = TypeVar("T")
U = TypeVar("U")
V = TypeVar("V")


class World:
    """Entities with their components, resources and events. Worlds never disturb each other."""

    def __init__(self) -> None:
        self._store = Store()
        self._context = self._store.context
        self._entities = self._store.entities
        self._resources = Resources()
        self._channels: defaultdict[type, Channel[Any]] = defaultdict(Channel)
        self._bound: dict[Any, Bound] = {}
        self._closers = ExitStack()
        self._busy = False

    def spawn(self, *components: object) -> Entity:
        """Make an entity of these components, at once."""
        if esper.current_world is self._context.name:
            return self._store.spawn(components)
        with self._context:
            return self._store.spawn(components)

    def despawn(self, entity: Entity) -> None:
        """Remove an entity, at once. One that is already gone is left so."""
        if type(entity) is not int and not hasattr(entity, "__index__"):
            raise _not_an_entity(entity)
        if entity not in self._entities:
            return
        if esper.current_world is self._context.name:
            self._store.despawn(entity)
        else:
            with self._context:
                self._store.despawn(entity)

    def alive(self, entity: Entity) -> bool:
        """Whether the entity was spawned and not yet despawned."""
        if type(entity) is not int:
            _check_entity(entity)
        return entity in self._entities

    def get(self, entity: Entity, kind: type[T]) -> T:
        """The entity's component of this type."""
        try:
            component: T = self._entities[entity][kind]
        except (KeyError, TypeError):
            has = ", ".join(each.__name__ for each in self._own(entity)) or "no components"
            _check_kind(kind)
            name = kind.__name__
            raise EngineError(
                f"entity {entity} has no {name} (it has {has}); "
                f"add one, or ask world.has(entity, {name}) first"
            ) from None
        return component

    def has(self, entity: Entity, kind: type) -> bool:
        """Whether the entity is alive and has a component of this type."""
        if type(entity) is not int:
            _check_entity(entity)
        if type(kind) is not type:
            _check_kind(kind)
        return kind in self._entities.get(entity, ())

    def components(self, entity: Entity) -> tuple[Any, ...]:
        """All of the entity's components."""
        return tuple(self._own(entity).values())

    def add(self, entity: Entity, *components: object) -> None:
        """Give the entity components, each in place of any that it has of the same type."""
        self._own(entity)
        with self._context:
            for component in components:
                self._store.add(int(entity), component)

    def remove(self, entity: Entity, kind: type[T]) -> T:
        """Take a component from the entity, and return it."""
        component = self.get(entity, kind)
        with self._context:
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

    def insert(self, resource: object) -> None:
        """Add a resource, in place of any of the same type. A state changes after the tick."""
        if self._busy and isinstance(resource, Enum) and type(resource) in self._resources.by_kind:
            self._resources.pending[type(resource)] = resource
        else:
            self._resources.put(resource)

    def send(self, event: object) -> None:
        """Send an event."""
        refuse_class(event, "event")
        self._channels[type(event)].parcels.append((event,))

    def events(self, kind: type[T]) -> list[T]:
        """The events of this type that were sent in the latest tick or since."""
        channel = self._channels[kind]
        return channel.read(channel.latest_tick, channel.end)

    def run(self, system: System) -> Any:
        """Run one system, and return its result. It is no tick: time and input stay as they are."""
        with self._working():
            key = system if isinstance(system, Hashable) else id(system)
            if key not in self._bound:
                self._bound[key] = Bound(system, self)
            return self._bound[key]()

    def on_close(self, callback: Callable[[], object]) -> None:
        """Have `close` call this, to end a connection or a process. The last given goes first."""
        self._closers.callback(callback)

    def close(self) -> None:
        """Release all that the world holds open. It can still be read afterwards."""
        try:
            self._closers.close()
        finally:
            self._context.close()

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Run systems inside this. Changes that wait for the end of a tick are made on leaving."""
        was_busy, self._busy = self._busy, True
        try:
            with self._context:
                self._store.notice_raw_calls()
                yield
                if not was_busy:
                    for entity in self._context.take_doomed():
                        self.despawn(entity)
                    self._resources.settle()
        finally:
            self._busy = was_busy

    def _own(self, entity: Entity) -> dict[type, Any]:
        if not hasattr(entity, "__index__"):
            raise _not_an_entity(entity)
        if entity not in self._entities:
            raise EngineError(
                f"entity {entity} is dead: it was despawned or never spawned; "
                "ask world.alive(entity) first"
            )
        return self._entities[entity]


def _check_entity(value: object) -> None:
    """None passes, as the entity that nothing has: a target not yet chosen, say."""
    if value is not None and not hasattr(value, "__index__"):
        raise _not_an_entity(value)


def _check_kind(value: object) -> None:
    if not isinstance(value, type):
        name = type(value).__name__
        raise EngineError(f"{value!r} is not a component class; give {name} itself, without ()")


def _not_an_entity(value: object) -> EngineError:
    return EngineError(
        f"{value!r} is not an entity; use what spawn returned, or list Entity in the query"
    )
