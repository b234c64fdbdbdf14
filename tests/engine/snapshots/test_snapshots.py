"""`app.snapshot()` and `app.restore()`, in memory, into another app, and through a file."""

import datetime
import itertools
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, Flag, IntEnum
from fractions import Fraction
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import NamedTuple
from uuid import UUID

import esper
import numpy as np
import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import (
    App,
    AutoResource,
    Batch,
    Cache,
    EngineError,
    Enter,
    Entity,
    Events,
    Exit,
    Input,
    Query,
    Rng,
    Stage,
    Time,
    Transient,
    World,
    columnar,
)
from engine.tools import Checksum, Observer, rerunning
from plugins import homing, movement, tween
from plugins.homing import Homing
from plugins.movement import Transform, Velocity
from plugins.tween import Ease, Tween

Phase = Enum("Phase", "PLAYING OVER")
Side = Flag("Side", "LEFT RIGHT")
Rank = IntEnum("Rank", "LOW HIGH")


@dataclass
class Bag(AutoResource):
    item: object = None
    _hidden: int = 0


@dataclass(frozen=True)
class Ping:
    number: int


@dataclass(slots=True)
class Slotted:
    items: list


@dataclass(slots=True)
class Marker:
    pass


@dataclass(frozen=True)
class Key:
    name: str
    tags: frozenset = frozenset()


class Pair(NamedTuple):
    left: int
    right: list


class Inventory(list):
    pass


class Cell:
    def __init__(self):
        self.neighbours = {}


@columnar
class Unit:
    health: int = 3
    name: str = "unit"
    rank: Rank = Rank.LOW
    _notes: float = 0


def game(app):
    app.use(movement)
    app.insert(Bag(), Phase.PLAYING)


def new_app(plugin=game):
    app = App()
    app.use(plugin)
    return app


@pytest.fixture(params=["in memory", "another app", "a file", "a file, same app"])
def travel(request):
    """Takes a snapshot, lets `meanwhile` run, and gives an app that has the snapshot restored."""

    def go(app, meanwhile=lambda: None, plugin=game):
        snapshot = app.snapshot()
        meanwhile()
        target = app if request.param in ("in memory", "a file, same app") else new_app(plugin)
        target.restore(bytes(snapshot) if "file" in request.param else snapshot)
        return target

    return go


def rich_values():
    inventory = Inventory([1, 2])
    inventory.owner = "me"
    return {
        "list": ([1, [2.5, None], "x"], lambda v: v[1].append(0)),
        "dict": ({(1, "a"): {2: [3]}, Phase.OVER: True}, lambda v: v[1, "a"][2].clear()),
        "set": ({Key("a", frozenset({Key("b")})), 4}, lambda v: v.discard(4)),
        "deque": (deque([1, 2], maxlen=2), lambda v: v.append(3)),
        "OrderedDict": (OrderedDict(a=1, b=2), lambda v: v.move_to_end("a")),
        "defaultdict": (defaultdict(list, a=[1]), lambda v: v["b"].append(2)),
        "Counter": (Counter("aab"), lambda v: v.update("c")),
        "slots": (Slotted([Marker()]), lambda v: setattr(v, "items", [])),
        "NamedTuple": (Pair(1, [2]), lambda v: v.right.append(3)),
        "list subclass": (inventory, lambda v: (v.pop(), setattr(v, "owner", "you"))),
        "namespace": (SimpleNamespace(a=1), lambda v: setattr(v, "b", 2)),
        "bytes": ([bytearray(b"ab"), b"cd", array("h", [1])], lambda v: (v[0].pop(), v[2].pop())),
        "pygame": ([pygame.Vector2(1, 2), pygame.Rect(1, 2, 3, 4)], lambda v: v[0].update(0, 0)),
        "loose component": (Unit(5, "x", Rank.HIGH), lambda v: setattr(v, "name", "y")),
        "values": (
            [Decimal("1.10"), Fraction(1, 3), 2j, range(3), Path("a/b"), UUID(int=5), 10**400],
            list.clear,
        ),
        "times": ([datetime.datetime(2020, 1, 2, 3), datetime.timedelta(1, 2)], list.clear),
        "odd scalars": ([float("inf"), -0.0, "\ud800", Side.LEFT | Side.RIGHT, Unit], list.clear),
        "numpy scalars": ([np.float32(1.5), np.int8(3), np.bool_(True)], list.clear),
    }


