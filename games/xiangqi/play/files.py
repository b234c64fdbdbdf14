"""Opening a record, and saving the match as one."""

import os
from datetime import datetime
from pathlib import Path

from engine import EngineError, Outside, write_atomically

from ..match import Match
from ..records import SIZE_LIMIT, Record, read_record, write_pgn
from .table import AS_RECORDED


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


def pgn_of(match: Match, tags: dict[str, str]) -> bytes:
    """Return the match as a file holds it. It reads the date, so call it through `Outside`."""
    tags = {"Date": f"{datetime.now():%Y.%m.%d}", **tags}
    if match.clock:
        tags["Clock"] = match.clock.control
    if match.reason != AS_RECORDED:
        tags.pop("Termination", None)
        tags |= {"Termination": match.reason} if match.reason else {}
    return write_pgn(Record(match.game, match.result, tags)).encode()


def save_match(outside: Outside, match: Match, tags: dict[str, str], name: str) -> str | None:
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
        write_atomically(path, pgn_of(match, tags))
        return str(path)

    return outside.fetch("saved", write)
