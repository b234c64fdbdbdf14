from dataclasses import dataclass

import pygame
import pytest

from engine import Events, Input, Stage, Time, Window
from engine.testing import assert_screenshot, click, collect, drag, step_until, tap
from engine.testing.screenshots import UPDATE


@dataclass(frozen=True)
class Held:
    at: tuple


def report(keys: Input, events: Events[Held]):
    if keys.held("mouse_left") or (keys.held("ctrl") and keys.held("z")):
        events.send(Held(keys.mouse))


def test_scripted_input_is_seen_tick_by_tick_and_collected(app):
    app.add(Stage.INPUT, report)
    held = collect(app, Held)
    click(app, 1, 2)
    drag(app, (0, 0), (10, 20), ticks=2)
    tap(app, "ctrl", "z", ticks=2)
    assert [event.at for event in held] == [(1, 2), (0, 0), (5, 10), *[(10, 20)] * 3]


def test_collecting_goes_on_after_a_restore(app):
    app.add(Stage.INPUT, report)
    held = collect(app, Held)
    app.step()
    start = app.snapshot()
    click(app, 1, 2)
    app.restore(start)
    click(app, 3, 4)
    assert [event.at for event in held] == [(1, 2), (3, 4)]


def test_stepping_until_a_condition_counts_the_ticks_and_has_a_limit(app):
    time = app.world.resource(Time)
    assert step_until(app, lambda: time.tick == 5, limit=5) == 5
    with pytest.raises(AssertionError, match="still false after 3 ticks"):
        step_until(app, lambda: time.tick == 9, limit=3)


def test_a_screenshot_is_stored_on_request_and_a_difference_is_drawn(app, tmp_path, monkeypatch):
    file = tmp_path / "shots" / "scene.png"
    monkeypatch.delenv(UPDATE, raising=False)
    app.insert(Window(4, 3))
    with pytest.raises(AssertionError, match="--update-screenshots"):
        assert_screenshot(app, file)
    with monkeypatch.context() as updating:
        updating.setenv(UPDATE, "1")
        assert_screenshot(app, file)
    assert_screenshot(app, file)

    app.insert(Window(4, 3, background="white"))
    with pytest.raises(AssertionError, match="12 pixels differ"):
        assert_screenshot(app, file)
    assert pygame.image.load(file.with_suffix(".diff.png")).get_at((0, 0)) == (255, 0, 255)
    assert pygame.image.load(file).get_at((0, 0)) == (0, 0, 0)
