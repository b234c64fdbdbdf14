"""The built-in opponent: an alpha-beta search compiled by numba."""

import math
from random import Random

from engine import EngineError

from ..rules import UNFINISHED, Game, Move
from .levels import level_numbered

__all__ = ["best_move"]


def best_move(game: Game, level: int = 5, seconds: float = 1.0, *, seed: int | None = None) -> Move:
    """Return the computer's move at a level from 1 to 5, after thinking for at most `seconds`.

    It thinks in the caller's process. The first call also loads the search, or compiles it if
    this machine never has. `seed` fixes the random errors of the lower levels.
    """
    settings = level_numbered(level)
    if not 0 < seconds < math.inf:
        raise EngineError(f"the computer cannot think for {seconds} seconds; give a time above 0")
    if game.result != UNFINISHED:
        raise EngineError(f"there is no move to make: the game is over, by {game.reason}")
    from .root import Searcher

    return Searcher().think(game, settings, seconds, Random(seed)).move
