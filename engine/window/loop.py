"""Playing an app in a window."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter, sleep
from typing import TYPE_CHECKING, Protocol

import pygame

from engine.collector import collector_for_play
from engine.ecs.resources import Transient
from engine.ecs.time import Time
from engine.loading.finder import installed
from engine.resources.input import Input
from engine.resources.window import Canvas, Display, Quit, Window
from engine.runtime.app import App
from engine.window.devices import Devices
from engine.window.loading import loading_screen
from engine.window.pacing import Pacer
from engine.window.screen import Screen, open_screen

_TICKING_BUDGET = 0.02
"""Seconds of ticking after which a frame is shown regardless, so that slow ticks cannot pile up."""


class Tool:
    """Base of something that works beside the game in its window, such as the inspector."""

    @property
    def visible(self) -> bool:
        """Whether it draws in this frame. On the GPU that costs a copy of the frame."""
        return (type(self).draw, type(self).draw_panels) != (Tool.draw, Tool.draw_panels)

    if not TYPE_CHECKING:  # so that a subclass may also assign to it
        visible = cached_property(visible.fget)

    def handle(self, event: pygame.Event) -> bool:
        """See an event before the game does. Return True to keep it from the game."""
        return False

    def update(self) -> None:
        """Called each frame, before its ticks."""

    def draw(self, frame: pygame.Surface) -> None:
        """Draw over the finished frame, in the game's pixels."""

    def draw_panels(self, frame: pygame.Surface) -> None:
        """Draw text to be read. It comes after `draw`, and after pixel art has been enlarged."""

    def status(self) -> list[str]:
        """Lines for the inspector to show."""
        return []

    def recover(self, error: Exception) -> bool:
        """The game has raised `error`. Return True to keep the window open."""
        return False


class Driver(Protocol):
    """Runs the app's ticks in a `Loop`'s place, as netplay does, and decides when to stop."""

    @property
    def input(self) -> Input:
        """Where this machine's devices go."""

    def advance(self) -> None:
        """Called once for each tick that is due. It may run none, or several."""


@dataclass
class Running(Transient):
    """A resource that exists while the app is played in a window."""

    loop: Loop


class Loop:
    """Feeds an app the player's input, ticks it by the clock and shows its frames.

    A subclass overrides `advance` to decide which ticks run. A `driver` does so from outside.
    """

    screen: Screen
    """The open window, while `run` lasts."""

    def __init__(self, app: App, ticks: int | None = None, *, renderer: str = "auto") -> None:
        self.app = app
        """The app on show. A tool may put another here."""
        self.limit = ticks
        """The tick at which the loop ends, if any."""
        self.renderer = renderer
        """Which back end `run` starts: "auto", "gpu" or "cpu"."""
        self.tools: list[Tool] = []
        self.driver: Driver | None = None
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
        self._pacer = Pacer()
        self._steps = 0
        self._inspecting = False
        self._hosted: App | None = None

    @property
    def input(self) -> Input:
        """The `Input` that this machine's devices feed."""
        return self.driver.input if self.driver else self.app.input

    def step(self) -> None:
        """Pause, and run one tick in the next frame."""
        self.paused = True
        self._steps += 1

    def run(self) -> None:
        """Play until the window is closed, the game quits or the ticks are done."""
        self.screen = open_screen(self.app.world.resource(Window), self.renderer)
        self._devices = Devices(self.screen)
        self._host_app()
        try:
            with loading_screen(self):
                self.frame(0)
                self._devices.find_gamepads()
                with collector_for_play():
                    self._keep_time()
        finally:
            self.screen.close()
            self.app.world.resource(Canvas).gpu = None  # its context went with the window

    def frame(self, seconds: float) -> None:
        """One whole frame, `seconds` after the previous one: events, ticks, drawing, the flip."""
        for event in pygame.event.get():
            self.handle(event)
        for tool in self.tools:
            tool.update()
        self._host_app()
        self._attempt(lambda: self.advance(seconds))
        self._devices.update(self.input)
        world = self.app.world
        target = self.screen.begin(world.resource(Window), world.resource(Display))
        self._attempt(lambda: self.app.draw(target, 1.0 if self.paused else self._pacer.alpha))
        if self.frozen:
            self.screen.surface.fill("black")
        tools = [tool for tool in self.tools if tool.visible]
        for tool in tools:
            tool.draw(self.screen.surface)
        if tools:
            self.screen.enlarge_pixel_art()
        for tool in tools:
            tool.draw_panels(self.screen.surface)
        self.screen.show()

    def advance(self, seconds: float) -> None:
        """Run the ticks of a frame that comes `seconds` after the previous one."""
        self.app.world.resource(Canvas).live = True
        if self.driver is None:
            self.app.step(0)
        ticks, start, paused = self.ticks_due(seconds), perf_counter(), self.paused
        while True:
            if self.driver is None and self.finished:
                self.running = False
            if not ticks or not self.running or self.paused != paused:
                return
            if not paused and perf_counter() - start > _TICKING_BUDGET:
                self._pacer.defer(ticks)
                return
            if self.driver is None:
                self.app.step()
            else:
                self.driver.advance()
            ticks -= 1

    def present(self, picture: pygame.Surface) -> None:
        """Show a surface of the `Window`'s size at once, running no systems or tools."""
        self.screen.present(picture)

    def ticks_due(self, seconds: float) -> int:
        """The ticks that `seconds` of real time call for; in a pause, the steps asked for."""
        steps, self._steps = self._steps, 0
        if self.paused:
            return steps
        return self._pacer.due(seconds, self.app.world.resource(Time).dt, self.speed)

    @property
    def finished(self) -> bool:
        """Whether the game has sent `Quit` or reached `limit`."""
        world = self.app.world
        return bool(world.events(Quit)) or (
            self.limit is not None and world.resource(Time).tick >= self.limit
        )

    def handle(self, event: pygame.Event) -> None:
        """Give an event to the window's own keys, else to the tools, else to the game."""
        key = event.key if event.type == pygame.KEYDOWN else None
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self.mouse = self.screen.to_game(event.pos)
        if key == pygame.K_F3 and not self._inspecting:
            self._inspecting = True
            self.tools += [point.load()(self) for point in installed("engine.inspectors").values()]
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.running = False
        elif key == pygame.K_F11:
            display = self.app.world.resource(Display)
            display.fullscreen = not display.fullscreen
        elif not any(tool.handle(event) for tool in self.tools):
            self._devices.handle(event, self.input)

    def _host_app(self) -> None:
        """Give an app that is new to the window `Running`, and the previous one's `Display`."""
        if self.app is not self._hosted:
            if self._hosted is not None:
                self.app.insert(self._hosted.world.resource(Display))
            self.app.insert(Running(self))
            self._hosted = self.app

    def _keep_time(self) -> None:
        period, then = self.screen.frame_time, perf_counter()
        deadline = then
        while self.running:
            deadline = max(deadline + period, perf_counter())
            sleep(max(deadline - perf_counter(), 0))
            now = perf_counter()
            self.frame(now - then)
            self.frame_seconds, then = perf_counter() - now - self.screen.waited, now

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            if not self.frozen:
                work()
        except Exception as error:
            if not any(tool.recover(error) for tool in self.tools):
                raise
