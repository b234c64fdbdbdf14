"""From a place in a state back to the object that it came from."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from engine.ecs.world import World
from engine.replay.states import ABSENT, Difference, Place

_ROOT = Path(__file__).resolve().parents[2]
"""Holds `engine` and the bundled `plugins`, in a checkout and when installed."""


def object_at(place: Place, world: World) -> Any:
    """The resource, component or part of one at this place, or None if it cannot be reached."""
    top = str(place[0])
    own = world._entities.get(int(top), {}) if top.isdigit() else world._resources.by_kind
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
        return _is_built_in(object_at(place, world))
    owner = object_at(place[:-1], world)
    return _is_built_in(owner) and hasattr(owner, str(place[-1]))


def _is_built_in(thing: object) -> bool:
    """A project's own plugins share the name `plugins`, so it takes the folder to tell."""
    module = type(thing).__module__
    package = module.partition(".")[0]
    if package not in ("engine", "plugins") or module.startswith("engine._bundled."):
        return False
    return Path(str(sys.modules[module].__file__)).resolve().is_relative_to(_ROOT / package)
