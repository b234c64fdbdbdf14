"""The tracker, which skips what has not changed, against `state()`, which reads everything."""

from dataclasses import dataclass, field, make_dataclass
from enum import Enum

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import App, Transient, columnar
from engine.replay.tracker import Tracker, advance

Side = Enum("Side", "RED BLACK")


@dataclass
class Box:
    value: object = 0
    _private: int = 0


@dataclass(frozen=True)
class Sealed:
    value: object = 0


@dataclass(frozen=True)
class Uncompared:
    value: object = field(compare=False)


@columnar
class Hot:
    value: float = 0
    side: Side = Side.RED


class Loose:
    def __init__(self):
        self.value = 0


@dataclass
class Cache(Transient):
    value: object = 0


KINDS = [Box, Hot, Loose, Cache, make_dataclass("Box", [("value", object, 5)])]
KINDS += [make_dataclass(name, []) for name in ("Tag", "Flag")]
SHARED = []
VALUES = [1, 2.5, "a", None, Side.BLACK, (1, 2), SHARED, (SHARED,), Sealed(SHARED), Sealed(3)]
VALUES += [np.arange(2), Uncompared(1), Uncompared(2), Cache(), print, object()]
DEEDS = ["spawn", "despawn", "add", "remove", "set", "insert", "grow", "look"]


@settings(max_examples=40)
@given(st.lists(st.tuples(*map(st.sampled_from, (DEEDS, KINDS, VALUES, (1, 2)))), min_size=40))
def test_the_tracked_state_and_the_sum_of_its_changes_are_the_state(deeds):
    with App() as app:
        world, tracker, rebuilt = app.world, Tracker(app.world), {}
        world.spawn(Box())
        for deed, kind, value, entity in deeds:
            if deed == "spawn":
                world.spawn(kind())
            elif deed == "despawn" and entity == 2:
                world.despawn(entity)
            elif deed == "add" and world.alive(entity):
                world.add(entity, kind())
            elif deed == "remove" and world.has(entity, kind):
                world.remove(entity, kind)
            elif deed == "set" and world.alive(entity):
                for each in world.components(entity):
                    each.value = len(repr(value)) if type(each) is Hot else value
            elif deed == "insert":
                world.insert(Box(value) if kind is Hot else kind())
            elif deed == "grow":
                SHARED[:] = [*SHARED, 0][: (len(SHARED) + 1) % 4]
            if deed != "remove":
                advance(rebuilt, *tracker.update())
                state = app.state()
                assert tracker.state == rebuilt == state["entities"] | state["resources"]
