"""One run of a game under watch, in a worker process."""

from __future__ import annotations

import faulthandler
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.check.faults import Fault
from engine.check.growth import Pile
from engine.check.script import Event, Script
from engine.replay.setup import Setup
from engine.replay.watchdog import Watchdog
from engine.resources.window import Quit
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled
from engine.runtime.warnings import warnings_about

PATIENCE = 120
"""Seconds that `BEAT` ticks may take. Then the game has hung, and the worker ends."""
BEAT = 20

_MOST_ENTITIES = 100_000  # that a run may add; a pile this large needs no more proof


class Watch(NamedTuple):
    """The arguments of a `Watchdog`."""

    frames_every: int = 0
    first_frame: int = 1
    closely_from: float = math.inf


@dataclass
class Run:
    """How a trial went."""

    script: Script
    """The input as the game saw it, up to the fault if there was one."""
    fault: Fault | None
    digests: list[tuple[int, int]]
    systems: set[str]
    """Those that ran."""
    slips: list[str]
    pile: Pile | None = None
    keys: list[str] = field(default_factory=list)

    @property
    def crowded(self) -> bool:
        """Whether its pile is about as large as a run is allowed to make."""
        return self.pile is not None and self.pile.growth > _MOST_ENTITIES // 2


class Trial(Observer):
    """A sealed app, to which more observers may be added before `run`."""

    def __init__(self, setup: Setup) -> None:
        self.app = setup.sealed_app()
        self.error: Exception | None = None
        self._setup = setup
        self._events: list[Event] = []
        self._ticks = 0
        self._ran: set[Scheduled] = set()
        self._running: Scheduled | None = None
        self.app.observers.append(self)

    def before_tick(self) -> None:
        self._events += [(self._ticks, change) for change in self.app.input.feed.applied]
        self._ticks += 1

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        self._ran.add(entry)
        self._running = entry
        run()
        self._running = None

    def run(self, ticks: int, act: Callable[[int], None], watch: Watch | None) -> Run:
        """Play until the ticks are done, the game quits or it has a fault. `act` makes input."""
        watchdog, slips = None, []
        try:
            with self.app:
                self._setup.install(self.app)
                watchdog = None if watch is None else Watchdog(self.app, *watch)
                self._play(ticks, act)
                if watchdog:
                    watchdog.look()
                slips = list(warnings_about(self.app))
        except SystemExit:
            pass  # another way to quit
        except Exception as error:
            self.error = error
        finally:
            faulthandler.cancel_dump_traceback_later()
        return Run(
            Script(self._ticks, tuple(self._events)),
            None if self.error is None else Fault.of(self.error, self._running),
            watchdog.digests if watchdog else [],
            set(map(listed, self._ran)),
            slips,
        )

    def follow(self, script: Script, watch: Watch | None) -> Run:
        """Play a script. What a device could not do in one tick waits for the next."""
        changes = defaultdict(list)
        for tick, change in script.events:
            changes[tick].append(change)

        def act(tick: int) -> None:
            for change in changes.get(tick, ()):
                self.app.input.feed.queue(change)

        return self.run(script.ticks, act, watch)

    def _play(self, ticks: int, act: Callable[[int], None]) -> None:
        world = self.app.world
        for tick in range(max(ticks, 1)):
            if tick % BEAT == 0:
                faulthandler.dump_traceback_later(PATIENCE, exit=True)
            act(tick)
            if tick == 0:
                self.app.step(0)
                crowded = len(world.data.entities) + _MOST_ENTITIES
            if tick == ticks or world.events(Quit) or len(world.data.entities) > crowded:
                return
            self.app.step()


def listed(system: Scheduled) -> str:
    """A system's line in the list of those that never ran."""
    return f"{system.name} ({system.moment}, {system.plugin})"
