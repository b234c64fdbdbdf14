"""The root of the search: iterative deepening, the time limit, and the exact repetition rules.

Importing this module compiles the search, or loads it from numba's cache.
"""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ..rules import DRAW, UNFINISHED, Game, Move, win_for
from .board import encode, make, set_up, unmake
from .evaluation import evaluate
from .levels import Level
from .memory import new_memory
from .scores import INFINITY, MATE, MATE_FOUND
from .search import is_mated, search

NODES_BETWEEN_CHECKS = 30_000  # of the time; about 20 ms
LAST_ITERATION = 0.6  # no deeper search begins after this share of the time
OPENING_PLIES, OPENING_NOISE = 6, 6  # so that even the top level varies its games
WINDOW = 35  # of the aspiration search


class Verdict(NamedTuple):
    """The best move, its score for the side that plays it, and the depth that was searched."""

    move: Move
    score: int
    depth: int


class _OutOfTimeError(Exception):
    pass


class Searcher:
    """Finds moves. It keeps its transposition table from one search to the next."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._memory, self._clock = new_memory(), clock
        self._must_stop: Callable[[], bool] = lambda: False

    @property
    def nodes(self) -> int:
        """How many positions the latest search visited."""
        return int(self._memory.nodes)

    def think(
        self,
        game: Game,
        level: Level,
        seconds: float,
        rng: Random,
        is_cancelled: Callable[[], bool] = lambda: False,
    ) -> Verdict:
        """Search a position in which there is a legal move, for at most about `seconds`."""
        began, memory = self._clock(), self._memory
        set_up(memory, game)
        memory.nodes = 0
        memory.history //= 4
        moves = game.position.legal_moves()
        rulings = _rulings(game, moves)
        if mate := self._shortest_mate([move for move in moves if move not in rulings], level.mate):
            return max([mate, *(Verdict(*ruled, 1) for ruled in rulings.items())], key=_score)
        noise = max(level.noise, OPENING_NOISE * (len(game.moves) < OPENING_PLIES))
        errors = {move: round(rng.gauss(0, noise)) for move in moves}
        if rng.random() < level.oversight:
            glances = {move: rulings.get(move, self._glance(move) + errors[move]) for move in moves}
            return max((Verdict(*glance, 0) for glance in glances.items()), key=_score)

        self._must_stop = lambda: False  # the first iteration always finishes
        best = Verdict(moves[0], 0, 0)
        with suppress(_OutOfTimeError):
            for depth in range(1, level.depth + 1):
                window = WINDOW if depth > 4 else INFINITY
                while True:
                    low = alpha = max(best.score - window, -INFINITY)
                    beta = min(best.score + window, INFINITY)
                    for move in moves.copy():
                        if (score := rulings.get(move)) is None:
                            score = self._score(move, errors[move], depth, alpha, beta, moves[0])
                        if score > alpha:
                            alpha, best = score, Verdict(move, score, depth)
                            moves.insert(0, moves.pop(moves.index(move)))
                            if score >= beta:
                                break
                    if low < alpha < beta:
                        break
                    window *= 4
                self._must_stop = lambda: self._clock() - began > seconds or is_cancelled()
                is_settled = depth > 2 * (MATE - abs(best.score)) or (len(moves) == 1 and depth > 5)
                if is_settled or self._clock() - began > LAST_ITERATION * seconds:
                    break
        return best

    def _shortest_mate(self, moves: list[Move], longest: int) -> Verdict | None:
        for length in range(longest):
            for move in moves:
                make(self._memory, encode(move))
                mates = is_mated(self._memory, length, 1)
                unmake(self._memory)
                if mates:
                    return Verdict(move, MATE - 2 * length - 1, 2 * length + 1)
        return None

    def _glance(self, move: Move) -> int:
        """Score a move without looking at any reply."""
        make(self._memory, encode(move))
        score = -evaluate(self._memory)
        unmake(self._memory)
        return score

    def _score(self, move: Move, error: int, depth: int, alpha: int, beta: int, first: Move) -> int:
        """Score a root move, with the level's error. Any but the first must beat `alpha` first."""
        make(self._memory, encode(move))
        try:
            if move != first and (score := self._search(depth, alpha, alpha + 1, error)) <= alpha:
                return score
            return self._search(depth, alpha, beta, error)
        finally:
            unmake(self._memory)

    def _search(self, depth: int, alpha: int, beta: int, error: int) -> int:
        """Search the reply in slices, since compiled code cannot read the clock.

        Each slice starts again from the top, and the transposition table leads it to where the
        last one stopped.
        """
        memory, nodes = self._memory, NODES_BETWEEN_CHECKS
        if MATE_FOUND < abs(alpha) < INFINITY:  # mates are compared exactly
            error = 0
        while not self._must_stop():
            memory.node_limit = limit = memory.nodes + nodes
            score = -search(memory, depth - 1, error - beta, error - alpha, 1)
            if memory.nodes <= limit:
                return score + error * (abs(score) < MATE_FOUND)
            nodes += NODES_BETWEEN_CHECKS // 30  # so that a slice finishes at last
        raise _OutOfTimeError


def _score(verdict: Verdict) -> int:
    return verdict.score


def _rulings(game: Game, moves: list[Move]) -> dict[Move, int]:
    """Score the moves that end the game, and those to which a reply wins by repetition."""
    scores = {win_for(game.position.turn): MATE - 1, DRAW: 0}
    loss = win_for(game.position.turn.other)
    repeated = {key for key, times in Counter(p.board for p in game.positions).items() if times > 1}
    rulings = {}
    for move in moves:
        after = game.extended(move)
        if after.result != UNFINISHED:
            rulings[move] = scores.get(after.result, 1 - MATE)
        elif repeated:
            for reply in after.position.legal_moves():
                repeats = after.position.play(reply).board in repeated
                if repeats and after.extended(reply).result == loss:
                    rulings[move] = 2 - MATE
    return rulings
