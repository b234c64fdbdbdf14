"""Nobody's clock runs while the server cannot store a move."""

import sqlite3
import time
from contextlib import closing

import pytest

from plugins.net.server.room import Room
from plugins.net.server.store import Store
from tests.plugins.net.harness import Words

FAIL = "CREATE TRIGGER fail BEFORE {} BEGIN SELECT raise(FAIL, 'disk'); END"


@pytest.fixture
def clock(monkeypatch):
    seconds = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: seconds[0])
    return seconds


@pytest.fixture
def store(clock, tmp_path):
    with closing(Store(tmp_path / "db", Words)) as opened:
        opened.save([Room("den", Words())])
        yield opened


@pytest.fixture
def db(store, tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as connection:
        yield connection


@pytest.mark.parametrize("write", ["INSERT ON rooms", "UPDATE ON rooms", "UPDATE ON server"])
def test_the_clock_stops_from_a_failed_write_until_writes_work_again(clock, store, db, write):
    clock[0] = 10
    db.execute(FAIL.format(write))
    for rooms in ([Room("den", Words())], [], []):
        with pytest.raises(sqlite3.Error):
            store.save(rooms)
        clock[0] += 100
    db.execute("DROP TRIGGER fail")
    assert (store.now(), store.failing) == (10, True)
    store.save([])
    clock[0] += 5
    assert (store.now(), store.failing) == (15, False)


def test_the_clock_stops_when_a_room_cannot_be_read(clock, store, db):
    db.execute("ALTER TABLE rooms RENAME TO lost")
    with pytest.raises(sqlite3.Error):
        store.load("den")
    clock[0] += 100
    assert store.now() == 0


def test_a_write_that_hangs_costs_no_time(clock, store):
    store._db.set_trace_callback(lambda statement: clock.__setitem__(0, 60))
    store.save([Room("den", Words())])
    assert (clock[0], store.now()) == (60, 0)


def test_writes_reach_the_disk_itself_on_macos(store):
    assert store._db.execute("PRAGMA fullfsync").fetchone() == (1,)
