import json
import os
import signal
import subprocess
import sys

import pygame
import pytest

from tests.command import ENGINE, engine

GAME = '''"""Counts upward."""
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pygame

from engine import *

print("imported")

@dataclass
class Options:
    step_by: int = option(1, "100% of a step")
    mode: Literal["calm", "crash", "misspell", "quit", "chat"] = "calm"
    port: int | None = option(None, "where to listen", bare=8765)
    level: Path | None = None
    loud: bool = False
    profile: str = "mine"

@dataclass
class Count:
    a: int = 0
    b: int = 0

def divide():
    return 1 / 0

def count(total: Count, options: Options, time: Time, keys: Input, world: World):
    total.a += options.step_by
    if time.tick == 3:
        if options.mode == "crash":
            divide()
        if options.mode == "misspell":
            keys.held("rigth")
        if options.mode == "quit":
            world.send(Quit())
        print("running", flush=True)
    total.b += options.step_by

def plugin(app):
    app.insert(Count(), Window(40, 30, background=(9, 8, 7)))
    app.add(Stage.UPDATE, count)
'''


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "counter.py").write_text(GAME)
    return tmp_path


def run(folder, *flags):
    return engine("run", "counter.py", "--headless", *flags, cwd=folder)


def test_state_on_standard_output_is_that_json_alone(folder):
    result = run(folder, "--ticks", 5, "--tick-rate", 10, "--state", "-", "--screenshot", "a/b.png")
    state = json.loads(result.stdout)
    assert (state["tick"], state["resources"]["Time"]["dt"]) == (5, 0.1)
    assert result.stderr == "imported\nrunning\n"
    assert pygame.image.load(folder / "a/b.png").get_at((39, 29)) == (9, 8, 7)


def test_a_games_options_are_flags_and_win_over_the_engines(folder):
    flags = ["--step-by", 2, "--port", "--level", "x.json", "--loud", "--profile", "fast"]
    result = run(folder, "--ticks", 1, "--state", "-", *flags)
    assert json.loads(result.stdout)["resources"]["Options"] == {
        "step_by": 2,
        "mode": "calm",
        "port": 8765,
        "level": "x.json",
        "loud": True,
        "profile": "fast",
    }
    assert "SYSTEM" not in result.stderr


def test_flags_may_come_before_the_game(folder):
    result = engine("run", "--ticks", 2, "--headless", "counter", "--state=-", cwd=folder)
    assert json.loads(result.stdout)["tick"] == 2


def test_a_games_option_before_its_name_is_explained(folder):
    result = engine("run", "--step-by", 2, "counter", cwd=folder)
    assert result.returncode == 1
    assert "options go after its name" in result.stderr


def test_help_lists_the_games_options(folder):
    text = engine("run", "counter.py", "--help", cwd=folder).stdout
    for part in ("--headless", "Counts upward.", "100% of a step (default: 1)", "calm|crash"):
        assert part in text


def test_a_game_can_end_the_run(folder):
    assert json.loads(run(folder, "--mode", "quit", "--state", "-").stdout)["tick"] == 4


def test_sys_exit_in_a_system_writes_the_results_and_keeps_its_status(folder):
    (folder / "counter.py").write_text(GAME.replace("world.send(Quit())", "raise SystemExit(7)"))
    result = run(folder, "--mode", "quit", "--state", "-", "--screenshot", "s.png")
    assert (result.returncode, json.loads(result.stdout)["tick"]) == (7, 3)
    assert (folder / "s.png").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process")
def test_ctrl_c_finishes_the_tick_and_writes_the_results(folder):
    command = [
        ENGINE,
        "run",
        "counter.py",
        "--headless",
        "--state",
        "s.json",
        "--screenshot",
        "s.png",
    ]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        assert "running\n" in iter(process.stdout.readline, "")
        process.send_signal(signal.SIGINT)
    state = json.loads((folder / "s.json").read_text())
    assert state["resources"]["Count"] == {"a": state["tick"], "b": state["tick"]}
    assert (process.returncode, (folder / "s.png").is_file()) == (130, True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_run_on_a_terminal_shows_a_progress_bar(folder):
    ours, theirs = os.openpty()
    command = [ENGINE, "run", "counter.py", "--headless", "--ticks", "999999999"]
    env = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, cwd=folder, stderr=theirs, env=env) as process:
        os.close(theirs)
        shown = b""
        while b"/999999999" not in shown:
            shown += os.read(ours, 4096)
        process.terminate()
    os.close(ours)
    assert b"ticks" in shown


def test_an_exception_shows_the_users_frames_with_the_system_and_tick(folder):
    result = run(folder, "--mode", "crash")
    frames = [line for line in result.stderr.splitlines() if line.startswith("  File")]
    assert [frame.rpartition(" in ")[2] for frame in frames] == ["count", "divide"]
    assert "ZeroDivisionError" in result.stderr
    assert "in system 'count' (UPDATE), tick 3" in result.stderr
    assert result.returncode == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run counter.py --headless --mode misspell", "did you mean 'right'?"),
        ("run counter.py --headless --mode misspell", 'keys.held("rigth")'),
        ("run counter.py --headless --mode wild", "--mode cannot be 'wild'; give calm or crash"),
        ("run counter.py --headless --step-by x", "--step-by cannot be 'x'; give a whole number"),
        ("run counter.py --headless --ticks -1", "'-1' is not a whole number"),
        ("run counter.py --headless --tick-rate 0", "the tick rate is 0"),
        ("run counter.py --headless --screenshot x.gif", "must end in one of .png"),
        ("run counter.py --headless --ticks 1 --state .", "cannot write ."),
        pytest.param(
            "run counter.py",
            "no display; add --headless",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="always has a display"),
        ),
        ("run games/mzae", "did you mean 'maze'?"),
        ("run empty.py", "has no `plugin`"),
        ("run broken.py", "SyntaxError"),
        ("run .", "is not a game; give it an __init__.py"),
        ("rnu", "did you mean 'run'?"),
    ],
)
def test_a_mistake_is_named_without_a_traceback_and_fails(folder, arguments, message):
    (folder / "empty.py").touch()
    (folder / "broken.py").write_text("def plugin(:")
    result = engine(*arguments.split(), cwd=folder)
    assert message in result.stderr
    assert "Traceback" not in result.stderr
    assert result.returncode != 0


def test_profile_prints_each_systems_calls(tmp_path):
    result = engine("run", "missile", "--headless", "--ticks", 7, "--profile", cwd=tmp_path)
    assert ["move", "MOVE", "plugins.movement", "7"] in [
        line.split()[:4] for line in result.stdout.splitlines()
    ]


def test_list_systems_help_and_version(folder):
    listed = engine("list", cwd=folder).stdout
    for part in ("counter.py", "Counts upward.", "games/maze", "games/missile", "games/xiangqi"):
        assert part in listed
    systems = engine("systems", "counter.py", cwd=folder).stdout
    assert systems.splitlines()[-1].split() == ["UPDATE", "count", "counter"]
    assert "serve" in engine("--help", cwd=folder).stdout
    assert engine("--version", cwd=folder).stdout.startswith("engine 0.")
