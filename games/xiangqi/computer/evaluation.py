"""Static evaluation: material, piece-square tables, mobility and the safety of the generals.

A horse is worth about 400. Middlegame and endgame values are blended by the material that is left.
"""

from __future__ import annotations

import numpy as np

from .board import (
    BLOCKERS,
    BORDER,
    CANNON,
    CHARIOT,
    DIRECTIONS,
    FIRST_ADVISOR,
    FIRST_CANNON,
    FIRST_CHARIOT,
    FIRST_ELEPHANT,
    FIRST_HORSE,
    FIRST_SOLDIER,
    HORSE,
    KIND,
    LETTERS,
    SOLDIER,
    SQUARES,
    STEP_COUNTS,
    TARGETS,
)
from .memory import Memory, compiled

MIDDLEGAME = (0, 105, 105, 390, 940, 440, 45)  # by kind
ENDGAME = (0, 110, 100, 470, 980, 430, 95)
FULL_PHASE = 16  # a chariot counts 2, and a horse or a cannon 1
TEMPO = 12

# Bonuses as Red sees the board, from the edge file to the centre file. The right half mirrors them.
# Each line has the middlegame's five and then the endgame's, and the last line is Red's back rank.
_PLACES = {
    "K": """
          0   0   0 -75 -60      0   0   0 -22 -12
          0   0   0 -42 -35      0   0   0 -10   0
          0   0   0  -8  10      0   0   0   0   8""",
    "A": """
          0   0   0  -8   0      0   0   0   0   0
          0   0   0   0  12      0   0   0   0   8
          0   0   0   0   0      0   0   0   0   0""",
    "B": """
          0   0  -6   0   0      0   0   0   0   0
          0   0   0   0   0      0   0   0   0   0
        -14   0   0   0  18     -8   0   0   0  12
          0   0   0   0   0      0   0   0   0   0
          0   0   0   0   0      0   0   0   0   0""",
    "N": """
          0   5  10  20   0    -10   0   5  10   0
          5  25  70  40  10      0  18  38  26  12
         18  34  42  56  34      8  24  34  40  34
         14  52  44  56  44     10  30  36  40  40
          8  30  36  42  44      6  22  32  36  38
          2  22  32  30  36      2  16  26  30  32
          4  12  22  18  24     -4   8  16  20  20
          4   6  18  18   4     -8   2  10  12  10
        -14   0   4   0 -50    -16  -6   0   0 -10
        -16 -12  -4 -12 -20    -24 -14  -8 -10 -12""",
    "R": """
         16  18  14  28  26      8   8   8  12  12
         16  24  20  36  38      8  10  10  14  16
         12  18  14  30  30      6   8   8  12  14
         16  28  28  36  36     10  12  12  16  18
         16  24  22  30  30      8  12  12  14  18
         14  26  24  30  30      8  12  12  14  18
          4  16  10  24  24      4   8   6  10  14
         -6  14   8  20  14      0   4   4   8  10
          4  14   8  22 -10      0   4   4   8   4
        -22  10   4  16 -10     -6   2   2   6   2""",
    "C": """
         26  20   0 -12 -16      6   6   0  -4  -4
          8   8   0 -10 -16      2   2   0   0   0
          6   6   0 -10   4      2   2   0   0   4
          0   6   6   4  22      0   2   2   4   8
          0   2   0   4  22      0   2   2   4   8
         -2   2   8   4  22      0   2   2   6  10
          0   2   0   2  14      0   2   2   6  10
          6   4  14  14  28      0   2   4  10  14
          0   6   6   8   8      0   2   4  12  14
         -2   0   4  10   4      0   2   4  14  14""",
    "P": """
          0   0   5  15  20    -45 -40 -35 -25 -20
         35  65 105 150 165     25  45  70  95 100
         40  70 100 130 140     45  65  90 110 115
         45  65  85 100 110     60  75  90 105 110
         30  42  58  72  85     50  60  70  80  85
          4   0  22   0  38     10   0  16   0  22
          0   0   0   0  34      0   0   2   0  14
          0   0   0   0   0      0   0   0   0   0
          0   0   0   0   0      0   0   0   0   0
          0   0   0   0   0      0   0   0   0   0""",
}
HORSE_MOBILITY = np.array([-55, -28, -10, 0, 8, 15, 21, 26, 30])  # by its number of moves


def _piece_square_tables() -> np.ndarray:
    """Return each piece's value, by phase (middlegame first), side, kind and square."""
    values = np.zeros((2, 2, len(LETTERS), 256), np.int16)
    for kind, letter in enumerate(LETTERS):
        ranks = np.array(_PLACES[letter].split(), int).reshape(-1, 2, 5)[::-1]
        for point in range(9 * len(ranks)):
            rank, file = divmod(point, 9)
            value = ranks[rank, :, min(file, 8 - file)] + (MIDDLEGAME[kind], ENDGAME[kind])
            values[:, 0, kind, SQUARES[point]] = values[:, 1, kind, SQUARES[89 - point]] = value
    return values


VALUES = _piece_square_tables()


@compiled
def count(memory: Memory, first: int) -> int:
    """Return how many are left of the pair of like pieces that begins with `first`."""
    return int(memory.squares[first] != 0) + int(memory.squares[first + 1] != 0)


