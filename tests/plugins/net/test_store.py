import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from engine import EngineError
from games.xiangqi.referee import XiangqiReferee
from plugins.net.server.store import Store
from tests.plugins.net.harness import Words

SAMPLE = Path(__file__).with_name("schema-1.sql").read_text()


def database(folder, script):
    with closing(sqlite3.connect(folder / "db")) as db:
        db.executescript(script)
    return folder / "db"


def test_a_database_of_schema_1_is_still_served(tmp_path, serve, dial):
    left = dial(serve(db=database(tmp_path, SAMPLE))).join("left", token="abc")
    assert (left.token, left.state["moves"], left.state["revision"]) == ("abc", ["one"], 2)


def test_time_passes_only_while_the_database_is_served(tmp_path, monkeypatch):
    monkeypatch.setattr(time, "monotonic", lambda: seconds)
    seconds = 100
    with closing(Store(database(tmp_path, SAMPLE), Words)) as store:
        seconds += 7
        store.save([])
    seconds += 86_400
    with closing(Store(tmp_path / "db", Words)) as store:
        assert store.now() == 5007


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (SAMPLE + "PRAGMA user_version = 2", "schema version 2"),
        ("CREATE TABLE recipes (name)", "another program's database"),
    ],
    ids=["newer", "foreign"],
)
def test_a_database_that_is_not_ours_is_refused_untouched(tmp_path, script, reason):
    before = database(tmp_path, script).read_bytes()
    with pytest.raises(EngineError, match=reason):
        Store(tmp_path / "db", Words)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / "notes").write_text("Dear diary")
    for path in tmp_path / "notes", tmp_path, tmp_path / "notes" / "db":
        with pytest.raises(EngineError, match="cannot keep games in"):
            Store(path, Words)
    assert (tmp_path / "notes").read_text() == "Dear diary"


def test_another_games_database_is_refused(tmp_path):
    with pytest.raises(EngineError, match="holds games of Words"):
        Store(database(tmp_path, SAMPLE), XiangqiReferee)


def test_two_servers_cannot_share_a_file(tmp_path):
    with closing(Store(tmp_path / "db", Words)), pytest.raises(EngineError, match="another server"):
        Store(tmp_path / "db", Words)
