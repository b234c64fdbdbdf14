"""The panel's places and colours, and a way to draw in them."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import pygame
from pygame import Rect, Surface

from engine import AutoResource, Transient, World
from plugins.render import Fonts, Pen, Text
from plugins.ui import Theme

from ..art.shading import Rgb
from ..rules import Side

FAR_CARD = Rect(696, 20, 360, 60)
SHEET = Rect(696, 88, 360, 306)
STEPS_TOP = 402
STATUS = Rect(696, 445, 360, 141)
BUTTONS_TOP = 594
NEAR_CARD = Rect(696, 680, 360, 60)

CARD = (41, 34, 31)
RAISED = (64, 53, 46)
GOLD = (232, 184, 104)
PLAIN = (241, 232, 217)
FAINT = (164, 149, 132)
ALARM = (255, 128, 108)
SIDE_COLORS = {Side.RED: (255, 150, 130), Side.BLACK: PLAIN}

THEME = Theme(
    panel=CARD,
    control=RAISED,
    accent=GOLD,
    text=PLAIN,
    faint=FAINT,
    veil=(14, 10, 8, 0),
)


@dataclass
class Scribe(AutoResource, Transient):
    """Draws cards and text with the `Pen`."""

    pen: Pen
    fonts: Fonts

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Pen), world.resource(Fonts))

    def put(self, picture: Surface, **place: tuple[float, float]) -> None:
        """Draw a picture at a place such as `center=(x, y)`."""
        self.pen.paint(lambda screen: screen.blit(picture, picture.get_rect(**place)))

    def card(self, box: Rect, fill: Rgb = CARD, edge: Rgb | None = None) -> None:
        """Draw a box with round corners."""
        self.put(_card(box.size, fill, edge or fill), topleft=box.topleft)

    def write(
        self, words: str, size: int, color: Rgb, width: int = 999, **place: tuple[float, float]
    ) -> None:
        """Draw a line of text, cut off at `width`."""
        line = self.fonts.render(Text(" ".join(words[:200].split()), size=size, color=color))
        self.put(line.subsurface(0, 0, min(width, line.width), line.height), **place)

    def paragraph(self, words: str, color: Rgb, box: Rect) -> None:
        """Draw text that wraps, and shrinks if it must, to fit a box."""
        for size in range(15, 9, -1):
            text = Text(words[:600], size=size, color=color, wrap=box.width)
            if self.fonts.measure(text)[1] <= box.height:
                break
        lines = self.fonts.render(text)
        self.put(lines.subsurface(lines.get_rect().clip((0, 0), box.size)), topleft=box.topleft)


@cache
def _card(size: tuple[int, int], fill: Rgb, edge: Rgb) -> Surface:
    large = Surface((4 * size[0], 4 * size[1]), pygame.SRCALPHA)
    large.fill((*edge, 0))  # or shrinking would darken the edge
    pygame.draw.rect(large, fill, large.get_rect(), 0, 32)
    pygame.draw.rect(large, edge, large.get_rect(), 8, 32)
    return pygame.transform.smoothscale(large, size)
