"""Playing many seeds side by side, until one goes wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from engine.check.growth import LEAST_GROWTH, LONG_TICKS, Pile
from engine.check.inquiry import Sighting, first_difference, hash_seeds
from engine.check.jobs import endure, explore, rerun
from engine.check.trial import Run, Watch
from engine.check.workers import Crew, Worker
from engine.errors import EngineError
from engine.replay.setup import Setup

FRAMES_EVERY = 4
"""Ticks. Each seed draws different ones, so that this many seeds cover them all."""


@dataclass
class Survey:
    """What came of the seeds."""

    ticks: int = 0
    runs: int = 0
    systems: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)
    slips: set[str] = field(default_factory=set)
    pile: Pile | None = None
    sighting: Sighting | None = None
    """That of the lowest seed, so that it owes nothing to which process was faster."""


def survey(setups: Sequence[Setup], ticks: int, jobs: int, tell: Callable[[int], None]) -> Survey:
    """Play each for `ticks`, in `jobs` processes at a time. `tell` hears of the ticks done."""
    result, crew = Survey(), Crew()
    growing: list[tuple[Pile, Setup]] = []
    pool = ThreadPoolExecutor(jobs)
    try:
        played = pool.map(
            lambda s: _play_seed(crew, s, ticks, tell, thorough=s is setups[0]), setups
        )
        for setup, (runs, result.sighting) in zip(setups, played, strict=True):
            if result.sighting:
                return result
            for run in runs:
                result.ticks += run.script.ticks
                result.runs += 1
                result.systems |= run.systems
                result.keys.update(run.keys)
                result.slips.update(run.slips)
                growing += [(run.pile, setup)] if run.pile and run.pile.growth > 1 else []
    finally:
        crew.dismiss()
        pool.shutdown(cancel_futures=True)
    if growing:
        _watch_grow(max(growing, key=lambda each: each[0])[1], 2 * ticks, result)
    return result


def _play_seed(
    crew: Crew, setup: Setup, ticks: int, tell: Callable[[int], None], *, thorough: bool
) -> tuple[list[Run], Sighting | None]:
    """Play, and repeat that in another process.

    A repeat in the same process tells what kind of difference that was. If `thorough` it is made in
    any case, as only it can show state that is kept in a module.
    """
    watch = Watch(FRAMES_EVERY, 1 + setup.seed % FRAMES_EVERY)
    first, second = hash_seeds(setup)
    try:
        with crew.hire(first) as worker:
            runs = worker.call(explore, setup, ticks, watch, tell=tell)
            if runs[-1].fault:
                return [], Sighting(setup, runs[-1], watch)
            with crew.hire(second) as other:
                elsewhere = _unrepeatable(other, setup, runs)
            if (elsewhere or thorough) and (here := _unrepeatable(worker, setup, runs)):
                return [], Sighting(setup, here, watch)
    except EngineError as error:
        raise EngineError(f"with seed {setup.seed}, {error}") from None
    return runs, Sighting(setup, elsewhere, watch, elsewhere=True) if elsewhere else None


def _unrepeatable(worker: Worker, setup: Setup, runs: list[Run]) -> Run | None:
    """The first run that goes otherwise when it is repeated, with no frames drawn."""
    for run in runs:
        if first_difference(run, worker.call(rerun, setup, run.script, Watch())) is not None:
            return run
    return None


def _watch_grow(setup: Setup, ticks: int, result: Survey) -> None:
    """Play on for longer, to tell a pile from a crowd that is still filling up."""
    with Worker(hash_seeds(setup)[0]) as worker:
        run = worker.call(endure, setup, max(ticks, LONG_TICKS))
    if run.fault:
        result.sighting = Sighting(setup, run, None)
    lasted = run.script.ticks >= LONG_TICKS or run.crowded
    if lasted and run.pile and run.pile.steady and run.pile.growth >= LEAST_GROWTH:
        result.pile = run.pile
