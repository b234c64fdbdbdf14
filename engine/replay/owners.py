"""From a place in a state back to the object that it came from."""

from __future__ import annotations

from typing import Any

from engine.ecs.world import World
from engine.replay.states import ABSENT, Difference, Place
from engine.runtime.sources import is_built_in


def object_at(place: Place, world: World) -> Any:
    """The resource, component or part of one at this place, or None if it cannot be reached."""
    top = str(place[0])
    own = world.data.entities.get(int(top), {}) if top.isdigit() else world.data.resources.by_kind
    steps = iter(place[1:] if top.isdigit() else place)
    name = next(steps, None)
    found = next((each for kind, each in own.items() if kind.__name__ == name), None)
    for step in steps:
        if isinstance(found, list | tuple) and isinstance(step, int) and step < len(found):
            found = found[step]
        else:
            found = found.get(step) if isinstance(found, dict) else getattr(found, str(step), None)
    return found


def could_be_new_in_the_engine(difference: Difference, world: World) -> bool:
    """Whether all that differs is one more built-in resource, or field of a built-in class."""
    place, old, _ = difference
    if old is not ABSENT:
        return False
    if len(place) == 1:
        return is_built_in(type(object_at(place, world)))
    owner = object_at(place[:-1], world)
    return is_built_in(type(owner)) and hasattr(owner, str(place[-1]))
