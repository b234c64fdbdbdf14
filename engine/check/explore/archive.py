"""The situations that have been reached, and which of them to go on from."""

from __future__ import annotations

import heapq
import math
from collections import Counter, deque
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import NamedTuple

from engine.check.explore.avatar import Keys, Point
from engine.check.script import Event, Script
from engine.runtime.snapshot import Snapshot

REGION = 3
"""Cells along the side of a region. The search spreads over regions before it fills them."""
_MOST_VERSIONS = 6
"""Cells kept for one place, each with progress that the others lack."""
_TOURNAMENT = 6
_KNOWN_SQUARE = 7


class Place(NamedTuple):
    """Where the avatar is."""

    scene: Scene
    square: tuple[int, int] | None = None
    """Its column and row in the grid of cells. None while there is no avatar."""
    airborne: bool = False

    @property
    def region(self) -> tuple[int, int] | None:
        return self.square and (self.square[0] // REGION, self.square[1] // REGION)


@dataclass(eq=False)
class Cell:
    """A situation: a place, the progress made on the way there, and how to get back to it."""

    place: Place
    at: Point | None
    progress: int
    """A mask of `Features`."""
    tick: int
    parent: Cell | None
    events: tuple[Event, ...]
    """The input since the parent."""
    snapshot: Snapshot | None = None
    later: Cell | None = None
    """What waiting here has led to so far. A platform or an enemy may have moved meanwhile."""
    brink: bool = False
    """Whether it is a few ticks before the avatar walked off a ledge or to its death."""
    asked: Keys = ()
    """The keys that the game read here for the first time."""
    picks: int = 0
    """How many random runs have started here."""

    def script(self, since: Cell | None = None) -> Script:
        """The input that leads here, from the start or from an ancestor."""
        pieces, cell = [], self
        while cell is not since and cell.parent is not None:
            pieces.append(cell.events)
            cell = cell.parent
        return Script(self.tick, tuple(event for piece in reversed(pieces) for event in piece))


class Attempt(NamedTuple):
    """Keys that are yet to be held from a cell."""

    cell: Cell
    keys: Keys
    target: Hashable
    """What it aims at, such as the region ahead."""
    penalty: int = 0
    """Added to its cost."""
    next_to: Hashable = None
    """The square that it enters first. It can wait if a run has been there."""


class Frontier:
    """Attempts, by cost, then by rank, then newest first.

    The cost grows by one each time that the visits to an attempt's target double.
    """

    def __init__(self) -> None:
        self.visits = Counter[Hashable]()
        self.trodden: set[Hashable] = set()
        self._heap: list[tuple[int, int, int, Attempt]] = []
        self._serials = count(0, -1)

    def __len__(self) -> int:
        return len(self._heap)

    def push(self, attempt: Attempt, rank: int = 0) -> None:
        heapq.heappush(self._heap, (self._cost(attempt), rank, next(self._serials), attempt))

    def pop(self) -> Attempt:
        while True:
            cost, rank, serial, attempt = heapq.heappop(self._heap)
            if (now := self._cost(attempt)) == cost:
                return attempt
            heapq.heappush(self._heap, (now, rank, serial, attempt))

    def _cost(self, attempt: Attempt) -> int:
        known = _KNOWN_SQUARE if attempt.next_to in self.trodden else 0
        return self.visits[attempt.target].bit_length() + attempt.penalty + known


class Scene:
    """The part of the search that is in one level and one combination of states."""

    def __init__(self, states: Hashable, level: int, *, detour: bool) -> None:
        self.states, self.level = states, level
        self.detour = detour
        """Whether the way here leaves play by a command, as through a pause menu."""
        self.cells: list[Cell] = []
        """The first to reach each place, and each that met something new."""
        self.revisits: list[Cell] = []
        """Those that came to a known place with other progress, and have no attempts yet."""
        self.planned = 0
        """How many of `cells` have their attempts in the frontier."""
        self.moves: list[Keys] = []
        """Those that the attempts were made of."""
        self.new_places, self.new_progress = Frontier(), Frontier()
        self.origin: Point | None = None
        self.spent = Counter[str]()
        """Ticks, by strategy."""
        self.barren = 0
        """Ticks spent since the latest discovery."""
        self.stalled = 0
        """Those of them that went to attempts from new places."""
        self.deepest: Cell | None = None
        """The end of the longest random run, to go on from in a game that unfolds with time."""
        self.richest: Cell | None = None
        """The latest of the cells with the most progress."""

    def distance(self, at: Point | None) -> float:
        """From where the avatar came in."""
        return math.dist(at, self.origin) if at and self.origin else 0

    def outermost(self, step: float, random: Random) -> Cell:
        """A cell far from the origin. Each pick counts against it, so the picks spread."""
        in_air = random.random() < 0.1
        cells = [cell for cell in self.cells if cell.at and cell.place.airborne == in_air]
        return max(
            cells or self.cells,
            key=lambda cell: self.distance(cell.at) / step + 3 * cell.brink - cell.picks / 2,
        )

    def seldom_visited(self, random: Random) -> Cell:
        """A cell in a region that few runs have passed, often among the latest found."""
        cells = self.cells[-20:] if random.random() < 0.3 else self.cells
        visits = self.new_places.visits
        return min(
            random.choices(cells, k=_TOURNAMENT),
            key=lambda cell: (cell.place.airborne, visits[cell.place.region] + 3 * cell.picks),
        )


class Archive:
    """Keeps a situation if its place is new, or if it has progress that none there has had."""

    def __init__(self, most_snapshots: int) -> None:
        self.size = 0
        self._cells: dict[Place, list[Cell]] = {}
        self._with_snapshots: deque[Cell] = deque()
        self._most_snapshots = most_snapshots

    def __contains__(self, place: Place) -> bool:
        return place in self._cells

    def is_new(self, place: Place, progress: int) -> bool:
        """Whether the situation is worth a cell."""
        known = self._cells.get(place, ())
        if any(progress | cell.progress == cell.progress for cell in known):
            return False
        weakest = min((cell.progress.bit_count() for cell in known), default=0)
        return len(known) < _MOST_VERSIONS or progress.bit_count() > weakest

    def add(self, cell: Cell, *, novel: bool) -> None:
        """`novel` is for a cell that has met what no other run has."""
        self.size += 1
        scene, known = cell.place.scene, self._cells.get(cell.place, [])
        if novel or not known:
            scene.cells.append(cell)
        if novel or known:
            scene.revisits.append(cell)
        best = scene.richest.progress.bit_count() if scene.richest else 0
        if cell.at is not None and cell.progress.bit_count() >= best:
            scene.richest = cell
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
