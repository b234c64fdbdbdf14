"""Crashes in a window, and the viewer."""

import shlex
from pathlib import Path

import pygame
import pytest

from engine.replay.player import Player
from engine.replay.reading import read_replay
from engine.replay.viewer import Viewer
from engine.testing import tap
from engine.window.loop import Tool


@pytest.fixture
def unseen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.quit()


@pytest.mark.parametrize("stage", ["START", "UPDATE", "DRAW"])
def test_a_crash_leaves_a_replay_that_repeats_it_until_it_is_mended(project, unseen, stage):
    source = f"""
        def fail(time: Time):
            if time.tick >= {0 if stage == "START" else 3}:
                raise LookupError("lost")
    """
    project.game(source, "my game.py", **{stage: "fail"})
    crashed = project.engine("run", "my game.py")
    _, _, command = crashed.err.rpartition("to see it again: engine ")
    path = Path(shlex.split(command)[1])
    assert crashed.status == 1 and path.parent == project.folder / "user/my game/crashes"

    for flags in (["--headless"], []):
        again = project.engine(*shlex.split(command), *flags)
        assert again.status == 1 and "LookupError: lost" in again.err and stage in again.err
    project.game(name="my game.py")
    assert "no longer fails" in project.engine("replay", path, "--headless").out


def test_a_refusal_to_start_leaves_no_replay(project, unseen):
    project.game("def refuse():\n    raise EngineError('bad level')", START="refuse")
    assert "engine replay" not in project.engine("run", "game.py").err


def test_a_crash_caused_by_a_real_keyboard_and_mouse_is_repeated(project, desktop):
    source = """
        def fail(keys: Input, dots: Query[Dot]):
            if keys.pressed("mouse_left"):
                Path("crash.txt").write_text(words := f"{dots.single().x} {keys.mouse}")
                raise LookupError(words)
    """
    project.game(source, UPDATE="fail")
    window = desktop.run(Path("game.py").absolute())
    window.key("Right", times=3)
    window.click((20, 30))
    assert window.process.wait(60) == 1
    words = (project.folder / "crash.txt").read_text()
    (path,) = (project.folder / "user").rglob("*.replay")
    assert not words.startswith("0.0") and words.endswith("(20.0, 30.0)")
    assert f"LookupError: {words}" in project.engine("replay", path, "--headless").err


def watch(script, first=0):
    """Show run.replay. `script(viewer)` yields the keys to press, once a frame."""
    errors = []
    with Player(read_replay(Path("run.replay"))) as player:
        viewer = Viewer(player, errors.append, first)
        steps = script(viewer)

        class Hands(Tool):
            def draw(self, frame):
                for key in next(steps, [pygame.K_ESCAPE]):
                    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))

        viewer.tools.append(Hands())
        viewer.run()
    assert next(steps, "over") == "over"
    return errors


def test_the_viewer_pauses_steps_and_changes_speed_and_its_keys_miss_the_game(project, unseen):
    project.game()
    project.record(lambda app: app.step(5000))

    def script(viewer):
        while viewer.player.tick < 1000:
            yield []
        yield [pygame.K_SPACE]
        tick = viewer.player.tick
        yield from [[]] * 3
        assert viewer.player.tick == tick
        yield [pygame.K_RIGHT, pygame.K_RIGHT]
        assert viewer.player.tick == tick + 2
        yield [pygame.K_F3]
        yield [pygame.K_F6]  # the inspector's own step
        assert viewer.player.tick == tick + 3
        yield [pygame.K_UP] * 9 + [pygame.K_DOWN, pygame.K_SPACE]
        assert viewer.speed == 32 and viewer.player.tick > tick + 4
        assert viewer.app.state()["entities"]["1"]["Dot"]["x"] == 0

    assert watch(script, first=1000) == []


def test_the_viewer_stops_at_a_difference_and_can_go_on(project, unseen):
    project.game()
    project.record(lambda app: tap(app, "right", ticks=500))
    project.game("STRIDE = 2.0")

    def script(viewer):
        while not viewer.paused:
            yield []
        yield []
        assert viewer.player.tick == 1 and viewer.problem.endswith("recording at tick 1")
        yield [pygame.K_RIGHT]
        assert viewer.player.tick == 2

    (error,) = watch(script, first=400)
    assert "recorded 90.0, now 120.0" in str(error)


HIDDEN_STATE = """
    def plugin(app):
        ticks = []
        app.use(walker)
        app.add(UPDATE, lambda: (ticks.append(0), setattr(app.world.get(1, Dot), "y", len(ticks))))
"""


@pytest.mark.parametrize("source", ["", HIDDEN_STATE], ids=["by snapshots", "from the start"])
def test_the_viewer_steps_backwards_and_seeks_by_its_bar(project, unseen, source):
    project.game(source)
    project.record(lambda app: tap(app, "right", ticks=629))

    def arrive(viewer, tick):
        yield []
        while viewer.player.tick != viewer.wanted:
            yield []
        dot = viewer.app.state()["entities"]["1"]["Dot"]
        assert (viewer.player.tick, dot["x"]) == (tick, 1.5 * tick)
        assert dot["y"] == (tick if source else 0)

    def script(viewer):
        viewer.paused = True
        yield from arrive(viewer, 200)
        yield [pygame.K_LEFT, pygame.K_LEFT]
        yield from arrive(viewer, 198)
        for x in (50, 7):  # of 64 pixels
            click = {"pos": (x, 46), "button": pygame.BUTTON_LEFT}
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, click))
            yield from arrive(viewer, 10 * x)

    assert watch(script, first=200) == []
