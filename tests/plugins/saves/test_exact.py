"""The fast path gives what msgspec gives, or declines."""

import subprocess
import sys
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

import msgspec
import pytest

from plugins.saves.exact import InexactError, converter


class Mode(Enum):
    EASY = "easy"
    HARD = "hard"


@dataclass(frozen=True)
class Run:
    mode: Mode
    seconds: float = 0.0


@dataclass
class Record:
    runs: list[Run] = field(default_factory=list)
    best: dict[str, int] = field(default_factory=dict)
    last: Run | None = None
    side: Literal["red", "black"] = "red"
    sound: bool = True


@dataclass
class Tree:
    branches: "list[Tree]" = field(default_factory=list)


@pytest.mark.parametrize(
    "data",
    [
        {},
        {"runs": [{"mode": "hard", "seconds": 1.5}, {"mode": "easy"}], "unknown": 1},
        {"best": {"one": 3}, "last": {"mode": "easy"}, "side": "black", "sound": False},
    ],
)
def test_exact_values_are_converted_as_msgspec_does(data):
    record = converter(Record, reading=True)(data)
    assert record == msgspec.convert(data, Record)
    assert converter(Record, reading=False)(record) == msgspec.to_builtins(record)


@pytest.mark.parametrize(
    "data",
    [{"sound": 1}, {"best": {"a": 1.0}}, {"last": {}}, {"last": {"mode": []}}, {"side": "blue"}],
)
def test_other_data_is_declined(data):
    with pytest.raises(InexactError):
        converter(Record, reading=True)(data)


@pytest.mark.parametrize(
    "record", [Record(runs=(Run(Mode.EASY),)), Record(best={1: 1}), Record(last=Run("easy"))]
)
def test_other_values_are_declined(record):
    with pytest.raises(InexactError):
        converter(Record, reading=False)(record)


@pytest.mark.parametrize("hint", [list, set[int], dict[int, int], int | str, Tree])
def test_other_annotations_are_declined(hint):
    with pytest.raises(InexactError):
        converter(hint, reading=True)


def test_a_game_that_keeps_plain_values_imports_neither_msgspec_nor_snapshots(tmp_path):
    program = """
import dataclasses, pathlib, sys
from engine import App, Outside
from plugins import saves
Record = dataclasses.make_dataclass("Record", [("runs", int, 0)])
for expected in (0, 1):
    with App() as app:
        app.world.resource(Outside).user_folder = pathlib.Path(sys.argv[1])
        record = saves.keep(app, Record)
        assert record.runs == expected
        record.runs += 1
        app.step()
assert not {"msgspec", "engine.snapshots"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
