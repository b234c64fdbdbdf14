"""The five levels of play."""

from typing import NamedTuple

from engine import EngineError


class Level(NamedTuple):
    """How far a level looks ahead, and how it errs."""

    name: str
    depth: int  # in plies
    noise: float = 0  # the standard deviation of its error in judging each move
    oversight: float = 0  # the share of its turns in which it does not look at the reply
    mate: int = 0  # it finds every mate in this many moves


LEVELS = {
    1: Level("Beginner", depth=1, noise=35, oversight=0.35),
    2: Level("Casual", depth=2, noise=30, mate=1),
    3: Level("Club", depth=4, noise=14, mate=1),
    4: Level("Strong", depth=7, noise=5, mate=2),
    5: Level("Expert", depth=60, mate=3),
}


def level_numbered(number: int) -> Level:
    """Return a level, or say which there are."""
    if number not in LEVELS:
        raise EngineError(f"the computer has no level {number!r}; give 1 to {len(LEVELS)}")
    return LEVELS[number]
