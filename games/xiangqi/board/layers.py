"""Draw order of the board, marks and pieces."""

from enum import IntEnum, auto


class Layer(IntEnum):
    """From the bottom up. Replays record the numbers, so a new layer goes at the end."""

    SURFACE = auto()
    UNDER_PIECES = auto()
    TAKEN = auto()
    PIECES = auto()
    OVER_PIECES = auto()
    MOVING = auto()
    EDITOR = auto()
