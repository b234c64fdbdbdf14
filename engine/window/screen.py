"""The operating system's window, and the game's letterboxed place in it."""

from __future__ import annotations

import os
import sys
from abc import ABC, abstractmethod
from glob import glob
from time import perf_counter
from typing import TYPE_CHECKING

import pygame

from engine.errors import EngineError
from engine.resources.assets import BUNDLED
from engine.resources.window import Display, Window

if TYPE_CHECKING:
    from engine.resources.gpu_frame import GpuFrame
    from engine.window.opengl import OpenGlWindow

Size = tuple[int, int]

RENDERERS = ("auto", "gpu", "cpu")

_DESKTOP_MARGIN = 16, 100
"""Pixels to leave for the window's frame and title bar, and a task bar, menu bar or dock."""
_LINUX_GRAPHICS_CARDS = ("/dev/dri/*", "/dev/nvidia*", "/dev/dxg")


def connect() -> None:
    """Connect to the display, or report that there is none."""
    advice = "add --headless to run without a window"
    # Measure windows in points on Windows too, and get real pixels instead of a blurred picture.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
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


def letterbox(game: Size, screen: Size, *, whole: bool = False) -> pygame.Rect:
    """The largest centred part of `screen` that has the proportions of `game`.

    With `whole` it is a whole multiple of the game's size, unless even that does not fit.
    """
    scale = min(screen[0] / game[0], screen[1] / game[1])
    if whole and scale > 1:
        scale = int(scale)
    width, height = max(round(game[0] * scale), 1), max(round(game[1] * scale), 1)
    return pygame.Rect((screen[0] - width) // 2, (screen[1] - height) // 2, width, height)


def opening_size(window: Window, desktop: Size) -> Size:
    """The game's own size if it fits the desktop, else less. Pixel art takes all that it can."""
    room = max(desktop[0] - _DESKTOP_MARGIN[0], 1), max(desktop[1] - _DESKTOP_MARGIN[1], 1)
    if window.width <= room[0] and window.height <= room[1] and not window.pixel_art:
        return window.size
    return letterbox(window.size, room, whole=window.pixel_art).size


def open_screen(window: Window, renderer: str = "auto") -> Screen:
    """Open the real window, to be drawn by the renderer of this name."""
    if renderer not in RENDERERS:
        raise EngineError(f"the renderer is {renderer!r}; give 'auto', 'gpu' or 'cpu'")
    connect()
    size = opening_size(window, pygame.display.get_desktop_sizes()[0])
    if renderer == "gpu" or (renderer == "auto" and _may_have_a_graphics_card()):
        try:
            from engine.window.opengl import OpenGlWindow

            opengl = OpenGlWindow(window.title, size)
        except Exception as error:  # a missing library, an old driver, a shader that it rejects
            if renderer == "gpu":
                raise EngineError(
                    f"cannot start OpenGL 3.3 ({error}); use --renderer cpu or auto"
                ) from None
        else:
            if renderer == "gpu" or not opengl.in_software:
                return GpuScreen(window, opengl)
            opengl.window.destroy()
    return CpuScreen(window, pygame.Window(window.title, size, resizable=True))


def _may_have_a_graphics_card() -> bool:
    """Spares a machine without one the third of a second that software OpenGL takes to load."""
    if pygame.display.get_driver() in ("offscreen", "dummy"):
        return False
    return sys.platform != "linux" or any(map(glob, _LINUX_GRAPHICS_CARDS))


class Screen(ABC):
    """A resizable window that follows the game's `Window` and `Display`."""

    def __init__(self, settings: Window, window: pygame.Window) -> None:
        self.waited = 0.0
        """Seconds that the latest `show` spent waiting for the monitor."""
        self._window = window
        self._size, self._pixel_art = settings.size, settings.pixel_art
        self._fullscreen = False
        if (icon := BUNDLED / "icon.png").is_file():  # `engine build --icon` puts it there
            window.set_icon(pygame.image.load(icon))

    @property
    def frame_time(self) -> float:
        """The least seconds from one frame to the next: one refresh of the monitor."""
        return 1 / (pygame.display.get_desktop_refresh_rates()[0] or 60)

    @property
    @abstractmethod
    def surface(self) -> pygame.Surface:
        """The current frame, for tools to draw over."""

    def begin(self, window: Window, display: Display) -> pygame.Surface | GpuFrame:
        """Apply any changed settings, and return the target to draw the next frame on."""
        if display.fullscreen != self._fullscreen:
            self._fullscreen = display.fullscreen
            if self._fullscreen:
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()
        if (window.size, window.pixel_art) != (self._size, self._pixel_art):
            self._size, self._pixel_art = window.size, window.pixel_art
            self._window.size = opening_size(window, pygame.display.get_desktop_sizes()[0])
        if window.title != self._window.title:
            self._window.title = window.title
        if window.cursor != pygame.mouse.get_visible():
            pygame.mouse.set_visible(window.cursor)
        return self._target()

    @abstractmethod
    def enlarge_pixel_art(self) -> None:
        """Make `surface` of a pixel art game as large as it shows, for the rest of this frame."""

    @abstractmethod
    def show(self) -> None:
        """Put the current frame on the monitor."""

    @abstractmethod
    def present(self, picture: pygame.Surface) -> None:
        """Show a picture of the game's size, and leave a frame that is being drawn as it was."""

    def covers(self, point: Size) -> bool:
        """Whether a point of the window is on the game rather than on a bar."""
        return self._box.collidepoint(self._in_pixels(point))

    def to_game(self, point: Size) -> tuple[float, float]:
        """A point of the window in the game's pixels. One outside goes to the nearest edge."""
        box, (width, height), (x, y) = self._box, self._size, self._in_pixels(point)
        x, y = (x - box.x) * width / box.w, (y - box.y) * height / box.h
        return round(min(max(x, 0), width - 1), 2), round(min(max(y, 0), height - 1), 2)

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()

    @abstractmethod
    def _target(self) -> pygame.Surface | GpuFrame:
        """Where the game draws its next frame."""

    @property
    @abstractmethod
    def _pixels(self) -> Size:
        """The window's size in real pixels."""

    @property
    def _box(self) -> pygame.Rect:
        return letterbox(self._size, self._pixels, whole=self._pixel_art)

    @property
    def _enlarges_pixel_art(self) -> bool:
        return self._pixel_art and self._box.width > self._size[0]

    def _in_pixels(self, point: Size) -> tuple[float, float]:
        density = self._pixels[0] / max(self._window.size[0], 1)
        return point[0] * density, point[1] * density


class CpuScreen(Screen):
    """Frames are drawn on a surface of the game's size, and scaled to the window."""

    def __init__(self, settings: Window, window: pygame.Window) -> None:
        super().__init__(settings, window)
        self._frame = self._buffer = pygame.Surface((1, 1))

    @property
    def surface(self) -> pygame.Surface:
        return self._frame

    def enlarge_pixel_art(self) -> None:
        if self._enlarges_pixel_art:
            self._frame = pygame.transform.scale(self._frame, self._box.size)

    def show(self) -> None:
        display = self._window.get_surface()
        if self._frame is not display:
            box, hard = self._box, self._enlarges_pixel_art
            scale = pygame.transform.scale if hard else pygame.transform.smoothscale
            if box.size != display.size:
                display.fill("black")
            scale(self._frame, box.size, display.subsurface(box))
        self._window.flip()

    def present(self, picture: pygame.Surface) -> None:
        frame = self._target()
        kept = frame.copy()
        frame.blit(picture)
        self.show()
        frame.blit(kept)

    def _target(self) -> pygame.Surface:
        self._frame = display = self._window.get_surface()
        if display.size != self._size:
            if self._buffer.size != self._size:
                self._buffer = pygame.Surface(self._size, 0, display)
            self._frame = self._buffer
        return self._frame

    @property
    def _pixels(self) -> Size:
        return self._window.get_surface().size


class GpuScreen(Screen):
    """Frames are drawn by OpenGL at the window's real resolution; pixel art at its own."""

    def __init__(self, settings: Window, opengl: OpenGlWindow) -> None:
        super().__init__(settings, opengl.window)
        self._opengl, self._frame = opengl, opengl.frame
        opengl.show()
        self._enlarged = opengl.frame.offscreen()

    @property
    def frame_time(self) -> float:
        # When the flip sets the pace, a sleep of a whole refresh would now and then miss one.
        return super().frame_time * (0.9 if self._opengl.vsync else 1)

    @property
    def surface(self) -> pygame.Surface:
        return self._frame.surface

    def enlarge_pixel_art(self) -> None:
        if self._enlarges_pixel_art:
            small, size = self._frame.surface, self._box.size
            self._frame = self._enlarged
            self._frame.fixed_resolution = size
            self._frame.begin(size, pygame.Color("black"))
            pygame.transform.scale(small, size, self._frame.surface)

    def show(self) -> None:
        self._frame.present(self._box, self._pixels)
        start = perf_counter()
        self._window.flip()
        self.waited = perf_counter() - start if self._opengl.vsync else 0

    def present(self, picture: pygame.Surface) -> None:
        frame = self._frame.offscreen()
        frame.begin(picture.size, pygame.Color("black"))
        frame.surface.blit(picture)
        frame.present(self._box, self._pixels)
        self._window.flip()

    def close(self) -> None:
        self._opengl.forget()
        super().close()

    def _target(self) -> GpuFrame:
        self._frame = self._opengl.frame
        self._frame.fixed_resolution = self._size if self._enlarges_pixel_art else self._box.size
        # The game's own frame starts afresh, but a frozen game draws none.
        self._frame.begin(self._size, pygame.Color("black"))
        return self._frame

    @property
    def _pixels(self) -> Size:
        return self._opengl.pixels
