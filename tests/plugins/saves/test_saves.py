import json
import math
import os
from dataclasses import dataclass, field, make_dataclass
from enum import Enum
from pathlib import Path

import numpy as np
import pytest

from engine import App, EngineError, Outside, load
from plugins.saves import SaveProblem, keep, save_changes

SAMPLE = Path(__file__).with_name("version-1.json")


@dataclass
class Record:
    best: int = 0
    name: str = ""


class Mode(Enum):
    EASY = "easy"
    HARD = "hard"


@dataclass
class Run:
    seconds: float = math.inf
    mode: Mode = Mode.EASY


@dataclass
class Career:
    latest: Run = field(default_factory=Run)
    runs: list[Run] = field(default_factory=list)
    by_level: dict[int, Run] = field(default_factory=dict)
    badges: set[str] = field(default_factory=set)
    home: tuple[int, int] | None = None


@pytest.fixture
def start(tmp_path):
    """Begins a run that keeps a dataclass in `tmp_path`."""

    def start(kind=Record, **options):
        app = App()
        app.world.resource(Outside).user_folder = tmp_path
        keep(app, kind, **options)
        return app

    return start


@pytest.fixture
def file(tmp_path):
    return tmp_path / "record.json"


def play(app, best=500):
    """Beats the record, and returns the record that was loaded and any problems."""
    with app:
        loaded = app.world.resource(Record).best
        app.world.resource(Record).best = best
        app.step()
        return loaded, [problem.message for problem in app.world.events(SaveProblem)]


def write(file, data, version=1):
    file.write_text(json.dumps({"version": version, "data": data}))


def read(file):
    return json.loads(file.read_bytes())


def test_what_one_run_changes_the_next_one_loads(start):
    career = Career(Run(), [Run(1.5, Mode.HARD)], {3: Run(2)}, {"象", "b"}, (4, 5))
    with start(Career) as app:
        app.insert(career)
    assert start(Career).world.resource(Career) == career


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_stored_sample_loads_however_an_editor_saved_it(start, file, encoding, line_end):
    file.write_text(f"\n{SAMPLE.read_text('utf-8')}\n", encoding, newline=line_end)
    assert start().world.resource(Record) == Record(120, "象棋")


def test_the_format_is_still_that_of_the_sample(start, file):
    with start() as app:
        app.insert(Record(np.int64(120), "象棋"))
    assert read(file) == read(SAMPLE)


def test_a_value_that_changes_each_tick_is_written_once_a_second(start, file):
    app, seen = start(), []
    for tick in range(180):
        app.world.resource(Record).best = tick + 1
        app.step()
        seen.append(read(file)["data"]["best"])
    assert sorted(set(seen)) == [1, 61, 121]


def test_nothing_is_written_while_nothing_changes(start, file, tmp_path):
    with start() as app:
        app.step(100)
        assert list(tmp_path.iterdir()) == []
        app.world.resource(Record).best = 1
        app.step(100)
        file.unlink()
        app.step(100)
    assert list(tmp_path.iterdir()) == []


def test_the_system_runs_alone(world, start, file):
    world.run(save_changes)
    app = start()
    app.insert(Record(3))
    app.world.run(save_changes)
    assert read(file)["data"]["best"] == 3


def test_a_loaded_game_has_no_files_unless_the_environment_names_a_folder(tmp_path, monkeypatch):
    game = tmp_path / "keeper.py"
    game.write_text(
        f"from {__name__} import Record, keep\ndef plugin(app):\n    keep(app, Record)\n"
    )
    home = tmp_path / "home"
    monkeypatch.delenv("ENGINE_USER_FOLDER", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    assert [play(load(game))[0] for _ in range(2)] == [0, 0]
    assert not home.exists()
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(home))
    assert [play(load(game))[0] for _ in range(2)] == [0, 500]


def test_a_field_that_the_file_lacks_gets_its_default(start, file):
    write(file, {"name": "Ada"})
    assert start().world.resource(Record) == Record(0, "Ada")


def test_unknown_fields_are_kept_at_every_depth_and_follow_their_items(start, tmp_path):
    def run(seconds, **more):
        return {"seconds": seconds, "mode": "easy", **more}

    file = tmp_path / "career.json"
    runs, levels = [run(5, car="a"), run(7, car="b")], {"1": run(1, car="c"), "2": run(2)}
    write(file, {"coins": 9, "latest": run(1, car="d"), "runs": runs, "by_level": levels})
    with start(Career) as app:
        career = app.world.resource(Career)
        career.latest.seconds = career.by_level[1].seconds = 3
        career.runs.insert(0, Run(4))
        del career.by_level[2]
    assert read(file)["data"] == {
        "coins": 9,
        "latest": run(3, car="d"),
        "runs": [run(4), *runs],
        "by_level": {"1": run(3, car="c")},
        "badges": [],
        "home": None,
    }


