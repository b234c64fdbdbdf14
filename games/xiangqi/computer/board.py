"""The search's board: a padded 16 by 16 mailbox with piece lists, and its move generator.

A piece is a number: 16 to 31 for Red and 32 to 47 for Black, in the order of `LINEUP`. So
`piece & (16 << side)` tells whether it is that side's, and `BORDER` belongs to both. A move is
`source << 8 | target`.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from ..rules import Game, Move
from ..rules.points import LEAPS, POINTS, STEPS
from .memory import MAX_HISTORY, Memory, compiled

GENERAL, ADVISOR, ELEPHANT, HORSE, CHARIOT, CANNON, SOLDIER = range(7)
LETTERS = "KABNRCP"
LINEUP = "KAABBNNRRCCPPPPP"
FIRST_ADVISOR, FIRST_ELEPHANT, FIRST_HORSE, FIRST_CHARIOT, FIRST_CANNON, FIRST_SOLDIER = (
    LINEUP.index(letter) for letter in LETTERS[1:]
)
BORDER = 48
DIRECTIONS = (16, -16, 1, -1)
KIND = np.array([LETTERS.index(letter) for letter in LINEUP * 3], np.uint8)  # by piece
SQUARES = [(point // 9 + 3) * 16 + point % 9 + 3 for point in POINTS]


def _step_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the moves of the pieces that do not slide: how many, to where, and what blocks them.

    All three are indexed by side, kind and square.
    """
    counts = np.zeros((2, len(LETTERS), 256), np.uint8)
    targets, blockers = np.zeros((2, *counts.shape, 8), np.uint8)
    for letter, point in product([*STEPS, *LEAPS], POINTS):
        where = int(letter.islower()), LETTERS.index(letter.upper()), SQUARES[point]
        if letter in STEPS:
            steps = [(0, SQUARES[to]) for to in STEPS[letter][point]]
        else:
            steps = [(SQUARES[via], SQUARES[to]) for via, to in LEAPS[letter][point]]
        counts[where] = len(steps)
        for index, step in enumerate(steps):
            blockers[where][index], targets[where][index] = step
    return counts, targets, blockers


def _horse_legs() -> np.ndarray:
    """Return the offset from a horse to its leg, by `target - horse + 256`; 0 if it is no leap."""
    legs, centre = np.zeros(512, np.int8), 40
    for via, to in LEAPS["N"][centre]:
        legs[SQUARES[to] - SQUARES[centre] + 256] = SQUARES[via] - SQUARES[centre]
    return legs


STEP_COUNTS, TARGETS, BLOCKERS = _step_tables()
LEGS = _horse_legs()
ZOBRIST = np.random.default_rng(1).integers(1, 2**62, (2, len(LETTERS), 256))
BLACK_TO_MOVE = 0x2545F4914F6CDD1D


def encode(move: Move) -> int:
    """Return a move as the search writes it."""
    return SQUARES[move.source] << 8 | SQUARES[move.target]


def set_up(memory: Memory, game: Game) -> None:
    """Load a game's position, with the earlier positions that could still be repeated."""
    plies = min(game.position.quiet_plies, len(game.moves), MAX_HISTORY)
    start = game.positions[-1 - plies]
    board, squares = memory.board, memory.squares
    board[:], squares[:] = BORDER, 0
    board[[0, *SQUARES]] = 0  # square 0 is the blocker of moves that nothing can block
    key = 0 if start.red_to_move else BLACK_TO_MOVE
    for square, letter in zip(SQUARES, start.board, strict=True):
        if letter.isalpha():
            side = int(letter.islower())
            piece = (16 << side) + LINEUP.index(letter.upper())
            while squares[piece]:
                piece += 1
            board[square], squares[piece] = piece, square
            key ^= int(ZOBRIST[side, KIND[piece], square])
    memory.side, memory.length = int(not start.red_to_move), 0
    memory.keys[0], memory.checks[0], memory.quiet[0] = key, start.in_check, start.quiet_plies
    for move in game.moves[len(game.moves) - plies :]:
        make(memory, encode(move))
    memory.root = memory.length


