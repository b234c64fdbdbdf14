"""Opening a window with an OpenGL 3.3 core context."""

import ctypes
import sys
from functools import cache

import moderngl
import pygame

from engine.resources.gpu_frame import GpuFrame

_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render", "gdi generic")
"""Parts of the names of OpenGL implementations that run on the CPU."""


class OpenGlWindow:
    """A hidden window, and the frame that is drawn for it. Raises if OpenGL cannot start."""

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        for attribute, value in (
            (pygame.GL_CONTEXT_MAJOR_VERSION, 3),
            (pygame.GL_CONTEXT_MINOR_VERSION, 3),
            (pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE),
            (pygame.GL_CONTEXT_FLAGS, pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG),  # for macOS
            (pygame.GL_DEPTH_SIZE, 0),
        ):
            pygame.display.gl_set_attribute(attribute, value)
        self.window = pygame.Window(
            title, size, resizable=True, opengl=True, allow_high_dpi=True, hidden=True
        )
        try:
            moderngl.init_context(_Loader())
            self.frame = GpuFrame(moderngl.get_context())
            self.frame.begin(size, pygame.Color("black"))
            self.frame.present(pygame.Rect((0, 0), size), size)  # shows that shaders compile
        except Exception:
            self.window.destroy()
            raise
        self.name: str = self.frame.context.info["GL_RENDERER"]
        self.vsync: bool = _sdl().SDL_GL_SetSwapInterval(1) == 0
        """Whether a flip waits for the monitor."""

    def show(self) -> None:
        GpuFrame.window_context = self.frame.context
        self.window.show()

    def forget(self) -> None:
        """Call this before the window is destroyed, and its context with it."""
        GpuFrame.window_context = None

    @property
    def in_software(self) -> bool:
        return any(word in self.name.lower() for word in _SOFTWARE)

    @property
    def pixels(self) -> tuple[int, int]:
        """The window's size in real pixels, which on a HiDPI screen is more than its `size`."""
        width, height = ctypes.c_int(), ctypes.c_int()
        window = ctypes.c_void_p(_sdl().SDL_GL_GetCurrentWindow())
        _sdl().SDL_GL_GetDrawableSize(window, ctypes.byref(width), ctypes.byref(height))
        return max(width.value, 1), max(height.value, 1)


class _Loader:
    """Finds OpenGL's functions for moderngl through SDL, which knows the platform's way."""

    def load_opengl_function(self, name: str) -> int:
        return _sdl().SDL_GL_GetProcAddress(name.encode()) or 0

    def __enter__(self) -> None: ...

    def __exit__(self, *exception: object) -> None: ...

    def release(self) -> None: ...


@cache
def _sdl() -> ctypes.CDLL:
    """The SDL that pygame has loaded, for the few calls that pygame does not wrap."""
    # Outside Windows, a library's handle also finds the symbols of those that it links to.
    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    sdl.SDL_GL_GetProcAddress.restype = sdl.SDL_GL_GetCurrentWindow.restype = ctypes.c_void_p
    return sdl
