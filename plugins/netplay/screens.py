"""Drawing the waiting screen and the notice. Neither is part of the game's state."""

from typing import NamedTuple

import pygame

from engine import World
from plugins.render import Fonts, Text

_BACKGROUND = (16, 20, 32)
_REFERENCE_SIZE = 640, 400
"""Text sizes are for a window of this size, and scale with a larger or smaller one."""
_SMALLEST_TEXT = 9


class Row(NamedTuple):
    """One line of a screen."""

    text: str
    size: int = 18
    color: str = "gray85"


def draw_screen(frame: pygame.Surface, world: World, rows: list[Row]) -> None:
    """Fill the frame with these lines, centred."""
    frame.fill(_BACKGROUND)
    pictures = [_render(frame, world, row) for row in rows]
    y = (frame.height - sum(picture.height for picture in pictures)) // 2
    for picture in pictures:
        frame.blit(picture, picture.get_rect(midtop=(frame.width // 2, y)))
        y += picture.height


def draw_notice(frame: pygame.Surface, world: World, text: str) -> None:
    """Draw a banner over the game."""
    picture = _render(frame, world, Row(text, color="gold"))
    box = picture.get_rect(center=(frame.width // 2, frame.height // 4))
    pygame.draw.rect(frame, _BACKGROUND, box.inflate(box.height, box.height // 2), border_radius=4)
    frame.blit(picture, box)


def _render(frame: pygame.Surface, world: World, row: Row) -> pygame.Surface:
    scale = min(frame.width / _REFERENCE_SIZE[0], frame.height / _REFERENCE_SIZE[1])
    size = max(round(row.size * scale), _SMALLEST_TEXT)
    if not row.text:
        return pygame.Surface((1, size // 2), pygame.SRCALPHA)
    text = Text(
        row.text, size=size, color=row.color, wrap=round(frame.width * 0.94), anchor=(0.5, 0)
    )
    picture = world.resource(Fonts).render(text)
    ink = picture.get_bounding_rect()
    return picture.subsurface(ink.x, 0, ink.width, picture.height)
