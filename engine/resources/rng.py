"""Seeded randomness."""

from random import Random
from typing import Self

from engine.ecs.resources import AutoResource
from engine.ecs.world import World


class Rng(Random, AutoResource):
    """A `random.Random` seeded by the app. Draw from this alone, and every run can be repeated."""

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(0)

    def __state__(self) -> str:
        """A digest, so that two runs which have drawn differently differ in `state()`."""
        return digest_of(self)


def digest_of(generator: Random) -> str:
    """A short text that changes with each draw."""
    return f"{hash(Random.getstate(generator)[1]) % 2**64:016x}"
