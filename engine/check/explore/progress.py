"""What a run has met on its way: states, kinds of event, lines of code, and the game's counters."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sized
from dataclasses import is_dataclass
from enum import Enum
from typing import Any

from engine.runtime.app import App
from engine.runtime.sources import is_built_in
from engine.runtime.state import is_listed, public_fields

_EXACT_UP_TO = 8
"""Larger numbers count by their power of two, so that a clock is not progress for ever."""
_MOST_VALUES = 16
"""Of one text field."""


class Features:
    """Gives each thing that can be met a bit, so that a run's progress is one integer."""

    def __init__(self) -> None:
        self._bits: dict[Hashable, int] = {}
        self._texts: dict[tuple[type, str], set[str]] = {}
        self._fields: dict[type, tuple[str, ...]] = {}

    def __len__(self) -> int:
        return len(self._bits)

    def mask(self, features: Iterable[Hashable]) -> int:
        bits, mask = self._bits, 0
        for feature in features:
            mask |= bits.get(feature) or bits.setdefault(feature, 1 << len(bits))
        return mask

    def of_tick(self, app: App) -> int:
        """The current states, and the kinds of event that the latest tick sent."""
        sent = [
            kind for kind, queue in app.world.data.queues.items() if queue.end > queue.tick_start
        ]
        return self.mask((*sent, *app.runner.entered.values()))

    def of_values(self, objects: Iterable[object]) -> int:
        """The whole numbers, flags, texts and lengths in those that are the game's dataclasses."""
        return self.mask(value for each in objects for value in self._values(each))

    def _values(self, owner: Any) -> Iterator[Hashable]:
        kind: type = type(owner)
        if kind not in self._fields:
            own = is_dataclass(kind) and is_listed(kind) and not is_built_in(kind)
            names = public_fields(kind) if own else ()
            self._fields[kind] = tuple(name for name in names if name not in ("x", "y"))
        for name in self._fields[kind]:
            value = getattr(owner, name, None)
            if isinstance(value, str):
                texts = self._texts.setdefault((kind, name), set())
                if value in texts or len(texts) < _MOST_VALUES:
                    texts.add(value)
                    yield kind, name, value
            elif isinstance(value, Enum):
                yield kind, name, value
            elif isinstance(value, int | list | dict | set | tuple):
                size = len(value) if isinstance(value, Sized) else value
                exact = abs(size) <= _EXACT_UP_TO
                yield kind, name, size if exact else (size > 0, size.bit_length())
