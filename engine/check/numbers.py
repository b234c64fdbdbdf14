"""Finding NaN and infinity in a state."""

import math
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from engine.ecs.world import World
from engine.replay.states import Flat

Path = tuple[str | int, ...]


def bad_numbers(state: Flat, world: World) -> Iterator[tuple[Path, float]]:
    """Each NaN or infinite value, but for an infinity that its field declares as the default."""
    for path, value in _non_finite((), state):
        if not _is_default(path, value, world):
            yield path, value


def _non_finite(path: Path, value: Any) -> Iterator[tuple[Path, float]]:
    if isinstance(value, float) and not math.isfinite(value):
        yield path, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _non_finite((*path, key), item)


def _is_default(path: Path, value: float, world: World) -> bool:
    top = str(path[0])
    own = world._entities[int(top)] if top.isdigit() else world._resources.by_kind
    name, *steps = path[1:] if top.isdigit() else path
    owner = next((each for kind, each in own.items() if kind.__name__ == name), None)
    for step in steps[:-1]:
        if isinstance(owner, list | tuple) and isinstance(step, int) and step < len(owner):
            owner = owner[step]
        else:
            owner = owner.get(step) if isinstance(owner, dict) else getattr(owner, str(step), None)
    declared = fields(owner) if is_dataclass(owner) else ()
    return any(field.name == path[-1] and field.default == value for field in declared)
