"""Events when a body begins and ceases to touch a body or a wall."""

from collections.abc import Iterator
from math import inf
from typing import TypeVar

import numpy as np

from engine import AutoResource, Events, Transient
from plugins.collision import Touch, TouchEnded
from plugins.physics.readings import WALL_BIT, Ints
from plugins.physics.simulation import Simulation

E = TypeVar("E", Touch, TouchEnded)

_HALF = 2 * WALL_BIT  # a pair is one number, with an entity in each half


class Contacts(AutoResource, Transient):
    """The pairs that touched after the latest step, sorted."""

    def __init__(self) -> None:
        self._pairs: Ints = np.zeros(0, np.int64)

    def touching(self) -> set[int]:
        """The bodies that touch anything."""
        return set(np.concatenate(np.divmod(self._pairs, _HALF)).tolist())

    def update(
        self, found: Ints, simulation: Simulation, began: Events[Touch], ended: Events[TouchEnded]
    ) -> None:
        """Take these rows of two entities as the contacts now, and tell what has changed."""
        now = np.minimum(*found.T) * _HALF + np.maximum(*found.T)
        if simulation.space.sleep_time_threshold < inf:  # pymunk does not list sleeping contacts
            asleep = [pair for pair in self._pairs.tolist() if _is_asleep(pair, simulation)]
            now = np.append(now, np.array(asleep, np.int64))
        now.sort()
        if np.array_equal(now, self._pairs):
            return
        before, self._pairs = self._pairs, now
        began.send_all(_events(Touch, now, before))
        ended.send_all(_events(TouchEnded, before, now))


def _events(kind: type[E], pairs: Ints, known: Ints) -> Iterator[E]:
    for pair in np.setdiff1d(pairs, known).tolist():
        yield kind(pair // _HALF, pair % WALL_BIT)


def _is_asleep(pair: int, simulation: Simulation) -> bool:
    twin = simulation.twins.get(pair // _HALF)
    return twin is not None and twin.body.is_sleeping
