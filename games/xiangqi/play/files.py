"""Opening a record, and saving the match as one."""

import os
from datetime import datetime
from pathlib import Path

from engine import EngineError, Outside, World, write_atomically

from ..match import Match
from ..records import SIZE_LIMIT, Record, read_record, write_pgn
from .table import AS_RECORDED, Annotations, Table


def open_record(outside: Outside, path: Path | str, number: int) -> Record:
    """Return a file's game `number`, counted from 1."""
    data = outside.read(path, SIZE_LIMIT)
    try:
        return read_record(data, number)
    except EngineError as error:
        raise EngineError(f"cannot open {path}: {error}") from None


def suggest_name(outside: Outside) -> str:
    """Return a file name that tells when the game was saved."""
    return outside.fetch("name", lambda: f"xiangqi-{datetime.now():%Y%m%d-%H%M%S}.pgn") or ""


def pgn_of(world: World) -> str:
    """Return the match as PGN. It reads the date, so call it through `Outside`."""
    match = world.resource(Match)
    tags = {"Date": f"{datetime.now():%Y.%m.%d}", **world.resource(Table).tags}
    if match.clock:
        tags["Clock"] = match.clock.control
    if match.reason != AS_RECORDED:
        tags.pop("Termination", None)
        tags |= {"Termination": match.reason} if match.reason else {}
    return write_pgn(Record(match.game, match.result, tags, world.resource(Annotations).tree))


def save_match(world: World, name: str) -> str | None:
    """Write a new PGN file, and return its whole path. No file is ever replaced."""

    def write() -> str:
        try:
            path = Path(os.path.expanduser(name)).absolute()
            path = path if path.suffix or path.is_dir() else path.with_suffix(".pgn")
            is_taken = path.exists()
        except OSError as error:
            raise EngineError(f"cannot write {name}: {error.strerror}") from None
        if is_taken:
            raise EngineError(f"there is already a {path}; choose another name")
        write_atomically(path, pgn_of(world).encode())
        return str(path)

    return world.resource(Outside).fetch("saved", write)
