"""Frames of a game that grows from nothing to 10,000 sprites, beside the same fully compiled.

Each run is a new process with a window under Xvfb. A frame's cost is the processor time of all the
process's threads, so that loading in the background counts, and other programs do not.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks import swarm
from benchmarks.harness import Row, Times
from engine import App, find_game
from engine.tools import Loop
from scripts.xvfb import virtual_screen

GROWTH = 25
"""Missiles a tick."""
ROUNDS = 2
WORK = "The p99 frame of a game that grows to 10,000 sprites"


def grow(**variables: str) -> tuple[list[float], list[str]]:
    """The time of each frame after the opening ones, and the modules imported in those frames."""
    os.environ.update(variables)
    samples: list[float] = []
    early: set[str] = set()

    class Timed(Loop):
        def frame(self, seconds: float) -> None:
            start = process_time()
            super().frame(1 / 60 if seconds else 0)  # one tick a frame, on a busy machine too
            samples.append(process_time() - start)
            if len(samples) == 3:
                early.update(sys.modules)

    with App() as app:
        find_game(swarm).install(app, {"count": 0, "growth": GROWTH})
        Timed(app, ticks=10_000 // GROWTH, renderer="cpu").run()
    return samples[3:], sorted(set(sys.modules) - early)


def in_new_process(**variables: str) -> tuple[list[float], list[str]]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(grow, **variables).result()


def measure() -> Iterator[Row]:
    if not shutil.which("Xvfb"):
        yield Row(WORK, "skipped", detail="needs Xvfb")
        return
    later, compiled, imported = Times([]), Times([]), set[str]()
    with virtual_screen() as display, TemporaryDirectory() as folder:
        os.environ.update(display)
        os.environ.pop("ENGINE_KERNELS", None)
        first = Times(in_new_process(ENGINE_USER_FOLDER=folder)[0])
        for _ in range(ROUNDS):
            samples, modules = in_new_process(ENGINE_USER_FOLDER=folder)
            later.samples.extend(samples)
            imported.update(modules)
            compiled.samples.extend(in_new_process(ENGINE_KERNELS="compiled")[0])
    for run, times in (("first run", first), ("later runs", later)):
        ratio = times.p99 / compiled.p99
        detail = f"{times}, worst {max(times.samples) * 1e3:.0f} ms, against {compiled}"
        if times is later:
            detail += f"; {len(imported)} modules imported during play"
        yield Row(
            f"{WORK}, {run}", f"{ratio:.2f}x that with ENGINE_KERNELS=compiled", detail=detail
        )