@pytest.mark.parametrize("name", rich_values())
def test_a_value_comes_back_as_it_was(travel, name):
    (value, change), (expected, _) = rich_values()[name], rich_values()[name]
    app = new_app()
    entity = app.world.spawn(Bag(value))
    restored = travel(app, lambda: change(value)).world.get(entity, Bag).item
    assert restored == expected and type(restored) is type(expected)
    assert getattr(restored, "__dict__", None) == getattr(expected, "__dict__", None)
    for attribute in ("maxlen", "default_factory"):
        assert getattr(restored, attribute, None) == getattr(expected, attribute, None)


def test_arrays_come_back_and_their_views_stay_views(travel):
    grid, cells = np.arange(12.0).reshape(3, 4), np.zeros(2, [("x", "f4"), ("n", "i8", 2)])
    app = new_app()
    app.insert(Bag([grid, grid[:, 1], cells, np.array([[1], None], object)]))

    def spoil():
        grid.fill(0)
        cells["n"] = 7

    whole, column, records, objects = travel(app, spoil).world.resource(Bag).item
    assert whole[2].tolist() == [8, 9, 10, 11] and not records["n"].any()
    assert objects.tolist() == [[1], None]
    column[0] = 99
    assert whole[0, 1] == 99


@pytest.mark.parametrize("make", [Random, np.random.default_rng, np.random.RandomState])
def test_a_generator_of_the_games_own_repeats_its_draws(travel, make):
    app = new_app()
    app.insert(Bag(generator := make(3)))
    assert travel(app, generator.random).world.resource(Bag).item.random() == make(3).random()


def test_shared_references_and_cycles_stay_so(travel):
    app, shared, cells = new_app(), [1], [Cell() for _ in range(3000)]
    for one, other in itertools.pairwise([*cells, cells[0]]):
        one.neighbours[other] = "next"
    entity = app.world.spawn(at := Transform(1, 2), Bag(shared))
    app.insert(Bag((shared, at, cells[0], app.world, app.world.resource(Rng))))
    world = travel(app, lambda: (shared.clear(), app.world.despawn(entity))).world
    items, transform, cell, own_world, rng = world.resource(Bag).item
    assert items == [1] and items is world.get(entity, Bag).item
    assert transform is world.get(entity, Transform) and (transform.x, transform.y) == (1, 2)
    assert own_world is world and rng is world.resource(Rng)
    walked = cell
    for _ in cells:
        (walked,) = walked.neighbours
    assert walked is cell


def test_private_fields_and_columns_are_state(travel):
    app = new_app()
    app.insert(bag := Bag(_hidden=4))
    entity = app.world.spawn(unit := Unit())
    unit._notes = 2.5

    def spoil():
        bag._hidden, unit._notes, unit.name = 0, 0, "other"

    world = travel(app, spoil).world
    unit = world.get(entity, Unit)
    assert (world.resource(Bag)._hidden, unit._notes, unit.name) == (4, 2.5, "unit")


def test_resources_keep_their_identity_and_later_ones_go(travel):
    app = new_app()
    app.input.press("left")
    app.step()
    target = travel(app, lambda: (app.input.release("left"), app.step(), app.insert(Ping(1))))
    keys = target.input
    target.restore(bytes(target.snapshot()))
    assert target.input is keys and keys.held("left") and target.world.resource(Time).tick == 1
    assert "Ping" not in target.state()["resources"]


def test_unread_events_are_read_once_after_a_restore(travel):
    def read(pings: Events[Ping], bag: Bag):
        bag.item = (*(bag.item or ()), *(ping.number for ping in pings))

    def send(pings: Events[Ping], time: Time):
        pings.send_all(Ping(number) for number in [time.tick])

    def plugin(app):
        app.add(Stage.UPDATE, read, send)

    app = new_app(plugin)
    app.step(3)
    target = travel(app, lambda: app.step(5), plugin)
    target.step(2)
    assert target.world.resource(Bag).item == (0, 1, 2, 3)


