"""One world's esper context. Everything that knows how esper works inside is here."""

from __future__ import annotations

import weakref
from itertools import count
from typing import Any

import esper

from engine.errors import EngineError

_numbers = count(1)


class _Probe:
    """No entity has this. esper caches its empty query, and drops that list on any change."""


class Context:
    """Makes a named esper context current for the length of a `with`, which may be nested."""

    def __init__(self) -> None:
        self.name = f"engine-{next(_numbers)}"
        self._outer: list[str] = []
        self.close = weakref.finalize(self, esper.delete_world, self.name)
        self.close.atexit = False
        with self:
            self.entities: dict[int, dict[type, Any]] = esper._entities
            """esper's own store, which can be read from here without entering the context."""
            self._doomed = esper._dead_entities
            self._stamp = esper.get_component(_Probe)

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

    def changed(self) -> bool:
        """Whether any entity or component came or went since the last call. Call it inside."""
        if esper.current_world != self.name:  # a processor switched, and did not switch back
            esper.switch_world(self.name)
        stamp, self._stamp = self._stamp, esper.get_component(_Probe)
        return stamp is not self._stamp

    def take_doomed(self) -> list[int]:
        """The entities that a deferred `esper.delete_entity` has marked since the last call."""
        doomed = sorted(self._doomed)
        self._doomed.clear()
        return doomed
