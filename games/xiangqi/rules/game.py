"""A line of play and its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine import EngineError

from .points import Move
from .position import OPENING, Position, Side
from .repetition import judge_cycle

UNFINISHED = "*"
DRAW = "1/2-1/2"
QUIET_LIMIT = 100  # plies without a capture


def win_for(side: Side) -> str:
    """Return the result in which `side` has won."""
    return "1-0" if side == Side.RED else "0-1"


def shared_moves(one: Sequence[object], other: Sequence[object]) -> int:
    """Return how many moves two lines have in common at their start."""
    differences = (
        ply for ply, pair in enumerate(zip(one, other, strict=False)) if len({*pair}) > 1
    )
    return next(differences, min(len(one), len(other)))


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Game:
    """A start position and the moves played from it.

    `result` is `1-0`, `0-1`, `1/2-1/2` or `*`. `reason` is empty while the game goes on, and then
    `checkmate`, `stalemate`, `perpetual check`, `perpetual chase`, `repetition` or `move limit`.
    """

    positions: tuple[Position, ...]  # the start, and then one after each move
    moves: tuple[Move, ...]
    result: str
    reason: str

    def __init__(self, start: Position = OPENING, moves: Iterable[Move | str] = ()) -> None:
        """Check only that `moves` are legal, since a record may go on past a repetition."""
        line = tuple(Move.from_iccs(move) if isinstance(move, str) else move for move in moves)
        positions = [start]
        for move in line:
            positions.append(positions[-1].play(move))
        self._fill_in(tuple(positions), line)

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return self.positions[0]

    @property
    def position(self) -> Position:
        """The position after the last move."""
        return self.positions[-1]

    def play(self, move: Move | str) -> "Game":
        """Return the game after one more move, or say why it cannot be played."""
        if isinstance(move, str):
            move = Move.from_iccs(move)
        if self.result != UNFINISHED:
            raise EngineError(f"{move} is illegal: the game is over, by {self.reason}")
        return self.extended(move)

    def extended(self, move: Move) -> "Game":
        """Return the game after one more legal move, even past a repetition or the move limit."""
        positions = (*self.positions, self.position.play(move))
        return Game.__new__(Game)._fill_in(positions, (*self.moves, move))

    def take_back(self, plies: int = 1) -> "Game":
        """Return the game as it stood `plies` moves ago."""
        kept = len(self.moves) - plies
        if plies < 0 or kept < 0:
            raise EngineError(f"cannot take back {plies} of {len(self.moves)} moves")
        return Game.__new__(Game)._fill_in(self.positions[: kept + 1], self.moves[:kept])

    def _fill_in(self, positions: tuple[Position, ...], moves: tuple[Move, ...]) -> "Game":
        values = (positions, moves, *_judge(positions, moves))
        for name, value in zip(("positions", "moves", "result", "reason"), values, strict=True):
            object.__setattr__(self, name, value)
        return self

    def __repr__(self) -> str:
        return f"Game({self.start!r}, {[str(move) for move in self.moves]})"


def _judge(positions: tuple[Position, ...], moves: tuple[Move, ...]) -> tuple[str, str]:
    now = positions[-1]
    if not now.can_move:
        return win_for(now.turn.other), "checkmate" if now.in_check else "stalemate"
    # Nothing from before the last capture can stand again.
    plies = range(len(moves), max(len(moves) - now.quiet_plies, 0) - 1, -2)
    stood = [ply for ply in plies if positions[ply].board == now.board]
    if len(stood) >= 3:
        loser, reason = judge_cycle(positions[stood[2] :], moves[stood[2] :])
        return win_for(loser.other) if loser else DRAW, reason
    if now.quiet_plies >= QUIET_LIMIT:
        return DRAW, "move limit"
    return UNFINISHED, ""
