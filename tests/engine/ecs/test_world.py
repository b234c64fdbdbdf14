import gc
import json
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

import esper
import numpy as np
import pygame
import pytest

from engine import (
    App,
    AutoResource,
    EngineError,
    Input,
    Query,
    Quit,
    Rng,
    State,
    Time,
    Transient,
    Window,
    World,
)
from plugins.movement import Transform


@dataclass
class Pilot:
    speed: float = 220


@dataclass
class Score:
    points: int = 0


def test_components_are_added_replaced_and_removed(world):
    ship = world.spawn(Pilot(1))
    world.add(ship, Pilot(2), Score(3))
    assert world.components(ship) == (Pilot(2), Score(3))
    assert world.remove(ship, Pilot) == Pilot(2)
    assert not world.has(ship, Pilot)


def test_an_entity_is_never_reused_and_may_be_despawned_twice(world):
    first = world.spawn(Pilot())
    world.despawn(first)
    world.despawn(first)
    assert world.spawn(Pilot()) == first + 1
    assert not world.alive(first)


def test_a_bare_world_has_time_input_rng_and_window():
    world = World()
    assert world.resource(Time).dt == 1 / 60
    assert not world.resource(Input).held("left")
    assert world.resource(Rng).random() == World().resource(Rng).random()
    assert world.resource(Window).size == (800, 600)


def test_worlds_do_not_disturb_each_other_even_from_inside_a_system():
    outer, inner = World(), World()

    def meddle(world: World):
        inner.spawn(Score(1))
        world.spawn(Pilot())

    outer.run(meddle)
    assert (list(outer.query(Score)), list(outer.query(Pilot))) == ([], [Pilot()])
    assert (list(inner.query(Score)), list(inner.query(Pilot))) == ([Score(1)], [])
    assert esper.current_world == "default"
    assert not list(esper.get_entities())


def test_a_world_deletes_its_esper_context_when_closed_or_dropped():
    gc.collect()
    before = esper.list_worlds()
    closed, dropped = World(), World()
    dropped.spawn(Transform())
    closed.close()
    del dropped
    gc.collect()
    assert esper.list_worlds() == before
    with pytest.raises(EngineError, match="closed"):
        closed.spawn(Pilot())


def test_closing_calls_back_once_and_last_first(world):
    calls = []
    world.on_close(lambda: calls.append("a"))
    world.on_close(lambda: calls.append("b"))
    world.close()
    world.close()
    assert calls == ["b", "a"]


def test_a_system_sees_the_resource_that_replaced_its_own(world):
    def read(score: Score):
        return score.points

    world.insert(Score(1))
    assert world.run(read) == 1
    world.insert(Score(2))
    assert world.run(read) == 2


def test_optional_and_automatic_resources_need_no_set_up(world):
    @dataclass
    class Tally(AutoResource):
        count: int = 7

    def read(tally: Tally, score: Score | None, bonus=3):
        return tally.count, score, bonus

    assert world.run(read) == (7, None, 3)


