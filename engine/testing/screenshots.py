"""Comparing an app's picture with a stored one."""

import os
import sys
from pathlib import Path

import numpy as np

from engine.runtime.app import App

UPDATE = "ENGINE_UPDATE_SCREENSHOTS"
"""The environment variable that `pytest --update-screenshots` sets."""


def assert_screenshot(app: App, file: str | Path, *, tolerance: int = 8, pixels: int = 0) -> None:
    """Fail if more than `pixels` pixels differ from the PNG `file` by over `tolerance` (of 255).

    A relative `file` is beside the calling test. A failure writes `NAME.actual.png` and
    `NAME.diff.png` next to it. `pytest --update-screenshots` stores the picture instead.
    """
    import pygame

    __tracebackhide__ = True
    stored = Path(sys._getframe(1).f_code.co_filename).parent / file
    actual_file, diff_file = stored.with_suffix(".actual.png"), stored.with_suffix(".diff.png")
    actual_file.unlink(missing_ok=True)
    diff_file.unlink(missing_ok=True)
    picture = app.screenshot()
    if os.environ.get(UPDATE):
        stored.parent.mkdir(parents=True, exist_ok=True)
        pygame.image.save(picture, stored)
        return
    accept = "run pytest with --update-screenshots"
    if not stored.is_file():
        raise AssertionError(f"there is no stored screenshot {stored}; {accept} to make it")

    expected = pygame.image.load(stored)
    if expected.size != picture.size:
        problem = f"the picture is {picture.size} and {stored} is {expected.size}"
    else:
        now, then = pygame.surfarray.array3d(picture), pygame.surfarray.array3d(expected)
        differs = np.abs(now.astype(int) - then).max(axis=2) > tolerance
        if differs.sum() <= pixels:
            return
        marked = now // 4
        marked[differs] = (255, 0, 255)
        pygame.image.save(pygame.surfarray.make_surface(marked), diff_file)
        problem = f"{differs.sum()} pixels differ from {stored}, as {diff_file} marks"
    pygame.image.save(picture, actual_file)
    raise AssertionError(f"{problem}; if {actual_file} is right, {accept}")
