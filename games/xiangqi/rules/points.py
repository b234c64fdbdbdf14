"""The 90 points of the board, and the move tables of each kind of piece.

A point is `rank * 9 + file`, counted from Red's left corner. A board is 90 FEN letters in that
order, Red in capitals. Tables that differ by side are indexed by "is Red".
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from engine import EngineError

EMPTY = "."
POINTS = range(90)
NAMES = [file + rank for rank in "0123456789" for file in "abcdefghi"]
ICCS = re.compile("([a-i][0-9])-?([a-i][0-9])")
KINDS = {
    "K": "general",
    "R": "chariot",
    "C": "cannon",
    "N": "horse",
    "A": "advisor",
    "B": "elephant",
    "P": "soldier",
}

Offsets = Iterable[tuple[int, int]]
STRAIGHT = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL = ((1, 1), (1, -1), (-1, -1), (-1, 1))


def point_name(point: int) -> str:
    """Return the ICCS name of a point, such as `h2`."""
    return NAMES[point]


def point_named(name: str) -> int:
    """Return the point with an ICCS name such as `h2`."""
    return int(name[1]) * 9 + "abcdefghi".index(name[0])


class Move(NamedTuple):
    """A move between two points. `str(move)` is ICCS, such as `h2e2`."""

    source: int
    target: int

    @classmethod
    def from_iccs(cls, text: str) -> "Move":
        """Read `h2e2` or `H2-E2`."""
        found = ICCS.fullmatch(text.strip().lower())
        if not found:
            raise EngineError(
                f"{text[:20]!r} is not a move; give two points with files a-i and ranks 0-9, "
                "such as h2e2"
            )
        return cls(point_named(found[1]), point_named(found[2]))

    def __str__(self) -> str:
        return NAMES[self.source] + NAMES[self.target]

    def __repr__(self) -> str:
        return f"<Move {self}>"


def at_home(point: int, red: bool) -> bool:
    """Tell whether a point is on that side's own bank of the river."""
    return (point < 45) == red


def in_palace(point: int, red: bool) -> bool:
    """Tell whether a point is in that side's palace."""
    return 3 <= point % 9 <= 5 and (point < 27 if red else point >= 63)


def _around(point: int, offsets: Offsets) -> tuple[int, ...]:
    rank, file = divmod(point, 9)
    return tuple(
        point + up * 9 + right
        for right, up in offsets
        if 0 <= file + right < 9 and 0 <= rank + up < 10
    )


def _rays(point: int) -> tuple[tuple[int, ...], ...]:
    rays = (_around(point, ((x * n, y * n) for n in range(1, 10))) for x, y in STRAIGHT)
    return tuple(ray for ray in rays if ray)


def _horse_leaps(point: int) -> tuple[tuple[int, int], ...]:
    return tuple(
        (point + y * 9 + x, target)
        for x, y in STRAIGHT
        for target in _around(point, ((2 * x + y, 2 * y + x), (2 * x - y, 2 * y - x)))
    )


def _elephant_leaps(point: int, red: bool) -> tuple[tuple[int, int], ...]:
    targets = _around(point, ((2 * x, 2 * y) for x, y in DIAGONAL))
    return tuple(((point + target) // 2, target) for target in targets if at_home(target, red))


def _palace_steps(point: int, offsets: Offsets, red: bool) -> tuple[int, ...]:
    return tuple(target for target in _around(point, offsets) if in_palace(target, red))


def _soldier_steps(point: int, red: bool) -> tuple[int, ...]:
    sideways = () if at_home(point, red) else ((1, 0), (-1, 0))
    return _around(point, ((0, 1 if red else -1), *sideways))


RAYS = [_rays(point) for point in POINTS]

# By piece and point: pairs of the point that must be empty and the target.
LEAPS = {
    **{piece: [_horse_leaps(point) for point in POINTS] for piece in "Nn"},
    **{piece: [_elephant_leaps(point, piece == "B") for point in POINTS] for piece in "Bb"},
}

# By piece and point: the targets.
STEPS = {
    **{piece: [_palace_steps(at, STRAIGHT, piece == "K") for at in POINTS] for piece in "Kk"},
    **{piece: [_palace_steps(at, DIAGONAL, piece == "A") for at in POINTS] for piece in "Aa"},
    **{piece: [_soldier_steps(at, piece == "P") for at in POINTS] for piece in "Pp"},
}

# By point: pairs of a leg and the point from which a horse would come over it.
HORSES_ONTO = [
    tuple(
        (leg, horse)
        for _, horse in LEAPS["N"][point]
        for leg, target in LEAPS["N"][horse]
        if target == point
    )
    for point in POINTS
]

# Looking a move up is several times faster than making one.
MOVES = [[Move(source, target) for target in POINTS] for source in POINTS]
