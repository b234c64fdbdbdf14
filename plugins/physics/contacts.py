"""`Touch` and `TouchEnded` events for a body with another body or a wall."""

from collections.abc import Iterator
from math import inf
from typing import TypeVar

import numpy as np

from engine import AutoResource, Events
from plugins.collision import Touch, TouchEnded
from plugins.physics.readings import PAIR, SILENT, Ints
from plugins.physics.simulation import Simulation

E = TypeVar("E", Touch, TouchEnded)


class Contacts(AutoResource):
    """The pairs that touched after the latest step."""

    __state__ = None

    def __init__(self) -> None:
        self.pairs: Ints = np.zeros(0, np.int64)
        """Each as a `PAIR`, ascending. It is replaced, never changed."""

    def update(
        self, pairs: Ints, simulation: Simulation, began: Events[Touch], ended: Events[TouchEnded]
    ) -> None:
        """Take these as the contacts now, and send events for what has changed."""
        before = self.pairs
        if simulation.space.sleep_time_threshold < inf:  # pymunk does not list sleeping contacts
            pairs = np.append(pairs, before[[_is_asleep(p, simulation) for p in before.tolist()]])
        self.pairs = np.sort(pairs)
        began.send_all(_events(Touch, self.pairs, before))
        ended.send_all(_events(TouchEnded, before, self.pairs))

    def end_all(self, ended: Events[TouchEnded]) -> None:
        """End every contact, once the last body that asked for touches has gone."""
        if len(before := self.pairs):
            self.pairs = before[:0]
            ended.send_all(_events(TouchEnded, before, self.pairs))


def _events(kind: type[E], pairs: Ints, known: Ints) -> Iterator[E]:
    if len(known):
        pairs = pairs[known.take(known.searchsorted(pairs), mode="clip") != pairs]
    for pair in dict.fromkeys(pairs.tolist()):  # a body with several shapes can touch twice
        yield kind(pair // PAIR, pair % SILENT)


def _is_asleep(pair: int, simulation: Simulation) -> bool:
    binding = simulation.bindings.get(pair // PAIR)
    return binding is not None and binding.body.is_sleeping
