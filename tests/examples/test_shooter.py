import ast
import json
from pathlib import Path

import pytest

from engine import Quit, load
from engine.testing import click, collect, step_until, tap
from plugins.audio import PlayMusic, PlaySound
from plugins.collision import Collider
from plugins.homing import Homing
from plugins.input import KeyMovement
from plugins.movement import Transform
from plugins.render import Text
from plugins.timers import Lifetime
from plugins.ui import Menu, locate

SHOOTER = Path(__file__).parents[2] / "examples" / "shooter.py"


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    with load(SHOOTER) as app:
        app.checking = True
        yield app


def resource(app, name):
    return app.state()["resources"][name]


def places(app, kind):
    return [(at.x, at.y) for at, _ in app.world.query(Transform, kind)]


def press(app, button):
    click(app, *locate(app.world, button))


def shoot_a_drone(app):
    def aim():
        for drone in places(app, Homing)[:1]:
            app.input.move_mouse(*drone)
        return resource(app, "Score")["points"]

    app.input.press("space")
    step_until(app, aim)
    app.input.release("space")


def test_it_takes_fewer_than_93_statements():
    nodes = ast.walk(ast.parse(SHOOTER.read_bytes()))
    assert sum(isinstance(node, ast.stmt) for node in nodes) < 93


def test_a_game_goes_from_the_title_by_a_kill_a_pause_and_death_to_a_saved_score(app, tmp_path):
    sounds, music = collect(app, PlaySound), collect(app, PlayMusic)
    app.step(90)
    assert resource(app, "Phase") == "TITLE"
    assert len(music) == 1
    assert not places(app, Collider)

    press(app, "Play")
    shoot_a_drone(app)
    assert {"shoot.wav", "explosion.wav"} <= {sound.name for sound in sounds}

    step_until(app, lambda: places(app, Homing))
    tap(app, "escape")
    frozen = app.state()["entities"]
    tap(app, "left", "mouse_left", ticks=90)
    assert resource(app, "Phase") == "PAUSED"
    assert app.state()["entities"] == frozen
    tap(app, "escape")
    assert resource(app, "Phase") == "PLAYING"

    step_until(app, lambda: resource(app, "Phase") == "OVER")
    assert "You scored 1. Your best is 1." in [w.text for w in app.world.query(Menu).single()]
    assert not places(app, Collider)

    press(app, "Again")
    app.step()
    assert places(app, KeyMovement) == [(400, 320)]
    assert app.world.query(Text).single().text.split() == ["Score", "0", "Best", "1"]
    app.close()

    assert json.loads((tmp_path / "shooter" / "record.json").read_text())["data"] == {"best": 1}
    with load(SHOOTER) as next_run:
        assert resource(next_run, "Record") == {"best": 1}


def test_the_walls_hold_the_ship_and_send_shots_back(app):
    tap(app, "return")
    app.input.move_mouse(0, 320)
    tap(app, "left", ticks=88)
    assert places(app, KeyMovement) == [pytest.approx((16 + 4 + 14, 320), abs=0.1)]
    tap(app, "space", ticks=8)
    [(x, _)] = places(app, Lifetime)
    assert x > 80


def test_two_shots_in_one_drone_score_once(app):
    tap(app, "return")
    app.world.spawn(Transform(100, 320), Collider(14, layer="drone"))
    for _ in range(2):
        app.world.spawn(Transform(100, 320), Collider(4, touches="drone"))
    app.step()
    assert resource(app, "Score") == {"points": 1}


def test_the_title_screen_can_quit(app):
    quits = collect(app, Quit)
    tap(app, "down")
    tap(app, "return")
    assert quits == [Quit()]
