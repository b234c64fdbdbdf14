"""How a sprite looks before it is turned: its frame, scaled, flipped and tinted."""

from __future__ import annotations

from math import ceil, floor
from typing import NamedTuple

import pygame
from pygame import Surface, Vector2

from engine import EngineError
from plugins.render.colors import Rgba
from plugins.render.sprites.images import MAX_PIXELS
from plugins.render.stamps import Piece
from plugins.render.turning import TURN, turned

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

    def upright(self) -> Surface:
        """Its pixels."""
        source, area, size, _, flip, tint, smooth = self
        if size[0] * size[1] > MAX_PIXELS:
            raise EngineError(
                f"a Sprite would be {size[0]}x{size[1]} pixels; lower its scale or the zoom"
            )
        surface = source.subsurface(area)
        if size != surface.size:
            surface = (_smoothly_scaled if smooth else pygame.transform.scale)(surface, size)
        surface = pygame.transform.flip(surface, *flip)
        if tint != (255, 255, 255, 255):
            surface.fill(pygame.Color(tint).premul_alpha(), special_flags=pygame.BLEND_RGBA_MULT)
        return surface

    def turned(self, upright: Surface, turn: int) -> Piece:
        """Its pixels turned about the anchor, which a flip takes along."""
        (x, y), (flip_x, flip_y) = self.anchor, self.flip
        pivot = (1 - x if flip_x else x) * upright.width, (1 - y if flip_y else y) * upright.height
        return turned(upright, pivot, turn, self.smooth)


def _smoothly_scaled(surface: Surface, size: tuple[int, int]) -> Surface:
    """Pillow keeps solid pixels solid and in place, where `smoothscale` fades and shifts them."""
    from PIL import Image

    image = Image.frombytes("RGBa", surface.size, pygame.image.tobytes(surface, "BGRA"))
    scaled = image.resize(size, Image.Resampling.BILINEAR)
    return pygame.image.frombytes(scaled.tobytes(), size, "BGRA")
