from dataclasses import dataclass
from enum import Enum
from types import ModuleType

import pytest

from engine import (
    App,
    Canvas,
    EngineError,
    Enter,
    Events,
    Exit,
    Rng,
    Stage,
    State,
    Time,
    Window,
    World,
)
from plugins import movement
from plugins.movement import Transform, Velocity


class Phase(Enum):
    PLAYING = 1
    PAUSED = 2
    OVER = 3


@dataclass
class Log:
    words: list


def says(word):
    def system(log: Log):
        log.words.append(word)

    system.__name__ = word
    return system


@pytest.fixture
def log(app):
    app.insert(Log([]))
    return app.world.resource(Log).words


def test_stages_run_in_order_with_draw_and_check_apart(app, log):
    for stage in reversed(Stage):
        app.add(stage, says(stage.name))
    tick = ["INPUT", "UPDATE", "MOVE", "COLLIDE", "REACT"]
    app.step()
    app.checking = True
    app.step()
    app.screenshot()
    assert log == ["START", *tick, *tick, "CHECK", "DRAW"]


@pytest.mark.parametrize("first_use", [App.state, App.screenshot, lambda app: app.step(0)])
def test_the_first_use_runs_start_once(app, log, first_use):
    app.add(Stage.START, says("start"))
    first_use(app)
    first_use(app)
    assert log == ["start"]


def test_only_a_system_that_asks_is_moved(app, log):
    a, b, c, d, e, f, g = map(says, "abcdefg")
    app.add(Stage.UPDATE, f, place="last")
    app.add(Stage.UPDATE, a, after=c)
    app.add(Stage.UPDATE, b, c, g)
    app.add(Stage.UPDATE, d, before=c)
    app.add(Stage.UPDATE, e, place="first")
    app.step()
    assert "".join(log) == "ebdcagf"


def test_an_ordering_cycle_is_spelt_out(app):
    a, b = says("a"), says("b")
    app.add(Stage.UPDATE, a, before=b)
    app.add(Stage.UPDATE, b, before=a)
    with pytest.raises(EngineError, match="cycle: a before b before a; remove one"):
        app.step()


@pytest.mark.parametrize(
    ("stage", "message"), [(None, "never added"), (Stage.REACT, "is in UPDATE and that in REACT")]
)
def test_an_order_that_cannot_be_kept_is_refused(app, stage, message):
    other = says("other")
    app.add(Stage.UPDATE, says("a"), after=other)
    if stage:
        app.add(stage, other)
    with pytest.raises(EngineError, match=message):
        app.step()


def test_a_plugin_runs_once_as_module_or_function(app):
    app.use(movement, movement.plugin)
    app.use(movement)
    assert [(e.name, e.plugin) for e in app.schedule() if e.moment is Stage.MOVE] == [
        ("move", "plugins.movement")
    ]


def test_a_module_without_a_plugin_is_refused(app):
    with pytest.raises(EngineError, match=r"'empty' has no `plugin`; define `def plugin"):
        app.use(ModuleType("empty"))


def test_a_state_changes_between_ticks_with_exit_and_then_enter(app, log):
    def finish(phase: State[Phase], world: World):
        phase.set(Phase.PAUSED)
        world.insert(Phase.OVER)
        log.append(phase.current.name)

    app.insert(Phase.PLAYING)
    app.add(Stage.INPUT, finish, when=Phase.PLAYING)
    app.add(Stage.REACT, says("still playing"), when=Phase.PLAYING)
    app.add(Stage.REACT, says("not playing"), when=(Phase.PAUSED, Phase.OVER))
    app.add(Enter(Phase.OVER), says("enter over"))
    app.add(Exit(Phase.PLAYING), says("exit playing"))
    app.add(Exit(), says("exit any"))
    app.add(Enter(Phase.PLAYING), says("enter playing"))
    app.step()
    assert app.state()["resources"]["Phase"] == "OVER"
    app.step()
    assert log == [
        *("enter playing", "PLAYING", "still playing"),
        *("exit playing", "exit any", "enter over", "not playing"),
    ]


def test_a_system_run_alone_changes_the_state(world):
    def finish(phase: State[Phase]):
        phase.set(Phase.OVER)

    world.insert(Phase.PLAYING)
    world.run(finish)
    assert world.resource(Phase) is Phase.OVER


def test_states_that_enter_each_other_for_ever_are_refused(app):
    def flip(phase: State[Phase]):
        phase.set(Phase.OVER if phase.current is Phase.PLAYING else Phase.PLAYING)

    app.insert(Phase.PLAYING)
    app.add(Enter(), flip)
    with pytest.raises(EngineError, match="Phase never settles"):
        app.step()


def test_a_gate_on_a_state_that_nobody_inserted_is_refused(app):
    app.add(Stage.UPDATE, says("a"), when=Phase.OVER)
    with pytest.raises(EngineError, match=r"'a' asks for Phase.*app.insert\(Phase.PLAYING\)"):
        app.step()


def test_a_plugin_already_used_can_be_paused_and_keys_still_come_up(app):
    app.use(movement)
    app.use(movement, when=Phase.PLAYING)
    app.insert(Phase.PAUSED)
    app.world.spawn(at := Transform(), Velocity(60))
    app.input.press("right")
    app.step(5)
    app.input.release("right")
    app.step()
    app.insert(Phase.PLAYING)
    app.step(2)
    assert at.x == 2
    assert not app.input.held("right")


def test_an_exception_keeps_its_type_and_names_the_system_and_tick(app):
    def divide(time: Time):
        1 / (3 - time.tick)

    app.add(Stage.MOVE, divide)
    with pytest.raises(ZeroDivisionError, match=r"in system 'divide' \(MOVE\), tick 3"):
        app.step(9)


def test_the_seed_decides_the_random_numbers_and_drawing_one_shows_in_the_state():
    same, again, other = App(seed=1), App(seed=1), App(seed=2)
    assert len({app.world.resource(Rng).random() for app in (same, again, other)}) == 2
    assert same.state() == again.state()
    same.world.resource(Rng).random()
    assert same.state() != again.state()


def test_each_screenshot_is_a_new_surface_of_the_windows_size(app):
    def dot(canvas: Canvas, time: Time):
        canvas.surface.set_at((time.tick, 0), "red")

    app.insert(Window(30, 20, background=(1, 2, 3)))
    app.add(Stage.DRAW, dot)
    first = app.screenshot()
    app.step()
    second = app.screenshot()
    assert first.size == (30, 20)
    assert [shot.get_at((0, 0))[:3] for shot in (first, second)] == [(255, 0, 0), (1, 2, 3)]


@pytest.mark.parametrize(
    ("asked", "advice"),
    [
        (State[Phase], r"world.resource\(Phase\) reads the state"),
        (Events[int], "world.events"),
        (Phase.OVER, "give its class"),
        (Window(), "give its class"),
    ],
)
def test_asking_for_a_resource_by_what_is_no_class_is_explained(world, asked, advice):
    with pytest.raises(EngineError, match=advice):
        world.resource(asked)


def test_a_misspelt_background_gets_the_nearest_colour(app):
    app.insert(Window(background="midnightblu"))
    with pytest.raises(EngineError, match="did you mean 'midnightblue'"):
        app.screenshot()
