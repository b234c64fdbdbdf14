"""A position: the board, the side to move, and the two move counters."""

from dataclasses import dataclass
from enum import StrEnum

from engine import EngineError

from . import moves
from .fen import read_fen, write_fen
from .illegal import why_illegal
from .points import EMPTY, POINTS, Move


class Side(StrEnum):
    """One of the two armies."""

    RED = "red"
    BLACK = "black"

    @property
    def other(self) -> "Side":
        """The opposing side."""
        return Side.BLACK if self is Side.RED else Side.RED


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """The pieces and the side to move. Make one with `from_fen`, or start from `OPENING`.

    `board[rank * 9 + file]` is a FEN letter, Red in capitals, or `.` for an empty point.
    """

    board: str
    red_to_move: bool
    quiet_plies: int  # since the last capture
    move_number: int

    @classmethod
    def from_fen(cls, text: str) -> "Position":
        """Read a FEN, whose last four fields are optional, or say why it is impossible."""
        return cls(*read_fen(text))

    @property
    def fen(self) -> str:
        """The position as a FEN of six fields."""
        return write_fen(self.board, self.red_to_move, self.quiet_plies, self.move_number)

    @property
    def turn(self) -> Side:
        """The side to move."""
        return Side.RED if self.red_to_move else Side.BLACK

    @property
    def in_check(self) -> bool:
        """Whether the side to move is in check."""
        return moves.in_check(self.board, self.red_to_move)

    @property
    def can_move(self) -> bool:
        """Whether any move is legal, which is quicker to tell than listing them."""
        return moves.can_move(self.board, self.red_to_move)

    def side_at(self, point: int) -> Side | None:
        """Return whose piece stands on a point, or None if it is empty."""
        piece = self.board[point]
        return None if piece == EMPTY else Side.RED if piece.isupper() else Side.BLACK

    def legal_moves(self) -> list[Move]:
        """Return every legal move, in a fixed order."""
        return list(moves.legal_moves(self.board, self.red_to_move))

    def play(self, move: Move | str) -> "Position":
        """Return the position after a move, given as a `Move` or in ICCS, or say why not."""
        if isinstance(move, str):
            move = Move.from_iccs(move)
        board, red = self.board, self.red_to_move
        source, target = move
        if source not in POINTS or target not in POINTS:
            raise EngineError(f"a move joins two points from 0 to 89, not {source} and {target}")
        if board[source] in moves.ARMY[red] and target in moves.reach(board, source):
            moved = moves.after(board, source, target)
            if not moves.in_check(moved, red):
                quiet_plies = self.quiet_plies + 1 if board[target] == EMPTY else 0
                return Position(moved, not red, quiet_plies, self.move_number + (not red))
        raise EngineError(f"{move} is illegal: {why_illegal(board, red, move)}")

    def __repr__(self) -> str:
        return f"Position.from_fen({self.fen!r})"


OPENING = Position.from_fen("rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w")