def wants_score(score: Score): ...
def unannotated(ships): ...
def bare_query(ships: Query): ...
def unknown_name(ships: "Nowhere"): ...  # noqa: F821
def wants_component(pilot: Pilot): ...
def wants_transform(at: Transform): ...
def wants_event(event: Quit): ...
def wants_app(app: App): ...
def generator():
    yield


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda w: w.spawn(Pilot), r"did you mean Pilot\(\)\?"),
        (lambda w: w.add(1, Score), r"did you mean Score\(\)\?"),
        (lambda w: w.insert(Score), r"did you mean Score\(\)\?"),
        (lambda w: w.send(Score), r"did you mean Score\(\)\?"),
        (lambda w: w.spawn([Pilot()]), r"unpack it with \*"),
        (lambda w: w.spawn(Pilot(), Pilot()), "one Pilot at most"),
        (lambda w: w.get(9, Pilot), "entity 9 is dead.*world.alive"),
        (lambda w: w.add(9, Pilot()), "entity 9 is dead"),
        (lambda w: w.get(1, Score), r"no Score \(it has Pilot\)"),
        (lambda w: w.despawn(Pilot()), "is not an entity"),
        (lambda w: w.get(Pilot(), Pilot), "is not an entity"),
        (lambda w: w.has(Pilot, 1), "is not an entity"),
        (lambda w: w.alive(Pilot()), "is not an entity"),
        (lambda w: w.has(1, Pilot()), "give Pilot itself"),
        (lambda w: w.remove(1, Pilot()), "give Pilot itself"),
        (lambda w: w.insert(Enum("Phase", "ON OFF")), r"did you mean Phase\.ON\?"),
        (lambda w: w.run(wants_transform), r"; it is a component, so ask for Query\[Transform\]$"),
        (lambda w: w.run(wants_event), r"Events\[Quit\]"),
        (lambda w: w.run(wants_app), "works on the World"),
        (lambda w: Window("Rocks", 800, 600), "width first"),
        (lambda w: Window((800, 600)), "width first"),
        (lambda w: w.query(Pilot()), "lists component classes"),
        (lambda w: w.query(Score).single(), "matches 0 entities"),
        (lambda w: w.run(wants_score), r"'wants_score' asks for Score.*app.insert\(Score\(\)\)"),
        (lambda w: w.run(wants_component), r"Query\[Pilot\]"),
        (lambda w: w.run(unannotated), "'ships' of system 'unannotated' has no type annotation"),
        (lambda w: w.run(bare_query), r"Query\[\.\.\.\]"),
        (lambda w: w.run(unknown_name), "Nowhere"),
        (lambda w: w.run(generator), "would never run"),
        (lambda w: w.run(None), "without"),
    ],
)
def test_a_mistake_is_named_with_its_advice(world, mistake, message):
    world.spawn(Pilot())
    with pytest.raises(EngineError, match=message):
        mistake(world)


def test_none_is_an_entity_that_is_not_alive(world):
    assert not world.alive(None)
    assert not world.has(None, Pilot)


def test_comparing_a_state_parameter_with_a_member_is_refused(world):
    kind = Enum("Phase", "ON OFF")

    def is_on(phase: State[kind]):
        return phase == kind.ON

    world.insert(kind.ON)
    with pytest.raises(EngineError, match=r"compare its `\.current`"):
        world.run(is_on)


def test_state_is_json_and_holds_game_state_alone():
    class Phase(Enum):
        PLAYING = 1

    class Cache(Transient): ...

    class Legacy:
        def __init__(self):
            self.health, self.me, self.draw = np.float64(2), self, print

    @dataclass
    class Bag:
        keys: set = field(default_factory=lambda: {"b", "a"})
        by_phase: dict = field(default_factory=lambda: {Phase.PLAYING: (1, Path("x"))})
        at: object = field(default_factory=lambda: pygame.Vector2(1, 2))
        image: object = field(default_factory=lambda: pygame.Surface((1, 1)))
        _secret: str = "token"

    app = App()
    app.insert(Phase.PLAYING, Cache())
    app.world.spawn(Transform(1, 2), Bag(), Legacy(), Cache())
    app.step(3)
    state = json.loads(json.dumps(app.state()))
    assert state["tick"] == 3
    assert state["resources"]["Phase"] == "PLAYING"
    assert sorted(state["resources"]) == ["Phase", "Rng", "Time", "Window"]
    assert state["entities"] == {
        "1": {
            "Transform": {"x": 1, "y": 2, "angle": 0},
            "Bag": {"keys": ["a", "b"], "by_phase": {"PLAYING": [1, "x"]}, "at": [1, 2]},
            "Legacy": {"health": 2},
        }
    }


def test_a_callable_dataclass_runs_as_a_system(world):
    @dataclass
    class Ticks:
        count: int

        def __call__(self, time: Time):
            return self.count * time.dt

    assert world.run(Ticks(30)) == 0.5
