"""Games, plugins and commands from another installed package."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.command import engine

PYPROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "weather"
version = "1"

[project.entry-points]
"engine.games" = { storm = "weather.storm" }
"engine.plugins" = { wind = "weather.wind" }
"engine.commands" = { forecast = "weather.wind:forecast" }
"""
WIND = '''
from dataclasses import dataclass

@dataclass
class Wind:
    speed: int = 7

def plugin(app):
    app.insert(Wind())

def forecast(argv):
    """Tell the weather."""
    print("windy in", *argv)
    return 0
'''
STORM = "from . import wind\n\ndef plugin(app):\n    app.use(wind)\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder that the package was built into and installed in."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    (source / "pyproject.toml").write_text(PYPROJECT)
    (source / "weather").mkdir()
    for name, text in {"__init__": "", "wind": WIND, "storm": STORM}.items():
        (source / f"weather/{name}.py").write_text(text)
    uv = shutil.which("uv")
    installer = [uv, "pip"] if uv else [sys.executable, "-m", "pip"]
    python = ["--python", sys.executable] if uv else []
    subprocess.run([*installer, "install", "-q", *python, "--target", target, source], check=True)
    return str(target)


def test_its_games_and_plugins_are_listed(site, tmp_path):
    lines = engine("list", cwd=tmp_path, PYTHONPATH=site).stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert "storm game, from weather import weather.storm" in rows
    assert "wind plugin, from weather import weather.wind" in rows


def test_its_game_runs_by_name(site, tmp_path):
    flags = "--headless", "--ticks", 1, "--state", "-"
    done = engine("run", "storm", *flags, cwd=tmp_path, PYTHONPATH=site)
    assert json.loads(done.stdout)["resources"]["Wind"] == {"speed": 7}


def test_its_command_joins_the_command_line(site, tmp_path):
    assert engine("forecast", "May", cwd=tmp_path, PYTHONPATH=site).stdout == "windy in May\n"
    assert "Tell the weather." in engine("--help", cwd=tmp_path, PYTHONPATH=site).stdout
