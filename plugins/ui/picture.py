"""Keeping the picture of the menus from frame to frame, on the CPU renderer."""

from collections.abc import Callable
from typing import Any, Self, TypeAlias

import pygame
from pygame import Rect, Surface

from engine import Assets, Cache, Canvas, World
from plugins.render import Pen

PenCall: TypeAlias = tuple[Callable[..., None], tuple[Any, ...], dict[str, Any]]
"""A method of `Pen` that draws on the HUD, with its arguments and keywords."""


class MenuPicture(Cache):
    """Draws the menus. While their calls are those of the frame before, that is a single blit."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._key: object = None
        self._surface = Surface((0, 0), pygame.SRCALPHA)

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def draw(self, calls: list[PenCall], area: Rect) -> None:
        """Draw over the frame. The calls must stay within `area`."""
        pen, canvas = self._world.resource(Pen), self._world.resource(Canvas)
        if canvas.gpu is not None:  # which draws at the screen's own resolution
            _make_calls(pen, calls)
            pen.flush()
            return
        pen.flush()  # what other systems have given the pen lies under the menus
        size = canvas.surface.size
        if (key := (calls, size, self._world.resource(Assets).version)) != self._key:
            surface = Surface(size, pygame.SRCALPHA)
            _make_calls(pen, calls)
            pen.flush(onto=surface)
            self._key, self._surface = key, surface
        canvas.surface.blit(self._surface, area, area, pygame.BLEND_PREMULTIPLIED)


def _make_calls(pen: Pen, calls: list[PenCall]) -> None:
    for method, arguments, keywords in calls:
        method(pen, *arguments, **keywords, hud=True)
