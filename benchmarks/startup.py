"""From starting Python to a game's first frame, beside the least that any such game must do.

Each side is a new process, timed until it has shown a frame. Its exit is not counted.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.harness import Row, Times, at_most
from scripts.xvfb import virtual_screen

ROUNDS = 30

_BASELINE = """
import os, esper, numpy, pygame
pygame.display.init()
pygame.display.set_mode((900, 350), pygame.RESIZABLE).fill("white")
pygame.display.flip()
os.write(1, b"!")
"""

_GAME = """
import os, sys
from engine.cli.main import main
from engine.window.screen import CpuScreen

def show_and_tell(screen, show=CpuScreen.show):
    show(screen)
    os.write(1, b"!")

CpuScreen.show = show_and_tell
sys.exit(main(["run", *sys.argv[1:], "--ticks", "1"]))
"""

_SMALL_GAME = """
from engine import Window
from plugins import render
from plugins.movement import Transform

def plugin(app):
    app.use(render)
    app.insert(Window(900, 350))
    app.world.spawn(Transform(100, 100), render.Circle(20))
"""


def measure() -> Iterator[Row]:
    sides = [[_BASELINE], [_GAME, "maze"], [_GAME, "maze", "--generate", "16x16"], [_GAME, "small"]]
    results = [Times([]) for _ in sides]
    screen = virtual_screen() if shutil.which("Xvfb") else nullcontext(dict[str, str]())
    with screen as display, TemporaryDirectory() as folder:
        env = os.environ | display | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        # The engine turns this off on X11. Left on, the baseline alone would load OpenGL.
        env |= {"SDL_FRAMEBUFFER_ACCELERATION": "0"} if "DISPLAY" in env else {}
        # An installed package has its bytecode, so a first round makes it for all sides.
        env |= {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        env |= {"ENGINE_USER_FOLDER": folder}
        Path(folder, "small.py").write_text(_SMALL_GAME)
        for _ in range(1 + ROUNDS):
            for side, times in zip(sides, results, strict=True):
                times.samples.append(_seconds_to_first_frame(side, env, Path(folder)))
    baseline, canvas, generated, small = (Times(times.samples[1:]) for times in results)
    yield at_most("Start to first frame of the maze", canvas, baseline, 1.5)
    yield at_most("The same with `--generate 16x16`", generated, baseline)
    yield at_most("The same for a game of one circle", small, baseline, 1.5)


def _seconds_to_first_frame(side: list[str], env: dict[str, str], folder: Path) -> float:
    command, start = [sys.executable, "-c", *side], perf_counter()
    with subprocess.Popen(command, env=env, cwd=folder, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        sign, seconds = process.stdout.read(1), perf_counter() - start
        process.communicate()
    if sign != b"!" or process.returncode:
        raise RuntimeError(f"this showed no frame, or failed afterwards:{side[0]}")
    return seconds
