"""Events when a body begins and ceases to touch a body or a wall."""

from collections.abc import Callable, Iterator
from functools import cache
from math import inf
from typing import TypeVar

import numpy as np

from engine import AutoResource, Events, Transient
from plugins.collision import Touch, TouchEnded
from plugins.physics.readings import PAIR, SILENT, Ints
from plugins.physics.simulation import Simulation

E = TypeVar("E", Touch, TouchEnded)
Pairs = Callable[[], Ints]
"""Gives the contacts of one step. They are worked out only if a system reads the events."""


class Contacts(AutoResource, Transient):
    """The pairs that touched after the latest step."""

    def __init__(self) -> None:
        self._pairs: Pairs = _none

    def update(
        self, found: Pairs, simulation: Simulation, began: Events[Touch], ended: Events[TouchEnded]
    ) -> None:
        """Take these as the contacts now, and tell what has changed."""
        before, asleep = self._pairs, _none()
        if simulation.space.sleep_time_threshold < inf:  # pymunk does not list sleeping contacts
            asleep = before()[[_is_asleep(pair, simulation) for pair in before().tolist()]]
        self._pairs = now = cache(lambda: np.append(found(), asleep))
        began.send_all(_events(Touch, now, before))
        ended.send_all(_events(TouchEnded, before, now))

    def end_all(self, ended: Events[TouchEnded]) -> None:
        """Tell that the last bodies that asked for touches have gone."""
        if self._pairs is not _none:
            ended.send_all(_events(TouchEnded, self._pairs, _none))
            self._pairs = _none


def _none() -> Ints:
    return np.zeros(0, np.int64)


def _events(kind: type[E], pairs: Pairs, known: Pairs) -> Iterator[E]:
    ours, theirs = np.sort(pairs()), np.sort(np.append(known(), 0))
    fresh = ours[theirs[theirs.searchsorted(ours, "right") - 1] != ours]
    for pair in dict.fromkeys(fresh.tolist()):  # a body with several shapes can touch twice
        yield kind(pair // PAIR, pair % SILENT)


def _is_asleep(pair: int, simulation: Simulation) -> bool:
    twin = simulation.twins.get(pair // PAIR)
    return twin is not None and twin.body.is_sleeping
