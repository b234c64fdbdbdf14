"""What a game says of its window, and the canvas that it draws on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from engine.ecs.resources import AutoResource, Transient
from engine.ecs.world import World
from engine.errors import EngineError, suggest

if TYPE_CHECKING:
    from pygame import Surface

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


@dataclass(frozen=True)
class Quit:
    """Send this event to end `engine run` after the tick."""


class Canvas(AutoResource, Transient):
    """What `DRAW` systems draw on."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._surface: Surface | None = None
        self.alpha = 1.0
        """How far this frame lies from the tick before the latest (0) to the latest (1)."""
        self.live = False
        """Whether a window shows frames between ticks, so that old positions are worth keeping."""

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    @property
    def surface(self) -> Surface:
        """A pygame surface of the `Window`'s size. Each frame starts as its background."""
        if self._surface is None:
            return self._begin(None, 1.0)
        return self._surface

    def _begin(self, surface: Surface | None, alpha: float) -> Surface:
        import pygame

        window = self._world.resource(Window)
        self._surface = pygame.Surface(window.size, depth=32) if surface is None else surface
        try:
            self._surface.fill(window.background)
        except (ValueError, TypeError):
            mend = suggest(str(window.background), pygame.color.THECOLORS)
            mend = mend or "; give a name such as 'red', or (red, green, blue) from 0 to 255"
            raise EngineError(f"the background cannot be {window.background!r}{mend}") from None
        self.alpha = alpha
        return self._surface
