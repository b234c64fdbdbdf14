"""The event that emits particles."""

from dataclasses import KW_ONLY, dataclass
from math import inf

from engine import EngineError
from plugins.render import Color, rgba

MAX_PARTICLES = 100_000
"""Alive at once. Past it, the oldest make room."""


@dataclass(frozen=True)
class Burst:
    """Send this event to throw out `count` discs from a point. They shrink and fade as they fly."""

    x: float
    y: float
    count: int = 30
    color: Color | list[Color] = "orange"
    """From a list, each particle takes one at random."""
    _: KW_ONLY
    speed: float = 160
    """Each starts at a fifth of this up to all of it."""
    seconds: float = 0.6
    """Each lasts half of this up to all of it."""
    radius: float = 3
    angle: float = 0
    spread: float = 360
    """The width in degrees of the fan around `angle`."""
    gravity: float = 0
    """Pixels a second, gained downwards each second."""
    drag: float = 2
    """How quickly they slow: the speed falls by a factor of e in 1 / `drag` seconds."""
    layer: float = 0
    hud: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.count, str | tuple | list) or not 0 <= self.count <= MAX_PARTICLES:
            raise EngineError(f"a Burst's count is {self.count!r}; give 0 to {MAX_PARTICLES:,}")
        if not (0 < self.seconds < inf and self.drag >= 0):
            raise EngineError(
                f"a Burst's seconds are {self.seconds} and its drag {self.drag}; "
                "give a time above 0, and a drag of 0 or more"
            )
        if not palette_of(self):
            raise EngineError("a Burst's list of colours is empty; give at least one")


def palette_of(burst: Burst) -> list[tuple[int, int, int, int]]:
    """The channels of each of its colours."""
    return list(map(rgba, burst.color if isinstance(burst.color, list) else [burst.color]))
