"""What is saved comes back the same, or is refused by the name of its field."""

from collections import Counter
from dataclasses import dataclass, field, make_dataclass
from enum import Enum, IntEnum
from typing import Any, NamedTuple

import pytest

from engine import App, EngineError, Outside
from plugins import saves
from plugins.movement import Transform

Mode = Enum("Mode", "EASY HARD")
Rank = IntEnum("Rank", "LOW HIGH")


@dataclass
class Item:
    extra: dict = field(default_factory=dict)


@dataclass
class Sword(Item):
    damage: int = 0


class Point(NamedTuple):
    x: int
    y: int


def record_of(hint, empty):
    return make_dataclass("Record", [("best", int, 0), ("bag", hint, field(default_factory=empty))])


def play(folder, kind, **changes):
    with App() as app:
        app.world.resource(Outside).user_folder = folder
        record = saves.keep(app, kind)
        vars(record).update(changes)
    return record


@pytest.mark.parametrize(
    ("hint", "empty", "value"),
    [
        (list[Item], list, [Sword(damage=3)]),
        (list[Item], list, [Item({1: 2})]),
        (dict, dict, {1: "gold"}),
        (dict, dict, {(1, 2): "gold"}),
        (dict[str, int], dict, Counter("aa")),
        (list, list, [(1, 2)]),
        (list, list, [Item()]),
        (list, list, [Mode.HARD]),
        (list, list, [Transform()]),
        (list, list, [b"raw"]),
        (list, list, [10**5000]),
        (set, set, {(1, 2)}),
        (Any, list, {1}),
        (tuple, tuple, Point(1, 2)),
        (int, int, Rank.HIGH),
        (int, int, "12"),
        (float, float, 2**53 + 1),
        (list, list, [print]),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_value_that_would_change_is_refused_and_costs_no_other(tmp_path, hint, empty, value):
    kind = record_of(hint, empty)
    play(tmp_path, kind, best=7)
    with pytest.raises(EngineError, match="bag"):
        play(tmp_path, kind, best=8, bag=value)
    assert play(tmp_path, kind) == kind(8, empty())


@pytest.mark.parametrize(
    ("hint", "empty", "value"),
    [
        (dict[int, tuple[str, Mode]], dict, {1: ("gold", Mode.HARD)}),
        (set[tuple[int, int]], set, {divmod(n, 50) for n in range(3000)}),
        (list[Point], list, [Point(1, 2)]),
        (list, list, [1, 2.5, None, {"a": [float("inf")]}]),
        (float, float, 3),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_fully_annotated_value_comes_back_equal(tmp_path, hint, empty, value):
    kind = record_of(hint, empty)
    play(tmp_path, kind, bag=value)
    play(tmp_path, kind, best=1)
    assert play(tmp_path, kind) == kind(1, value)


@pytest.mark.parametrize("hint", [Transform | None, list[tuple[int, Transform]] | None])
def test_a_columnar_class_is_refused_before_anything_is_read(tmp_path, hint):
    with pytest.raises(EngineError, match="bag may hold a Transform"):
        play(tmp_path, record_of(hint, lambda: None))


def test_one_unreadable_value_in_a_file_costs_no_other(tmp_path):
    text = '{"version": 1, "data": {"best": 7, "bag": [[1, 2]]}}'
    (tmp_path / "record.json").write_text(text)
    kind = record_of(set, set)
    assert play(tmp_path, kind) == play(tmp_path, kind) == kind(7, set())
    assert [file.read_text() for file in tmp_path.glob("*damaged*")] == [text]