@compiled
def _mobility(memory: Memory, side: int) -> int:
    board, own, score = memory.board, 16 << side, 0
    for piece in range(own + FIRST_HORSE, own + FIRST_CHARIOT):
        square = memory.squares[piece]
        if square:
            moves = 0
            for index in range(STEP_COUNTS[side, HORSE, square]):
                to = TARGETS[side, HORSE, square, index]
                moves += board[BLOCKERS[side, HORSE, square, index]] == 0 and not board[to] & own
            score += HORSE_MOBILITY[moves]
    for piece in range(own + FIRST_CHARIOT, own + FIRST_CANNON):
        square = memory.squares[piece]
        if square:
            score -= 28
            for direction in DIRECTIONS:
                at = square + direction
                while board[at] == 0:
                    score += 4
                    at += direction
    return score


@compiled
def _attack(memory: Memory, side: int) -> int:
    """Score the pressure of `side` on the other general. It grows with the number of attackers."""
    board, own, other = memory.board, 16 << side, 32 >> side
    general = np.int64(memory.squares[other])
    force = 0  # of the pieces across the river, and more for those near the general
    for piece in range(own + FIRST_HORSE, own + 16):
        square, kind = np.int64(memory.squares[piece]), KIND[piece]
        if square and (square >= 128) == (side == 0):
            is_near = abs((square >> 4) - (general >> 4)) + abs((square & 15) - (general & 15)) <= 4
            if kind == SOLDIER:
                force += 2 if is_near else 0
            else:
                force += 2 if kind == CANNON else 2 + (kind == CHARIOT) + int(is_near)
    chariots, cannons = count(memory, own + FIRST_CHARIOT), count(memory, own + FIRST_CANNON)
    support = 2 * chariots + cannons + count(memory, own + FIRST_HORSE) - 1
    score = 0
    for direction in DIRECTIONS:  # pieces lined up with the general
        at, screens, is_file = general + direction, 0, abs(direction) == 16
        while board[at] != BORDER and screens < 3:
            piece = board[at]
            if piece:
                if piece & own and KIND[piece] == CANNON:
                    if screens == 0 and abs(at - general) > 2 * abs(direction):
                        score += support * (22 if is_file else 9)  # nothing may come between
                        force += 2
                    elif screens == 2:
                        score += support * 4  # both screens are pinned
                        force += 1
                        centre = board[general + direction]
                        if is_file and centre & other and KIND[centre] == HORSE:
                            score += 50
                elif piece & own and KIND[piece] == CHARIOT and screens == 1:
                    score += 12
                screens += 1
            at += direction
    no_advisors = 2 - count(memory, other + FIRST_ADVISOR)
    no_elephants = 2 - count(memory, other + FIRST_ELEPHANT)
    score += no_advisors * (chariots * chariots * 7 + count(memory, own + FIRST_HORSE) * 8)
    score += no_elephants * cannons * 14
    return score + min(force * force, 170) * (3 + 3 * no_advisors + 2 * no_elephants) // 7


@compiled
def _winning_chances(memory: Memory, side: int) -> int:
    """Return in sixteenths how much of an advantage `side` can turn into a win, in an endgame."""
    own, other = 16 << side, 32 >> side
    soldiers = 0
    for piece in range(own + FIRST_SOLDIER, own + 16):
        square = memory.squares[piece]
        soldiers += square != 0 and square >> 4 != (12, 3)[side]  # useless on the last rank
    chariots = count(memory, own + FIRST_CHARIOT)
    horses, cannons = count(memory, own + FIRST_HORSE), count(memory, own + FIRST_CANNON)
    if chariots + horses + cannons + soldiers == 0:
        return 0
    guards = count(memory, other + FIRST_ADVISOR) + count(memory, other + FIRST_ELEPHANT)
    attack = 6 * chariots + 3 * (horses + cannons) + 2 * soldiers
    defence = 5 * count(memory, other + FIRST_CHARIOT) + 3 * guards // 2
    defence += 2 * (count(memory, other + FIRST_HORSE) + count(memory, other + FIRST_CANNON))
    if attack == 3 and cannons and count(memory, own + FIRST_ADVISOR) == 0:
        return 1  # a lone cannon needs a screen
    if attack > defence:
        return 16
    return 3 if attack <= 6 else 7 if attack <= 8 else 12


@compiled
def evaluate(memory: Memory) -> int:
    """Return how good the position is for the side to move."""
    middlegame = endgame = phase = 0
    for side in range(2):
        own, sign = 16 << side, 1 - 2 * side
        early = late = _mobility(memory, side)
        for piece in range(own, own + 16):  # square 0, of the captured, is worth nothing
            early += VALUES[0, side, KIND[piece], memory.squares[piece]]
            late += VALUES[1, side, KIND[piece], memory.squares[piece]]
        cannons, attack = count(memory, own + FIRST_CANNON), _attack(memory, side)
        late += 10 * cannons * (count(memory, own + FIRST_ADVISOR) - 1)  # as screens
        middlegame += sign * (early + attack)
        endgame += sign * (late + attack * 2 // 3)
        phase += 2 * count(memory, own + FIRST_CHARIOT) + count(memory, own + FIRST_HORSE) + cannons
    score = int((middlegame * phase + endgame * (FULL_PHASE - phase)) / FULL_PHASE)
    if phase <= 7:
        score = int(score * _winning_chances(memory, int(score < 0)) / 16)
    score = int(score * (220 - max(memory.quiet[memory.length], 20)) / 200)  # the move limit nears
    return (-score if memory.side else score) + TEMPO
