"""The game's levels, phases and resources."""

from dataclasses import dataclass
from enum import Enum, auto

from engine import EngineError, option

# Tiled maps in `assets/`, in the order of play. Add yours here.
LEVELS = ["level1.tmx", "level2.tmx"]


class Phase(Enum):
    TITLE = auto()
    PLAYING = auto()
    CLEARED = auto()  # the goal is reached, and the level stays on screen for a moment
    LEAVING = auto()  # passed through at once, so that all that belongs to the level is despawned
    WON = auto()


class Pause(Enum):
    OFF = auto()
    ON = auto()


@dataclass
class Options:
    level: int | None = option(None, "start playing this level at once", metavar="N")

    def __post_init__(self) -> None:
        if self.level is not None and not 1 <= self.level <= len(LEVELS):
            raise EngineError(f"there is no level {self.level}; give 1 to {len(LEVELS)}")


@dataclass
class Run:
    """One attempt at the game."""

    level: int = 1
    cleared: int = 0
    coins: int = 0
    seconds: float = 0


@dataclass
class Record:
    """Saved from one run of the program to the next."""

    best_seconds: float | None = None
