"""Rooms in SQLite, and the game clock, which runs only while moves can be stored."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import msgspec

from engine import EngineError
from plugins.net.referee import Referee
from plugins.net.server.room import Room

SCHEMA_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Room")
SCHEMA = (
    "CREATE TABLE server (referee TEXT NOT NULL, uptime REAL NOT NULL)",
    """CREATE TABLE rooms (
        name TEXT PRIMARY KEY,
        referee TEXT NOT NULL,
        seats TEXT NOT NULL,
        revision INTEGER NOT NULL,
        oldest_fresh INTEGER NOT NULL
    )""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
SAVE_ROOM = """
    INSERT INTO rooms VALUES (?1, ?2, ?3, ?4, ?5)
    ON CONFLICT (name) DO UPDATE SET referee = ?2, seats = ?3, revision = ?4, oldest_fresh = ?5
"""
REWRITE_ROOM = """
    INSERT INTO rooms SELECT * FROM rooms WHERE name = ?
    ON CONFLICT (name) DO UPDATE SET revision = revision
"""
SLOW_SECONDS = 0.25
"""A read or write that takes longer is an outage: nobody's move is heard meanwhile."""
RECOVERY_SECONDS = 3
"""How long the clock stays stopped after the last failure, so that clients can come back."""


class Store:
    """The rooms of one game, in a file, or in memory if `path` is None."""

    def __init__(self, path: Path | None, rules: type[Referee]) -> None:
        self.rules = rules
        self._epoch = 0.0
        self._stopped_at: float | None = None
        """The clock's reading while storage fails."""
        self._failed_at = 0.0
        self._unwritten: set[str] = set()
        """The rooms whose latest write failed."""
        try:
            with ExitStack() as opened:
                self._db = opened.enter_context(closing(_connect(path)))
                self._check(path)
                if path is not None:
                    _lock(opened.enter_context(closing(_connect(Path(f"{path}.lock")))), path)
                self._prepare(path)
                self._opened = opened.pop_all()
        except (sqlite3.Error, OSError) as error:
            raise EngineError(f"cannot keep games in {path}: {error}; name another file") from None

    @property
    def failing(self) -> bool:
        """Whether storage has failed and not yet recovered. A `save` is what finds that it has."""
        return self._stopped_at is not None

    def now(self) -> float:
        """Return the seconds that this database has been working, so that an outage costs none."""
        return time.monotonic() - self._epoch if self._stopped_at is None else self._stopped_at

    def load(self, name: str) -> Room | None:
        """Return the stored room of that name, if any."""
        query = "SELECT referee, seats, revision, oldest_fresh FROM rooms WHERE name = ?"
        with self._stopping_clock_on_outage():
            row = self._db.execute(query, (name,)).fetchone()
        if row is None:
            return None
        referee, seats = map(msgspec.json.decode, row[:2])
        return Room(name, self.rules.load(referee), seats, *row[2:])

    def count(self) -> int:
        """Return how many rooms have been stored. Unlike count(*), this reads no table through."""
        return self._db.execute("SELECT max(rowid) FROM rooms").fetchone()[0] or 0

    def save(self, rooms: Iterable[Room]) -> None:
        """Write the rooms and the time in one transaction, which is on disk when this returns."""
        rows = list(map(_row, rooms))
        # Writing the time alone may work while writing a room does not. A good room's write
        # must not depend on a bad one's, so those are tried again only with the time alone.
        retries = [] if rows else [(name,) for name in self._unwritten]
        self._unwritten.update(row[0] for row in rows)
        with self._stopping_clock_on_outage(), self._db:
            now = self.now()
            self._db.executemany(REWRITE_ROOM, retries)
            self._db.executemany(SAVE_ROOM, rows)
            self._db.execute("UPDATE server SET uptime = ?", (now,))
        self._unwritten -= {row[0] for row in (*rows, *retries)}
        if self._stopped_at is not None and time.monotonic() > self._failed_at + RECOVERY_SECONDS:
            self._epoch, self._stopped_at = time.monotonic() - self._stopped_at, None

    def close(self) -> None:
        """Free the file for another server."""
        self._opened.close()

    @contextmanager
    def _stopping_clock_on_outage(self) -> Iterator[None]:
        began, reading = time.monotonic(), self.now()
        try:
            yield
        except sqlite3.Error:
            self._stopped_at, self._failed_at = reading, time.monotonic()
            raise
        if (taken := time.monotonic() - began) > SLOW_SECONDS:
            self._epoch += taken

    def _check(self, path: Path | None) -> None:
        if self._is_empty():
            return
        if self._db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise EngineError(f"{path} is another program's database; name a new file")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version != SCHEMA_VERSION:
            raise EngineError(
                f"{path} has schema version {version}, and this engine reads {SCHEMA_VERSION}; "
                "upgrade the engine"
            )

    def _prepare(self, path: Path | None) -> None:
        ours = self.rules.__name__
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")
        # On macOS, fsync leaves data in the drive's cache.
        self._db.execute("PRAGMA fullfsync = ON")
        if self._is_empty():
            with self._db:
                for statement in ("BEGIN", *SCHEMA):
                    self._db.execute(statement)
                self._db.execute("INSERT INTO server VALUES (?, 0)", (ours,))
        theirs, uptime = self._db.execute("SELECT referee, uptime FROM server").fetchone()
        if theirs != ours:
            raise EngineError(f"{path} holds games of {theirs}, not {ours}; name another file")
        self._epoch = time.monotonic() - uptime

    def _is_empty(self) -> bool:
        return self._db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _connect(path: Path | None) -> sqlite3.Connection:
    if path is None:
        return sqlite3.connect(":memory:")
    path.parent.mkdir(parents=True, exist_ok=True)
    return sqlite3.connect(path, timeout=1)


def _lock(lock_file: sqlite3.Connection, path: Path) -> None:
    """Keep other servers out, with a lock that dies with us and leaves the games readable."""
    try:
        lock_file.execute("PRAGMA journal_mode = OFF")
        lock_file.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        raise EngineError(f"another server is using {path}; give each its own file") from None


def _row(room: Room) -> tuple[str, str, str, int, int]:
    referee = msgspec.json.encode(room.referee.save()).decode()
    seats = msgspec.json.encode(room.seats).decode()
    return room.name, referee, seats, room.revision, room.oldest_fresh
