"""Finding state that a snapshot misses, by rolling back and running the same ticks again.

The method and its name are those of GGPO and GGRS.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from engine.check.script import GiveInput, Script
from engine.replay.setup import Setup
from engine.resources.window import Quit
from engine.runtime.app import App, inexact_state
from engine.runtime.checksum import Checksum
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled

ROLLBACK_TICKS = 4


class Desync(NamedTuple):
    """A stretch of ticks that went differently when it was run again."""

    first: int
    last: int


def find_desync(app: App, ticks: int, give_input: GiveInput, every: int = 1) -> Desync | None:
    """Play, and after every so many ticks drop the caches and run the last few ticks again."""
    checksum, snapshots, sums = Checksum(app.world), {0: app.snapshot()}, {}
    for tick in range(ticks):
        give_input(app, tick)
        app.step()
        if app.world.events(Quit) or inexact_state(app):
            break
        sums[tick] = checksum()
        first = max(tick + 1 - ROLLBACK_TICKS, 0)
        if (tick + 1) % every == 0:
            app.restore(snapshots[first])
            app.world.data.resources.drop_caches()
            for again in range(first, tick + 1):
                if not _steps_again(app, again, give_input) or checksum() != sums[again]:
                    return Desync(first, tick)
        snapshots.pop(tick - ROLLBACK_TICKS, None)
        if (tick + 1 + ROLLBACK_TICKS) % every == 0 or tick < ROLLBACK_TICKS:
            snapshots[tick + 1] = app.snapshot()
    return None


def explain_desync(app: App, desync: Desync, give_input: GiveInput) -> str:
    """A warning that names the first system to go differently. The app must be a new one."""
    for tick in range(desync.first):
        give_input(app, tick)
        app.step()
    snapshot, traces = app.snapshot(), []
    for _ in range(2):
        app.observers.append(trace := _Trace(app))
        for tick in range(desync.first, desync.last + 1):
            _steps_again(app, tick, give_input)
        app.observers.remove(trace)
        traces.append(trace.steps)
        app.restore(snapshot)
        app.world.data.resources.drop_caches()
    differing = (one[0] for one, two in zip_longest(*traces) if one and one != two)
    culprit = next((entry.label for entry in differing), "a system")
    return (
        f"{culprit} keeps state that a snapshot misses: ticks {desync.first} to {desync.last} went "
        "differently after a rollback, so saving anywhere and online play would go wrong. Look for "
        "a variable of a closure, module or Processor, an iterator, or a Transient or Cache that "
        "decides what happens, and move it into a component or resource"
    )


def hidden_state_warning(setup: Setup, script: Script) -> str | None:
    """What `engine check` says of a game that goes differently after a rollback."""
    give_input = script.giver()
    with setup.sealed_app() as app, setup.sealed_app() as second:
        setup.install(app)
        try:
            app.step(0)
            every = ROLLBACK_TICKS * (1 + len(app.world.data.entities) // 500)
            desync = find_desync(app, script.ticks, give_input, every)
        except SystemExit:
            return None
        if desync is None:
            return None
        setup.install(second)
        return explain_desync(second, desync, give_input)


def _steps_again(app: App, tick: int, give_input: GiveInput) -> bool:
    """Returns False if a tick that once ran now fails."""
    give_input(app, tick)
    try:
        app.step()
    except (Exception, SystemExit):
        return False
    return True


class _Trace(Observer):
    """Notes the state and the events after each system."""

    def __init__(self, app: App) -> None:
        self.steps: list[tuple[Scheduled, int, dict[type, int], object]] = []
        self._data, self._checksum = app.world.data, Checksum(app.world)

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        run()
        sent = {kind: queue.end for kind, queue in self._data.queues.items() if queue.end}
        self.steps.append((entry, self._checksum(), sent, dict(self._data.resources.pending)))