def test_no_start_enter_or_exit_system_runs_and_gates_follow_the_state(travel):
    calls = []

    def plugin(app):
        app.insert(Phase.PLAYING)
        for moment in (Stage.START, Enter(), Exit()):
            app.add(moment, lambda: calls.append("change"))
        app.add(Stage.UPDATE, lambda: calls.append("play"), when=Phase.PLAYING)

    app = new_app(plugin)
    target = travel(app, lambda: (app.insert(Phase.OVER), app.step(), calls.clear()), plugin)
    target.step()
    assert calls == ["play"]


def test_a_tween_and_a_missile_go_on_to_the_last_bit(travel):
    def plugin(app):
        app.use(homing, tween)

    app = new_app(plugin)
    target = app.world.spawn(Transform(), Tween(Transform, {"x": 300}, 1, Ease.OUT_BOUNCE))
    app.world.spawn(Transform(0, 400), Homing(target, 200, 90, lead=True))
    app.step(20)
    expected = []
    restored = travel(app, lambda: (app.step(200), expected.append(app.state())), plugin)
    restored.step(200)
    assert restored.state() == expected[0]


def churn(world: World, rng: Rng, units: Batch[Unit], everyone: Query[Entity], bag: Bag):
    """Each kind of change to entities, with results that depend on the order of rows."""
    for _ in range(3):
        entity = rng.choice([*everyone, world.spawn(Unit(name=rng.choice("abc")))])
        match rng.randrange(8):
            case 0 | 1 | 2:
                world.despawn(entity)
            case 3:
                world.add(entity, Unit(name=rng.choice("cde")), Bag([entity]))
            case 4 if world.has(entity, Unit):
                world.remove(entity, Unit)
            case 5:
                world.spawn_many(rng.randrange(3), Transform(), Velocity(1, 2), Bag([]))
            case 6 if rng.random() < 0.2:
                esper.delete_entity(entity, immediate=True)
    (unit,) = units
    unit.health += np.arange(len(units))
    unit.name[unit.health % 5 == 0] = "five"
    bag.item = units.entities.tolist(), np.asarray(unit.name).tolist()


@pytest.mark.slow
@settings(max_examples=25)
@given(st.integers(0, 999), st.lists(st.tuples(st.integers(0, 29), st.booleans()), max_size=6))
def test_any_jumps_back_and_forward_give_the_ticks_of_a_straight_run(seed, jumps):
    app = App(seed)
    app.use(game)
    app.add(Stage.UPDATE, churn)
    snapshots, states, checksum = [], [], Checksum(app.world)
    for _ in range(36):
        snapshots.append(app.snapshot())
        states.append((app.state(), checksum()))
        app.step()
    for tick, by_file in jumps:
        app.restore(bytes(snapshots[tick]) if by_file else snapshots[tick])
        for expected in states[tick : tick + 6]:
            assert (state := app.state(), checksum()) == expected
            assert list(state["entities"]) == list(expected[0]["entities"])
            app.step()
    assert len({total for _, total in states}) == len(states)


def test_transient_resources_and_those_to_keep_are_left_alone():
    @dataclass
    class Socket(Transient):
        sent: int = 0

    class Index(Cache):
        restores = 0

        def after_restore(self, world):
            self.restores += 1

    app = new_app()
    app.insert(socket := Socket(), bag := Bag([1]), index := Index())
    for source in (snapshot := app.snapshot(), bytes(snapshot)):
        socket.sent += 1
        bag.item.append(2)
        app.restore(source, keep=[Bag])
    assert (socket.sent, app.world.resource(Bag).item, index.restores) == (2, [1, 2, 2], 2)


def test_another_app_shares_nothing_that_can_change_but_keeps_functions():
    one, two = new_app(), new_app()
    one.insert(Bag([len, [1]]))
    two.restore(one.snapshot())
    one.world.resource(Bag).item[1].clear()
    assert two.world.resource(Bag).item == [len, [1]]


def test_a_surface_goes_into_a_file_as_pixels():
    surface, app = pygame.Surface((2, 1), pygame.SRCALPHA), new_app()
    surface.set_at((1, 0), (1, 2, 3, 4))
    app.insert(Bag(surface))
    app.restore(bytes(app.snapshot()))
    assert app.world.resource(Bag).item.get_at((1, 0)) == (1, 2, 3, 4)


