"""Piece codes: the number that identifies each piece for a whole game."""

from collections import Counter
from dataclasses import dataclass

from .rules import Game, Position, Side

KINDS = "KRCNBAP"  # the FEN letters of the tens 1 to 7
RED = 200


@dataclass
class Piece:
    """Hundreds: 0 Black, 2 Red. Tens: the kind. Units: among its like, from the left at the start.

    The kinds are 1 general, 2 chariot, 3 cannon, 4 horse, 5 elephant, 6 advisor and 7 soldier, so
    Black's back rank opens as 20 40 50 60 10 61 51 41 21.
    """

    code: int

    @property
    def side(self) -> Side:
        """Whose it is."""
        return Side.RED if self.code >= RED else Side.BLACK

    @property
    def kind(self) -> str:
        """Its FEN letter, as a capital."""
        return KINDS[self.code // 10 % 10 - 1]


def codes_by_point(game: Game) -> dict[int, int]:
    """Return the code of the piece on each occupied point, after the game's last move."""
    codes = _first_codes(game.start)
    for source, target in game.moves:
        codes[target] = codes.pop(source)
    return codes


def _first_codes(start: Position) -> dict[int, int]:
    """Number like pieces as Red sees them: from the left, and on one file from the top."""
    codes, seen = {}, Counter[str]()
    for point in sorted(range(90), key=lambda point: (point % 9, -point)):
        if side := start.side_at(point):
            letter = start.board[point]
            tens = KINDS.index(letter.upper()) + 1
            codes[point] = RED * (side is Side.RED) + 10 * tens + seen[letter]
            seen[letter] += 1
    return codes
