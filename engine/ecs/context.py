"""One world's esper context. Everything that knows how esper works inside is here."""

from __future__ import annotations

import weakref
from itertools import count
from typing import Any

import esper

from engine.errors import EngineError

_numbers = count(1)


class _Probe:
    """No entity has this. Its empty query stays in esper's cache until something changes."""


def _delete(name: str, handlers: dict[str, Any]) -> None:
    handlers.clear()  # or each, as its processor dies, would look for itself in another context
    esper.delete_world(name)


class Context:
    """Makes a named esper context current for the length of a `with`, which may be nested."""

    def __init__(self) -> None:
        self.name = f"engine-{next(_numbers)}"
        self._outer: list[str] = []
        handlers: dict[str, Any] = {}
        self.close = weakref.finalize(self, _delete, self.name, handlers)
        self.close.atexit = False
        with self:
            esper.event_registry = handlers
            self.entities: dict[int, dict[type, Any]] = esper._entities
            """esper's own store, which can be read from here without entering the context."""
            self._doomed = esper._dead_entities
            self._counter = esper._entity_count
            self._caches = esper._get_component_cache, esper._get_components_cache
            self.mark()

    def __enter__(self) -> None:
        outer = esper.current_world
        if outer != self.name:
            if not self.close.alive:
                raise EngineError("this world is closed; make a new App")
            esper.switch_world(self.name)
        self._outer.append(outer)

    def __exit__(self, *exception: object) -> None:
        outer = self._outer.pop()
        if outer != esper.current_world:
            esper.switch_world(outer)

    def mark(self) -> None:
        """Take all changes so far as known. Call it inside."""
        by_one, by_several = self._caches
        if len(by_one) != 1 or by_several or _Probe not in by_one:
            by_one.clear()
            by_several.clear()
            by_one[_Probe] = []
        esper._cache_dirty = False

    def changed(self) -> bool:
        """Whether any entity or component came or went since `mark`. Call it inside."""
        if esper.current_world != self.name:  # a processor switched, and did not switch back
            esper.switch_world(self.name)
        return esper._cache_dirty or _Probe not in self._caches[0]

    def next_entity(self) -> int:
        """The number that the next spawn will get. A `count` shows it only in its `repr`."""
        return int(repr(self._counter).removeprefix("count(").removesuffix(")"))

    def keep_counting(self) -> None:
        """`esper.clear_database` numbers entities from 1 again, but no number is to be reused."""
        if esper._entity_count is not self._counter:
            start = max(next(self._counter), next(esper._entity_count))
            self._counter = esper._entity_count = count(start)

    def take_doomed(self) -> list[int]:
        """The entities that a deferred `esper.delete_entity` has marked since the last call."""
        doomed = sorted(self._doomed)
        self._doomed.clear()
        return doomed
