"""`app.pause`, and the fixed order of the built-in plugins."""

from dataclasses import dataclass
from enum import Enum
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

import plugins
from engine import App, EngineError, Events, Stage, State, Time, World
from engine.runtime.schedule import BUILT_IN_ORDER
from plugins import hierarchy, particles, physics, render, timers, tween
from plugins.collision import Collider
from plugins.hierarchy import Child
from plugins.movement import Transform, Velocity
from plugins.particles import Burst
from plugins.physics import Body
from plugins.render import Camera
from plugins.timers import Lifetime, Timer
from plugins.tween import Tween

Pause = Enum("Pause", "OFF ON")
Phase = Enum("Phase", "PLAYING SHOP")


@dataclass(frozen=True)
class Ping:
    tick: int


@pytest.fixture
def game(app):
    app.insert(Pause.OFF, Phase.PLAYING)
    app.pause(Pause.ON, Phase.SHOP)
    return app


def test_the_world_stands_still_with_the_plugins_that_others_pull_in(game):
    game.use(physics, tween, timers, particles)
    game.world.spawn(Transform(), Velocity(60, 0), Collider(4), Lifetime(1), Timer(1))
    game.world.spawn(Transform(0, 99), Velocity(60, 0), Body(5))
    game.world.spawn(Transform(), Tween(Transform, {"y": 9}, 1))
    game.world.send(Burst(0, 0))
    game.step(5)
    game.insert(Pause.ON)
    before = game.state()
    game.step(100)
    after = game.state()
    assert after["entities"] == before["entities"] and after["tick"] == 105
    assert after["resources"]["Particles"] == before["resources"]["Particles"]
    game.insert(Pause.OFF)
    game.step()
    assert game.world.get(1, Transform).x == pytest.approx(6)


def test_only_systems_that_name_the_state_or_always_run_go_on(game):
    ran = []
    for name, keywords in {
        "plain": {},
        "playing": {"when": Phase.PLAYING},
        "menu": {"when": Pause.ON},
        "shop": {"when": Phase.SHOP},
        "always": {"always": True},
        "always in the shop": {"always": True, "when": Phase.SHOP},
    }.items():
        game.add(Stage.UPDATE, lambda name=name: ran.append(name), **keywords)
    game.add(Stage.DRAW, lambda: ran.append("draw"))
    game.insert(Pause.ON)
    game.step()
    game.screenshot()
    assert ran == ["menu", "always", "draw"]


@pytest.mark.parametrize("through_a_file", [False, True])
def test_events_unread_at_a_pause_come_after_it_and_its_own_do_not(game, through_a_file):
    seen = []

    def read(pings: Events[Ping]):
        seen.extend(ping.tick for ping in pings)

    def send(world: World, time: Time, pause: State[Pause]):
        world.send(Ping(time.tick))
        pause.set(Pause.ON if 1 <= time.tick < 8 else Pause.OFF)

    game.add(Stage.UPDATE, read)
    game.add(Stage.REACT, send, always=True)
    game.step(6)
    assert seen == [0]
    if through_a_file:
        game.restore(bytes(game.snapshot()))
    game.step(5)
    assert seen == [0, 1, 9]


def test_a_pause_needs_states_that_were_inserted(app):
    with pytest.raises(EngineError, match="one or more states"):
        app.pause(Pause)
    app.pause(Pause.ON)
    with pytest.raises(EngineError, match=r"app\.pause asks for Pause"):
        app.step()


def built_in_plugins():
    files = sorted(Path(plugins.__path__[0]).glob("*/__init__.py"))
    modules = (import_module(f"plugins.{file.parent.name}") for file in files)
    return [module for module in modules if hasattr(module, "plugin")]


def test_the_order_of_use_does_not_matter_among_the_built_in_plugins():
    everything, random = built_in_plugins(), Random(0)
    assert {each.__name__.removeprefix("plugins.") for each in everything} <= {*BUILT_IN_ORDER}

    def schedule(chosen):
        with App() as app:
            app.use(*random.sample(chosen, len(chosen)))
            return sorted(((str(e.moment), e.name) for e in app.schedule()), key=lambda e: e[0])

    for size in (2, 3, 5, 8, len(everything)) * 4:
        chosen = random.sample(everything, size)
        assert schedule(chosen) == schedule(chosen)


@pytest.mark.parametrize("order", [(render, hierarchy), (hierarchy, render)])
def test_a_camera_keeps_up_with_a_child(app, order):
    app.use(*order)
    parent = app.world.spawn(Transform(), Velocity(600, 0))
    app.insert(camera := Camera(follow=app.world.spawn(Transform(), Child(parent))))
    app.step(3)
    assert camera.x == pytest.approx(30)


def test_a_system_of_the_games_stays_between_the_plugins_that_it_was_added_between(app):
    def burn():
        pass

    app.use(render)
    app.add(Stage.REACT, burn, place="last")
    app.use(timers)
    names = [entry.name for entry in app.schedule() if entry.moment is Stage.REACT]
    assert names.index("move_camera") < names.index("burn") < names.index("expire_lifetimes")
