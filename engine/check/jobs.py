"""The jobs that a worker process is given."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from engine.check.growth import Census
from engine.check.restless import RestlessPlayer
from engine.check.script import Script
from engine.check.trial import BEAT, Run, Trial, Watch
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup

MOST_RUNS = 40
"""Of one seed, when the game keeps quitting."""


def explore(
    setup: Setup, ticks: int, watch: Watch | None, tell: Callable[[int], None]
) -> list[Run]:
    """Have a restless player use up the ticks, starting over whenever the game quits."""
    player = RestlessPlayer(setup.seed)

    def act(tick: int) -> None:
        if tick % BEAT == BEAT - 1:
            tell(BEAT)
        player.act(tick)

    runs: list[Run] = []
    while True:
        runs.append(run := _improvise(setup, player, ticks, act, watch))
        ticks -= run.script.ticks
        if run.fault or ticks <= 0 or len(runs) == MOST_RUNS:
            return runs
        player.regret()


def endure(setup: Setup, ticks: int) -> Run:
    """One unwatched run of this length, if the player can learn not to quit in a few tries."""
    player, spent = RestlessPlayer(setup.seed), 0
    for _ in range(MOST_RUNS):
        run = _improvise(setup, player, ticks, player.act, None)
        spent += run.script.ticks
        if run.fault or run.crowded or run.script.ticks == ticks or spent > 3 * ticks:
            break
        player.regret()
    return run


def _improvise(
    setup: Setup,
    player: RestlessPlayer,
    ticks: int,
    act: Callable[[int], None],
    watch: Watch | None,
) -> Run:
    trial = Trial(setup)
    census = Census(trial.app)
    player.sit_down(trial.app)
    run = trial.run(ticks, act, watch)
    run.pile, run.keys = census.pile(), list(player.known)
    return run


def rerun(setup: Setup, script: Script, watch: Watch | None) -> Run:
    """Play a script."""
    return Trial(setup).follow(script, watch)


def record(setup: Setup, script: Script, watch: Watch | None, path: Path) -> Run:
    """Play a script and write its replay: under `watch` only if it has a fault, else always."""
    trial = Trial(setup)
    recorder = Recorder(trial.app, setup, checkpoints=watch is None)
    run = trial.follow(script, watch)
    if run.fault or watch is None:
        recorder.save(path, trial.error)
    return run
