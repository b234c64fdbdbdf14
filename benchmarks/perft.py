"""Counting the xiangqi move tree, beside the `cchess` package.

Both sides list the legal moves at each node, and count those of the last level without playing
them. The counts must agree.
"""

from collections.abc import Iterator
from functools import partial

from cchess import ChessBoard

from benchmarks.harness import Row, faster, in_turn
from games.xiangqi.rules import OPENING, Game, Position

DEPTH = 2
MIDDLE_GAME = "h2e2 h9g7 h0g2 i9h9 i0h0 g6g5 h0h6 b9c7 c3c4 h7i7 h6g6 i7i8 b0c2 d9e8 b2a2 i8g8"
POSITIONS = {
    "the opening": OPENING,
    "a middle game": Game(OPENING, MIDDLE_GAME.split()).position,
    "an ending": Position.from_fen("3ak4/4a4/4b1n2/2r5p/6P2/2N6/8P/4C4/4A4/2R1KAB2 w"),
}


def perft(position: Position, depth: int) -> int:
    """Return the number of lines of `depth` plies."""
    moves = position.legal_moves()
    if depth == 1:
        return len(moves)
    return sum(perft(position.play(move), depth - 1) for move in moves)


def cchess_perft(board: ChessBoard, depth: int) -> int:
    """The same in cchess. Its `move` also looks for mate, so pieces are moved without it."""
    moves = [move for move in board.create_moves() if not board.is_checked_move(*move)]
    if depth == 1:
        return len(moves)
    count = 0
    for source, target in moves:
        child = board.copy()
        child.put_fench(child.pop_fench(source), target)
        child.next_turn()
        count += cchess_perft(child, depth - 1)
    return count


def measure() -> Iterator[Row]:
    """Compare the two in each phase of a game."""
    for phase, position in POSITIONS.items():
        ours = partial(perft, position, DEPTH)
        theirs = partial(cchess_perft, ChessBoard(position.fen), DEPTH)
        if (count := ours()) != theirs():
            raise RuntimeError(f"in {phase} we count {count} lines, and cchess {theirs()}")
        work = f"Xiangqi perft {DEPTH} in {phase} ({count:,} lines), against cchess"
        our_times, their_times = in_turn(ours, theirs, rounds=5, calls=2)
        yield faster(work, our_times, their_times, target=20)
