"""A project's own modules that have the names of the engine's."""

import subprocess
import sys

import pytest

from engine import write_atomically
from engine.loading.clashes import ADDED_LATER
from tests.command import engine

HEADLESS = ("--headless", "--ticks", 1)


def write(folder, files):
    for name, text in files.items():
        write_atomically(folder / name, text.encode())


def python(folder, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("file", ["audio.py", "audio/__init__.py"])
def test_a_plugin_that_a_built_in_one_hides_is_reported(tmp_path, file):
    write(tmp_path, {f"plugins/{file}": "", "game.py": "def plugin(app): ..."})
    done = engine("run", "game.py", *HEADLESS, cwd=tmp_path)
    assert done.returncode == 0
    assert f"{tmp_path / 'plugins' / file} has the name of the built-in" in done.stderr


@pytest.mark.parametrize("layout", ["{}.py", "{}/__init__.py"])
def test_the_projects_plugin_wins_over_one_that_was_added_later(tmp_path, layout):
    names = ", ".join(ADDED_LATER)
    mine = "def plugin(app): print('mine')"
    write(tmp_path, {f"plugins/{layout.format(name)}": mine for name in ADDED_LATER})
    game = f"from plugins import {names}\ndef plugin(app): app.use({names})"
    test = "import game\ndef test_mine(): assert 'mine' in game.tiles.plugin.__code__.co_consts"
    write(tmp_path, {"game.py": game, "tests/test_game.py": test})
    done = engine("run", "game.py", *HEADLESS, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("mine\n" * len(ADDED_LATER), "")
    assert "1 passed" in python(tmp_path, "-P", "-m", "pytest")


@pytest.mark.parametrize(
    "first", ["", pytest.param("import plugins.netplay.command", marks=pytest.mark.slow)]
)
def test_the_engines_own_code_keeps_the_built_in_plugins(tmp_path, first):
    write(tmp_path, {f"plugins/{name}.py": "MINE = True" for name in ADDED_LATER})
    write(tmp_path, {"game.py": "from plugins import netplay, tiles\ndef plugin(app): ..."})
    program = f"""{first}
from engine import find_game, load
from engine.cli.main import main
mine = find_game("game.py").module
for name in ("platformer", "topdown"):
    load(name).step(2)
assert mine.netplay.MINE and mine.tiles.MINE and main(["--help"]) == 0
"""
    python(tmp_path, "-P", "-c", program)


@pytest.mark.parametrize("module", ["engine.py", "engine/__init__.py"])
def test_pytest_works_in_an_unrelated_project_with_its_own_engine(tmp_path, module):
    test = "import engine\ndef test_power(): assert engine.HORSEPOWER == 90"
    others = {"plugins/audio.py": "", "race.replay": "another program's"}
    write(tmp_path, {module: "HORSEPOWER = 90", "test_car.py": test, **others})
    assert "1 passed" in python(tmp_path, "-m", "pytest")
