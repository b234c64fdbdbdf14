"""A user's project, with its own `games/`, `plugins/` and `tests/`."""

import json
import subprocess
import sys

import pytest

from engine import write_atomically
from tests.command import engine

FILES = {
    "plugins/mine/__init__.py": "def plugin(app): ...",
    "games/x/parts.py": "class Part: ...",
    "games/x/__init__.py": """
from games.x.parts import Part
from plugins import mine, movement

def plugin(app):
    app.use(mine, movement)
    app.world.spawn(Part())
""",
    "tests/test_x.py": """
from games.x import Part
from engine import load

def test_the_game_has_the_classes_that_the_test_imports():
    assert len(load("games/x").world.query(Part)) == 1
""",
}


@pytest.fixture
def root(tmp_path):
    for name, text in FILES.items():
        write_atomically(tmp_path / "project" / name, text.encode())
    return tmp_path / "project"


@pytest.mark.parametrize(
    ("folder", "game"),
    [(".", "games/x"), ("..", "project/games/x"), ("games", "x"), ("games/x", ".")],
)
def test_a_game_finds_the_plugins_of_its_project_from_any_folder(root, folder, game):
    done = engine("run", game, "--headless", "--ticks", 1, "--state", "-", cwd=root / folder)
    assert done.stderr == ""
    assert json.loads(done.stdout)["entities"] == {"1": {"Part": {}}}


def test_an_init_file_that_hides_the_engines_plugins_is_named(root):
    (root / "plugins/__init__.py").touch()
    done = engine("run", "games/x", "--headless", "--ticks", 1, cwd=root)
    assert done.returncode == 1
    assert "__init__.py hides the engine's own plugins; delete" in done.stderr


def test_pytest_finds_the_projects_games_and_plugins(root):
    command = [sys.executable, "-P", "-m", "pytest"]  # -P: as the `pytest` command starts
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert "1 passed" in done.stdout
