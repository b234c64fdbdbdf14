"""Every bundled game and example keeps all of its state where a snapshot finds it."""

from pathlib import Path

import pytest

from engine import App, Cache, Stage, Transient, World, load
from engine.check.fuzzer import InputFuzzer
from engine.check.run import Run
from engine.check.script import Script
from engine.check.sync_test import explain_desync, find_desync, hidden_state_warning
from engine.replay.setup import Setup
from engine.runtime.app import inexact_state
from plugins.movement import Transform

ROOT = Path(__file__).parents[1]
GAMES = [
    ("maze", {}),
    ("maze", {"generate": "4x4", "collision": "pymunk"}),
    ("maze", {"menu": True}),
    ("missile", {"count": 5}),
    ("missile", {"survive": True}),
    ("missile", {"menu": True}),
    ("xiangqi", {"local": True}),
    ("xiangqi", {"menu": True}),
    ("platformer", {"level": 1}),
    ("topdown", {}),
    *((str(file), {}) for file in sorted(ROOT.glob("examples/*.py"))),
]
TICKS = 100


def random_script(setup):
    """The longest of a few, since random input may quit the game."""
    scripts = []
    while len(scripts) < 4 and all(script.ticks < TICKS for script in scripts):
        run, fuzzer = Run(setup), InputFuzzer(len(scripts))
        fuzzer.attach(run.app)
        result = run.play(TICKS, fuzzer.act, None)
        assert result.fault is None
        scripts.append(result.script)
    return max(scripts, key=lambda script: script.ticks)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "options"), GAMES, ids=lambda each: Path(str(each)).stem)
def test_a_rollback_on_every_tick_with_no_caches_changes_nothing(game, options):
    setup = Setup(game, options, 1, 60)
    script = random_script(setup)
    give = script.giver()
    with setup.sealed_app() as straight, setup.sealed_app() as rolled, setup.sealed_app() as loaded:
        for app in (straight, rolled, loaded):
            setup.install(app)
        assert find_desync(rolled, script.ticks, give) is None, hidden_state_warning(setup, script)
        if inexact_state(rolled):
            loaded.restore(bytes(rolled.snapshot()))
            assert loaded.state() == rolled.state()
            return
        straight.step(0)
        for tick in range(script.ticks):
            if tick == script.ticks // 2:
                loaded.restore(bytes(straight.snapshot()))
            for app in (straight, loaded) if loaded.started else (straight,):
                give(app, tick)
                app.step()
        assert rolled.state() == straight.state() == loaded.state()


def in_a_closure(app):
    ticks = []

    def count(world: World):
        ticks.append(None)
        world.get(1, Transform).x = len(ticks) // 7

    app.add(Stage.UPDATE, count)


def in_a_resource(base):
    class Memory(base):
        ticks = 0

    def count(world: World, memory: Memory):
        memory.ticks += 1
        world.get(1, Transform).x = memory.ticks

    return lambda app: (app.insert(Memory()), app.add(Stage.UPDATE, count))


@pytest.mark.parametrize("plugin", [in_a_closure, in_a_resource(Cache), in_a_resource(Transient)])
def test_hidden_state_is_noticed_and_its_system_is_named(plugin):
    one, two, give = App(), App(), Script(0).giver()
    for app in (one, two):
        app.use(plugin)
        app.world.spawn(Transform())
        app.step(5)
    desync = find_desync(one, 30, give)
    assert explain_desync(two, desync, give).startswith("system 'count' (UPDATE) keeps state")


def test_each_bundled_game_is_covered():
    assert {game for game, _ in GAMES} >= {f.parent.name for f in ROOT.glob("games/*/__init__.py")}
    with load("maze") as app:
        assert inexact_state(app) is None
