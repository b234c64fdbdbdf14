"""Checking many seeds side by side, until one goes wrong or reaches the goal."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from time import monotonic

from engine.check.explore.goal import Goal
from engine.check.jobs import (
    Activity,
    Budget,
    Exploration,
    Search,
    explore,
    fuzz,
    rerun,
    soak,
    sync_test,
)
from engine.check.leaks import LEAST_GROWTH, LONG_TICKS, Leak
from engine.check.run import RunResult, Watch
from engine.check.script import Script
from engine.check.triage import Failure, first_difference, hash_seeds
from engine.check.workers import LocalWorker, Worker, WorkerLostError, WorkerPool
from engine.errors import EngineError
from engine.replay.setup import Setup

FRAMES_EVERY = 4
"""Ticks. Each seed draws different ones, so that this many seeds cover them all."""

_FUZZ_SHARE = 0.04
"""Of a time budget, for random play. Repeating and rolling back that play takes thrice as long."""
_MOST_LOSSES = 5


@dataclass(frozen=True)
class Plan:
    """What a campaign is to do."""

    setups: Sequence[Setup]
    """One for each seed. With a goal, several searches may share a seed."""
    ticks: float
    """For each setup: of random play, and as many again of exploring."""
    seconds: float
    """For the whole campaign. Either limit may be infinite."""
    jobs: int
    goal: Goal | None = None
    draw_map: bool = False


@dataclass
class Report:
    """What came of a campaign, or of one of its seeds."""

    seeds: set[int] = field(default_factory=set)
    ticks: int = 0
    """Of random play."""
    restarts: int = 0
    """Of random play, after the game had quit."""
    explored_ticks: int = 0
    situations: int = 0
    activity: Activity = field(default_factory=Activity)
    warnings: set[str] = field(default_factory=set)
    growing: list[tuple[Leak, Setup]] = field(default_factory=list)
    leak: Leak | None = None
    failure: Failure | None = None
    to_goal: tuple[Setup, Script] | None = None
    map: bytes | None = None
    workers_lost: int = 0

    def add(self, other: Report) -> None:
        for name in ("ticks", "restarts", "explored_ticks", "situations", "workers_lost"):
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.seeds |= other.seeds
        self.activity.add(other.activity)
        self.warnings |= other.warnings
        self.growing += other.growing
        self.failure, self.to_goal = other.failure, other.to_goal
        self.map = other.map if other.to_goal or self.map is None else self.map


class Campaign:
    """Carries out a plan in the workers of a pool. `tell` hears of the ticks of random play."""

    def __init__(self, plan: Plan, pool: WorkerPool, tell: Callable[[int], None]) -> None:
        self._plan, self._pool, self._tell = plan, pool, tell
        self._deadline = monotonic() + plan.seconds

    def run(self) -> Report:
        """Without a time limit, the lowest seed's finding wins, whichever process was faster."""
        plan, report = self._plan, Report()
        threads = ThreadPoolExecutor(plan.jobs)
        try:
            futures = [threads.submit(self._check_with_retries, n) for n in range(len(plan.setups))]
            for future in futures if plan.seconds == math.inf else as_completed(futures):
                report.add(future.result())
                if report.failure or report.to_goal:
                    return report
        finally:
            self._pool.close()
            threads.shutdown(cancel_futures=True)
        if report.growing and plan.seconds == math.inf:
            _confirm_leak(max(report.growing, key=lambda each: each[0])[1], plan.ticks, report)
        return report

    def _check_with_retries(self, index: int) -> Report:
        for losses in range(_MOST_LOSSES):
            try:
                report = self._check(index)
            except WorkerLostError:
                continue
            except EngineError as error:
                raise EngineError(f"with seed {self._plan.setups[index].seed}, {error}") from None
            report.workers_lost = losses
            return report
        raise EngineError(f"{_MOST_LOSSES} workers in a row were lost; check the cluster")

    def _check(self, index: int) -> Report:
        plan, setup, report = self._plan, self._plan.setups[index], Report()
        if index >= plan.jobs and monotonic() > self._deadline:
            return report
        report.seeds = {setup.seed}
        with self._pool.start(hash_seeds(setup)[0]) as worker:
            exact = True
            if plan.goal is None and (index == 0 or plan.ticks < math.inf):
                exact = self._play_at_random(worker, setup, report, thorough=index == 0)
            if report.failure is None:
                budget = Budget(plan.ticks, max(self._deadline - monotonic(), 0.5))
                draw = plan.draw_map and (index == 0 or plan.goal is not None)
                search = Search(plan.setups[0].seed + index, budget, plan.goal, draw, exact)
                _note(worker.call(explore, setup, search, tell=self._tell), setup, report)
        return report

    def _play_at_random(
        self, worker: Worker, setup: Setup, report: Report, *, thorough: bool
    ) -> bool:
        """Play, and repeat that in another process. Returns whether snapshots can be trusted.

        A repeat in the same process tells what kind of difference that was. If `thorough` it is
        made in any case, as only it can show state that is kept in a module.
        """
        watch = Watch(FRAMES_EVERY, 1 + setup.seed % FRAMES_EVERY)
        budget = Budget(self._plan.ticks, self._plan.seconds * _FUZZ_SHARE)
        results, report.activity = worker.call(fuzz, setup, budget, watch, tell=self._tell)
        if results[-1].fault:
            report.failure = Failure(setup, results[-1], watch)
            return False
        with self._pool.start(hash_seeds(setup)[1]) as other:
            elsewhere = _unrepeatable(other, setup, results)
        if (elsewhere or thorough) and (here := _unrepeatable(worker, setup, results)):
            report.failure = Failure(setup, here, watch)
        elif elsewhere:
            report.failure = Failure(setup, elsewhere, watch, elsewhere=True)
        report.restarts = len(results) - 1
        for result in results:
            report.ticks += result.script.ticks
            report.warnings.update(result.warnings)
            if result.leak and result.leak.growth > 1:
                report.growing.append((result.leak, setup))
        longest = max((result.script for result in results), key=lambda script: script.ticks)
        if thorough and not report.failure and (warning := worker.call(sync_test, setup, longest)):
            report.warnings.add(warning)
            return False
        return True


def _note(exploration: Exploration, setup: Setup, report: Report) -> None:
    report.explored_ticks, report.situations = exploration.ticks, exploration.situations
    report.activity.add(exploration.activity)
    report.map = exploration.map
    if exploration.faulty is not None:
        report.failure = Failure(setup, exploration.faulty, exploration.watch)
    elif exploration.to_goal is not None:
        report.to_goal = setup, exploration.to_goal


def _unrepeatable(worker: Worker, setup: Setup, results: list[RunResult]) -> RunResult | None:
    """The first run that goes differently when it is repeated, with no frames drawn."""
    for result in results:
        if first_difference(result, worker.call(rerun, setup, result.script, Watch())) is not None:
            return result
    return None


def _confirm_leak(setup: Setup, ticks: float, report: Report) -> None:
    """Play on for longer, to tell a leak from a crowd that is still filling up."""
    with LocalWorker(hash_seeds(setup)[0]) as worker:
        result = worker.call(soak, setup, max(2 * int(ticks), LONG_TICKS))
    if result.fault:
        report.failure = Failure(setup, result, None)
    lasted = result.script.ticks >= LONG_TICKS or result.crowded
    if lasted and result.leak and result.leak.steady and result.leak.growth >= LEAST_GROWTH:
        report.leak = result.leak
