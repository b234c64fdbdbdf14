import json
import shutil
import subprocess
import sys

import pytest

from engine import load
from engine.cli.main import main
from engine.testing import tap
from tests.command import engine

LOADED_BY_NAME = """

def test_load_finds_the_same_classes():
    from engine import load

    with load({name!r}) as app:
        assert app.world.resource(Score).points == 0
"""


@pytest.mark.parametrize("name", ["space_rocks", "games/rocks"])
def test_a_new_game_runs_and_passes_its_tests_at_once(tmp_path, name):
    assert engine("new", name, cwd=tmp_path).returncode == 0
    played = engine("run", name, "--headless", "--ticks", 5, "--state", "-", cwd=tmp_path)
    assert json.loads(played.stdout)["resources"]["Score"] == {"points": 0}

    (tests,) = (tmp_path / name).glob("test_*.py")
    tests.write_text(tests.read_text() + LOADED_BY_NAME.format(name=name))
    command = [sys.executable, "-P", "-m", "pytest", name]
    tested = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "3 passed" in tested.stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, "could not import") for name in ("my-game", "2d", "a b", "a.b", "__main__", "ﬁn")),
        ("class", "word of Python's own"),
        *((name, "would shadow") for name in ("random", "winreg", "pygame", "engine", "plugins")),
        ("games", "would shadow"),
    ],
)
def test_a_name_that_cannot_work_is_refused(tmp_path, capsys, name, cause):
    assert main(["new", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("existing", ["rocks", "rocks/notes.txt", "rocks.py"])
def test_nothing_is_written_over_or_hidden(tmp_path, existing):
    (tmp_path / existing).parent.mkdir(exist_ok=True)
    (tmp_path / existing).write_text("mine")
    assert main(["new", str(tmp_path / "rocks")]) == 1
    assert [file.read_text() for file in tmp_path.rglob("*") if file.is_file()] == ["mine"]


def test_an_empty_folder_is_filled(tmp_path):
    (tmp_path / "rocks").mkdir()
    assert main(["new", str(tmp_path / "rocks")]) == 0
    assert (tmp_path / "rocks/__init__.py").is_file()


@pytest.mark.parametrize(("key", "angle"), [("right", 0), ("down", 90), ("left", 180), ("up", -90)])
def test_the_ship_flies_nose_first(tmp_path, monkeypatch, key, angle):
    monkeypatch.setattr(sys, "path", sys.path[:])
    main(["new", str(tmp_path / f"flying_{key}")])
    with load(tmp_path / f"flying_{key}") as app:
        tap(app, key, ticks=3)
        app.step(3)
        assert app.state()["entities"]["1"]["Transform"]["angle"] == angle


@pytest.mark.slow
@pytest.mark.parametrize("template", ["platformer", "topdown"])
def test_a_template_is_a_game_of_its_own_with_its_tests(tmp_path, template):
    assert engine("new", "quest", "--template", template, cwd=tmp_path).returncode == 0
    played = engine("run", "quest", "--headless", "--ticks", 5, "--state", "-", cwd=tmp_path)
    assert json.loads(played.stdout)["resources"]["Window"]["title"] == "Quest"
    assert not [f for f in tmp_path.rglob("*.py") if f"games.{template}" in f.read_text("utf-8")]
    command = [sys.executable, "-P", "-m", "pytest", "-q"]
    found = subprocess.check_output([*command, "--collect-only"], cwd=tmp_path, text=True)
    first = found.splitlines()[0]  # this suite runs them all in the bundled game
    assert first.startswith("quest/test_quest.py::")
    subprocess.run([*command, first], cwd=tmp_path, check=True)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_passes_actionlint(tmp_path):
    main(["new", str(tmp_path / "on")])  # a word that YAML would read as true
    subprocess.run(["actionlint", tmp_path / "on/.github/workflows/build.yml"], check=True)
