"""The platformer's own tests, which users get with the template, and what we promise about it."""

import ast

import pytest

from engine import load
from engine.check.sync_test import find_desync
from games.platformer import test_platformer as own
from games.platformer.test_platformer import *  # noqa: F403

pytest.mark.slow(own.test_both_levels_can_be_finished_and_the_best_time_is_saved)


def test_the_game_has_under_200_statements():
    sources = [file for file in own.GAME.rglob("*.py") if not file.name.startswith("test_")]
    nodes = [node for file in sources for node in ast.walk(ast.parse(file.read_bytes()))]
    assert 100 < sum(isinstance(node, ast.stmt) for node in nodes) < 200


def test_rolling_back_each_tick_changes_nothing():
    def play(app, tick):
        app.input.press("right")
        (app.input.press if tick % 20 < 10 else app.input.release)("space")

    with load("platformer", level=2) as app:
        assert find_desync(app, 30, play) is None


@pytest.mark.slow
def test_it_is_played_in_a_real_window(desktop):
    window = desktop.run("platformer", "--level", 1)
    assert window.size[0] % 384 == 0
    window.key("Escape")
    assert window.close()["resources"]["Pause"] == "ON"
