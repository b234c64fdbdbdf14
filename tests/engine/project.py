"""A folder with small games in it, and `engine` run there without the cost of a new process."""

import sys
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

from engine import App
from engine.cli.main import main
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup

PRELUDE = """\
import math, os, random, sys, time as clock
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from engine import *

@dataclass
class Dot:
    x: float = 0.0
    y: float = 0.0

def spawn_dot(world: World):
    world.spawn(Dot())

def walk(dots: Query[Dot], keys: Input):
    for dot in dots:
        dot.x += keys.axis("left", "right") * STRIDE

STRIDE = 1.5
START, UPDATE, DRAW, CHECK = Stage.START, Stage.UPDATE, Stage.DRAW, Stage.CHECK

def walker(app):
    app.insert(Window(64, 48))
    app.add(START, spawn_dot)
    app.add(Stage.INPUT, walk)
"""


class Done(NamedTuple):
    status: int
    out: str
    err: str


class Project:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def game(self, source="", name="game.py", **stages):
        """Write a game: a dot that walks, and `source`, whose systems are added by stage."""
        added = "".join(f"    app.add(Stage.{stage}, {each})\n" for stage, each in stages.items())
        own = "" if "def plugin" in source else f"def plugin(app):\n    app.use(walker)\n{added}"
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"{PRELUDE}\n{dedent(source)}\n{own}", "utf-8")
        self.forget()

    def engine(self, *arguments):
        self._capsys.readouterr()
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as refusal:
            status = refusal.code
        self.forget()
        return Done(status, *self._capsys.readouterr())

    def record(self, play, path="run.replay", name="game.py", seed=0, **options):
        """Record `play(app)`, and return the last state."""
        setup = Setup(name, options, seed, 60)
        with App(seed) as app:
            recorder = Recorder(app, setup, Path(path))
            try:
                setup.install(app)
                play(app)
            finally:
                recorder.close()
            return app.state()

    def forget(self):
        """So that the next command imports the games afresh."""
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__")).startswith(str(self.folder)):
                del sys.modules[name]


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path / "user"))
    made = Project(tmp_path, capsys)
    yield made
    made.forget()
