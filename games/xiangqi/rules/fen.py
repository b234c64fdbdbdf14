"""Reading and writing FEN, and refusing positions that no game could reach."""

import re
from functools import lru_cache

from engine import EngineError

from .moves import generals_face, in_check
from .points import EMPTY, KINDS, point_name

MAX_PIECES = {"K": 1, "A": 2, "B": 2, "N": 2, "R": 2, "C": 2, "P": 5}
RED_TO_MOVE = {"w": True, "r": True, "b": False}
WXF_LETTERS = str.maketrans("HEhe", "NBnb")

# Where Red's confined pieces can stand. Black's points are these, turned half a circle.
REACHABLE = {
    "K": {3, 4, 5, 12, 13, 14, 21, 22, 23},
    "A": {3, 5, 13, 21, 23},
    "B": {2, 6, 18, 22, 26, 38, 42},
    "P": {*range(27, 36, 2), *range(36, 45, 2), *range(45, 90)},
}


def read_fen(text: str) -> tuple[str, bool, int, int]:
    """Return the board, whether Red is to move, the plies since a capture and the move number."""
    try:
        return _read_fields(text.split())
    except EngineError as error:
        raise EngineError(f"impossible FEN {text[:120]!r}: {error}") from None


def write_fen(board: str, red: bool, quiet_plies: int, move_number: int) -> str:
    """Return the six fields of a FEN."""
    ranks = "/".join([_write_rank(board[start : start + 9]) for start in range(81, -1, -9)])
    return f"{ranks} {'w' if red else 'b'} - - {quiet_plies} {move_number}"


@lru_cache(maxsize=8192)  # a server writes a FEN after each move, which changes two ranks at most
def _write_rank(rank: str) -> str:
    for length in range(9, 0, -1):
        rank = rank.replace(EMPTY * length, str(length))
    return rank


def _read_fields(fields: list[str]) -> tuple[str, bool, int, int]:
    if not 2 <= len(fields) <= 6:
        raise EngineError("it needs the board, then w or b for the side to move, as in '... w'")
    board = _read_board(fields[0])
    red = RED_TO_MOVE.get(fields[1].lower())
    if red is None:
        raise EngineError(f"the side to move is w (or r) or b, not {fields[1][:10]!r}")
    counters = [field for field in fields[2:] if field != "-"]
    if len(counters) > 2 or not all(re.fullmatch("[0-9]{1,6}", field) for field in counters):
        raise EngineError("after the side to move come '- -' and two counts, as in '- - 0 1'")
    quiet_plies, move_number = map(int, counters + ["0", "1"][len(counters) :])
    for side in (True, False):
        _check_army(board, side)
    if generals_face(board):
        raise EngineError("the generals face each other")
    if in_check(board, not red):
        raise EngineError(f"{'Black' if red else 'Red'} is in check, but is not the side to move")
    return board, red, quiet_plies, max(move_number, 1)


def _read_board(text: str) -> str:
    if stranger := re.search("[^1-9/rnbakcpheRNBAKCPHE]", text):
        raise EngineError(f"{stranger[0]!r} is no piece; use rnbakcp, with Red in capitals")
    spread = re.sub("[1-9]", lambda run: EMPTY * int(run[0]), text.translate(WXF_LETTERS))
    ranks = spread.split("/")[::-1]
    if len(ranks) != 10:
        raise EngineError(f"it has {len(ranks)} ranks, not 10")
    for number, rank in enumerate(ranks):
        if len(rank) != 9:
            raise EngineError(f"rank {number} has {len(rank)} points, not 9")
    return "".join(ranks)


def _check_army(board: str, red: bool) -> None:
    side = "Red" if red else "Black"
    own_view = board if red else board[::-1].swapcase()
    if "K" not in own_view:
        raise EngineError(f"{side} has no general")
    for kind, most in MAX_PIECES.items():
        if (count := own_view.count(kind)) > most:
            raise EngineError(f"{side} has {count} {KINDS[kind]}s, and can have only {most}")
    for point, kind in enumerate(own_view):
        name = point_name(point if red else 89 - point)
        if kind in REACHABLE and point not in REACHABLE[kind]:
            raise EngineError(f"{side}'s {KINDS[kind]} can never stand on {name}")
        if kind == "P" and 27 <= point < 36 and own_view[point + 9] == "P":
            raise EngineError(f"{side} has two soldiers on file {name[0]} before the river")
