"""Finding NaN and infinity in a state."""

import math
from collections.abc import Iterator
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

from engine.ecs.world import World
from engine.replay.owners import object_at
from engine.replay.states import Flat, Place
from engine.runtime.state import to_json


def bad_numbers(state: Flat, world: World) -> Iterator[tuple[Place, float]]:
    """Each NaN or infinite value, but for an infinity that its field declares as the default."""
    for path, value in _non_finite((), state):
        if not _is_default(path, value, world):
            yield path, value


def _non_finite(path: Place, value: Any) -> Iterator[tuple[Place, float]]:
    if isinstance(value, float) and not math.isfinite(value):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _non_finite((*path, key), item)


def _is_default(path: Place, value: float, world: World) -> bool:
    """The default may be a container, such as a list of best times that are all infinite."""
    for length in range(len(path) - 1, 0, -1):
        owner = object_at(path[:length], world)
        for field in fields(owner) if is_dataclass(owner) else ():
            if field.name == path[length]:
                make = field.default_factory
                made = field.default if make is MISSING else make()
                return any(each == value for _, each in _non_finite((), to_json(made)))
    return False
