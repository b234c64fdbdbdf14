"""The game's states, components and resources. Distances are in map pixels; a tile is 24."""

from dataclasses import dataclass, field
from enum import Enum, auto

from plugins.timers import Timer


class Phase(Enum):
    TITLE = auto()
    PLAYING = auto()
    OVER = auto()


class Pause(Enum):
    OFF = auto()
    MENU = auto()
    UPGRADE = auto()


@dataclass
class Hero:
    """One player's wizard. The other fields are moments, as `Time.elapsed` counts them."""

    player: int
    next_cast: float = 0
    last_dash: float = -1
    safe_until: float = 0


@dataclass
class Monster:
    damage: float


@dataclass
class Health:
    points: float
    full: float


@dataclass
class Bolt:
    damage: float


@dataclass
class Pickup:
    healing: float = 0
    score: int = 0


@dataclass
class Powers:
    """What the heroes can do. Upgrades raise it for the whole team."""

    damage: float = 1
    bolts: int = 1
    casts_per_second: float = 4
    speed: float = 105
    health: float = 5


@dataclass
class Battle:
    """The progress of one game."""

    wave: int = 0
    score: int = 0
    to_summon: int = 0
    fallen: list[int] = field(default_factory=list)  # these players are back in the next wave
    beat: Timer = field(default_factory=lambda: Timer(1, repeat=True))  # between two monsters
    lull: Timer = field(default_factory=lambda: Timer(1.5))  # after the last one
