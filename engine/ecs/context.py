"""One world's esper context. Everything that knows how esper works inside is here."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from itertools import count
from threading import RLock
from typing import Any

import esper

from engine.errors import EngineError

Components = dict[type, Any]

_numbers = count(1)
_turn = RLock()
"""esper has one current world for all threads, so threads take turns."""
_contexts: weakref.WeakValueDictionary[str, Context] = weakref.WeakValueDictionary()


def _note_raw_call() -> None:
    """esper calls `clear_cache` on each change, and has no other hook."""
    esper._cache_dirty = True
    if (context := _contexts.get(esper.current_world)) is not None:
        context.note_raw_call()


esper.clear_cache = _note_raw_call


class _Probe:
    """No entity has this. Its empty query stays in esper's cache until `clear_database`."""


def _delete(name: str, handlers: dict[str, Any]) -> None:
    handlers.clear()  # or each, as its processor dies, would look for itself in another context
    esper.delete_world(name)


class Context:
    """The data of a named esper context, which a `with` makes the current one.

    The methods that change entities write esper's data directly, so they need no `with`, and a
    call to one of esper's own functions is known to be the game's.
    """

    def __init__(self, on_raw_call: Callable[[], None]) -> None:
        self.name = f"engine-{next(_numbers)}"
        self._outer: list[str] = []
        self._on_raw_call, self._raw_calls = on_raw_call, False
        handlers: dict[str, Any] = {}
        self.close = weakref.finalize(self, _delete, self.name, handlers)
        self.close.atexit = False
        _contexts[self.name] = self
        with self:
            esper.event_registry = handlers
            self.entities: dict[int, Components] = esper._entities
            self.to_delete: set[int] = esper._dead_entities
            """The entities that a deferred `esper.delete_entity` has marked."""
            self.holders: dict[type, set[int]] = esper._components
            """The entities that have each class of component."""
            self._counter = esper._entity_count
            self._by_one: dict[Any, Any] = esper._get_component_cache
            self._by_several: dict[Any, Any] = esper._get_components_cache
        self.forget_queries()

    def __enter__(self) -> None:
        self.check_open()
        _turn.acquire()
        self._outer.append(esper.current_world)
        self.make_current()

    def __exit__(self, *exception: object) -> None:
        outer = self._outer.pop()
        if outer != esper.current_world:
            esper.switch_world(outer)
        _turn.release()

    def make_current(self) -> None:
        """Inside a `with`: come back, if a processor has switched to another esper world."""
        if esper.current_world != self.name:
            esper.switch_world(self.name)

    def check_open(self) -> None:
        if not self._outer and not self.close.alive:
            raise EngineError("this world is closed; make a new App")

    def note_raw_call(self) -> None:
        if not self._raw_calls:
            self._raw_calls = True
            self._on_raw_call()

    def is_in_step(self) -> bool:
        """Whether a change needs nothing done first. It is the usual case inside a system."""
        plain = len(self._by_one) == 1 and not self._by_several and _Probe in self._by_one
        return plain and not self._raw_calls and bool(self._outer)

    def had_raw_calls(self) -> bool:
        """Whether esper's own functions have changed anything since `accept_raw_calls`."""
        return self._raw_calls or _Probe not in self._by_one

    def was_disturbed(self) -> bool:
        """Inside a `with`: `had_raw_calls`, or another esper world has been made current."""
        return self._raw_calls or _Probe not in self._by_one or esper.current_world != self.name

    def accept_raw_calls(self) -> None:
        with self:
            self._raw_calls = esper._cache_dirty = False
            self.forget_queries()
            if esper._entity_count is not self._counter:
                # `esper.clear_database` numbers entities from 1 again, but no id is to be reused.
                self.count_from(max(next(self._counter), next(esper._entity_count)))

    def next_entity(self) -> int:
        """The id that the next spawn will get. A `count` shows it only in its `repr`."""
        return int(repr(self._counter).removeprefix("count(").removesuffix(")"))

    def count_from(self, entity: int) -> None:
        """Make `entity` the id that the next spawn will get."""
        with self:
            self._counter = esper._entity_count = count(entity)

    def create(self, components: Components, entity: int | None = None) -> int:
        """Add an entity, under the next id unless one is given."""
        if entity is None:
            entity = next(self._counter)
        self.entities[entity] = components
        for kind in components:
            try:
                self.holders[kind].add(entity)
            except KeyError:
                self.holders[kind] = {entity}
        return entity

    def create_many(self, entities: range, components: list[Components]) -> None:
        """Add entities that all have the same types of component, under the next ids."""
        self.count_from(entities.stop)
        self.entities.update(zip(entities, components, strict=True))
        for kind in components[0]:
            self.holders.setdefault(kind, set()).update(entities)

    def delete(self, entity: int) -> None:
        self._unlist(entity, self.entities.pop(entity))

    def add(self, entity: int, component: object) -> None:
        self.entities[entity][type(component)] = component
        self.holders.setdefault(type(component), set()).add(entity)

    def remove(self, entity: int, kind: type) -> None:
        del self.entities[entity][kind]
        self._unlist(entity, (kind,))

    def _unlist(self, entity: int, kinds: Iterable[type]) -> None:
        for kind in kinds:
            holders = self.holders[kind]
            holders.discard(entity)
            if not holders:
                del self.holders[kind]

    def forget_queries(self) -> None:
        """Empty esper's own cache of queries, as is due before each change."""
        if len(self._by_one) != 1 or self._by_several or _Probe not in self._by_one:
            self._by_one.clear()
            self._by_several.clear()
            self._by_one[_Probe] = []
