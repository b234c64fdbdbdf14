"""Tracing what each system of a run did, to name the first at which two runs diverge."""

from __future__ import annotations

import random
from collections.abc import Callable
from time import process_time
from typing import Any, NamedTuple

import numpy as np

from engine.check.run import Run, Watch
from engine.check.script import Script
from engine.ecs.time import Time
from engine.replay.setup import Setup
from engine.replay.states import Flat, differences, list_differences
from engine.replay.tracker import Tracker, advance
from engine.replay.watchdog import next_states
from engine.runtime.app import App
from engine.runtime.runner import Observer
from engine.runtime.schedule import Scheduled, Stage
from engine.runtime.state import by_name

SET_UP = "the game's set-up"
SECONDS = 6
"""Of processor time, after which a trace ends. Looking after each system is slow."""

_LEAST_STEPS = 200


class Step(NamedTuple):
    """The results of one system, or of all that came before the trace."""

    tick: int
    system: str
    changed: Flat
    gone: list[str]
    sent: Flat
    """Its events, and the states that it asked for."""
    drew_from: str
    """The name of an unseeded generator, if it used one."""


class Divergence(NamedTuple):
    """Where two runs first differ."""

    step: Step
    fields: str
    unseeded: Step | None
    """The latest step up to there that used an unseeded generator."""


def trace(setup: Setup, script: Script, watch: Watch | None, start: int) -> list[Step]:
    """Play a script, and note each step from the tick `start` on."""
    run = Run(setup)
    tracer = _Tracer(run.app, start)
    run.follow(script, watch)
    return tracer.steps


def divergence(first: list[Step], second: list[Step]) -> Divergence | None:
    """Compare two traces."""
    one: Flat = {}
    two: Flat = {}
    unseeded = None
    for a, b in zip(first, second, strict=False):
        advance(one, a.changed, a.gone)
        advance(two, b.changed, b.gone)
        unseeded = a if a.drew_from else unseeded
        found = differences(one | a.sent, two | b.sent) if a[:5] != b[:5] else iter(())
        if fields := list_differences(found, "first", "then"):
            return Divergence(a, fields, unseeded)
    return None


class _Tracer(Observer):
    def __init__(self, app: App, start: int) -> None:
        self.steps: list[Step] = []
        self._world, self._start, self._tracker = app.world, start, Tracker(app.world)
        self._generators = _generators()
        self._deadline = 0.0
        self._read: dict[type, int] = {}
        app.observers.append(self)

    def run_system(self, entry: Scheduled, run: Callable[[], object]) -> None:
        if entry.moment is Stage.DRAW or self._world.resource(Time).tick < self._start:
            run()
            return
        if not self.steps:
            self._note(SET_UP)
            self._deadline = process_time() + SECONDS
        if process_time() > self._deadline and len(self.steps) > _LEAST_STEPS:
            raise SystemExit  # ends the run
        self._generators = _generators()
        try:
            run()
        finally:
            self._note(entry.label)

    def _note(self, system: str) -> None:
        world = self._world
        sent = next_states(world)
        for kind, channel in world.data.queues.items():
            if events := channel.read(self._read.get(kind, 0), channel.end):
                sent[f"event {kind.__name__}"] = [by_name([e]).get(kind.__name__) for e in events]
            self._read[kind] = channel.end
        now = _generators()
        used = next((name for name, old in self._generators.items() if now[name] != old), "")
        changed, gone = self._tracker.update()
        self.steps.append(Step(world.resource(Time).tick, system, changed, gone, sent, used))


def _generators() -> dict[str, object]:
    """The state of each global generator."""
    state: Any = np.random.get_state()
    return {"Python's `random`": random.getstate(), "`numpy.random`": (state[1][0], state[2])}