@compiled
def is_attacked(memory: Memory, square: int, side: int) -> bool:
    """Tell whether a chariot, cannon, horse or soldier of `side` attacks a square.

    Its general counts as a chariot against the other general, which may not face it.
    """
    board, first = memory.board, 16 << side
    for direction in DIRECTIONS:
        at = square + direction
        while board[at] == 0:
            at += direction
        piece = board[at]
        if piece == BORDER:
            continue
        if piece & first:
            kind = KIND[piece]
            if kind == CHARIOT or (kind == GENERAL and board[square] == 32 >> side):
                return True
            if kind == SOLDIER and at == square + direction:
                has_crossed = (at >= 128) == (side == 0)
                if direction == 32 * side - 16 or (abs(direction) == 1 and has_crossed):
                    return True
        at += direction
        while board[at] == 0:
            at += direction
        if first + FIRST_CANNON <= board[at] < first + FIRST_SOLDIER:
            return True
    for piece in range(first + FIRST_HORSE, first + FIRST_CHARIOT):
        horse = np.int64(memory.squares[piece])
        leg = LEGS[square - horse + 256]
        if leg and board[horse + leg] == 0:
            return True
    return False


@compiled
def is_defended(memory: Memory, move: int) -> bool:
    """Tell whether the opponent could capture on a move's target after it. Pins are ignored."""
    board, source, target, side = memory.board, move >> 8, move & 255, 1 - memory.side
    mover, board[source] = board[source], 0
    found = is_attacked(memory, target, side)
    if not found and (target >= 128) == (side == 1):
        for piece in range(16 << side, (16 << side) + FIRST_HORSE):
            kind, square = KIND[piece], memory.squares[piece]
            for index in range(STEP_COUNTS[side, kind, square]):
                if TARGETS[side, kind, square, index] == target:
                    found |= board[BLOCKERS[side, kind, square, index]] == 0
    board[source] = mover
    return found


@compiled
def generate(memory: Memory, ply: int, captures_only: bool) -> int:
    """Fill `moves[ply]` with the pseudo-legal moves, and return how many there are."""
    board, side, count = memory.board, memory.side, 0
    moves, own = memory.moves[ply], 16 << side
    for piece in range(own + 15, own - 1, -1):
        source, kind = np.int64(memory.squares[piece]), KIND[piece]
        if source == 0:
            continue
        if kind != CHARIOT and kind != CANNON:
            for index in range(STEP_COUNTS[side, kind, source]):
                to = TARGETS[side, kind, source, index]
                is_wanted = not board[to] & own and (board[to] != 0 or not captures_only)
                if is_wanted and board[BLOCKERS[side, kind, source, index]] == 0:
                    moves[count] = source << 8 | to
                    count += 1
            continue
        for direction in DIRECTIONS:
            at = source + direction
            while board[at] == 0:
                if not captures_only:
                    moves[count] = source << 8 | at
                    count += 1
                at += direction
            if kind == CANNON and board[at] != BORDER:
                at += direction
                while board[at] == 0:
                    at += direction
            if not board[at] & own:
                moves[count] = source << 8 | at
                count += 1
    return count


@compiled
def unmake(memory: Memory) -> None:
    """Take back the latest move or null move."""
    move, victim = memory.played[memory.length], memory.captured[memory.length]
    memory.length -= 1
    memory.side ^= 1
    if move:
        source, target = move >> 8, move & 255
        piece = memory.board[target]
        memory.board[source], memory.board[target] = piece, victim
        memory.squares[piece], memory.squares[victim] = source, target


@compiled
def make(memory: Memory, move: int) -> bool:
    """Play a move, or pass if it is 0. If it leaves the general in check, return False instead."""
    side, before = memory.side, memory.length
    key, victim = memory.keys[before] ^ BLACK_TO_MOVE, 0
    if move:
        source, target = move >> 8, move & 255
        piece, victim = memory.board[source], int(memory.board[target])
        memory.board[source], memory.board[target] = 0, piece
        memory.squares[piece], memory.squares[victim] = target, 0
        key ^= ZOBRIST[side, KIND[piece], source] ^ ZOBRIST[side, KIND[piece], target]
        if victim:
            key ^= ZOBRIST[1 - side, KIND[victim], target]
    memory.side, memory.length = 1 - side, before + 1
    memory.played[before + 1], memory.captured[before + 1] = move, victim
    if is_attacked(memory, memory.squares[16 << side], 1 - side):
        unmake(memory)
        return False
    memory.keys[before + 1] = key
    memory.quiet[before + 1] = memory.quiet[before] + 1 if move and not victim else 0
    memory.checks[before + 1] = is_attacked(memory, memory.squares[32 >> side], side)
    return True
