"""Autosave: each game is copied to the player's folder, so no rematch or crash loses one."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path

from engine import AutoResource, EngineError, Events, Outside, Transient, World, write_atomically

from ..match import Match
from ..rules import UNFINISHED, Game
from .files import pgn_of
from .table import Notice

TAKE_BACK = 2  # plies at most; a game that goes back further is another, with a file of its own


@dataclass
class Archive(AutoResource, Transient):
    """The match as it was last copied, or as it began, and the file that holds the copy."""

    game: Game = field(default_factory=Game)
    result: str = UNFINISHED
    path: Path | None = None

    def update(self, world: World) -> str | None:
        """Copy the match if it has changed, and return the file's path if it is a new one."""
        match, folder = world.resource(Match), world.resource(Outside).user_folder
        if folder is None or (match.game.moves, match.result) == (self.game.moves, self.result):
            return None
        settled = self.game.moves[:-TAKE_BACK]
        goes_on = match.game.moves[: len(settled)] == settled
        self.game, self.result, before = match.game, match.result, self.path
        if not match.moves:
            self.path = None
            return None
        self.path = before if before and goes_on else _new_file(folder / "games")
        write_atomically(self.path, pgn_of(world).encode())
        return None if self.path == before else str(self.path)


@dataclass(frozen=True)
class Archived:
    """Event: the match has begun a file at this path."""

    path: str


def autosave(
    archive: Archive,
    outside: Outside,
    notice: Notice,
    archived: Events[Archived],
    world: World,
) -> None:
    """Bring the copy up to date. If that fails, say so and play on."""
    try:
        path = outside.fetch("copy", lambda: archive.update(world))
    except EngineError as error:
        notice.show(f"no copy of this game is kept: {error}")
    else:
        if path is not None:
            archived.send(Archived(path))


def _new_file(folder: Path) -> Path:
    paths = (folder / f"{datetime.now():%Y-%m-%d}-{number:03}.pgn" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))
