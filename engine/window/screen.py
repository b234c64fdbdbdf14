"""The operating system's window, and the game's letterboxed place in it."""

import os

import pygame

from engine.errors import EngineError
from engine.resources.window import Window

Size = tuple[int, int]


def connect() -> None:
    """Reach the display, or say that there is none."""
    advice = "add --headless to run without a window"
    try:
        pygame.display.init()
    except pygame.error as error:
        raise EngineError(f"there is no display ({error}); {advice}") from None
    # With no display SDL quietly picks a driver that shows nothing.
    if pygame.display.get_driver() in ("offscreen", "dummy") and not os.getenv("SDL_VIDEODRIVER"):
        raise EngineError(f"there is no display; {advice}")
    if pygame.display.get_driver() == "x11":
        # X takes a frame from shared memory. SDL would send it through OpenGL, which without a
        # graphics card takes longer than drawing it, and would open the window twice to do so.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")


def letterbox(game: Size, screen: Size) -> pygame.Rect:
    """The largest centred part of `screen` that has the proportions of `game`."""
    scale = min(screen[0] / game[0], screen[1] / game[1])
    width, height = max(round(game[0] * scale), 1), max(round(game[1] * scale), 1)
    return pygame.Rect((screen[0] - width) // 2, (screen[1] - height) // 2, width, height)


class Screen:
    """A resizable window that follows the game's `Window`."""

    def __init__(self, window: Window) -> None:
        connect()
        self._size = window.size
        self._buffer = pygame.Surface((1, 1))
        self._fullscreen = False
        self._window = pygame.Window(window.title, _within_desktop(self._size), resizable=True)

    @property
    def frame_time(self) -> float:
        """Seconds between two refreshes of the monitor."""
        return 1 / (pygame.display.get_desktop_refresh_rates()[0] or 60)

    def begin(self, window: Window) -> pygame.Surface:
        """The surface to draw the next frame on, in the game's own pixels."""
        if window.size != self._size:
            self._size = window.size
            self._window.size = _within_desktop(self._size)
        if window.title != self._window.title:
            self._window.title = window.title
        if window.cursor != pygame.mouse.get_visible():
            pygame.mouse.set_visible(window.cursor)
        display = self._display
        if display.get_size() == self._size:
            return display
        if self._buffer.get_size() != self._size:
            self._buffer = pygame.Surface(self._size, 0, display)
        return self._buffer

    def show(self, frame: pygame.Surface) -> None:
        """Put the surface that `begin` gave on the screen."""
        display = self._display
        if frame is not display:
            box = letterbox(self._size, display.get_size())
            display.fill("black")
            pygame.transform.smoothscale(frame, box.size, display.subsurface(box))
        self._window.flip()

    def covers(self, point: Size) -> bool:
        """Whether a point of the window is on the game rather than on a bar."""
        return letterbox(self._size, self._display.get_size()).collidepoint(point)

    def to_game(self, point: Size) -> tuple[float, float]:
        """A point of the window in the game's pixels. One outside goes to the nearest edge."""
        box, (width, height) = letterbox(self._size, self._display.get_size()), self._size
        x, y = (point[0] - box.x) * width / box.w, (point[1] - box.y) * height / box.h
        return round(min(max(x, 0), width - 1), 2), round(min(max(y, 0), height - 1), 2)

    def toggle_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen
        if self._fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()

    @property
    def _display(self) -> pygame.Surface:
        return self._window.get_surface()


def _within_desktop(size: Size) -> Size:
    desktop = pygame.display.get_desktop_sizes()[0]
    fits = size[0] <= desktop[0] and size[1] <= desktop[1]
    return size if fits else letterbox(size, desktop).size
