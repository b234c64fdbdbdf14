"""Detecting entities that leak: a kind whose number only ever grows."""

from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

from engine.runtime.app import App
from engine.runtime.runner import Observer
from engine.runtime.state import by_name

LONG_TICKS = 3600
LEAST_GROWTH = 40
"""A leak is reported if it grows by this much, and steadily, through a run at least that long."""

_EVERY, _PROBE_EVERY = 5, 100  # ticks


class Leak(NamedTuple):
    """Entities of one kind whose number rose in a run."""

    steady: bool
    """Whether it rose from the start to the end."""
    growth: int
    components: str
    ticks: int


class LeakDetector(Observer):
    """Counts entities by the components that they have."""

    def __init__(self, app: App) -> None:
        self._entities, self._input = app.world.data.entities, app.input
        self._counts: list[Counter[tuple[type, ...]]] = []
        self._ticks = self._next = self._clicks = 0
        self._probes: list[tuple[int, dict[str, Any]]] = []
        """Some entities, each with the state that it once had."""
        app.observers.append(self)

    def before_tick(self) -> None:
        self._clicks += any(name.startswith("mouse_") for name in self._input.feed.merged.pressed)

    def after_tick(self) -> None:
        self._ticks += 1
        if self._ticks % _PROBE_EVERY == 0:
            newest = {tuple(own): entity for entity, own in self._entities.items()}
            self._probes += [(e, by_name(self._entities[e].values())) for e in newest.values()]
        if self._ticks > self._next:
            self._counts.append(Counter(map(tuple, self._entities.values())))
            self._next += _EVERY + len(self._entities) // 1000

    def leak(self) -> Leak | None:
        """The likeliest leak, of the kinds that have grown and never fallen back."""
        leaks = []
        for kinds in self._counts[-1] if len(self._counts) >= 8 else ():
            rises = _rises([counts[kinds] for counts in self._counts])
            if min(rises) >= 0 and (growth := sum(rises)) and not self._built(kinds, growth):
                names = " + ".join(kind.__name__ for kind in kinds) or "no components"
                leaks.append(Leak(min(rises) > growth / 20, growth, names, self._ticks))
        return max(leaks, default=None)

    def _built(self, kinds: tuple[type, ...], growth: int) -> bool:
        """Whether these are the player's work, as walls are: one a click at most, and at rest."""
        probes = ((self._entities.get(entity, {}), then) for entity, then in self._probes)
        at_rest = (by_name(own.values()) == then for own, then in probes if tuple(own) == kinds)
        return growth <= self._clicks and all(at_rest)


def _rises(series: list[int]) -> list[int]:
    """From each stretch to the next, by the lowest value, which a passing wave does not raise."""
    marks = [round(len(series) * share) for share in (0, 0.3, 0.6, 0.92, 1)]
    lows = [min(series[start:end]) for start, end in pairwise(marks)]
    return [later - low for low, later in pairwise(lows)]
