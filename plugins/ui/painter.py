"""The boxes and fitted text that widgets are drawn from."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pygame

from plugins.render import Color, Fonts, Pen, rgba
from plugins.ui.layout import Box
from plugins.ui.picture import PenCall
from plugins.ui.theme import Theme

MAX_CHARACTERS = 4000
MAX_LINE_CHARACTERS = 1000
SMALLEST_TEXT = 9


class Painter(NamedTuple):
    """Lists the `Pen` calls of a menu. Sizes are given at a scale of 1, and boxes in pixels."""

    fonts: Fonts
    theme: Theme
    scale: float
    calls: list[PenCall]

    def veil(self, size: tuple[int, int]) -> None:
        """The theme's veil, over a window of this size."""
        self._call(Pen.rectangle, 0, 0, *size, self.theme.veil)

    def plate(self, box: Box, fill: Color, edge: Color | None = None, roundness: float = 1) -> None:
        """A box with the theme's rounded corners."""
        corner = self.theme.corner * self.scale * roundness
        x, y, width, height = map(round, box)
        self._call(Pen.rectangle, x, y, width, height, fill, corner=corner)
        if edge is not None:
            line = max(2 * self.scale, 1)
            self._call(Pen.rectangle, x, y, width, height, edge, line, corner=corner)

    def pill(self, center: tuple[float, float], width: float, height: float, color: Color) -> None:
        """A bar with round ends, whose size is in pixels."""
        left, top, corner = center[0] - width / 2, center[1] - height / 2, min(width, height) / 2
        self._call(Pen.rectangle, left, top, width, height, color, corner=corner)

    def disc(self, center: tuple[float, float], radius: float, color: Color) -> None:
        self._call(Pen.circle, *center, radius * self.scale, color)

    def arrow(self, center: tuple[float, float], color: Color, direction: int) -> None:
        """A triangle that points right for a `direction` of 1, and left for -1."""
        (x, y), reach, half = center, 4.2 * self.scale * direction, 5.5 * self.scale
        corners = [(x - reach, y - half), (x + reach, y), (x - reach, y + half)]
        self._call(Pen.polygon, corners, color)

    def fitted(self, words: str, size: float, color: Color, box: Box, align: float = 0.5) -> None:
        """Text that wraps, then shrinks, and is then cut off, to fit the box."""
        words, font, wrap = words[:MAX_CHARACTERS], self.theme.font, max(round(box.width), 1)
        if not words:
            return
        largest, step = self._stepped(size), self.theme.font_step
        for size in range(largest, min(largest, SMALLEST_TEXT) - 1, -step):
            height = self.fonts.extent_of(words, size, font, wrap)[1]
            if height <= round(box.height):
                break
        crop = (0, 0, wrap, round(box.height)) if height > round(box.height) else None
        down = 0 if crop else 0.5
        self._call(
            Pen.text,
            words,
            box.x + align * box.width,
            box.y + down * box.height,
            size=size,
            color=color,
            anchor=(align, down),
            font=font,
            wrap=wrap,
            crop=crop,
        )

    def line(self, words: str, size: float, color: Color, box: Box, hidden: float = 0) -> None:
        """One line from the left of the box, cut off at its right. It starts `hidden` pixels in."""
        words, size, font = _one_line(words), self._stepped(size), self.theme.font
        width, height = self.fonts.extent_of(words, size, font)
        if width > hidden:
            crop = round(hidden), 0, round(min(box.width, width - hidden)), height
            top = box.center[1] - height / 2
            self._call(Pen.text, words, box.x, top, size=size, color=color, font=font, crop=crop)

    def width_of(self, words: str, size: float) -> int:
        """The pixels that `line` takes."""
        return self.fonts.extent_of(_one_line(words), self._stepped(size), self.theme.font)[0]

    def _call(self, method: Callable[..., None], *arguments: Any, **keywords: Any) -> None:
        self.calls.append((method, arguments, keywords))

    def _stepped(self, size: float) -> int:
        step = self.theme.font_step
        return max(round(size * self.scale / step), 1) * step


def _one_line(words: str) -> str:
    return words[:MAX_LINE_CHARACTERS].replace("\n", " ")


def mix(one: Color, other: Color, part: float) -> Color:
    """An opaque colour, `part` of the way from one to the other."""
    mixed = pygame.Color(rgba(one)).lerp(rgba(other), part)
    return mixed.r, mixed.g, mixed.b
