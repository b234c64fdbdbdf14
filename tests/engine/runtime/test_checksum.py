"""`Checksum` follows `state()`, and what it remembers between calls makes no difference."""

import math
from collections import deque
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path, PurePosixPath, PureWindowsPath
from random import Random

import numpy as np
import pytest
from pygame import Surface, Vector2

from engine import App, AutoResource, Rng, columnar
from engine.replay.checksums import SMALL_SCENE
from engine.tools import Checksum


class Suit(Enum):
    HEARTS = 1
    SPADES = 2


class Plain:
    """Hashable, and yet it can change."""

    def __init__(self):
        self.value = 0


class Declared:
    def __init__(self):
        self._value = 0

    def __state__(self):
        return {"value": self._value}


@dataclass(slots=True)
class Inner:
    value: object = field(default=0, compare=False)


@dataclass
class Box:
    value: object = 0


@dataclass
class Shelf(AutoResource):
    items: list = field(default_factory=list)


@columnar
class Tag:
    size: float = 0
    label: object = None


def checksum_of(value):
    with App() as app:
        app.insert(Box(value))
        return Checksum(app.world)()


def settled(world):
    """One that has been called often enough to watch the fields rather than read them."""
    checksum = Checksum(world)
    for _ in range(50):
        checksum()
    return checksum


@pytest.mark.parametrize(
    ("one", "two"),
    [
        (900, 900.0),
        (1.5, np.float64(1.5)),
        ([(1, 2.0)], deque([[1.0, 2]])),
        (["a", 1], ("a", 1.0)),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (math.nan, -math.nan),
        ({}, {"drawn": Surface((1, 1))}),
        ([], [Surface((1, 1))]),
        (PurePosixPath("levels/one.json"), PureWindowsPath("levels/one.json")),
    ],
)
def test_what_is_the_same_state_has_the_same_checksum(one, two):
    assert checksum_of(one) == checksum_of(two)


def test_different_states_have_different_checksums():
    values = [0, 1, None, "", "1", math.inf, -math.inf, math.nan, 2**60, 2**60 + 1, 10**5000]
    values += [[], [[]], [[1], [2]], [[1, 2], []], [1, 2], [2, 1], {}, {1: 2}, {1: 2, "a": 3}]
    values += [*Suit, Inner(1), Inner(2), np.zeros(2), np.ones(2)]
    assert len(set(map(checksum_of, values))) == len(values)


@pytest.mark.parametrize(
    ("make", "change"),
    [
        (lambda: [[1], [2]], lambda v: v[0].append(v[1].pop())),
        (lambda: ([1],), lambda v: v[0].append(1)),
        (lambda: {"a": 1}, lambda v: v.update(b=v.pop("a"))),
        (lambda: {"a": {1}}, lambda v: v["a"].add(2)),
        (lambda: [Inner()], lambda v: v.__setitem__(0, Inner(1))),
        (lambda: [Inner()], lambda v: setattr(v[0], "value", 1)),
        (Plain, lambda v: setattr(v, "value", 1)),
        (Plain, lambda v: setattr(v, "other", 1)),
        (Declared, lambda v: setattr(v, "_value", 1)),
        (lambda: np.zeros(2), lambda v: v.fill(1)),
        (lambda: [Vector2()], lambda v: v[0].update(1e-9, 0)),
        (lambda: Random(1), Random.random),
        (Tag, lambda v: setattr(v, "label", "new")),
    ],
)
def test_a_change_in_place_after_a_long_rest_is_seen(world, make, change):
    world.spawn(Box(value := make()))
    checksum = settled(world)
    before = checksum()
    change(value)
    assert before != checksum() == Checksum(world)()


def test_a_change_inside_a_columnar_field_is_seen(world):
    world.spawn(Tag(label=(label := Plain())))
    checksum = settled(world)
    before = checksum()
    label.value = 1
    assert before != checksum() == Checksum(world)()


def test_a_change_in_a_sparse_table_is_seen(world):
    *others, last = world.spawn_many(1000, Tag()).entities.tolist()
    for entity in others:
        world.despawn(entity)
    checksum = settled(world)
    for name, value in (("size", 1), ("label", "new")):
        before = checksum()
        setattr(world.get(last, Tag), name, value)
        assert before != checksum() == Checksum(world)()


def test_a_large_array_makes_a_large_scene(world):
    assert settled(world).cost < SMALL_SCENE
    world.insert(Box(np.zeros(10**5)))
    assert settled(world).cost > SMALL_SCENE


def test_an_automatic_resource_counts_only_once_it_has_changed(world):
    before = Checksum(world)()
    shelf = world.resource(Shelf)
    assert Checksum(world)() == before
    shelf.items.append(1)
    assert Checksum(world)() != before


def test_it_is_the_same_on_every_platform(world):
    """Peers compare it online. The number was taken on Linux."""
    world.spawn(Tag(1.5, ("a", 2)), Box({"é": [0.1, None, Suit.SPADES], "file": Path("a/b")}))
    world.spawn(Tag(-1), Inner([(1, 2.5)]), Plain())
    assert Checksum(world)() == 2095097815


@pytest.mark.parametrize("seed", range(3))
def test_it_changes_just_when_the_state_does_and_equals_a_new_one(app, seed):
    world, random = app.world, Random(seed)
    world.resource(Shelf)
    snapshots, checksum = [app.snapshot()], Checksum(world)

    def value():
        return random.choice([1, 2.5, "a", None, Suit.HEARTS, (1, 2), Plain()])

    def some(kind):
        return random.choice([*world.query(kind)] or [kind()])

    def entity():
        return random.choice([*world.data.entities] or [world.spawn(Box())])

    changes = [
        lambda: world.spawn(Box([value()]), Tag(1, value())),
        lambda: world.despawn(entity()),
        lambda: world.add(entity(), random.choice([Box(value()), Tag(2), Inner(), Plain()])),
        lambda: setattr(some(Box), "value", value()),
        lambda: setattr(some(Plain), "value", random.random()),
        lambda: setattr(some(Tag), "label", value()),
        lambda: setattr(some(Tag), "size", random.random()),
        lambda: world.resource(Shelf).items.append(value()),
        lambda: world.insert(random.choice([Shelf(), Box(value()), *Suit])),
        lambda: world.resource(Rng).random(),
        lambda: snapshots.append(app.snapshot()),
        lambda: app.restore(random.choice(snapshots)),
    ]
    before = app.state(), checksum()
    for _ in range(300):
        random.choice(changes)()
        now = app.state(), checksum()
        assert now[1] == Checksum(world)()
        assert (now[0] == before[0]) == (now[1] == before[1])
        for _ in range(random.choice([0, 10])):
            assert checksum() == now[1]
        before = now
