"""Which side loses by a repetition, by a simplified form of the Asian rules."""

from collections.abc import Sequence

from .moves import ARMY, after, is_safe, reach
from .points import EMPTY, POINTS, Move, at_home
from .position import Position, Side


def judge_cycle(positions: Sequence[Position], moves: Sequence[Move]) -> tuple[Side | None, str]:
    """Return the side that loses by a cycle, or None for a draw, and the reason.

    `moves[i]` leads from `positions[i]` to `positions[i + 1]`.
    """
    violations = {"perpetual check": _always_checks, "perpetual chase": _always_chases}
    for violation, is_guilty in violations.items():
        guilty = [side for side in Side if is_guilty(side, positions, moves)]
        if len(guilty) == 1:
            return guilty[0], violation
        if guilty:
            break
    return None, "repetition"


def _always_checks(side: Side, positions: Sequence[Position], _: Sequence[Move]) -> bool:
    return all(position.in_check for position in positions if position.turn is side.other)


def _always_chases(side: Side, positions: Sequence[Position], moves: Sequence[Move]) -> bool:
    chased = set(POINTS)  # where the pieces stand that each move so far has chased
    for position, move in zip(positions, moves, strict=False):
        if position.turn is side:
            chased &= _chased_by(move, position)
        else:
            chased = {_follow(point, move) for point in chased}
        if not chased:
            return False
    return True


def _follow(point: int, move: Move) -> int:
    return move.target if point == move.source else point


def _chased_by(move: Move, position: Position) -> set[int]:
    """Return the victims of the threats that a move creates."""
    board, red = position.board, position.red_to_move
    standing = {(_follow(attacker, move), victim) for attacker, victim in _threats(board, red)}
    return {victim for _, victim in _threats(after(board, *move), red) - standing}


def _threats(board: str, red: bool) -> set[tuple[int, int]]:
    """Return the pairs of attacker and victim that count towards a chase by that side."""
    return {
        (attacker, victim)
        for attacker, piece in enumerate(board)
        if piece in ARMY[red] and piece not in "KkPp"
        for victim in reach(board, attacker)
        if _can_be_chased(board[victim], victim)
        and is_safe(board, attacker, victim)
        and _counts(board, attacker, victim)
    }


def _can_be_chased(piece: str, point: int) -> bool:
    if piece in "Pp":
        return not at_home(point, piece == "P")
    return piece not in (EMPTY, "K", "k")


def _counts(board: str, attacker: int, victim: int) -> bool:
    attacking, attacked = board[attacker].upper(), board[victim].upper()
    if (attacked == "R" and attacking != "R") or (attacked in "NC" and attacking in "AB"):
        return True
    if attacking == attacked and _can_take(board, victim, attacker):
        return False
    taken = after(board, attacker, victim)
    defenders = ARMY[board[victim].isupper()]
    return not any(taken[at] in defenders and _can_take(taken, at, victim) for at in POINTS)


def _can_take(board: str, source: int, target: int) -> bool:
    return target in reach(board, source) and is_safe(board, source, target)
