"""The app that an explorer plays: going back to a cell, and running ticks from there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from engine.check.explore.archive import Cell
from engine.check.explore.coverage import Coverage
from engine.check.script import Event, Script
from engine.replay.setup import Setup
from engine.replay.watchdog import Watchdog
from engine.resources.window import Quit
from engine.runtime.app import App, inexact_state
from engine.runtime.checksum import Checksum
from engine.runtime.runner import Observer
from engine.runtime.schedule import TICK, Scheduled, Stage
from engine.runtime.sources import is_built_in

_RETRACED_TICKS = 2
_CHECK_EVERY = 8
"""Ticks from one run of the built-in `CHECK` systems to the next. The game's own always run."""


class Session(Observer):
    """A sealed app with the input that has led to its present tick.

    While `exact`, it goes back by snapshots. Otherwise it plays a new app from the start.
    """

    def __init__(self, setup: Setup, coverage: Coverage, *, exact: bool) -> None:
        self.exact = exact
        self.ticks_run = 0
        """In all, with those that were only to get back to a cell."""
        self.tick = 0
        self.cell: Cell | None = None
        """The latest that the present run has passed."""
        self.events: list[Event] = []
        """The input since then."""
        self.running: Scheduled | None = None
        """The system that is running, or that raised, unless it is in `_untraced`."""
        self.systems: set[Scheduled] = set()
        self._untraced: set[Scheduled] = set()
        """The built-in systems of a tick that have run before. They are most of the calls."""
        self._setup, self.coverage = setup, coverage
        self.app: App
        self.checksum: Checksum
        self._watchdog: Watchdog

    def start(self) -> None:
        """Make a new app, and run its `START`."""
        self.close()
        self.app, self.tick = self._setup.sealed_app(), 0
        self.app.observers.append(self)
        self.coverage.traced(lambda: self._setup.install(self.app))
        self.app.step(0)
        self.coverage.thorough = False
        self.checksum, self._watchdog = Checksum(self.app.world), Watchdog(self.app)
        self.app.observers.remove(self._watchdog)

    def close(self) -> None:
        if hasattr(self, "app"):
            self.app.close()

    def go_to(self, cell: Cell) -> None:
        """Put the game in the cell's situation."""
        self.exact = self.exact and not inexact_state(self.app)
        base: Cell | None = cell if self.exact else None
        while base is not None and base.snapshot is None:
            base = base.parent
        if base is None or base.snapshot is None:
            self.start()
        else:
            self.app.restore(base.snapshot)
            self.tick = base.tick
        self.cell, self.events = base, []
        if self.tick < cell.tick:
            self._catch_up(cell.script(since=base))
        self.cell, self.events = cell, []
        self.coverage.take_recent()

    def retrace(self, cell: Cell) -> None:
        """Come to a cell from its parent again, with every line of the last few ticks traced."""
        self.go_to(cell.parent or cell)
        self._catch_up(cell.script(since=cell.parent or cell), thorough=_RETRACED_TICKS)
        self.coverage.thorough = False

    def step(self) -> bool:
        """Run a tick with the input that has been given. Returns False if the game has quit."""
        self.events += [(self.tick, change) for change in self.app.input.feed.applied]
        self.tick += 1
        self.ticks_run += 1
        try:
            self.app.step()
        except SystemExit:
            return False
        return not self.app.world.events(Quit)

    def examine(self) -> None:
        """The costly checks: look for bad numbers, and draw a frame."""
        self._watchdog.examine()

    def script(self) -> Script:
        """The input from tick 0 up to now."""
        earlier = self.cell.script().events if self.cell else ()
        return Script(self.tick, (*earlier, *self.events))

    def way_back(self, ticks: int) -> tuple[int, Cell, tuple[Event, ...]]:
        """For a moment of the present run: its tick, a cell before it, and the input since."""
        tick, cell, events = self.tick - ticks, self.cell, tuple(self.events)
        assert cell is not None
        while cell.tick > tick and cell.parent is not None:
            cell, events = cell.parent, (*cell.events, *events)
        return tick, cell, tuple(event for event in events if event[0] < tick)

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        if entry in self._untraced and not self.coverage.thorough:
            run()
            return
        if entry.moment is Stage.CHECK and entry.rank is not None and self.tick % _CHECK_EVERY:
            return
        if entry not in self.systems:
            self.systems.add(entry)
            if entry.moment in TICK and is_built_in(entry.system):
                self._untraced.add(entry)
        self.running = entry
        self.coverage.run_system(entry, run)
        self.running = None

    def _catch_up(self, script: Script, thorough: int = 0) -> None:
        changes = defaultdict(list)
        for tick, change in script.events:
            changes[tick].append(change)
        feed = self.app.input.feed
        # The script has what was waiting when the snapshot was taken, at the ticks that saw it.
        feed.waiting.clear()
        changes[self.tick] = [each for each in changes[self.tick] if each not in feed.applied]
        while self.tick < script.ticks:
            for change in changes[self.tick]:
                self.app.input.feed.apply(change)
            self.coverage.thorough = script.ticks - self.tick <= thorough
            self.step()
