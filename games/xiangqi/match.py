"""The match's state, copied from a local referee or from a server."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine import AutoResource, EngineError, Time

from .profile import state_without_defaults
from .rules import DRAW, OPENING, UNFINISHED, Game, Position, Side, win_for

RESULTS = (UNFINISHED, DRAW, *map(win_for, Side))


@dataclass
class Clocks:
    """Each side's seconds, and whose are running down."""

    control: str
    red: float
    black: float
    running: str | None


@dataclass
class Proposal:
    """A side's offer of a `draw`, `takeback` or `rematch`."""

    what: str
    side: str
    swap: bool = False
    """Whether a rematch is to be with the sides swapped."""

    def __state__(self) -> dict[str, Any]:
        return state_without_defaults(self, "swap")


@dataclass
class Match(AutoResource):
    """All the moves and the result. Stepping back on the board does not change it."""

    fen: str = OPENING.fen
    moves: list[str] = field(default_factory=list)  # in ICCS
    result: str = UNFINISHED
    reason: str | None = None
    offer: Proposal | None = None
    clock: Clocks | None = None
    _game: Game = field(default_factory=Game, repr=False)

    @property
    def game(self) -> Game:
        """The moves with their positions."""
        return self._game

    @property
    def turn(self) -> Side:
        """The side to move."""
        return self._game.position.turn

    @property
    def finished(self) -> bool:
        """Whether there is a result."""
        return self.result != UNFINISHED

    def follow(self, state: Mapping[str, Any], game: Game | None = None) -> None:
        """Copy a referee's state. Without its `game`, the moves lead from the opening."""
        import msgspec

        try:
            message = msgspec.convert(state, _State)
        except msgspec.ValidationError as error:
            raise EngineError(str(error)) from None
        game = game or Game(OPENING, message.moves)
        if (
            Position.from_fen(message.fen).board != game.position.board
            or message.result not in RESULTS
        ):
            raise EngineError("its moves, position and result do not agree")
        self._game, self.fen, self.moves = game, game.position.fen, list(map(str, game.moves))
        self.result, self.reason = message.result, message.reason
        self.offer, self.clock = message.offer, message.clock


@dataclass
class _State:
    """The fields that are read from a `state` message."""

    fen: str
    moves: list[str]
    result: str
    reason: str | None = None
    offer: Proposal | None = None
    clock: Clocks | None = None


def run_clock(match: Match, time: Time) -> None:
    """Run the displayed clock between two states. Only the referee ends a game on time."""
    if (clock := match.clock) and clock.running in tuple(Side):
        setattr(clock, clock.running, max(getattr(clock, clock.running) - time.dt, 0))
