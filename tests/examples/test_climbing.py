"""The climbing example's ladder, double jump and wall jump work from the keys."""

from pathlib import Path

import pytest
from pytest import approx

from engine import load
from engine.testing import step_until
from plugins.character import Character
from plugins.movement import Transform


@pytest.fixture
def app():
    with load(Path(__file__).parents[2] / "examples" / "climbing.py") as app:
        app.checking = True
        app.step(10)
        app.at, app.hero = app.world.query(Transform, Character).single()
        yield app


def hold(app, key, ticks):
    app.input.press(key)
    app.step(ticks)
    app.input.release(key)
    app.step()


def test_the_ladder_leads_up_through_a_ledge_and_down_again(app):
    app.at.x = 120
    hold(app, "up", 40)
    y = app.at.y
    app.step(10)
    assert app.at.y == y < 500
    hold(app, "up", 100)
    step_until(app, lambda: app.hero.on_ground)
    assert app.at.y == approx(284)
    hold(app, "down", 140)
    assert app.at.y == approx(584)


def test_a_jump_leaves_the_ladder(app):
    app.at.x = 120
    hold(app, "up", 40)
    y = app.at.y
    hold(app, "space", 18)
    assert y - app.at.y == approx(90, abs=1)


def test_there_is_one_jump_in_the_air(app):
    heights = []
    for _ in range(3):
        hold(app, "space", 18)
        heights.append(584 - app.at.y)
    assert heights[:2] == approx([90, 180], abs=1) and heights[2] < 100


def test_a_wall_jump_kicks_up_and_away(app):
    app.at.x, app.at.y = 765, 300
    app.input.press("right")
    step_until(app, lambda: app.hero.on_wall)
    y = app.at.y
    hold(app, "space", 12)
    assert app.at.x < 730 and app.at.y < y - 70
