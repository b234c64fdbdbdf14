"""Things that happen after a while, or every so often."""

import math
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from engine import EngineError, Entity, Events, Query, Time, World

SLACK = 1e-3
"""In ticks. Thirty sixtieths add up to a little under 0.5, and must count as 0.5."""


@dataclass
class Timer:
    """Fires on the first tick by which `seconds` have passed.

    As a component it runs by itself. Kept in a field or resource, it runs when you `advance` it.
    """

    seconds: float
    then: object = None
    """An event to send or a state to change to, when it fires as a component."""
    _: KW_ONLY
    repeat: bool = False
    elapsed: float = 0
    done: bool = False
    """Whether it has fired for the last time."""

    def __post_init__(self) -> None:
        self._check()

    @property
    def remaining(self) -> float:
        """Seconds until it next fires, or 0 once it is done."""
        return max(self.seconds - self.elapsed, 0)

    def advance(self, dt: float) -> int:
        """Let `dt` seconds pass, and return how many times that fires the timer."""
        if self.done:
            return 0
        self.elapsed += dt
        reached = self.elapsed + dt * SLACK
        if reached < self.seconds:
            return 0
        self._check()
        if not self.repeat:
            self.elapsed, self.done = self.seconds, True
            return 1
        times = int(reached // self.seconds)
        self.elapsed -= times * self.seconds  # the rest carries over, so that it never drifts
        return times

    def restart(self) -> None:
        """Count from zero again."""
        self.elapsed, self.done = 0, False

    def _check(self) -> None:
        least = 0.001 if self.repeat else 0
        if not least <= self.seconds <= math.inf:
            kind = "repeating Timer" if self.repeat else "Timer"
            raise EngineError(f"a {kind} cannot last {self.seconds} seconds; give {least} or more")


@dataclass(frozen=True)
class TimerFired:
    """The `Timer` of `entity` has fired."""

    entity: Entity


def run_timers(
    timers: Query[Entity, Timer], time: Time, fired: Events[TimerFired], world: World
) -> None:
    """Advance each timer by a tick, and tell of each time that it fires."""
    for entity, timer in timers:
        for _ in range(timer.advance(time.dt)):
            fired.send(TimerFired(entity))
            trigger(world, timer.then)


def trigger(world: World, then: object) -> None:
    """Do what a `then=` asks: change to it if it is a state, and send it if it is an event."""
    if isinstance(then, Enum):
        world.resource(type(then))  # refuses an enum that is no state
        world.insert(then)
    elif isinstance(then, str) or (callable(then) and not isinstance(then, type)):
        raise EngineError(
            f"then= is {then!r}; give a state such as Phase.OVER, or an event such as Quit()"
        )
    elif then is not None:
        world.send(then)
