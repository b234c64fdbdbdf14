from dataclasses import dataclass

import pytest

from engine import EngineError, Quit
from engine.runtime.warnings import warnings_about
from engine.testing import tap
from plugins import collision, input, particles, physics, render, ui
from plugins.audio import PlaySound
from plugins.collision import Collider, Wall
from plugins.input import Actions, KeyMovement
from plugins.movement import Transform, Velocity
from plugins.particles import Burst
from plugins.render import Animation, Circle, Line, Polygon, Rectangle, Sprite, Text
from plugins.timers import Lifetime
from tests.command import engine


@pytest.mark.parametrize(
    ("mistake", "name", "forgotten"),
    [
        (lambda w: w.spawn(Lifetime(1)), "Lifetime", "timers"),
        (lambda w: w.spawn(Wall(0, 0, 1, 1)), "Wall", "collision"),
        (lambda w: w.send(PlaySound("hit.wav")), "PlaySound", "audio"),
        (lambda w: w.insert(Actions(jump="space")), "Actions", "input"),
    ],
)
def test_a_forgotten_plugin_is_named(app, mistake, name, forgotten):
    mistake(app.world)
    app.step(5)
    assert [*warnings_about(app)] == [
        f"{name} does nothing without its plugin; call app.use({forgotten})"
    ]


@pytest.mark.parametrize(
    ("make", "need"),
    [
        (lambda: Sprite("ship.png"), Transform),
        (lambda: Circle(1), Transform),
        (lambda: Rectangle(1, 1), Transform),
        (lambda: Polygon.regular(3, 1), Transform),
        (lambda: Collider(1), Transform),
        (Velocity, Transform),
        (KeyMovement, Velocity),
        (Animation, Sprite),
    ],
)
def test_a_missing_companion_is_named(app, make, need):
    app.use(render, collision, input)
    app.world.spawn(make())
    [mistake] = warnings_about(app)
    assert f"without a {need.__name__};" in mistake


def test_a_spawned_event_is_named(app):
    app.use(particles)
    app.world.spawn(Burst(0, 0))
    app.step()
    [mistake] = warnings_about(app)
    assert mistake.startswith("Burst is both spawned and sent")


def test_a_sound_game_has_no_warnings(app):
    app.use(ui, physics)
    late = app.world.spawn(Sprite("ship.png"), Collider(1))
    app.world.add(late, Transform())
    app.world.spawn(Line(0, 0, 1, 1), Text("Hi"), Wall(50, 50, 60, 60))
    app.world.spawn(ui.Menu(ui.Button("Go")))
    app.step()
    tap(app, "return")
    assert [*warnings_about(app)] == []


def test_a_run_warns_once_and_goes_on(tmp_path):
    (tmp_path / "late.py").write_text(
        "from engine import Stage, Time, World\n"
        "from plugins.timers import Lifetime\n"
        "def drip(world: World, time: Time):\n"
        "    if time.tick > 40: world.spawn(Lifetime(1))\n"
        "def plugin(app): app.add(Stage.UPDATE, drip)\n"
    )
    result = engine("run", "late.py", "--headless", "--ticks", 200, cwd=tmp_path)
    assert (result.returncode, result.stderr.count("call app.use(timers)")) == (0, 1)


@pytest.mark.parametrize("mistake", [print, Quit])
def test_a_button_refuses_a_callback_where_it_is_made(mistake):
    with pytest.raises(EngineError, match=r"Events\[Clicked\]"):
        ui.Button("Go", mistake)


def test_a_text_refuses_a_field_that_it_lacks():
    with pytest.raises(AttributeError):
        Text().value = "Hi"


def test_a_colour_in_place_of_a_bursts_count_is_refused():
    with pytest.raises(EngineError, match="count is 'red'"):
        Burst(0, 0, "red")


@dataclass
class Options:
    lives: int = 3


def plugin(app):
    """A game whose `Options` are those above."""


def test_a_used_game_has_its_default_options(app):
    app.use(plugin)
    assert app.world.resource(Options).lives == 3


def test_options_inserted_first_are_kept(app):
    app.insert(Options(9))
    app.use(plugin)
    assert app.world.resource(Options).lives == 9
