"""Move generation and check detection."""

from collections.abc import Iterator

from .points import EMPTY, HORSES_ONTO, LEAPS, MOVES, POINTS, RAYS, STEPS, Move

ARMY = ("kabnrcp", "KABNRCP")
CHECKERS = (tuple("knrcp"), tuple("KNRCP"))


def after(board: str, source: int, target: int) -> str:
    """Return the board with the piece on `source` moved to `target`."""
    piece = board[source]
    if source < target:
        return f"{board[:source]}{EMPTY}{board[source + 1 : target]}{piece}{board[target + 1 :]}"
    return f"{board[:target]}{piece}{board[target + 1 : source]}{EMPTY}{board[source + 1 :]}"


def reach(board: str, source: int) -> list[int]:
    """Return the points that the piece on `source` can go to, whatever becomes of its general."""
    piece = board[source]
    friends = ARMY[piece.isupper()]
    if piece in STEPS:
        return [to for to in STEPS[piece][source] if board[to] not in friends]
    if piece in LEAPS:
        leaps = LEAPS[piece][source]
        return [to for via, to in leaps if board[via] == EMPTY and board[to] not in friends]
    targets = []
    for ray in RAYS[source]:
        needs_screen = piece in "Cc"
        sliding = True
        for to in ray:
            other = board[to]
            if other == EMPTY:
                if sliding:
                    targets.append(to)
            elif needs_screen:
                needs_screen = sliding = False
            else:
                if other not in friends:
                    targets.append(to)
                break
    return targets


def in_check(board: str, red: bool) -> bool:
    """Tell whether that side's general is attacked, or faces the other general."""
    general = board.index("K" if red else "k")
    rival, horse, chariot, cannon, soldier = CHECKERS[not red]
    for ray in RAYS[general]:
        screened = False
        for point in ray:
            piece = board[point]
            if piece == EMPTY:
                continue
            if screened:
                if piece == cannon:
                    return True
                break
            if piece in (chariot, rival):
                return True
            if piece == soldier and general in STEPS[soldier][point]:
                return True
            screened = True
    for leg, point in HORSES_ONTO[general]:  # noqa: SIM110 (`any` halves the speed)
        if board[point] == horse and board[leg] == EMPTY:
            return True
    return False


def is_safe(board: str, source: int, target: int) -> bool:
    """Tell whether the mover's general is out of check after a move."""
    return not in_check(after(board, source, target), board[source].isupper())


def _pin_points(board: str, red: bool) -> set[int]:
    """Return the points that a move must leave or enter if it is to expose the general."""
    general = board.index("K" if red else "k")
    horse, shooters = ("n", "rck") if red else ("N", "RCK")
    points = {leg for leg, point in HORSES_ONTO[general] if board[point] == horse}
    points.add(general)
    for ray in RAYS[general]:
        for distance, point in enumerate(ray):
            if board[point] in shooters:
                points.update(ray[:distance])
    return points


def legal_moves(board: str, red: bool) -> Iterator[Move]:
    """Yield that side's legal moves. Only the few that could end in check are tried out."""
    friends = ARMY[red]
    checked = in_check(board, red)
    pins = _pin_points(board, red)
    for source, piece in enumerate(board):
        if piece in friends:
            moves = MOVES[source]
            risky = checked or source in pins
            for target in reach(board, source):
                if not (risky or target in pins) or is_safe(board, source, target):
                    yield moves[target]


def can_move(board: str, red: bool) -> bool:
    """Tell whether that side has a legal move. Most often the first one tried will do."""
    # Each side's own edge of the board first, where its pieces are.
    for source in POINTS if red else reversed(POINTS):
        if board[source] in ARMY[red]:
            for target in reach(board, source):
                if is_safe(board, source, target):
                    return True
    return False


def generals_face(board: str) -> bool:
    """Tell whether the generals share a file with nothing between them."""
    red, black = board.index("K"), board.index("k")
    return red % 9 == black % 9 and not board[red + 9 : black : 9].strip(EMPTY)
