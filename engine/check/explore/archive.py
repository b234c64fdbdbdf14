"""The situations that have been reached, and which of them to go on from."""

from __future__ import annotations

import heapq
from collections import Counter, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import NamedTuple

from engine.check.script import Event, Script
from engine.runtime.snapshot import Snapshot

_REGION = 3
"""Cells along the side of a region. The search spreads over regions before it fills them."""
_MOST_VERSIONS = 6
"""Cells kept for one place, each with progress that the others lack."""
_TOURNAMENT = 6


class Place(NamedTuple):
    """Where the avatar is, to the size of a cell."""

    states: Hashable
    level: int
    """A fingerprint of the walls and maps."""
    column: int = 0
    row: int = 0
    steady: bool = True
    """Whether it is neither rising nor falling. In a platformer, that is where a jump can begin."""

    @property
    def region(self) -> Hashable:
        return self.states, self.level, self.column // _REGION, self.row // _REGION


@dataclass(eq=False)
class Cell:
    """A situation: a place, the progress made on the way there, and how to get back to it."""

    place: Place
    progress: int
    """A mask of `Features`."""
    tick: int
    parent: Cell | None
    events: tuple[Event, ...]
    """The input since the parent."""
    snapshot: Snapshot | None = None
    untried: list[tuple[str, ...]] | None = None
    """The moves that are still to be tried from here, once it has been expanded."""

    def script(self, since: Cell | None = None) -> Script:
        """The input that leads here, from the start or from an ancestor."""
        pieces, cell = [], self
        while cell is not since and cell.parent is not None:
            pieces.append(cell.events)
            cell = cell.parent
        return Script(self.tick, tuple(event for piece in reversed(pieces) for event in piece))


class Frontier:
    """Cells yet to be expanded. The next is the newest of those in the least expanded group."""

    def __init__(self, group: Callable[[Cell], Hashable], rank: Callable[[Cell], int]) -> None:
        self._group, self._rank = group, rank
        self._heap: list[tuple[int, int, int, Cell]] = []
        self._expanded = Counter[Hashable]()
        self._serials = count()

    def __len__(self) -> int:
        return len(self._heap)

    def push(self, cell: Cell, *, oldest: bool = False) -> None:
        age = next(self._serials) * (1 if oldest else -1)
        entry = self._expanded[self._group(cell)], self._rank(cell), age, cell
        heapq.heappush(self._heap, entry)

    def pop(self) -> Cell:
        while True:
            expanded, rank, serial, cell = heapq.heappop(self._heap)
            if (now := self._expanded[self._group(cell)]) == expanded:
                self._expanded[self._group(cell)] += 1
                return cell
            heapq.heappush(self._heap, (now, rank, serial, cell))


class Archive:
    """Keeps a situation if its place is new, or if it has progress that none there has had."""

    def __init__(self, most_snapshots: int) -> None:
        self.new_places = Frontier(lambda cell: cell.place.region, lambda cell: 0)
        self.new_progress = Frontier(
            lambda cell: (cell.place.region, cell.progress), lambda cell: -cell.progress.bit_count()
        )
        self.size = 0
        self.deepest: Cell | None = None
        """The end of the longest random run, to go on from in a game that unfolds with time."""
        self._cells: dict[Place, list[Cell]] = {}
        self._places: list[Place] = []
        self._visits = Counter[Place]()
        self._with_snapshots: deque[Cell] = deque()
        self._most_snapshots = most_snapshots

    def visit(self, place: Place, progress: int) -> bool:
        """Count a visit, and return whether the situation is worth a cell."""
        self._visits[place] += 1
        known = self._cells.get(place, ())
        if any(progress | cell.progress == cell.progress for cell in known):
            return False
        weakest = min((cell.progress.bit_count() for cell in known), default=0)
        return len(known) < _MOST_VERSIONS or progress.bit_count() > weakest

    def add(self, cell: Cell, *, first_of_its_kind: bool) -> None:
        """`first_of_its_kind` is for a cell that has met what no other run has."""
        self.size += 1
        if cell.place not in self._cells:
            self._places.append(cell.place)
        urgent = first_of_its_kind or cell.place not in self._cells
        (self.new_places if urgent else self.new_progress).push(cell)
        known = self._cells.get(cell.place, [])
        rivals = [each for each in known if each.progress | cell.progress != cell.progress]
        rivals.sort(key=lambda each: -each.progress.bit_count())
        self._cells[cell.place] = [*rivals[: _MOST_VERSIONS - 1], cell]
        self.keep_snapshot_of(cell)

    def is_current(self, cell: Cell) -> bool:
        """False once a cell with more progress has taken its place."""
        return cell in self._cells[cell.place]

    def keep_snapshot_of(self, cell: Cell) -> None:
        """The oldest snapshots go, as a cell can also be reached again from an ancestor."""
        if cell.parent is not None:
            self._with_snapshots.append(cell)
        if len(self._with_snapshots) > self._most_snapshots:
            self._with_snapshots.popleft().snapshot = None

    def seldom_visited(self, random: Random) -> Cell:
        """A cell for a random run to start from, often among the latest found."""
        recent = self._places[-20:] if random.random() < 0.3 else self._places
        place = min(random.choices(recent, k=_TOURNAMENT), key=self._visits.__getitem__)
        self._visits[place] += 3
        return random.choice(self._cells[place])
