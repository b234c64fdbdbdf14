"""Triage: from a failure in a long run to its cause and a short replay."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from engine.check.faults import Fault
from engine.check.jobs import record, rerun
from engine.check.run import RunResult, Watch
from engine.check.script import Script
from engine.check.shrinking import shrink
from engine.check.tracing import SET_UP, Divergence, divergence, trace
from engine.check.workers import LocalWorker, Worker
from engine.replay.setup import Setup

_TRACED_TICKS = 30


@dataclass(frozen=True)
class Failure:
    """A run that went wrong. Without a fault of its own, it went differently when repeated."""

    setup: Setup
    run: RunResult
    watch: Watch | None
    elsewhere: bool = False
    """Whether it took another process for that."""


@dataclass(frozen=True)
class Finding:
    """A fault, and the input that shows it."""

    fault: Fault
    script: Script


def hash_seeds(setup: Setup) -> tuple[int, int]:
    """Those of the process that plays a seed, and of the one that repeats it."""
    return 2 * setup.seed + 1, 2 * setup.seed + 2


def first_difference(one: RunResult, two: RunResult) -> int | None:
    """How many ticks had been run when two runs were first seen to differ."""
    for a, b in zip_longest(one.digests, two.digests):
        if a != b:
            return int((a or b)[0])
    return None


def triage(failure: Failure, path: Path) -> Finding:
    """Shrink the input, find the cause, and write the replay to `path`."""
    if failure.run.fault is None:
        return _triage_nondeterminism(failure, path)
    return _triage_fault(failure, failure.run.fault, path)


def _triage_fault(failure: Failure, fault: Fault, path: Path) -> Finding:
    setup, long = failure.setup, failure.run.script
    with LocalWorker(hash_seeds(setup)[0]) as worker:

        def attempt(script: Script, watch: Watch | None) -> Script | None:
            run = worker.call(rerun, setup, script, watch)
            return run.script if run.fault and run.fault.where == fault.where else None

        cheapest_first = (None, Watch(), Watch(frames_every=1))
        watch = next((each for each in cheapest_first if attempt(long, each)), failure.watch)
        short = shrink(long, lambda script: attempt(script, watch))

    # Each in a new process, as `engine replay` will be.
    for script in (short, long):
        with LocalWorker(hash_seeds(setup)[0]) as worker:
            closely = Watch(1, 1, script.ticks - 1)
            run = worker.call(record, setup, script, closely, path)
            if run.fault and run.script.ticks < script.ticks:  # look closely at that tick instead
                closely = Watch(1, 1, run.script.ticks - 1)
                run = max(worker.call(record, setup, run.script, closely, path), run, key=_failed)
            if run.fault:
                return Finding(run.fault, run.script)
    with LocalWorker(hash_seeds(setup)[0]) as worker:
        worker.call(record, setup, short, None, path)
    doubt = "The same input does not always bring it about, so the game is also nondeterministic."
    return Finding(replace(fault, cause=f"{fault.cause}\n{doubt}\n{_suspects(failure)}"), short)


def _failed(run: RunResult) -> bool:
    return run.fault is not None


def _triage_nondeterminism(failure: Failure, path: Path) -> Finding:
    setup, long = failure.setup, failure.run.script
    with _pair(failure) as (one, two):

        def attempt(script: Script) -> Script | None:
            run = one.call(rerun, setup, script, failure.watch)
            ticks = first_difference(run, two.call(rerun, setup, script, Watch()))
            return None if ticks is None else run.script.up_to(ticks)

        short = shrink(attempt(long) or long, attempt)

    # A game with unseeded randomness may go the same way twice by chance.
    late, patient = max(short.ticks - _TRACED_TICKS, 0), Script(long.ticks, short.events)
    for script, start in [(short, late), (patient, 0), (patient, 0), (long, 0)]:
        with _pair(failure) as (one, two):
            first = one.call(trace, setup, script, failure.watch, start)
            found = divergence(first, two.call(trace, setup, script, None, start))
            if found and (start == 0 or found.step.system != SET_UP):
                script = script.up_to(found.step.tick + 1)
                two.call(record, setup, script, None, path)
                return Finding(Fault("nondeterminism", "", _explain(found, failure)), script)
    with LocalWorker(hash_seeds(setup)[0]) as worker:
        worker.call(record, setup, long, None, path)
    cause = (
        "two runs with the same input differed, but that could not be traced to a system. "
        f"Was the game edited meanwhile?\n{_suspects(failure)}"
    )
    return Finding(Fault("nondeterminism", "", cause), long)


@contextmanager
def _pair(failure: Failure) -> Iterator[tuple[Worker, Worker]]:
    first, second = hash_seeds(failure.setup)
    with LocalWorker(first) as one:
        if not failure.elsewhere:
            yield one, one
            return
        with LocalWorker(second) as two:
            yield one, two


def _explain(found: Divergence, failure: Failure) -> str:
    step, unseeded = found.step, found.unseeded
    advice = _suspects(failure)
    if unseeded:
        who = "It" if unseeded.system == step.system else f"Before that, {unseeded.system}"
        advice = (
            f"{who} draws from {unseeded.drew_from}, which the engine never seeds. "
            "Take `rng: Rng` as a parameter and draw from that."
        )
    return (
        f"{step.system} is the first whose results differ between two runs with the same input, "
        f"in tick {step.tick}:\n{found.fields}\n{advice}"
    )


def _suspects(failure: Failure) -> str:
    if failure.elsewhere:
        return (
            "It takes two processes to see this. Look for a loop over a set of strings (sort it), "
            "for hash(), and for random numbers drawn on import (use Rng)."
        )
    return (
        "Look for the clock (use Time), for randomness (use Rng), for id(), for a variable of a "
        "module or class (use a resource), and for a private field that DRAW changes."
    )
