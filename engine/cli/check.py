"""`engine check`."""

from __future__ import annotations

import argparse
import math
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from threading import Event, Thread
from typing import TYPE_CHECKING

from engine.cli.arguments import count, game_parser, parse_game
from engine.cli.progress import progress
from engine.errors import EngineError
from engine.files import unused_path, write_atomically
from engine.replay.setup import Setup
from engine.replay.writing import command_for, refuse_other_file
from engine.terminal import printable, warn

if TYPE_CHECKING:
    from engine.check.campaign import Plan, Report
    from engine.check.triage import Failure

_SEEDS, _TICKS, _REACH_SECONDS = 8, 1800, 180
_MOST_STEPS = 30


def check(argv: list[str]) -> int:
    """Explore a game, to find crashes, bad numbers and nondeterminism, or to reach a goal."""
    from engine.check.explore.goal import Goal
    from engine.check.run import listed

    game, flags, options = parse_game(_parser(), argv)
    if flags.record:
        refuse_other_file(flags.record)
    setup = Setup(flags.game, options, flags.seed, flags.tick_rate, checked=True)
    with setup.sealed_app() as app:
        setup.install(app)
        systems = [listed(entry) for entry in app.schedule()]
        if flags.reach is not None:
            Goal(flags.reach).check(app)
    report = _run_campaign(setup, flags)
    if report.failure:
        _report_fault(game.name, report.failure, flags.record or _replay_path(game.name))
        return 1
    if not report.ticks and not report.explored_ticks:
        raise EngineError(
            f"{game.name} quits before its first tick, so nothing was checked; "
            "see why with `engine run`, and give it the options that it needs"
        )
    if flags.map:
        _write_map(report, flags.map)
    if report.to_goal:
        _report_goal(game.name, report, flags)
        return 0
    _report_play(game.name, report, flags)
    _report_lines(game.path, report)
    if idle := [
        system for system in dict.fromkeys(systems) if system not in report.activity.systems
    ]:
        print("Systems that never ran:", *idle, sep="\n  ")
    else:
        print("Every system ran.")
    return 1 if flags.reach else 0


def _parser() -> argparse.ArgumentParser:
    parser = game_parser("check", check.__doc__)
    add = parser.add_argument
    add("--seeds", type=_positive, metavar="N", help=f"games to play (default: {_SEEDS})")
    add("--ticks", type=_positive, metavar="N", help=f"of each (default: {_TICKS})")
    add("--seconds", type=_seconds, metavar="N", help="explore for this long instead")
    add("--reach", metavar="GOAL", help="stop at a state, as Phase.WON, or at an event's class")
    add("--map", type=_png_path, metavar="FILE", help="draw where the player got to")
    add("--seed", type=count, default=0, metavar="N", help="the first seed (default: 0)")
    add("--tick-rate", type=float, default=60, metavar="N", help="ticks a second (default: 60)")
    add("--jobs", type=_positive, metavar="N", help="at once (default: one a core)")
    add("--ray", metavar="ADDRESS", help="run the workers on this Ray cluster")
    add("--record", type=Path, metavar="FILE", help="the replay of a fault or of reaching the goal")
    return parser


def _run_campaign(setup: Setup, flags: argparse.Namespace) -> Report:
    from engine.check.campaign import Campaign
    from engine.check.cluster import RayWorker, connected
    from engine.check.workers import LocalWorker, WorkerPool

    with ExitStack() as stack:
        cores = stack.enter_context(connected(flags.ray)) if flags.ray else os.cpu_count() or 1
        jobs = flags.jobs or cores
        # More than a cluster has room for would wait on each other for ever.
        plan = _plan(setup, flags, min(jobs, cores) if flags.ray else jobs)
        pool = WorkerPool(RayWorker if flags.ray else LocalWorker)
        return Campaign(plan, pool, stack.enter_context(_progress_bar(plan))).run()


def _plan(setup: Setup, flags: argparse.Namespace, jobs: int) -> Plan:
    from engine.check.campaign import Plan
    from engine.check.explore.goal import Goal

    counted = flags.seeds is not None or flags.ticks is not None
    seconds = flags.seconds or (_REACH_SECONDS if flags.reach and not counted else math.inf)
    timed = seconds < math.inf and flags.ticks is None
    seeds = flags.seeds or (jobs if timed else _SEEDS)
    # To reach a goal, all workers search the one game that was asked for.
    stride = 0 if flags.reach and flags.seeds is None else 1
    return Plan(
        [replace(setup, seed=setup.seed + stride * index) for index in range(seeds)],
        math.inf if timed else flags.ticks or _TICKS,
        seconds,
        jobs,
        Goal(flags.reach) if flags.reach else None,
        draw_map=flags.map is not None,
    )


