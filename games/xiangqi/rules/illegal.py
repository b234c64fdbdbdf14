"""Why a move is illegal, in a player's words."""

from .moves import after, generals_face, in_check, reach
from .points import EMPTY, KINDS, LEAPS, RAYS, Move, at_home, in_palace, point_name


def why_illegal(board: str, red: bool, move: Move) -> str:
    """Return the reason why a move is illegal. It must be known to be illegal."""
    source, target = move
    piece = board[source]
    if piece == EMPTY:
        return f"there is no piece on {point_name(source)}"
    if piece.isupper() != red:
        return f"it is {'Red' if red else 'Black'}'s turn"
    if source == target:
        return "the piece must move"
    if board[target] != EMPTY and board[target].isupper() == red:
        return f"your own {KINDS[board[target].upper()]} is on {point_name(target)}"
    if target not in reach(board, source):
        return _why_unreachable(board, source, target)
    if generals_face(after(board, source, target)):
        return "the generals would face each other"
    if in_check(board, red):
        return "the general would still be in check"
    return "the general would be in check"


def _why_unreachable(board: str, source: int, target: int) -> str:
    piece = board[source]
    kind, red = piece.upper(), piece.isupper()
    if kind in "RC":
        if not any(target in ray for ray in RAYS[source]):
            return f"a {KINDS[kind]} moves along a rank or a file"
        if kind == "C" and board[target] != EMPTY:
            return "a cannon captures over exactly one screen"
        return f"the {KINDS[kind]}'s path is blocked"
    if kind in "NB":
        for via, landing in LEAPS[piece][source]:
            if landing == target:
                how = "hobbled" if kind == "N" else "blocked"
                return f"the {KINDS[kind]} is {how} by the piece on {point_name(via)}"
    if kind in "KA" and not in_palace(target, red):
        return f"the {KINDS[kind]} cannot leave the palace"
    if kind == "B" and not at_home(target, red):
        return "an elephant cannot cross the river"
    return {
        "K": "a general moves one point along a rank or a file",
        "A": "an advisor moves one point diagonally",
        "B": "an elephant moves two points diagonally",
        "N": "a horse moves one point straight and then one diagonally",
        "P": "a soldier moves one point forward, or sideways once across the river",
    }[kind]
