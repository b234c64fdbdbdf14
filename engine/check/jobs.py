"""The jobs that a worker process is given."""

from __future__ import annotations

import faulthandler
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from engine.check.explore.coverage import Coverage, source_files
from engine.check.explore.cursor import GoalReachedError
from engine.check.explore.explorer import Explorer
from engine.check.explore.goal import Goal
from engine.check.explore.session import Session
from engine.check.faults import Fault
from engine.check.fuzzer import InputFuzzer
from engine.check.leaks import LeakDetector
from engine.check.run import HANG_SECONDS, HEARTBEAT, Run, RunResult, Watch, listed
from engine.check.script import Script
from engine.check.sync_test import hidden_state_warning
from engine.collector import collector_for_play
from engine.errors import EngineError
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup

MOST_RUNS = 40
"""Of one seed, when the game keeps quitting."""
_SYNC_TEST_TICKS = 600


class Budget(NamedTuple):
    """When a job stops: at whichever comes first."""

    ticks: float = math.inf
    seconds: float = math.inf


@dataclass
class Activity:
    """What of a game has been seen to run. Lines are by file, from the folder above the game."""

    systems: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)
    lines: set[tuple[str, int]] = field(default_factory=set)
    lines_sampled: bool = False

    def add(self, other: Activity) -> None:
        self.systems |= other.systems
        self.keys |= other.keys
        self.lines |= other.lines
        self.lines_sampled |= other.lines_sampled


@dataclass
class Exploration:
    """What came of exploring one seed."""

    ticks: int = 0
    situations: int = 0
    activity: Activity = field(default_factory=Activity)
    faulty: RunResult | None = None
    """A run from tick 0 that has shown a fault again."""
    watch: Watch | None = None
    """What it takes to see that fault."""
    to_goal: Script | None = None
    map: bytes | None = None


def fuzz(
    setup: Setup, budget: Budget, watch: Watch, tell: Callable[[int], None]
) -> tuple[list[RunResult], Activity]:
    """Give random input from tick 0, starting over whenever the game quits."""
    fuzzer, coverage = InputFuzzer(setup.seed), _coverage(setup)
    ticks, deadline = int(min(budget.ticks, 2**62)), monotonic() + budget.seconds

    def act(tick: int) -> None:
        coverage.thorough = tick < 2
        if tick % HEARTBEAT == HEARTBEAT - 1:
            tell(HEARTBEAT)
        if tick > 2 and monotonic() > deadline:
            raise SystemExit  # which ends the run
        fuzzer.act(tick)

    results: list[RunResult] = []
    with coverage.measuring():
        while True:
            results.append(result := _fuzz_once(setup, fuzzer, ticks, act, watch, coverage))
            ticks -= result.script.ticks
            if result.fault or ticks <= 0 or len(results) == MOST_RUNS or monotonic() > deadline:
                break
            fuzzer.avoid_latest_keys()
    systems = {system for result in results for system in result.systems}
    return results, _activity(setup, coverage, systems, set(fuzzer.known))


def soak(setup: Setup, ticks: int) -> RunResult:
    """One unwatched run of this length, if the fuzzer can learn not to quit in a few tries."""
    fuzzer, spent = InputFuzzer(setup.seed), 0
    for _ in range(MOST_RUNS):
        result = _fuzz_once(setup, fuzzer, ticks, fuzzer.act, None, None)
        spent += result.script.ticks
        if result.fault or result.crowded or result.script.ticks == ticks or spent > 3 * ticks:
            break
        fuzzer.avoid_latest_keys()
    return result


def rerun(setup: Setup, script: Script, watch: Watch | None) -> RunResult:
    """Play a script."""
    return Run(setup).follow(script, watch)


def record(setup: Setup, script: Script, watch: Watch | None, path: Path) -> RunResult:
    """Play a script and write its replay: under `watch` only if it has a fault, else always."""
    run = Run(setup)
    recorder = Recorder(run.app, setup, checkpoints=watch is None)
    result = run.follow(script, watch)
    if result.fault or watch is None:
        recorder.save(path, run.error)
    return result


