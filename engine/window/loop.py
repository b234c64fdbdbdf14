"""Playing an app in a window."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter, sleep

import pygame

from engine.collector import collector_for_play
from engine.loading.finder import installed
from engine.resources.time import Time
from engine.resources.window import Canvas, Quit, Window
from engine.runtime.app import App
from engine.window.devices import Devices
from engine.window.pacing import Pacer
from engine.window.screen import Screen

_TICKING_BUDGET = 0.02
"""Seconds of ticking after which a frame is shown regardless, so that slow ticks cannot pile up."""


class Tool:
    """Base of something that works beside the game in its window, such as the inspector."""

    def handle(self, event: pygame.Event) -> bool:
        """See an event before the game does. Return True to keep it from the game."""
        return False

    def update(self) -> None:
        """Called each frame, before its ticks."""

    def draw(self, frame: pygame.Surface) -> None:
        """Draw over the finished frame."""

    def recover(self, error: Exception) -> bool:
        """The game has raised `error`. Return True to keep the window open."""
        return False


class Loop:
    """Feeds an app the player's input, ticks it by the clock and shows its frames."""

    def __init__(self, app: App, ticks: int | None = None) -> None:
        self.app = app
        """The app on show. A tool may put another here."""
        self.tools: list[Tool] = []
        self.paused = False
        self.frozen = False
        """Unlike `paused`, this stops `DRAW` too, for when the game cannot run."""
        self.speed = 1.0
        """Game seconds for each real second."""
        self.running = True
        self.frame_seconds = 0.0
        """How long the latest frame kept the processor busy."""
        self.mouse: tuple[float, float] = (0, 0)
        """The pointer in the game's pixels, also while the game is paused."""
        self._limit = ticks
        self._pacer = Pacer()
        self._steps = 0
        self._inspecting = False

    def step(self) -> None:
        """Pause, and run one tick in the next frame."""
        self.paused = True
        self._steps += 1

    def run(self) -> None:
        """Play until the window is closed, the game quits or the ticks are done."""
        self._screen = Screen(self.app.world.resource(Window))
        self._devices = Devices(self._screen)
        try:
            self._frame(0)
            self._devices.find_gamepads()
            with collector_for_play():
                self._keep_time()
        finally:
            self._screen.close()

    def _keep_time(self) -> None:
        period, then = self._screen.frame_time, perf_counter()
        deadline = then
        while self.running:
            deadline = max(deadline + period, perf_counter())
            sleep(max(deadline - perf_counter(), 0))
            now = perf_counter()
            self._frame(now - then)
            self.frame_seconds, then = perf_counter() - now, now

    def _frame(self, seconds: float) -> None:
        for event in pygame.event.get():
            self._handle(event)
        for tool in self.tools:
            tool.update()
        self._attempt(lambda: self._tick(seconds))
        frame = self._screen.begin(self.app.world.resource(Window))
        self._attempt(lambda: self.app._draw(frame, 1.0 if self.paused else self._pacer.alpha))
        if self.frozen:
            frame.fill("black")
        for tool in self.tools:
            tool.draw(frame)
        self._screen.show(frame)

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            if not self.frozen:
                work()
        except Exception as error:
            if not any(tool.recover(error) for tool in self.tools):
                raise

    def _tick(self, seconds: float) -> None:
        world = self.app.world
        world.resource(Canvas).live = True
        self.app.step(0)
        time = world.resource(Time)
        ticks = self._steps if self.paused else self._pacer.due(seconds, time.dt, self.speed)
        start, paused, self._steps = perf_counter(), self.paused, 0
        while True:
            if world.events(Quit) or (self._limit is not None and time.tick >= self._limit):
                self.running = False
            if not ticks or not self.running or self.paused != paused:
                return
            if not paused and perf_counter() - start > _TICKING_BUDGET:
                self._pacer.defer(ticks)
                return
            self.app.step()
            ticks -= 1

    def _handle(self, event: pygame.Event) -> None:
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self.mouse = self._screen.to_game(event.pos)
        if key == pygame.K_F3 and not self._inspecting:
            self._inspecting = True
            self.tools += [point.load()(self) for point in installed("engine.inspectors").values()]
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.running = False
        elif key == pygame.K_F11:
            self._screen.toggle_fullscreen()
        elif not any(tool.handle(event) for tool in self.tools):
            for change in self._devices.changes(event):
                self.app.input._queue(change)
