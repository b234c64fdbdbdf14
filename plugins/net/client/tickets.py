"""The tokens of this player's seats, kept so that they outlive the program."""

import hashlib
import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

import msgspec

from engine import EngineError, write_atomically

VERSION = 1


@dataclass(frozen=True)
class Ticket:
    """A room, and the token of a seat in it."""

    room: str
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)


class Tickets:
    """One file for each place and side, so that two clients never write the same one.

    With no folder, tickets last as long as this object.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._kept: dict[str, Ticket] = {}

    def find(self, place: str, side: str) -> Ticket | None:
        """Return the ticket last kept for that side at that place."""
        name = _file_name(place, side)
        if self._folder is None or not (path := self._folder / name).exists():
            return self._kept.get(name)
        try:
            saved = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict)
            if saved.get("version") != VERSION:
                raise ValueError(f"its version is {saved.get('version')!r}, not {VERSION}")
            return msgspec.convert(saved, Ticket)
        except (OSError, ValueError) as error:
            hint = "remove it to give up that seat"
            raise EngineError(f"cannot read {path} ({error}); {hint}") from None

    def keep(self, place: str, side: str, ticket: Ticket) -> Ticket:
        """Store a ticket, in a file that only its owner can read, and return it."""
        name = _file_name(place, side)
        self._kept[name] = ticket
        if self._folder is not None:
            saved = json.dumps({"version": VERSION, **asdict(ticket)})
            write_atomically(self._folder / name, saved.encode(), mode=0o600)
        return ticket


def _file_name(place: str, side: str) -> str:
    return hashlib.sha256(f"{side} {place}".encode()).hexdigest()[:24] + ".json"
