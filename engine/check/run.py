"""One run of a game from tick 0, in a worker process."""

from __future__ import annotations

import faulthandler
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from engine.check.explore.coverage import Coverage
from engine.check.faults import Fault
from engine.check.leaks import Leak
from engine.check.script import Event, Script
from engine.replay.setup import Setup
from engine.replay.watchdog import Watchdog
from engine.resources.window import Quit
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled
from engine.runtime.warnings import warnings_about

HANG_SECONDS = 120
"""Seconds that `HEARTBEAT` ticks may take. Then the game has hung, and the worker ends."""
HEARTBEAT = 20

_MOST_ENTITIES = 100_000  # that a run may add; a leak this large needs no more proof


class Watch(NamedTuple):
    """The arguments of a `Watchdog`."""

    frames_every: int = 0
    first_frame: int = 1
    closely_from: float = math.inf


@dataclass
class RunResult:
    """How a run went."""

    script: Script
    """The input as the game saw it, up to the fault if there was one."""
    fault: Fault | None
    digests: list[tuple[int, int]]
    systems: set[str]
    """Those that ran."""
    warnings: list[str]
    leak: Leak | None = None

    @property
    def crowded(self) -> bool:
        """Whether its leak is about as large as a run is allowed to make."""
        return self.leak is not None and self.leak.growth > _MOST_ENTITIES // 2


class Run(Observer):
    """A sealed app, to which more observers may be added before `play`."""

    def __init__(self, setup: Setup, coverage: Coverage | None = None) -> None:
        self.app = setup.sealed_app()
        self.error: Exception | None = None
        self._setup, self._coverage = setup, coverage
        self._events: list[Event] = []
        self._ticks = 0
        self._ran: set[Scheduled] = set()
        self._running: Scheduled | None = None
        self.app.observers += [coverage, self] if coverage else [self]

    def before_tick(self) -> None:
        self._events += [(self._ticks, change) for change in self.app.input.feed.applied]
        self._ticks += 1

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        self._ran.add(entry)
        self._running = entry
        run()
        self._running = None

    def play(self, ticks: int, act: Callable[[int], None], watch: Watch | None) -> RunResult:
        """Play until the ticks are done, the game quits or it has a fault. `act` makes input."""
        watchdog, warnings = None, []
        try:
            with self.app:
                install = partial(self._setup.install, self.app)
                self._coverage.traced(install) if self._coverage else install()
                watchdog = None if watch is None else Watchdog(self.app, *watch)
                self._play(ticks, act)
                if watchdog:
                    watchdog.look()
                warnings = list(warnings_about(self.app))
        except SystemExit:
            pass  # another way to quit
        except Exception as error:
            self.error = error
        finally:
            faulthandler.cancel_dump_traceback_later()
        return RunResult(
            Script(self._ticks, tuple(self._events)),
            None if self.error is None else Fault.of(self.error, self._running),
            watchdog.digests if watchdog else [],
            set(map(listed, self._ran)),
            warnings,
        )

    def follow(self, script: Script, watch: Watch | None) -> RunResult:
        """Play a script. What a device could not do in one tick waits for the next."""
        return self.play(script.ticks, partial(script.giver(), self.app), watch)

    def _play(self, ticks: int, act: Callable[[int], None]) -> None:
        world = self.app.world
        for tick in range(max(ticks, 1)):
            if tick % HEARTBEAT == 0:
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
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
