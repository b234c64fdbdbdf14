"""Whole frames of homing sprites in a real window under Xvfb, beside Arcade's.

Ours is the loop of `engine run`: events, a tick, the crash recorder, drawing and the flip.
Garbage collection is on for both sides. Arcade pins an older pymunk, so uv gives it an
environment of its own. Under Xvfb its OpenGL is in software; a graphics card would speed its
drawing, though not its loop over the sprites.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from subprocess import PIPE, Popen
from tempfile import TemporaryFile

from benchmarks import swarm
from benchmarks.harness import Row, Times, faster, in_turn
from engine import App, Assets
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup
from engine.window.loop import Loop
from scripts.xvfb import virtual_screen

WORK = "A whole frame of 10,000 homing sprites"
Frame = Callable[[], object]


class UnavailableError(Exception):
    """Why a side cannot run on this machine."""


@contextmanager
def arcade_frames(missiles: int) -> Iterator[tuple[Frame, str]]:
    """What has Arcade draw its next frame, and the names of its version and its OpenGL."""
    if not shutil.which("uv"):
        raise UnavailableError("needs uv, to make Arcade's environment")
    command = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", sys.executable]
    command += ["--with", "arcade>=3,<4", str(Path(__file__).with_name("arcade_frame.py"))]
    scene = {
        "size": swarm.SIZE,
        "image": str(Assets().find(swarm.IMAGE)),
        "speed": swarm.SPEED,
        "turn_rate": swarm.TURN_RATE,
        "missiles": swarm.scattered(missiles, Random(0)),
    }
    with (
        TemporaryFile("w+") as errors,
        Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, text=True) as arcade,
    ):

        def ask(request: object) -> str:
            assert arcade.stdin and arcade.stdout
            with suppress(BrokenPipeError):
                print(json.dumps(request), file=arcade.stdin, flush=True)
            if answer := arcade.stdout.readline():
                return answer.strip()
            errors.seek(0)
            last_line = errors.read().strip().rpartition("\n")[2]
            raise UnavailableError(f"Arcade does not run: {last_line}")

        ticks = count()
        yield lambda: ask(swarm.goal_at(next(ticks))), ask(scene)


def new_game(**options: int) -> App:
    """The swarm, set up as `engine run` would."""
    app, setup = App(), Setup(swarm.__file__, options, seed=0, tick_rate=60)
    app.world.on_close(Recorder(app, setup).close)
    setup.install(app)
    return app


def compare(work: str, missiles: int, target: float | None = None, calls: int = 30) -> Row:
    times: list[Times] = []

    class InTurn(Loop):
        """After its first frame, it runs frames of one tick each on demand."""

        def frame(self, seconds: float) -> None:
            ours = partial(super().frame, 1 / 60)
            if seconds:
                times.extend(in_turn(ours, theirs, rounds=6, calls=calls))
                self.running = False
            else:
                super().frame(0)

    try:
        with arcade_frames(missiles) as (theirs, rival), new_game(count=missiles) as app:
            InTurn(app).run()
    except UnavailableError as reason:
        return Row(work, "skipped", f"{target:g}x" if target else "", detail=str(reason))
    row = faster(work, times[0], times[1], target)
    return replace(row, detail=f"{row.detail} for {rival}, which is OpenGL in software")


def measure() -> Iterator[Row]:
    if not shutil.which("Xvfb"):
        yield Row(WORK, "skipped", "6x", detail="needs Xvfb")
        return
    with virtual_screen() as display:
        os.environ.update(display)
        yield compare(WORK, 10_000, target=6)
        yield compare("The same with 1,000", 1_000)
        yield compare("The same with 100,000", 100_000, calls=2)