DAMAGED = [
    b"",
    b"\0" * 64,
    b"\xff\x80\xfe",
    SAMPLE.read_bytes()[:30],
    b"[]",
    b"[" * 100_000,
    b'{"best": 3}',
    b'{"version": 0, "data": {}}',
    b'{"version": 1, "data": {"best": "many"}}',
]


@pytest.mark.parametrize("content", DAMAGED, ids=range(len(DAMAGED)))
def test_a_damaged_file_is_set_aside_and_reported(start, file, content, capsys):
    file.write_bytes(content)
    loaded, (problem,) = play(start())
    assert loaded == 0
    assert f"{file} is damaged" in problem
    assert "record.damaged.json" in problem
    assert capsys.readouterr().err == problem + "\n"
    assert file.with_name("record.damaged.json").read_bytes() == content
    assert play(start()) == (500, [])


def test_one_damaged_file_does_not_replace_another(start, file, tmp_path):
    for content in ("first", "second"):
        file.write_text(content)
        play(start())
    assert sorted(each.read_text() for each in tmp_path.glob("*damaged*")) == ["first", "second"]


@pytest.mark.parametrize(
    ("content", "migrate", "reason"),
    [
        (b'{"version": 3, "other": "layout"}', None, "version 3, and this game reads 2"),
        (SAMPLE.read_bytes(), lambda data, n: data["typo"], "KeyError('typo')"),
        (SAMPLE.read_bytes(), lambda data, n: None, "must return the dict"),
        (SAMPLE.read_bytes(), lambda data, n: {"best": "x"}, "$.best"),
        (b" " * (2**24 + 1), None, "over the limit of 16 MB"),
    ],
    ids=["newer", "migration raises", "returns nothing", "returns the wrong type", "huge"],
)
def test_a_file_that_may_be_sound_is_left_alone(start, file, tmp_path, content, migrate, reason):
    file.write_bytes(content)
    loaded, (problem,) = play(start(version=2, migrate=migrate))
    assert loaded == 0
    assert reason in problem
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {file: content}


def test_a_file_that_cannot_be_read_is_reported(start, file):
    file.mkdir()
    assert "left alone" in play(start())[1][0]


def test_migration_takes_each_step_and_keeps_the_old_file(start, file):
    def migrate(data, version):
        return {"points": data["score"]} if version == 1 else {"best": data["points"] * 10}

    write(file, {"score": 12})
    old = file.read_bytes()
    assert play(start(version=3, migrate=migrate)) == (120, [])
    assert read(file) == {"version": 3, "data": {"best": 500, "name": ""}}
    assert file.with_name("record.version-1.json").read_bytes() == old


def test_a_full_disk_spares_the_old_file_is_told_once_and_is_tried_again(
    start, file, monkeypatch, capsys
):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    write(file, {"best": 1})
    app = start()
    app.insert(Record(2))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        app.step(200)
    assert read(file)["data"]["best"] == 1
    assert capsys.readouterr().err.count("No space left") == 1
    app.step(60)
    assert read(file)["data"]["best"] == 2


def test_a_value_that_would_not_load_again_is_refused_even_with_no_folder(app):
    keep(app, Record).best = 1.5
    with pytest.raises(EngineError, match=r"Record cannot be saved.*\$.best"):
        app.step()
    app.insert(Record())


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        (Record(), {}, "give a dataclass"),
        (make_dataclass("Bare", [("best", int)]), {}, "give each field a default"),
        (make_dataclass("Odd", [("what", object, field(default=object()))]), {}, "plain data"),
        (Career, {"name": "../career"}, "use letters"),
        (Career, {"version": 0}, "count from 1"),
        (Career, {"name": "RECORD"}, "kept already"),
        (Record, {"name": "other"}, "kept already"),
    ],
)
def test_a_mistake_is_refused_at_the_call(app, kind, options, message):
    keep(app, Record)
    with pytest.raises(EngineError, match=message):
        keep(app, kind, **options)


@pytest.mark.parametrize("spelling", ["{}.0", '"{}"'])
def test_a_whole_number_loads_however_it_is_spelt(start, file, spelling):
    version, best = spelling.format(1), spelling.format(120)
    file.write_text(f'{{"version": {version}, "data": {{"best": {best}}}}}')
    with start() as app:
        assert repr(app.world.resource(Record).best) == "120"
