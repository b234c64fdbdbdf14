"""The frames of `frame.py` on the GPU back end, beside Arcade's. Both get OpenGL in software.

To leave out what a graphics card would do, the second row drops the draw calls and the flip on both
sides, and keeps the uploads. It counts processor time.
"""

import os
import shutil
from collections.abc import Iterator

from benchmarks.frame import WORK, compare
from benchmarks.harness import Row
from scripts.xvfb import virtual_screen


def measure() -> Iterator[Row]:
    if not shutil.which("Xvfb"):
        yield Row(WORK, "skipped", detail="needs Xvfb")
        return
    with virtual_screen() as display:
        os.environ.update(display)
        yield compare(f"{WORK}, on software OpenGL", 10_000, "gpu", 2, calls=10)
        work = "Processor time for a frame of 100,000 on the GPU, without rasterising"
        yield compare(work, 100_000, "gpu", 50, calls=3, rasterize=False)
