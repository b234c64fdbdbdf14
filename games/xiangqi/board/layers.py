"""What lies on what."""

from enum import IntEnum, auto


class Layer(IntEnum):
    """From the bottom up."""

    SURFACE = auto()
    UNDER_PIECES = auto()
    TAKEN = auto()
    PIECES = auto()
    OVER_PIECES = auto()
    MOVING = auto()
