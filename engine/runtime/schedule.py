"""When each system runs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter
from typing import Literal, TypeAlias

from engine.ecs.systems import System, name_of, parameters_of
from engine.errors import EngineError


class Stage(Enum):
    """The steps of a run, in order."""

    START = auto()
    """Once, before the first tick."""
    INPUT = auto()
    UPDATE = auto()
    MOVE = auto()
    COLLIDE = auto()
    REACT = auto()
    DRAW = auto()
    """Once a frame. It must change no game state."""
    CHECK = auto()
    """After each tick, under `engine check` only: assert what must always hold."""

    def __str__(self) -> str:
        return self.name


TICK = (Stage.INPUT, Stage.UPDATE, Stage.MOVE, Stage.COLLIDE, Stage.REACT)


@dataclass(frozen=True)
class Enter:
    """In place of a stage: when `state` begins, the first state too. With none, any state."""

    state: Enum | None = None

    def __str__(self) -> str:
        return f"Enter({self.state or ''})"


@dataclass(frozen=True)
class Exit:
    """In place of a stage: when `state` has ended, before the next is entered. With none, any."""

    state: Enum | None = None

    def __str__(self) -> str:
        return f"Exit({self.state or ''})"


BUILT_IN_ORDER = (
    *("net", "netplay", "movement", "input", "ui", "timers", "tween", "navigation", "homing"),
    *("character", "collision", "physics", "tiles", "hierarchy", "render", "particles"),
    *("audio", "saves"),
)
"""Within a stage and `place`, the built-in plugins' systems run in this order of plugins."""

_NEVER_BEFORE = {"render": "hierarchy"}
"""Orders that hold even with a game's systems in between: a camera may follow a child."""

Moment: TypeAlias = Stage | Enter | Exit
Place: TypeAlias = Literal["first", "last"] | None


@dataclass(eq=False)
class Scheduled:
    """One system's place in the schedule."""

    system: System
    moment: Moment
    plugin: str
    gates: list[tuple[Enum, ...]]
    """It runs only while one state of each gate is current."""
    before: tuple[System, ...] = ()
    after: tuple[System, ...] = ()
    place: Place = None
    always: bool = False
    """Whether it goes on in a pause."""
    rank: int | None = None
    """The position of its plugin in `BUILT_IN_ORDER`, if that is built in."""

    def __post_init__(self) -> None:
        # Read now, so that a mistake in them is reported at the line which adds the system.
        self.parameters = parameters_of(self.system)

    @property
    def name(self) -> str:
        """The system's name."""
        return name_of(self.system)

    @property
    def label(self) -> str:
        """The system as a report names it."""
        return f"system {self.name!r} ({self.moment})"

    def runs_during(self, pauses: list[Enum]) -> bool:
        """Whether it runs while these pause states are current."""
        return self.always or any(state in gate for gate in self.gates for state in pauses)


def in_order(entries: list[Scheduled]) -> list[Scheduled]:
    """Sort by stage, and within each as added, except for `place`, rank, `before` and `after`."""
    moments: dict[Moment, dict[Place, list[Scheduled]]] = {}
    for moment in (*Stage, *(entry.moment for entry in entries)):
        moments.setdefault(moment, {"first": [], None: [], "last": []})
    for entry in entries:
        moments[entry.moment][entry.place].append(entry)
        _check_neighbours(entry, entries)
    groups = ([e for same in places.values() for e in _ranked(same)] for places in moments.values())
    return [entry for group in groups for entry in _sort(group)]


def _ranked(entries: list[Scheduled]) -> list[Scheduled]:
    """Sort each stretch of built-in systems by rank. A system of the game's stays between two."""
    stretch, stretches = 0, {}
    for entry in entries:
        stretch += entry.rank is None
        stretches[entry] = stretch
    for names in _NEVER_BEFORE.items():
        later, earlier = map(BUILT_IN_ORDER.index, names)
        least = max((stretches[entry] for entry in entries if entry.rank == earlier), default=0)
        stretches |= {e: max(stretches[e], least) for e in entries if e.rank == later}
    return sorted(entries, key=lambda e: (stretches[e], -1 if e.rank is None else e.rank))


def _check_neighbours(entry: Scheduled, entries: list[Scheduled]) -> None:
    for word, others in (("before", entry.before), ("after", entry.after)):
        for other in others:
            moments = [each.moment for each in entries if each.system == other]
            request = f"system {entry.name!r} is to run {word} {name_of(other)!r}"
            if not moments:
                raise EngineError(f"{request}, which was never added; add it, or use its plugin")
            here, there = entry.moment, moments[0]
            staged = isinstance(here, Stage) and isinstance(there, Stage)
            if here not in moments and not (
                staged and _precedes(here, there) == (word == "before")
            ):
                raise EngineError(
                    f"{request}, but is in {here} and that in {there}; add it to {there}"
                )


def _precedes(first: Moment, second: Moment) -> bool:
    stages: list[Moment] = list(Stage)
    return stages.index(first) < stages.index(second)


def _sort(group: list[Scheduled]) -> list[Scheduled]:
    """Only a system that asks is moved: up to just before another, or down to just after."""
    awaited = {e: [other for other in group if other.system in e.after] for e in group}
    pulled = {e: [other for other in group if e.system in other.before] for e in group}
    try:
        TopologicalSorter({e: awaited[e] + pulled[e] for e in group}).prepare()
    except CycleError as error:
        cycle = " before ".join(entry.name for entry in error.args[1])
        raise EngineError(
            f"the systems of {group[0].moment} are ordered in a cycle: {cycle}; "
            "remove one before= or after="
        ) from None

    done: dict[Scheduled, None] = {}

    def ready(entry: Scheduled) -> bool:
        return all(other in done for other in awaited[entry]) and all(map(ready, pulled[entry]))

    def take(entries: Iterable[Scheduled]) -> None:
        for entry in entries:
            take(pulled[entry])
            done[entry] = None

    while len(done) < len(group):
        take([next(entry for entry in group if entry not in done and ready(entry))])
    return list(done)
