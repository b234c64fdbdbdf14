"""`engine.run`."""

import os
import subprocess
import sys

import pytest

from tests.command import engine

GAME = """
from dataclasses import dataclass
from enum import Enum
import engine
from engine import *

Mode = Enum("Mode", "CALM CRASH")

@dataclass
class Options:
    mode: Mode = Mode.CALM

def play(time: Time, options: Options, world: World, rng: Rng):
    if time.tick == 2:
        print(rng.random())
        assert options.mode is Mode.CALM, "it broke"
        world.send(Quit())

def plugin(app):
    app.add(Stage.UPDATE, play)

"""


def python(folder, ending):
    (folder / "mygame.py").write_text(GAME + ending)
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "ENGINE_USER_FOLDER": str(folder / "user")}
    command = [sys.executable, "mygame.py"]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=100)


def test_a_function_a_module_and_a_name_all_play_as_engine_run_does(tmp_path):
    ending = """if __name__ == "__main__":
    for game in (plugin, lambda app: plugin(app), __import__("__main__"), "mygame"):
        engine.run(game, seed=7, tick_rate=600)"""
    played = python(tmp_path, ending)
    expected = engine("run", "mygame.py", "--headless", "--seed", 7, cwd=tmp_path).stdout
    assert (played.stdout, played.stderr) == (expected * 4, "")


def test_a_crash_is_raised_and_leaves_a_replay(tmp_path):
    played = python(tmp_path, 'if __name__ == "__main__": engine.run(plugin, mode=Mode.CRASH)')
    assert "it broke" in played.stderr and "engine replay" in played.stderr
    (replay,) = tmp_path.rglob("*.replay")
    assert "it broke" in engine("replay", replay, "--headless", cwd=tmp_path).stderr


@pytest.mark.parametrize("command", ["run", "systems"])
def test_a_call_with_no_guard_is_explained(tmp_path, command):
    (tmp_path / "mygame.py").write_text(GAME + "engine.run(plugin)")
    assert "__main__" in engine(command, "mygame.py", cwd=tmp_path).stderr
