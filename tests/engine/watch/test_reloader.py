import sys

import pytest

from engine import App, find_game
from engine.watch.reloader import Reloader

MAIN = """
from engine import *
from .parts import SPEED, Car, Honk

def setup(world: World):
    world.spawn(Car())

def hear(honks: Events[Honk], cars: Query[Car]):
    cars.single().heard += len(honks)

def drive(cars: Query[Car], honks: Events[Honk]):
    honks.send(Honk())
    for car in cars:
        car.x += SPEED * car.gear()

def plugin(app):
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, hear, drive)
"""
PARTS = """
from dataclasses import dataclass

SPEED = 1
START = 0

@dataclass
class Car:
    x: int = START
    heard: int = 0

    def gear(self):
        return 1

@dataclass(frozen=True)
class Honk: ...
"""


@pytest.fixture
def game(tmp_path, monkeypatch):
    """A game that has run for three ticks. `edit` saves a change and reloads."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    (tmp_path / "race").mkdir()
    (tmp_path / "race/__init__.py").write_text(MAIN)
    (tmp_path / "race/parts.py").write_text(PARTS)
    found = find_game("race")
    reloader = Reloader(found.install(App(), {}), found, {}, seed=0)
    reloader.app.step(3)
    yield reloader
    reloader.sources.forget()


def edit(game, old, new):
    (file,) = (file for file in game.sources.files if old in file.read_text())
    file.write_text(file.read_text().replace(old, new))
    return game.reload()


def after_a_tick(game):
    game.app.step()
    return game.app.state()["entities"]["1"]["Car"]


@pytest.mark.parametrize(
    ("old", "new", "x"),
    [
        ("+= SPEED", "-= SPEED", 2),
        ("SPEED = 1", "SPEED = 5", 8),
        ("return 1", "return 7", 10),
        ("hear, drive)", "hear, drive, drive)", 5),
        ("hear, drive)", "hear)", 3),
    ],
)
def test_an_edited_system_takes_effect_with_the_world_and_its_events_kept(game, old, new, x):
    assert edit(game, old, new) == "Reloaded; the world is kept"
    assert after_a_tick(game) == {"x": x, "heard": 3}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "reason", "x"),
    [
        ("int = START", "int = 40", "the class Car changed", 41),
        ("START = 0", "START = 9", "START changed, which the class Car uses", 10),
        ("spawn(Car())", "spawn(Car(20))", "the opening scene changed", 21),
    ],
)
def test_an_edit_that_the_world_cannot_take_restarts_and_says_why(game, old, new, reason, x):
    assert edit(game, old, new) == f"Restarted, because {reason}"
    assert after_a_tick(game)["x"] == x


@pytest.mark.parametrize(("slip", "error"), [("= = 2", SyntaxError), ("= oops", NameError)])
def test_the_save_after_an_error_recovers_with_the_world_kept(game, slip, error):
    with pytest.raises(error):
        edit(game, "SPEED = 1", f"SPEED {slip}")
    edit(game, slip, "= 2")
    assert after_a_tick(game)["x"] == 5


def test_a_restart_that_fails_is_tried_again_on_the_next_save(game):
    with pytest.raises(NameError):
        edit(game, "int = START", "int = oops")
    assert edit(game, "oops", "30").startswith("Restarted")
    assert after_a_tick(game)["x"] == 31
