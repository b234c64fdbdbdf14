"""A columnar component keeps the values that it is given, one at a time and in bulk."""

import copy
import pickle
import threading
from dataclasses import dataclass, field
from enum import Enum, IntEnum

import esper
import numpy as np
import pytest

from engine import App, Batch, EngineError, Entity, Query, Stage, columnar
from plugins.movement import Transform

Team = Enum("Team", "RED BLUE")
Level = IntEnum("Level", {"LOW": 10, "HIGH": 20})


@columnar
class Unit:
    size: float = 1
    points: int = 0
    team: Team = Team.RED
    level: Level = Level.LOW
    range: float | None = None
    tint: object = "white"
    lives: int = field(default=3, init=False)
    name: str = field(default="anon", init=False)

    def __post_init__(self):
        self.size *= 2


@dataclass
class Pack:
    items: list = field(default_factory=list)


@pytest.fixture
def units(world):
    return [world.get(world.spawn(Unit(n, team=team)), Unit) for n, team in enumerate([*Team] * 2)]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda u: pickle.loads(pickle.dumps(u))]
)
def test_a_copy_equals_the_original(clone):
    unit = Unit(4, level=Level.HIGH, tint=(1, 2, 3))
    assert (unit.lives, unit.name) == (3, "anon")
    unit.lives = 1
    assert clone(unit) == unit


@pytest.mark.parametrize("value", [2**63, -(2**63) - 1, 10**30, np.uint64(2**63)])
def test_an_int_never_wraps(value):
    with pytest.raises(EngineError, match=r"Unit\.points is out of range"):
        Unit(points=value)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("at.x[m], at.y[m] = at.y[m], at.x[m]", [(2, 1, 3), (5, 4, 6)]),
        ("at.x[:1], at.y[:1] = at.y[:1], at.x[:1]", [(2, 1, 3), (5, 4, 6)]),
        ("at.x, at.y = at.y, at.x", [(2, 1, 3), (4, 5, 6)]),
        ("at.x, at.y = -at.y, at.x", [(-2, 1, 3), (-4, 5, 6)]),
        ("at.x, at.y, at.angle = at.y, at.angle, at.x", [(2, 3, 1), (4, 6, 5)]),
        ("at.x[:1], at.x[1:] = at.x[1:], at.x[:1]", [(5, 2, 3), (1, 4, 6)]),
        ("at.x = at.y; at.y = at.x", [(2, 2, 3), (4, 4, 6)]),
        ("held = at.x; at.x = 0; at.x += 7; at.y = held", [(7, 7, 3), (7, 7, 6)]),
    ],
)
def test_a_swap_swaps(world, statement, expected):
    points = [
        world.get(world.spawn(Transform(*each)), Transform) for each in ((1, 2, 3), (5, 4, 6))
    ]
    (at,) = world.batch(Transform)
    exec(statement, {"at": at, "m": at.x < at.y})
    assert [(each.x, each.y, each.angle) for each in points] == expected


def test_a_column_compares_with_and_takes_the_fields_own_values(world, units):
    (unit,) = world.batch(Unit)
    blue = unit.team == Team.BLUE
    assert list(blue) == list(Team.RED != unit.team) == [False, True] * 2  # noqa: SIM300
    unit.level[blue], unit.tint[blue], unit.range[:1] = Level.HIGH, (9, 9, 9), 5
    unit.team = np.where(blue, Team.RED, Team.BLUE)
    assert [(u.level, u.tint, u.team) for u in units[:2]] == [
        (Level.LOW, "white", Team.BLUE),
        (Level.HIGH, (9, 9, 9), Team.RED),
    ]
    assert list(unit.level > Level.LOW) == list(unit.tint == (9, 9, 9)) == list(blue)
    assert list(unit.range == None) == [False, True, True, True]  # noqa: E711
    with pytest.raises(EngineError, match="holds a Team"):
        unit.team = Level.LOW


def test_a_field_that_is_not_numeric_takes_one_value_for_each(world, units):
    (unit,) = world.batch(Unit)
    unit.tint = np.arange(12).reshape(4, 3)
    unit.name = ["a", "b", "a", "c"]
    assert [(u.tint, u.name) for u in units[:2]] == [((0, 1, 2), "a"), ((3, 4, 5), "b")]
    assert [unit.name.values[code] for code in unit.name] == ["a", "b", "a", "c"]
    with pytest.raises(EngineError, match="3 values for 4"):
        unit.tint = [255, 0, 0]


def test_spawn_many_is_a_loop_over_spawn():
    with App() as many, App() as looped:
        for app in (many, looped):
            app.world.despawn(app.world.spawn(Transform()))
            app.world.query(Entity, Pack)
        at, unit = new = many.world.spawn_many(300, Transform(0, 5), Unit(), Pack([1]))
        at.x, unit.tint[:2] = np.arange(300), "red"
        for n in range(300):
            looped.world.spawn(Transform(n, 5), Unit(tint="red" if n < 2 else "white"), Pack([1]))
        for app in (many, looped):
            app.world.get(9, Pack).items.append(2)
            app.world.despawn(3)
        assert many.state() == looped.state() and len(many.world.query(Entity, Pack)) == 299
        assert list(many.world.batch(Unit).entities) == list(looped.world.batch(Unit).entities)
        assert list(new.entities) == [2, *range(4, 302)]


def test_unpacking_a_plain_component_from_a_batch_is_explained(world):
    def fill(things: Batch[Transform, Pack]):
        _at, _pack = things

    with pytest.raises(ValueError, match="Pack is not one"):
        world.run(fill)


@pytest.mark.parametrize(
    "remove",
    [lambda e: esper.delete_entity(e, immediate=True), lambda e: esper.remove_component(e, Pack)],
)
def test_a_loop_skips_what_espers_own_functions_remove_meanwhile(world, remove):
    first, second, third = (world.spawn(Pack()) for _ in range(3))
    visited = []

    def cull(packs: Query[Entity, Pack]):
        for entity, _ in packs:
            visited.append(entity)
            if entity == first:
                remove(second)
        visited.extend(entity for entity, _ in packs)

    world.run(cull)
    assert visited == [first, third] * 2


def test_apps_on_several_threads_keep_their_own_entities():
    def play(app, mark):
        def create():
            threading.Event().wait(0.001)  # lets the other threads run
            esper.create_entity(Pack([mark]))

        app.add(Stage.UPDATE, create)
        app.step(20)

    apps = [App() for _ in range(3)]
    threads = [threading.Thread(target=play, args=(app, n)) for n, app in enumerate(apps)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [list(app.world.query(Pack)) for app in apps] == [[Pack([n])] * 20 for n in range(3)]
