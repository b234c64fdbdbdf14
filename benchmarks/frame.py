"""Whole frames of homing sprites in a real window under Xvfb, beside Arcade's.

Ours is the loop of `engine run`: events, a tick, the crash recorder, drawing and the flip.
Garbage collection is on for both sides. Arcade pins an older pymunk, so uv gives it an
environment of its own. Under Xvfb its OpenGL is in software; a graphics card would speed its
drawing, though not its loop over the sprites.

This file times the CPU back end, and `gpu.py` the other.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random
from subprocess import PIPE, Popen
from tempfile import TemporaryFile
from time import process_time
from unittest.mock import patch

from benchmarks import swarm
from benchmarks.harness import Row, Times, faster, in_turn
from engine import App, Assets, Canvas, EngineError
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup
from engine.window.loop import Loop
from scripts.xvfb import virtual_screen

WORK = "A whole frame of 10,000 homing sprites"
Frame = Callable[[], float]
"""Runs a frame, and gives the processor time that it took."""


class UnavailableError(Exception):
    """Why a side cannot run on this machine."""


@contextmanager
def arcade_frames(missiles: int, rasterize: bool) -> Iterator[tuple[Frame, str]]:
    """A function that has Arcade draw its next frame, and its version and OpenGL."""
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
        "rasterize": rasterize,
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
        yield lambda: float(ask(swarm.goal_at(next(ticks)))), ask(scene)


def new_game(**options: int) -> App:
    """The swarm, set up as `engine run` would."""
    app, setup = App(), Setup(swarm.__file__, options, seed=0, tick_rate=60)
    app.world.on_close(Recorder(app, setup).close)
    setup.install(app)
    return app


def compare(
    work: str,
    missiles: int,
    renderer: str,
    target: float | None = None,
    *,
    calls: int = 20,
    rasterize: bool = True,
) -> Row:
    elapsed: list[Times] = []
    busy = Times([]), Times([])

    class InTurn(Loop):
        """After its first frame, it runs frames of one tick each on demand."""

        def frame(self, seconds: float) -> None:
            if not seconds:
                super().frame(0)
                return
            with ExitStack() as stack:
                if not rasterize:
                    for name in ("VertexArray.render", "Framebuffer.clear"):
                        stack.enter_context(patch(f"moderngl.{name}", lambda *_, **__: None))
                    stack.enter_context(patch.object(self.screen, "show", lambda: None))
                elapsed[:] = in_turn(self.one_frame, self.one_of_theirs, rounds=4, calls=calls)
            self.running = False

        def one_frame(self) -> None:
            start = process_time()
            super().frame(1 / 60)
            if gpu := self.app.world.resource(Canvas).gpu:
                gpu.context.finish()  # or our drawing would go on during their turn
            busy[0].samples.append(process_time() - start)

        def one_of_theirs(self) -> None:
            busy[1].samples.append(theirs())

    try:
        with arcade_frames(missiles, rasterize) as (theirs, rival), new_game(count=missiles) as app:
            InTurn(app, renderer=renderer).run()
    except (UnavailableError, EngineError) as reason:
        return Row(work, "skipped", f"{target:g}x" if target else "", detail=str(reason))
    by_processor = faster(work, *busy, target)
    if not rasterize:
        return replace(by_processor, detail=f"{by_processor.detail} for {rival}")
    row = faster(work, elapsed[0], elapsed[1], target)
    detail = f"{row.detail} for {rival}, which is OpenGL in software; by processor time"
    return replace(row, detail=f"{detail} {by_processor.result}, {by_processor.detail}")


def measure() -> Iterator[Row]:
    if not shutil.which("Xvfb"):
        yield Row(WORK, "skipped", detail="needs Xvfb")
        return
    with virtual_screen() as display:
        os.environ.update(display)
        yield compare(f"{WORK}, on the CPU", 10_000, "cpu", 9)
        yield compare("The same with 1,000", 1_000, "cpu")
        yield compare("The same with 100,000", 100_000, "cpu", calls=2)
