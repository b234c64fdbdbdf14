"""A replay in a window, with pause, step and speed."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

import pygame

from engine.replay.bar import Bar
from engine.replay.player import MismatchError, Player
from engine.resources.window import Canvas
from engine.window.loop import Loop, Tool

SLOWEST, FASTEST = 1 / 16, 64

_TICKING_BUDGET = 0.1  # seconds, after which a frame is shown regardless


class Viewer(Loop):
    """Plays up to the end, or to an error, and stays there until it is closed.

    Each error goes to `report` when it happens. It rushes through the ticks before `first`.
    """

    def __init__(self, player: Player, report: Callable[[Exception], None], first: int = 0) -> None:
        super().__init__(player.app)
        self.player = player
        self.trouble = ""
        """A line on the latest error."""
        self.again = False
        """Whether it was closed to start over."""
        self._report, self._first, self._crashed = report, first, False
        self._controls = _Controls(self)
        self.tools.append(self._controls)

    @property
    def over(self) -> bool:
        """Whether there is no tick left to run."""
        return self._crashed or self.player.finished

    def fail(self, error: Exception) -> None:
        """Pause on an error. Only after a mismatch can the replay go on."""
        if not self._crashed:
            self._report(error)
            self.trouble = f"{type(error).__name__}: {error}".partition("\n")[0]
        if isinstance(error, MismatchError):
            self.trouble = f"Differs from the recording at tick {self.player.tick}"
        else:
            self._crashed = True
        self.paused = True

    def advance(self, seconds: float) -> None:
        self.tools.sort(key=lambda tool: tool is self._controls)  # the inspector's keys come first
        world, start = self.app.world, perf_counter()
        goal = max(self.player.tick + self.ticks_due(seconds), self._first)
        try:
            while not self.over and perf_counter() - start < _TICKING_BUDGET:
                if self.app.started and self.player.tick >= goal:
                    break
                world.resource(Canvas).live = self.player.tick >= self._first  # no sound in a rush
                self.player.step()
        except Exception as error:
            self._first = 0
            self.fail(error)
        if self.over:
            self.paused = True


class _Controls(Tool):
    """Takes every event, so that the game gets only the recorded input."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._bar, self._shown = viewer, Bar(), True

    def handle(self, event: pygame.Event) -> bool:
        viewer = self._viewer
        match event.key if event.type == pygame.KEYDOWN else None:
            case pygame.K_SPACE:
                viewer.paused = not viewer.paused
            case pygame.K_RIGHT | pygame.K_PERIOD:
                viewer.step()
            case pygame.K_UP:
                viewer.speed = min(viewer.speed * 2, FASTEST)
            case pygame.K_DOWN:
                viewer.speed = max(viewer.speed / 2, SLOWEST)
            case pygame.K_h:
                self._shown = not self._shown
            case pygame.K_r:
                viewer.again, viewer.running = True, False
            case pygame.K_F3:
                return False  # for the inspector, which this very key adds after us
            case pygame.K_ESCAPE:
                viewer.running = False
        return True

    def update(self) -> None:
        if self._viewer.over and pygame.display.get_driver() in ("dummy", "offscreen"):
            self._viewer.running = False  # nobody can see this window, or close it

    def recover(self, error: Exception) -> bool:
        self._viewer.fail(error)
        self._viewer.frozen = True
        return True

    def draw(self, frame: pygame.Surface) -> None:
        viewer = self._viewer
        if self._shown:
            pace = "end" if viewer.over else "paused" if viewer.paused else f"{viewer.speed:g}x"
            self._bar.draw(frame, viewer.player, pace, viewer.trouble)
