"""Game time."""

from dataclasses import dataclass

from engine.ecs.resources import AutoResource


@dataclass
class Time(AutoResource):
    """The fixed step. It owes nothing to the wall clock or the frame rate."""

    dt: float = 1 / 60
    """Seconds in a tick."""
    tick: int = 0
    """How many ticks have finished: 0 during the first."""

    @property
    def elapsed(self) -> float:
        """Seconds of game time before this tick."""
        return self.tick * self.dt
