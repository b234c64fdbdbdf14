"""A replay in a window, with pause, speed, a seek bar and steps in both directions."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

import pygame

from engine.ecs.time import Time
from engine.replay.bar import Bar
from engine.replay.player import MismatchError, Player
from engine.replay.timeline import Timeline
from engine.resources.window import Canvas, Window
from engine.window.loop import Loop, Tool

SLOWEST, FASTEST = 1 / 16, 64
JUMP_SECONDS = 5

_TICKING_BUDGET = 0.1  # seconds, after which a frame is shown regardless


class Viewer(Loop):
    """Plays up to the end, or to an error, and stays there until it is closed.

    Each error goes to `report` when it happens. It rushes through the ticks before `first`.
    """

    def __init__(
        self,
        player: Player,
        report: Callable[[Exception], None],
        first: int = 0,
        renderer: str = "auto",
    ) -> None:
        super().__init__(player.app, renderer=renderer)
        self.player = player
        self.problem = ""
        """A line on the latest error."""
        self.again = False
        """Whether it was closed to start over."""
        self.wanted = first
        """The tick that it is rushing to, or else has reached."""
        self._timeline = Timeline(player)
        self._report, self._crashed, self._reported = report, False, False
        self._controls = _Controls(self)
        self.tools.append(self._controls)

    @property
    def over(self) -> bool:
        """Whether there is no tick left to run."""
        return self._crashed or self.player.finished

    def seek(self, tick: int) -> None:
        """Go to a tick. It may take several frames to get there."""
        self.wanted = min(max(tick, 0), self.player.replay.ticks)
        if not self._crashed or self.wanted <= self.player.tick:
            self._timeline.approach(self.wanted, crashed=self._crashed)
            self.app, self._crashed, self.frozen = self.player.app, False, False

    def fail(self, error: Exception) -> None:
        """Pause on an error. A mismatch pauses at the first tick that differs."""
        if not self._crashed and not self._reported:
            self._report(error)
            self.problem = f"{type(error).__name__}: {error}".partition("\n")[0]
        self.paused, self.wanted = True, self.player.tick
        if isinstance(error, MismatchError):
            self.problem = f"Differs from the recording at tick {error.tick}"
            self.seek(error.tick)
        else:
            self._crashed = self._reported = True

    def advance(self, seconds: float) -> None:
        self.tools.sort(key=lambda tool: tool is self._controls)  # the inspector's keys come first
        start, player = perf_counter(), self.player
        goal, due = self.wanted, self.ticks_due(seconds)
        if player.tick >= goal:
            goal = player.tick + due
        try:
            while not self.over and perf_counter() - start < _TICKING_BUDGET:
                if player.app.started and player.tick >= goal:
                    break
                rushing = player.tick < self.wanted
                player.app.world.resource(Canvas).live = not rushing  # so that it is silent
                self._timeline.step()
                self.wanted = max(self.wanted, player.tick)
        except Exception as error:
            self.fail(error)
        self.app = player.app
        if self.over:
            self.paused = True


class _Controls(Tool):
    """Takes every event, so that the game gets only the recorded input."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._bar = viewer, Bar()
        self._shown, self._dragging = True, False

    @property
    def visible(self) -> bool:
        return self._shown

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYDOWN:
            mods = event.dict.get("mod", 0)
            return self._handle_key(event.key, jump=bool(mods & pygame.KMOD_SHIFT))
        viewer = self._viewer
        (x, y), (width, height) = viewer.mouse, viewer.app.world.resource(Window).size
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._dragging = self._shown and self._bar.covers(y / height)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        if self._dragging and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            viewer.paused = True
            viewer.seek(round(x / max(width - 1, 1) * viewer.player.replay.ticks))
        return True

    def update(self) -> None:
        if self._viewer.over and pygame.display.get_driver() in ("dummy", "offscreen"):
            self._viewer.running = False  # nobody can see this window, or close it

    def recover(self, error: Exception) -> bool:
        self._viewer.fail(error)
        self._viewer.frozen = True
        return True

    def draw_panels(self, frame: pygame.Surface) -> None:
        viewer = self._viewer
        pace = "end" if viewer.over else "paused" if viewer.paused else f"{viewer.speed:g}x"
        self._bar.draw(frame, viewer.player, pace, viewer.problem)

    def _handle_key(self, key: int, *, jump: bool) -> bool:
        viewer = self._viewer
        far = round(JUMP_SECONDS / viewer.app.world.resource(Time).dt)
        match key:
            case pygame.K_SPACE:
                viewer.paused = not viewer.paused
            case pygame.K_RIGHT | pygame.K_LEFT if jump:
                viewer.seek(viewer.wanted + (far if key == pygame.K_RIGHT else -far))
            case pygame.K_RIGHT | pygame.K_PERIOD:
                viewer.step()
            case pygame.K_LEFT | pygame.K_COMMA:
                viewer.paused = True
                viewer.seek(viewer.wanted - 1)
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
