"""Smooth boxes, arrows and fitted text, each drawn once and kept."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import pygame
from pygame import Surface

from engine import Assets, AutoResource, Transient, World
from plugins.render import Color, Fonts, Text, rgba
from plugins.ui.layout import Box
from plugins.ui.theme import Theme

MAX_KEPT = 256
MAX_CHARACTERS = 4000
SMALLEST_TEXT = 9
OVERSAMPLING = 4
"""A power of two, which `smoothscale` averages with no change of colour."""


class Brush(AutoResource, Transient):
    """Makes the pictures that menus are put together from."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._kept: dict[Hashable, Surface] = {}

    @classmethod
    def create(cls, world: World) -> Brush:
        return cls(world)

    def plate(
        self, box: Box, fill: Color, radius: float, edge: Color | None = None, line: float = 2
    ) -> Surface:
        """A rounded rectangle the size of `box`, with an `edge` that is `line` pixels wide."""

        def paint(large: Surface) -> None:
            whole, corner = large.get_rect(), round(radius * OVERSAMPLING)
            pygame.draw.rect(large, rgba(fill), whole, 0, corner)
            if edge is not None:
                pygame.draw.rect(
                    large, rgba(edge), whole, max(round(line * OVERSAMPLING), 1), corner
                )

        size = max(round(box.width), 1), max(round(box.height), 1)
        return self._smooth((size, fill, radius, edge, line), size, edge or fill, paint)

    def veil(self, size: tuple[int, int], color: Color) -> Surface:
        """One see-through colour."""

        def paint() -> Surface:
            picture = pygame.Surface(size, pygame.SRCALPHA)
            picture.fill(rgba(color))
            return picture

        return self._keep((size, color), paint)

    def arrow(self, side: float, color: Color, *, forward: bool) -> Surface:
        """A triangle that points right or left."""

        def paint(large: Surface) -> None:
            full = large.get_width()
            base, tip = (0.15 * full, 0.9 * full) if forward else (0.85 * full, 0.1 * full)
            pygame.draw.polygon(large, rgba(color), [(base, 0), (tip, full / 2), (base, full)])

        size = (max(round(side), 1),) * 2
        return self._smooth((size, color, forward), size, color, paint)

    def text(self, text: str, size: float, color: Color, box: Box | None = None) -> Surface:
        """One line of text; or, for a `box`, centred lines that wrap and shrink to fit it."""
        text = text[:MAX_CHARACTERS]
        room = box and (max(round(box.width), 1), round(box.height))

        def paint() -> Surface:
            if room is None:
                return self._render(text, size, color, 0)
            for smaller in range(round(size), min(round(size), SMALLEST_TEXT) - 1, -1):
                picture = self._render(text, smaller, color, room[0])
                if picture.get_height() <= room[1]:
                    return picture
            return picture.subsurface(0, 0, picture.get_width(), room[1])

        return self._keep((text, size, color, room, self._face()), paint)

    def _render(self, text: str, size: float, color: Color, wrap: int) -> Surface:

        font = self._world.resource(Theme).font
        setting = Text(text, size=size, color=color, anchor=(0.5, 0.5), font=font, wrap=wrap)
        return self._world.resource(Fonts).render(setting)

    def _face(self) -> tuple[str | None, int]:
        return self._world.resource(Theme).font, self._world.resource(Assets).version

    def _smooth(
        self, key: Hashable, size: tuple[int, int], rim: Color, paint: Callable[[Surface], None]
    ) -> Surface:

        def shrunk() -> Surface:
            large = pygame.Surface([side * OVERSAMPLING for side in size], pygame.SRCALPHA)
            large.fill((*rgba(rim)[:3], 0))  # or shrinking would darken the rim
            paint(large)
            return pygame.transform.smoothscale(large, size)

        return self._keep(key, shrunk)

    def _keep(self, key: Hashable, make: Callable[[], Surface]) -> Surface:
        picture = self._kept.pop(key, None) or make()
        self._kept[key] = picture  # at the end, where the most recently used are
        if len(self._kept) > MAX_KEPT:
            del self._kept[next(iter(self._kept))]
        return picture
