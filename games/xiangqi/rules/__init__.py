"""The rules of xiangqi as immutable values, with no window and no engine state.

A `Position` knows which moves are legal. A `Game` adds the history, and so the result.
"""

from .game import DRAW, UNFINISHED, Game, win_for
from .points import Move, point_name, point_named
from .position import OPENING, Position, Side

__all__ = [
    "DRAW",
    "OPENING",
    "UNFINISHED",
    "Game",
    "Move",
    "Position",
    "Side",
    "point_name",
    "point_named",
    "win_for",
]