@contextmanager
def _progress_bar(plan: Plan) -> Iterator[Callable[[int], None]]:
    """Gives what to call with the ticks done. Under a time limit, the bar counts seconds."""
    if plan.seconds == math.inf:
        with progress("ticks", len(plan.setups) * int(plan.ticks)) as advance:
            yield advance
        return
    over = Event()
    with progress("seconds", math.ceil(plan.seconds)) as advance:

        def count_seconds() -> None:
            while not over.wait(1):
                advance(1)

        Thread(target=count_seconds, daemon=True).start()
        try:
            yield lambda ticks: None
        finally:
            over.set()


def _report_fault(name: str, failure: Failure, path: Path) -> None:
    from engine.check.script import in_words
    from engine.check.triage import triage

    seen = failure.run.fault.title if failure.run.fault else "nondeterminism"
    print(f"{name}: seed {failure.setup.seed} found {seen}. Shrinking the input...", flush=True)
    finding = triage(failure, path)
    steps = [f"  tick {tick}: {words}" for tick, words in in_words(finding.script)]
    if len(steps) > _MOST_STEPS:
        steps[_MOST_STEPS // 2 : -_MOST_STEPS // 2] = [f"  ({len(steps) - _MOST_STEPS} more)"]
    print(f"\n{printable(finding.fault.cause)}\n")
    ticks = _several(finding.script.ticks, "tick")
    print(f"Steps, in {ticks}:" if steps else f"Steps: none. It shows after {ticks} with no input.")
    print(*steps, f"To see it: {command_for(path)}", sep="\n")


def _report_goal(name: str, report: Report, flags: argparse.Namespace) -> None:
    from engine.check.jobs import record
    from engine.check.triage import hash_seeds
    from engine.check.workers import LocalWorker

    assert report.to_goal is not None
    setup, script = report.to_goal
    print(
        f"{name}: seed {setup.seed} reached {flags.reach} at tick {script.ticks}, "
        f"after exploring {_several(report.explored_ticks, 'tick')}."
    )
    if flags.record:
        with LocalWorker(hash_seeds(setup)[0]) as worker:
            worker.call(record, replace(setup, checked=False), script, None, flags.record)
        print(f"To see it: {command_for(flags.record)}")


def _report_play(name: str, report: Report, flags: argparse.Namespace) -> None:
    counted = not (flags.seconds or flags.reach)
    ticks = report.ticks if counted else report.ticks + report.explored_ticks
    seconds = round(ticks / flags.tick_rate)
    verdict = f"did not reach {flags.reach}" if flags.reach else "no faults"
    print(
        f"{name}: {verdict} in {_several(len(report.seeds), 'seed')} and {ticks} ticks "
        f"({seconds // 60} min {seconds % 60} s of play)."
    )
    print(
        f"Explored {_several(report.situations, 'situation')} in {report.explored_ticks} "
        f"{'more' if counted else 'of those'} ticks."
    )
    if report.restarts:
        print(f"The game quit and was started again {_several(report.restarts, 'time')}.")
    if report.workers_lost:
        print(f"Lost and replaced {_several(report.workers_lost, 'worker')}.")
    print(f"Keys and buttons that it reads: {', '.join(sorted(report.activity.keys)) or 'none'}")
    for warning in sorted(report.warnings):
        print(f"Warning: {warning}.")
    if leak := report.leak:
        print(
            f"Warning: entities pile up. Those with {leak.components} grew by {leak.growth} in "
            f"{leak.ticks} ticks and were still growing. Despawn those that are done with."
        )


def _report_lines(game: Path, report: Report) -> None:
    from engine.check.explore.coverage import lines_never_run, source_files

    rows = []
    for file in source_files(game):
        name = file.relative_to(game.parent).as_posix()
        ran = {number for each, number in report.activity.lines if each == name}
        if stretches := lines_never_run(file, ran):
            spans = (f"{first}-{last}" if last > first else str(first) for first, last in stretches)
            rows.append(f"{name}: {', '.join(spans)}")
    doubt = " (as far as seen: busy systems were sampled)" if report.activity.lines_sampled else ""
    print(*([f"Lines that never ran{doubt}:", *rows] if rows else ["Every line ran."]), sep="\n  ")


def _write_map(report: Report, path: Path) -> None:
    if report.map is None:
        warn(f"{path} is not written: the keys moved nothing that has an x and a y")
    else:
        write_atomically(path, report.map)


def _replay_path(name: str) -> Path:
    folder = Path() if os.access(".", os.W_OK) else Path(mkdtemp(prefix="engine-"))
    return unused_path(folder / f"{name}-fault.replay")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return float(text)


def _png_path(text: str) -> Path:
    if Path(text).suffix.lower() != ".png":
        raise argparse.ArgumentTypeError(f"{text!r} must end in .png")
    return Path(text)


def _several(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
