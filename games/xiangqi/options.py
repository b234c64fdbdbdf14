"""The flags of `engine run xiangqi`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from engine import EngineError, option
from plugins.net import DEFAULT_PORT

from .computer.levels import level_numbered
from .profile import state_without_defaults

LOCAL_FLAGS = ("local", "fen", "moves", "open", "opponent", "computer")
MAX_THINK = 3600  # seconds


@dataclass
class Options:
    """Where to play, from which position, and how it looks. With none given, a menu asks."""

    local: bool = option(False, "two players at this board")
    host: int | None = option(
        None, f"host a game (PORT is {DEFAULT_PORT} if left out)", metavar="PORT", bare=DEFAULT_PORT
    )
    bind: str = option("0.0.0.0", "the address that a hosted game listens on", metavar="ADDRESS")
    join: str | None = option(None, "join the room at ws://HOST:PORT/ROOM", metavar="URL")
    side: Literal["red", "black", "watch"] | None = option(
        None, "your side (default: red, or with --join whichever is free)"
    )
    clock: str | None = option(None, "minutes each, plus seconds a move", metavar="10+5")
    fen: str | None = option(None, "start a local game from this position")
    moves: str | None = option(None, 'start a local game after these moves, as "h2e2 h9g7"')
    open: Path | None = option(None, "a record to step through or play on")
    game: int = option(1, "which game of that record", metavar="N")
    opponent: str | None = option(None, "a UCI or UCCI program to play against", metavar="COMMAND")
    think: float = option(1.0, "the opponent's time for a move", metavar="SECONDS")
    background: str | None = option(None, "the board's surface", metavar="wood|stone|paper|FILE")
    pieces: Literal["chinese", "latin"] | None = option(None, "the lettering of the pieces")
    notation: Literal["chinese", "wxf"] | None = option(None, "the notation of the move list")
    computer: int | None = option(None, "play the computer, from 1 to 5", metavar="LEVEL")
    name: str | None = option(None, "your name in a room")
    menu: bool = option(False, "show all of a player's screens, in a headless run too")

    def __state__(self) -> dict[str, Any]:
        return state_without_defaults(self, "computer", "name", "menu")

    def __post_init__(self) -> None:
        ways = [*self._given(*LOCAL_FLAGS)[:1], *self._given("host", "join")]
        sources = [*self._given("fen", "moves")[:1], *self._given("open")]
        for flags in (ways, sources, self._given("opponent", "computer")):
            if len(flags) > 1:
                raise EngineError(f"--{flags[0]} does not go with --{flags[1]}; leave one out")
        if self.computer is not None:
            level_numbered(self.computer)
        if self.game != 1 and self.open is None:
            raise EngineError("--game picks a game from a record; give --open FILE too")
        if not 0 < self.think <= MAX_THINK:
            raise EngineError(f"--think is {self.think}; give 0.001 to {MAX_THINK} seconds")

    @property
    def plays_here(self) -> bool:
        """Whether a flag asks for a game on this machine alone."""
        return bool(self._given(*LOCAL_FLAGS))

    def _given(self, *names: str) -> list[str]:
        values = ((name, getattr(self, name)) for name in names)
        return [name for name, value in values if value is not None and value is not False]
