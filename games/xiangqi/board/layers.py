"""Draw order of the board, marks and pieces."""

from enum import IntEnum, auto


class Layer(IntEnum):
    """From the bottom up."""

    SURFACE = auto()
    UNDER_PIECES = auto()
    TAKEN = auto()
    PIECES = auto()
    OVER_PIECES = auto()
    ARROWS = auto()
    MOVING = auto()
    EDITOR = auto()
