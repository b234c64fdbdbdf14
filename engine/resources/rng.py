"""Seeded randomness."""

from ctypes import string_at
from random import Random
from typing import Self

from engine.ecs.resources import AutoResource
from engine.ecs.world import World

_HEADER_BYTES, _TWISTER_BYTES = object.__basicsize__, Random.__mro__[1].__basicsize__
_MOST_DIGESTS = 16
_digests: dict[bytes, str] = {}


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
    # Reading the state makes 625 objects. The generator's own memory shows whether that is needed.
    memory = string_at(id(generator) + _HEADER_BYTES, _TWISTER_BYTES - _HEADER_BYTES)
    if (digest := _digests.get(memory)) is None:
        if len(_digests) >= _MOST_DIGESTS:
            _digests.clear()
        digest = _digests[memory] = f"{hash(Random.getstate(generator)[1]) % 2**64:016x}"
    return digest
