"""The progress screen that a window shows while kernels are loaded or compiled."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Protocol

import pygame

from engine.kernels.waiting import progress_screen
from engine.loading.preload import Preloader
from engine.resources.window import Window
from engine.runtime.app import App
from engine.runtime.runner import Observer

_BACKGROUND, _TRACK, _BAR, _TEXT = (16, 20, 32), (44, 52, 72), (110, 170, 255), (214, 220, 232)
_PATIENCE_SECONDS = 3
"""After this long, the screen explains the wait."""
_SAVE_SECONDS = 10
"""How often what the game needs is written down, in case it is killed."""


class Presenter(Protocol):
    """What this needs of the window's loop."""

    app: App
    running: bool

    def present(self, frame: pygame.Surface) -> None: ...


@contextmanager
def loading_screen(loop: Presenter) -> Iterator[None]:
    """Preload what the game needs. Inside the block, any wait for the compiler shows progress."""
    token = progress_screen.set(_ProgressScreen(loop).show)
    try:
        with _preloading(loop.app):
            yield
    finally:
        progress_screen.reset(token)


@contextmanager
def _preloading(app: App) -> Iterator[None]:
    preloader = app.world.data.resources.by_kind.get(Preloader)
    if preloader is None:  # an app that was put together by hand
        yield
        return
    preloader.load(app)
    app.observers.append(_PreloadObserver(preloader))
    try:
        yield
    finally:
        preloader.save()


class _PreloadObserver(Observer):
    """Tells the preloader when play begins, and has it save now and then."""

    def __init__(self, preloader: Preloader) -> None:
        self._preloader = preloader
        self._ticks = 0
        self._next_save = monotonic() + _SAVE_SECONDS

    def before_tick(self) -> None:
        self._ticks += 1
        if self._ticks == 2:  # the first tick belongs to the first frame
            self._preloader.begin_play()
        elif monotonic() >= self._next_save:
            self._preloader.save()
            self._next_save = monotonic() + _SAVE_SECONDS


class _ProgressScreen:
    def __init__(self, loop: Presenter) -> None:
        self._loop = loop
        self._began: float | None = None

    def show(self, done: float | None) -> bool:
        """Show one frame, and return whether to wait on. Events stay queued for the loop."""
        if pygame.event.peek((pygame.QUIT, pygame.WINDOWCLOSE)) or not self._loop.running:
            return False
        self._began = self._began or monotonic()
        frame = pygame.Surface(self._loop.app.world.resource(Window).size, depth=32)
        draw_progress(frame, done, monotonic() - self._began)
        self._loop.present(frame)
        return True


def draw_progress(frame: pygame.Surface, done: float | None, seconds: float) -> None:
    """Draw a bar that is filled to `done`, from 0 to 1, with a highlight moving over the rest."""
    width, height = frame.get_size()
    unit = max(min(width / 40, height / 24), 13)
    track = pygame.FRect(width / 4, height / 2, width / 2, unit / 2)
    frame.fill(_BACKGROUND)
    frame.fill(_TRACK, track)
    highlight = pygame.FRect(0, track.y, track.w / 4, track.h)
    highlight.right = track.x + (seconds / 1.5 % 1) * (track.w + highlight.w)
    frame.fill(pygame.Color(_TRACK).lerp(_BAR, 1 if done is None else 0.3), highlight.clip(track))
    if done:
        frame.fill(_BAR, (track.x, track.y, track.w * done, track.h))
    pygame.font.init()
    lines = [("Loading", 1.8, -1.5)]
    if seconds > _PATIENCE_SECONDS:
        lines.append(("The first start takes longest.", 1.3, 2))
    for text, size, offset in lines:
        image = pygame.Font(None, round(size * unit)).render(text, True, _TEXT)
        frame.blit(image, image.get_rect(center=(width / 2, track.y + offset * unit)))
