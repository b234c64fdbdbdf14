"""`engine check`."""

from __future__ import annotations

import argparse
import os
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from engine.cli.arguments import count, game_parser, parse_game
from engine.cli.progress import progress
from engine.errors import EngineError
from engine.files import unused_path
from engine.replay.setup import Setup
from engine.replay.writing import command_for, refuse_other_file

if TYPE_CHECKING:
    from engine.check.inquiry import Sighting
    from engine.check.survey import Survey

_MOST_STEPS = 30


def check(argv: list[str]) -> int:
    """Play a game at random, to find crashes, bad numbers and nondeterminism."""
    from engine.check.survey import survey
    from engine.check.trial import listed

    game, flags, options = parse_game(_parser(), argv)
    if flags.record:
        refuse_other_file(flags.record)
    setup = Setup(flags.game, options, flags.seed, flags.tick_rate, checked=True)
    with setup.sealed_app() as app:
        setup.install(app)
        systems = [listed(entry) for entry in app.schedule()]
    setups = [replace(setup, seed=flags.seed + index) for index in range(flags.seeds)]
    with progress("ticks", flags.seeds * flags.ticks) as advance:
        result = survey(setups, flags.ticks, flags.jobs, advance)
    if result.sighting:
        _report_fault(game.name, result.sighting, flags.record or _replay_path(game.name))
        return 1
    if not result.ticks:
        raise EngineError(
            f"{game.name} quits before its first tick, so nothing was checked; "
            "see why with `engine run`, and give it the options that it needs"
        )
    _report_play(game.name, result, flags)
    if idle := [system for system in dict.fromkeys(systems) if system not in result.systems]:
        print("Systems that never ran:", *idle, sep="\n  ")
    else:
        print("Every system ran.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = game_parser("check", check.__doc__)
    add, cores = parser.add_argument, os.cpu_count() or 1
    add("--seeds", type=_positive, default=8, metavar="N", help="games to play (default: 8)")
    add("--ticks", type=_positive, default=1800, metavar="N", help="of each (default: 1800)")
    add("--seed", type=count, default=0, metavar="N", help="the first seed (default: 0)")
    add("--tick-rate", type=float, default=60, metavar="N", help="ticks a second (default: 60)")
    add("--jobs", type=_positive, default=cores, metavar="N", help="at once (default: one a core)")
    add("--record", type=Path, metavar="FILE", help="a fault's replay (default: GAME-fault.replay)")
    return parser


def _report_fault(name: str, sighting: Sighting, path: Path) -> None:
    from engine.check.inquiry import inquire
    from engine.check.script import in_words

    seen = sighting.run.fault.title if sighting.run.fault else "nondeterminism"
    print(f"{name}: seed {sighting.setup.seed} found {seen}. Shrinking the input...", flush=True)
    finding = inquire(sighting, path)
    steps = [f"  tick {tick}: {words}" for tick, words in in_words(finding.script)]
    if len(steps) > _MOST_STEPS:
        steps[_MOST_STEPS // 2 : -_MOST_STEPS // 2] = [f"  ({len(steps) - _MOST_STEPS} more)"]
    print(f"\n{finding.fault.cause}\n")
    ticks = _several(finding.script.ticks, "tick")
    print(f"Steps, in {ticks}:" if steps else f"Steps: none. It shows after {ticks} with no input.")
    print(*steps, f"To see it: {command_for(path)}", sep="\n")


def _report_play(name: str, result: Survey, flags: argparse.Namespace) -> None:
    seconds = round(result.ticks / flags.tick_rate)
    print(
        f"{name}: no faults in {_several(flags.seeds, 'seed')} and {result.ticks} ticks "
        f"({seconds // 60} min {seconds % 60} s of play)."
    )
    if result.runs > flags.seeds:
        print(f"The game quit and was started again {_several(result.runs - flags.seeds, 'time')}.")
    print(f"Keys and buttons that it reads: {', '.join(sorted(result.keys)) or 'none'}")
    for slip in sorted(result.slips):
        print(f"Warning: {slip}.")
    if pile := result.pile:
        print(
            f"Warning: entities pile up. Those with {pile.components} grew by {pile.growth} in "
            f"{pile.ticks} ticks and were still growing. Despawn those that are done with."
        )


def _replay_path(name: str) -> Path:
    folder = Path() if os.access(".", os.W_OK) else Path(mkdtemp(prefix="engine-"))
    return unused_path(folder / f"{name}-fault.replay")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _several(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
