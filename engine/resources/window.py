"""The window's settings, and the canvas that a game draws on."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Self

from engine.ecs.resources import AutoResource, Transient
from engine.ecs.world import World
from engine.errors import EngineError, suggest

if TYPE_CHECKING:
    from pygame import Color, Surface

    from engine.resources.gpu_frame import GpuFrame

MAX_SIDE = 16_384


@dataclass
class Window(AutoResource):
    """The game's size in its own pixels. The real window scales it, with letterboxing."""

    width: int = 800
    height: int = 600
    title: str = "engine"
    background: tuple[int, int, int] | str = (0, 0, 0)
    cursor: bool = True
    """Whether the system's mouse pointer shows."""
    _: KW_ONLY
    pixel_art: bool = False
    """Scale the window by whole numbers only, and draw every image with hard edges."""

    def __post_init__(self) -> None:
        sides = self.width, self.height
        if any(isinstance(side, str | tuple | list) for side in sides):
            raise EngineError("a Window takes its width first, as in Window(800, 600, title='Hi')")
        if not all(0 < side <= MAX_SIDE for side in sides):
            raise EngineError(
                f"a Window cannot be {self.width}x{self.height}; give 1 to {MAX_SIDE} pixels a side"
            )

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return int(self.width), int(self.height)


@dataclass
class Display(AutoResource, Transient):
    """Settings of the real window on this machine. They are not game state."""

    fullscreen: bool = False
    """The window follows this field from the next frame. F11 flips it."""


@dataclass(frozen=True)
class Quit:
    """Send this event to end `engine run` after the tick."""


class Canvas(AutoResource, Transient):
    """What `DRAW` systems draw on."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._surface: Surface | None = None
        self._offscreen: GpuFrame | None = None
        self.gpu: GpuFrame | None = None
        """For renderers: the OpenGL target of this frame, or None if the CPU draws it."""
        self.frame: object | None = None
        """For renderers: a new object in each frame, to key a cache by. None between frames."""
        self.alpha = 1.0
        """How far this frame lies from the tick before the latest (0) to the latest (1)."""
        self.live = False
        """Whether a window shows frames between ticks, so that old positions are worth keeping."""

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    @property
    def surface(self) -> Surface:
        """The frame so far, as a pygame surface of the `Window`'s size.

        Each frame starts as the background. Ask again in each frame, and do not keep it.
        """
        if self.gpu is not None:
            return self.gpu.surface
        if self._surface is None:
            self.begin()
            self.finish()
            return self.surface
        return self._surface

    def offscreen(self, renderer: str) -> GpuFrame | None:
        """For the engine: the target to pass to `begin` for a screenshot by this renderer."""
        if renderer == "cpu":
            return None
        if renderer != "gpu":
            raise EngineError(f"the renderer is {renderer!r}; give 'cpu' or 'gpu'")
        from engine.resources.gpu_frame import GpuFrame

        self._offscreen = GpuFrame.offscreen(reuse=self._offscreen)
        return self._offscreen

    def begin(self, target: Surface | GpuFrame | None = None, alpha: float = 1.0) -> None:
        """For the engine: start a frame on `target`, or on a new surface."""
        import pygame

        window = self._world.resource(Window)
        background, self.alpha, self.frame = _background_of(window), alpha, object()
        if target is None or isinstance(target, pygame.Surface):
            self._surface = pygame.Surface(window.size, depth=32) if target is None else target
            self._surface.fill(background)
            self.gpu = None
        else:
            target.begin(window.size, background)
            self.gpu = target

    def finish(self) -> None:
        """For the engine: end the frame, once every `DRAW` system has run."""
        self.frame = None
        if self.gpu is not None:
            self.gpu.finish()


def _background_of(window: Window) -> Color:
    import pygame

    try:
        color = window.background
        # `Surface.fill` reads a number as 0xRRGGBB, and `Color` as 0xRRGGBBAA.
        return pygame.Color(f"#{color:06x}" if isinstance(color, int) else color)
    except (ValueError, TypeError):
        advice = suggest(str(window.background), pygame.color.THECOLORS)
        advice = advice or "; give a name such as 'red', or (red, green, blue) from 0 to 255"
        raise EngineError(f"the background cannot be {window.background!r}{advice}") from None