def sync_test(setup: Setup, script: Script) -> str | None:
    """A warning if rolling back changes how this script goes."""
    faulthandler.dump_traceback_later(HANG_SECONDS * 5, exit=True)
    try:
        return hidden_state_warning(setup, script.up_to(min(script.ticks, _SYNC_TEST_TICKS)))
    finally:
        faulthandler.cancel_dump_traceback_later()


class Search(NamedTuple):
    """What to explore for, and how."""

    seed: int
    budget: Budget
    goal: Goal | None
    draw_map: bool
    exact: bool = True
    """Whether snapshots can be trusted."""


def explore(setup: Setup, search: Search, tell: Callable[[int], None]) -> Exploration:
    """Search for faults and for the goal. Whatever it reports has been repeated from tick 0."""
    coverage, result = _coverage(setup), Exploration()
    deadline = monotonic() + search.budget.seconds
    told = 0

    def has_budget(ticks: int) -> bool:
        nonlocal told
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        done = int(min(result.ticks + ticks, search.budget.ticks))
        tell(done - told if search.goal else 0)  # which also ends this process if nobody listens
        told = done
        return result.ticks + ticks < search.budget.ticks and monotonic() < deadline

    try:
        with coverage.measuring():
            for exact in (search.exact, False):  # again, if snapshots turn out to miss some state
                session = Session(setup, coverage, exact=exact)
                if _search(setup, search, session, has_budget, result):
                    break
    finally:
        faulthandler.cancel_dump_traceback_later()
    result.activity.add(_activity(setup, coverage, set(), set()))
    return result


def _search(
    setup: Setup,
    search: Search,
    session: Session,
    has_budget: Callable[[int], bool],
    result: Exploration,
) -> bool:
    """Returns False if it should be done again without snapshots."""
    explorer, done = None, True
    try:
        session.start()
        explorer = Explorer(session, search.seed, search.goal)
        with collector_for_play():
            while has_budget(session.ticks_run):
                explorer.advance()
    except SystemExit:
        pass  # before the first tick
    except GoalReachedError:
        script = session.script()
        run = Run(setup)
        repeated = run.follow(script, None)
        if repeated.fault:
            result.faulty = repeated
        elif search.goal and search.goal.is_reached(run.app):
            result.to_goal = repeated.script
        elif session.exact:
            done = False
        else:
            raise EngineError(
                "the goal was reached, but not again with the same input; "
                "run `engine check` without --reach to find the nondeterminism"
            ) from None
    except Exception as error:
        script = session.script()
        result.faulty, result.watch = _repeat_fault(setup, script)
        if result.faulty is None and not session.exact:
            result.faulty = RunResult(script, Fault.of(error, session.running), [], set(), [])
        done = result.faulty is not None
    result.ticks += session.ticks_run
    result.activity.systems.update(map(listed, session.systems))
    if explorer is not None:
        result.situations += explorer.cursor.archive.size
        result.activity.keys.update(session.app.input.local.names_read)
        if search.draw_map and done and not result.faulty:
            result.map = explorer.cursor.map.png(session)
    session.close()
    return done


def _repeat_fault(setup: Setup, script: Script) -> tuple[RunResult | None, Watch | None]:
    one_more = script._replace(ticks=script.ticks + 1)  # a frame comes before a tick
    for attempt, watch in ((script, None), (one_more, Watch(1, script.ticks, script.ticks))):
        if (result := rerun(setup, attempt, watch)).fault:
            return result, watch
    return None, None


def _fuzz_once(
    setup: Setup,
    fuzzer: InputFuzzer,
    ticks: int,
    act: Callable[[int], None],
    watch: Watch | None,
    coverage: Coverage | None,
) -> RunResult:
    run = Run(setup, coverage)
    detector = LeakDetector(run.app)
    fuzzer.attach(run.app)
    result = run.play(ticks, act, watch)
    result.leak = detector.leak()
    return result


def _coverage(setup: Setup) -> Coverage:
    return Coverage(source_files(setup.game.path))


def _activity(setup: Setup, coverage: Coverage, systems: set[str], keys: set[str]) -> Activity:
    coverage.take_recent()
    home = setup.game.path.parent
    lines = {(Path(file).relative_to(home).as_posix(), number) for file, number in coverage.ran}
    return Activity(systems, keys, lines, coverage.sampled)
