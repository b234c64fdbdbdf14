"""What a window loads before its first frame, so that nothing is loaded during play."""

import json

import pytest

from engine.loading.preload import Needs
from tests.command import engine

GAME = """
import sys
from dataclasses import dataclass
import numpy as np
from engine import *
from engine.tools import Loop

@dataclass
class Options:
    growth: int = 0
    ask: bool = False

@kernel(large=50)
def total(values):
    return values.sum()

seen = {"progress frames": 0}
present = Loop.present

def count_and_present(loop, picture):
    seen["progress frames"] += 1
    present(loop, picture)

Loop.present = count_and_present

def play(time: Time, options: Options):
    if time.tick == 1:
        seen["at first"] = set(sys.modules), total._ready is not None
    if time.tick >= 2:
        total(np.ones(1 + options.growth))
    if time.tick == 3:
        import PIL.ImageColor
    if time.tick == 5:
        modules, compiled = seen["at first"]
        late = sorted({name.partition(".")[0] for name in set(sys.modules) - modules})
        print(__import__("json").dumps([compiled, seen["progress frames"] > 0, late]))

def plugin(app):
    app.insert(Window(64, 48))
    app.add(Stage.UPDATE, play)
    if app.world.resource(Options).ask:
        app.insert(WarmUp(lambda copy: copy.step(3)))
"""


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Gives whether the kernel was ready at once, whether progress showed, and the late imports."""
    monkeypatch.delenv("ENGINE_KERNELS", raising=False)
    (tmp_path / "game.py").write_text(GAME)

    def run(*flags):
        variables = {"SDL_VIDEODRIVER": "dummy", "ENGINE_USER_FOLDER": str(tmp_path / "user")}
        command = ("run", "game.py", "--ticks", 6, "--renderer", "cpu", *flags)
        done = engine(*command, cwd=tmp_path, **variables)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_a_small_game_imports_nothing_during_its_second_run(play):
    assert "PIL" in play()[2]
    assert play() == [False, False, []]


@pytest.mark.slow
def test_a_game_that_grew_has_its_kernels_from_the_start_of_the_next_run(play):
    assert play("--growth", 60)[:2] == [False, False]
    assert play("--growth", 60) == [True, True, []]
    play()  # new options are taken to need them too, until a run shows otherwise
    assert play() == [False, False, []]


@pytest.mark.slow
def test_a_game_can_ask_for_its_kernels_on_its_first_run(play):
    assert play("--growth", 60, "--ask")[:2] == [True, True]


@pytest.mark.slow
def test_a_leap_to_a_huge_scene_waits_behind_the_progress_screen(play):
    assert play("--growth", 5000)[:2] == [False, True]


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{", '{"version": 2}', '{"version": 1, "kernels": 3}', "[" * 100_000],
    ids=len,
)
def test_a_damaged_preload_file_counts_as_none(tmp_path, text):
    (tmp_path / "preload.json").write_text(text)
    assert Needs.read(tmp_path / "preload.json") == Needs()


def test_a_preload_file_cannot_have_just_any_module_imported(play, tmp_path):
    (tmp_path / "other.py").write_text("raise SystemExit('imported')")
    (tmp_path / "user/game").mkdir(parents=True)
    needs = Needs({"other:total": ["[]"]}, {"": True}, ["other", "engine.__main__"])
    (tmp_path / "user/game/preload.json").write_bytes(bytes(needs))
    assert play()[0] is False