@pytest.mark.parametrize("value", [len, lambda: 0, iter([1]), itertools.count(), Path, np.add])
def test_what_a_file_cannot_hold_is_named_by_its_field(value):
    app = new_app()
    app.world.spawn(Bag({"hooks": [0, value]}))
    snapshot = app.snapshot()
    with pytest.raises(EngineError, match=r"entity 1 Bag\.item\['hooks'\]\[1\] is "):
        bytes(snapshot)


def test_a_snapshot_inside_a_system_is_refused_but_may_be_deferred():
    app, taken = new_app(), []
    app.add(Stage.UPDATE, lambda: app.defer(lambda: taken.append(app.snapshot())))
    app.step(2)
    assert [snapshot.tick for snapshot in taken] == [1, 2]
    app.add(Stage.UPDATE, lambda: app.snapshot())
    with pytest.raises(EngineError, match="between ticks"):
        app.step()


def test_ticks_run_again_are_hidden_from_observers_and_from_drawing():
    @dataclass
    class Seen(AutoResource, Transient):
        pings: list = field(default_factory=list)
        ticks: int = 0

    def draw(pings: Events[Ping], seen: Seen):
        seen.pings += [ping.number for ping in pings]

    def send(world: World, time: Time, keys: Input):
        world.send(Ping(time.tick))

    class Counting(Observer):
        def after_tick(self):
            app.world.resource(Seen).ticks += 1

    app = App()
    app.add(Stage.UPDATE, send)
    app.add(Stage.DRAW, draw)
    app.observers.append(Counting())
    start = app.snapshot()
    app.step(2)
    app.screenshot()
    app.step(2)
    with rerunning(app):
        app.restore(start)
        app.step(4)
    app.step()
    app.screenshot()
    assert app.world.resource(Seen) == Seen([0, 1, 2, 3, 4], 5)


@dataclass
class Room:
    name: str
    exits: list = field(default_factory=list)

    def __hash__(self):
        return hash(self.name)


class Board:
    def __init__(self, *cells):
        self.cells = list(cells)

    def __hash__(self):
        return hash(tuple(self.cells))

    def __eq__(self, other):
        return self.cells == other.cells


class Position(pygame.Vector2):
    pass


def test_keys_with_hashes_of_their_own_and_long_chains_come_back(travel):
    hall, cellar, chain = Room("hall"), Room("cellar"), None
    hall.exits, cellar.exits = [cellar], [hall]
    for number in range(5000):
        chain = number, chain
    boards = {Board(1): 1, Board(2): 2}
    app = new_app()
    app.insert(Bag(_hidden=({hall}, boards, frozenset(boards), chain, Position(1, 2))))
    rooms, boards, frozen, chain, at = travel(app).world.resource(Bag)._hidden
    assert [room.exits[0].exits[0] in rooms for room in rooms] == [True]
    assert boards[Board(2)] == 2 and Board(1) in frozen and chain[1][0] == 4998
    assert type(at) is Position and at == (1, 2)


def test_equal_values_of_different_types_stay_apart_in_a_column(travel):
    app = new_app()
    names = [(1.0, 2.0), Pair(1, 2), 1, True]
    units = [app.world.get(app.world.spawn(Unit(name=name)), Unit) for name in names]
    world = travel(app, lambda: [setattr(unit, "name", "") for unit in units]).world
    assert [type(unit.name) for unit in world.query(Unit)] == list(map(type, names))


def test_a_change_of_state_that_was_still_to_be_made_is_made_after_a_restore(travel):
    def plugin(app):
        app.insert(Phase.PLAYING)
        app.add(Enter(Phase.OVER), lambda: app.world.spawn(Marker()))

    app = new_app(plugin)
    app.step()
    app.insert(Phase.OVER)
    target = travel(app, app.step, plugin)
    target.step()
    assert len(target.world.query(Marker)) == 1


def test_a_system_given_to_world_run_reads_no_event_twice(travel):
    def read(pings: Events[Ping]):
        return [ping.number for ping in pings]

    app = new_app()
    app.world.send(Ping(1))
    assert app.world.run(read) == [1]
    app.world.send(Ping(2))
    assert travel(app, lambda: app.world.run(read)).world.run(read) == [2]
