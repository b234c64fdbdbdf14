"""Noticing entities that pile up."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from engine.runtime.app import App
from engine.runtime.runner import Observer

LONG_TICKS = 3600
LEAST_GROWTH = 50
"""A pile is reported if it grows by this much, and steadily, through a run at least that long."""

_EVERY = 5  # ticks


class Pile(NamedTuple):
    """Entities of one kind whose number rose all through a run."""

    growth: int
    components: str
    ticks: int


class Census(Observer):
    """Counts entities by the components that they have."""

    def __init__(self, app: App) -> None:
        self._entities = app.world._entities
        self._counts: list[Counter[tuple[type, ...]]] = []
        self._ticks = self._next = 0
        app.observers.append(self)

    def after_tick(self) -> None:
        self._ticks += 1
        if self._ticks > self._next:
            self._counts.append(Counter(map(tuple, self._entities.values())))
            self._next += _EVERY + len(self._entities) // 1000

    def pile(self) -> Pile | None:
        """The kind that has grown most, of those that have not stopped growing."""
        piles = []
        for kinds in self._counts[-1] if len(self._counts) >= 8 else ():
            series = [counts[kinds] for counts in self._counts]
            if growth := steady_growth(series):
                names = " + ".join(kind.__name__ for kind in kinds) or "no components"
                piles.append(Pile(growth, names, self._ticks))
        return max(piles, default=None)


def steady_growth(series: list[int]) -> int:
    """How far the series has risen, or 0 if it levels off or falls back.

    It takes the lowest value of each stretch, which a wave that comes and goes does not raise.
    """
    marks = [round(len(series) * share) for share in (0, 0.25, 0.5, 0.7, 0.92, 1)]
    lows = [min(series[start:end]) for start, end in pairwise(marks)]
    growth = lows[-1] - lows[0]
    steady = all(later - low > growth / 20 for low, later in pairwise(lows))
    return growth if steady and growth > 0 else 0
