"""How a sprite looks before it is turned: its frame, scaled, flipped and tinted."""

from __future__ import annotations

from functools import cached_property
from math import ceil, floor
from typing import NamedTuple

import pygame
from pygame import Surface, Vector2

from engine import EngineError
from plugins.render.colors import Rgba
from plugins.render.stamps import Picture
from plugins.render.turning import MARGIN, TURN, turned, with_margin

_MAX_PIXELS = 2**27
_CROP_STEP = 256
"""Screen pixels that the view can move before a cropped look has to be made again."""


class Look(NamedTuple):
    """All that decides the pixels of an upright sprite."""

    source: Surface
    area: tuple[int, int, int, int]
    """The left, top, width and height of the part of `source` to show."""
    size: tuple[int, int]
    anchor: tuple[float, float]
    flip: tuple[bool, bool]
    tint: Rgba
    smooth: bool

    def cropped(self, screen: tuple[int, int], x: float, y: float, turn: int) -> Look | None:
        """Only the part that shows when it is drawn at (x, y): for one too large to make whole."""
        corners = [
            Vector2(corner_x - x, corner_y - y).rotate(-turn * 360 / TURN)
            for corner_x in (0, screen[0])
            for corner_y in (0, screen[1])
        ]
        spans = []
        for axis in (0, 1):
            start, length = self.area[axis], self.area[axis + 2]
            scale, pivot = self.size[axis] / length, self.anchor[axis] * length
            seen = [pivot + c[axis] / (-scale if self.flip[axis] else scale) for c in corners]
            step = ceil(_CROP_STEP / scale)
            low = max(0, floor(min(seen) / step) * step - 1)
            count = min(length, ceil(max(seen) / step) * step + 1) - low
            if count <= 0:
                return None
            spans.append((start + low, count, ceil(count * scale), (pivot - low) / count))
        starts, counts, size, anchor = zip(*spans, strict=True)
        return self._replace(area=starts + counts, size=size, anchor=anchor)


class Artwork:
    """The pixels of a `Look`, made when first needed."""

    def __init__(self, look: Look, number: int) -> None:
        self.look = look
        self.number = number
        """Never given to another, so it stands for the look in a cache's keys."""
        self.bytes = 4 * (look.size[0] + MARGIN) * (look.size[1] + MARGIN)
        """The memory of one picture. Run-length encoding drops the corners that turning adds."""

    def picture(self, turn: int) -> Picture:
        """The look turned about its anchor."""
        (width, height), (x, y), (flip_x, flip_y) = self.look.size, self.look.anchor, self.look.flip
        surface, margin = (self._padded, MARGIN) if turn % (TURN // 4) else (self._upright(), 0)
        pivot = (
            (1 - x if flip_x else x) * width + margin,
            (1 - y if flip_y else y) * height + margin,
        )
        piece = turned(surface, pivot, turn)
        piece[0].set_alpha(255, pygame.RLEACCEL)  # blits then skip clear runs and copy solid ones
        return [piece]

    @cached_property
    def _padded(self) -> Surface:
        return with_margin(self._upright())

    def _upright(self) -> Surface:
        source, area, size, _, flip, tint, smooth = self.look
        if size[0] * size[1] > _MAX_PIXELS:
            raise EngineError(
                f"a Sprite would be {size[0]}x{size[1]} pixels; lower its scale or the zoom"
            )
        surface = source.subsurface(area)
        if size != surface.size and smooth:
            surface = _smoothly_scaled(surface, size)
        elif size != surface.size:
            surface = pygame.transform.scale(surface, size)
        surface = pygame.transform.flip(surface, *flip)
        if tint != (255, 255, 255, 255):
            surface.fill(tint, special_flags=pygame.BLEND_RGBA_MULT)
        return surface


def _smoothly_scaled(surface: Surface, size: tuple[int, int]) -> Surface:
    """Pillow keeps solid pixels solid and in place, where `smoothscale` fades and shifts them."""
    from PIL import Image

    image = Image.frombytes("RGBA", surface.size, pygame.image.tobytes(surface, "BGRA"))
    scaled = image.resize(size, Image.Resampling.BILINEAR)
    return pygame.image.frombytes(scaled.tobytes(), size, "BGRA")
