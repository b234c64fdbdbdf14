"""Making the picture of one sprite: its frame scaled, flipped, tinted and turned."""

from __future__ import annotations

from math import ceil, floor
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Rect, Surface

from plugins.render.colors import Rgba
from plugins.render.cpu.blits import COPY, Piece
from plugins.render.cpu.resampling import Size, clamped, scaled, scaled_window
from plugins.render.cpu.rotation import QUARTER, TURN, turned
from plugins.render.draw_list import MULTIPLY, NORMAL
from plugins.render.sprites.images import Source
from plugins.render.view import rotated

_WINDOW_STEP = 16
"""Screen pixels that the view can move before the part of a large sprite is made again."""
_BLEED = 2
"""Pixels that cover the rounding of a turned picture's size, angle and position."""
_WHITE = (255, 255, 255, 255)

_opaque: WeakKeyDictionary[Source, bool] = WeakKeyDictionary()


class SpritePicture(NamedTuple):
    """Everything that decides the pixels of a sprite."""

    source: Source
    area: tuple[int, int, int, int]
    size: Size
    anchor: tuple[float, float]
    flip: tuple[bool, bool]
    tint: Rgba
    flash: float
    smooth: bool
    blend: int
    bleed: bool
    """Whether its edge pixels repeat outwards, to close gaps between turned tiles."""
    turn: int = 0

    @property
    def pivot(self) -> tuple[float, float]:
        """The point of the upright picture that goes on the sprite's screen position.

        At a multiple of 90 degrees that position is the top left of the sprite's box.
        """
        (width, height), (quarters, rest) = self.size, divmod(self.turn, QUARTER)
        if rest:
            return self.anchor[0] * width, self.anchor[1] * height
        return ((0, 0), (0, height), (width, height), (width, 0))[quarters]

    def upright(self) -> Surface:
        """The whole of it, not turned."""
        return self._colored(scaled(self._frame(), self.size, self.smooth))

    def turned(self, upright: Surface) -> Piece:
        """The finished picture, from what `upright` gave."""
        return self._finished(upright, self.pivot)

    def window(self, screen: Size, x: int, y: int) -> Rect:
        """The part of the upright picture that may show when the sprite is at (x, y)."""
        degrees = -self.turn * 360 / TURN
        corners = [rotated(a - x, b - y, degrees) for a in (0, screen[0]) for b in (0, screen[1])]
        spans = []
        for along, pivot, length in zip(
            zip(*corners, strict=True), self.pivot, self.size, strict=True
        ):
            margin = 2 if self.turn else 0
            low = floor((min(along) + pivot - margin) / _WINDOW_STEP) * _WINDOW_STEP
            high = ceil((max(along) + pivot + margin) / _WINDOW_STEP) * _WINDOW_STEP
            spans.append((min(max(low, 0), length), min(max(high, 0), length)))
        (left, right), (top, bottom) = spans
        return Rect(left, top, right - left, bottom - top)

    def part(self, window: Rect) -> tuple[Piece, int]:
        """The finished picture of only that window, and the blend mode to draw it with."""
        frame = self._frame()
        surface, *corner = scaled_window(frame, self.size, self._mirrored(window), self.smooth)
        left, top = self._mirrored(Rect(corner, surface.size)).topleft
        opaque = self.size != frame.size and _is_opaque(self.source)
        if opaque and not self.turn and self.blend == NORMAL and self.tint[3] == 255:
            surface = self._colored(surface)
            surface.set_alpha(None)
            return (surface, left, top), COPY
        if opaque:  # which shrinking has made it not quite
            surface.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MAX)
        surface, (x, y) = self._colored(surface), self.pivot
        if not self.turn and self.blend != MULTIPLY:  # trimming would cost more than it saves
            return (surface, left, top), self.blend
        return self._finished(surface, (x - left, y - top)), self.blend

    def _frame(self) -> Surface:
        return self.source.surface.subsurface(self.area)

    def _mirrored(self, box: Rect) -> Rect:
        left = self.size[0] - box.right if self.flip[0] else box.left
        return Rect((left, self.size[1] - box.bottom if self.flip[1] else box.top), box.size)

    def _colored(self, surface: Surface) -> Surface:
        if not any(self.flip) and self.tint == _WHITE and not self.flash:
            return surface
        surface = pygame.transform.flip(surface, *self.flip)  # always a copy
        if self.tint != _WHITE:
            tint = pygame.Color(self.tint).premul_alpha()
            surface.fill(tint, special_flags=pygame.BLEND_RGBA_MULT)
        if self.flash:
            color = pygame.surfarray.pixels3d(surface)
            white = pygame.surfarray.array_alpha(surface)[..., None]
            color[...] = np.rint(color * (1 - self.flash) + white * self.flash)
        return surface

    def _finished(self, upright: Surface, pivot: tuple[float, float]) -> Piece:
        bleed = self.bleed and self.turn % QUARTER > 0
        if bleed:
            upright = clamped(upright, upright.get_rect().inflate(2 * _BLEED, 2 * _BLEED))
            pivot = pivot[0] + _BLEED, pivot[1] + _BLEED
        surface, left, top = turned(upright, pivot, self.turn, self.smooth)
        if self.blend == MULTIPLY:  # where it is clear, it must multiply by white
            over_white = Surface(surface.size, pygame.SRCALPHA)
            over_white.fill(_WHITE)
            over_white.blit(surface, special_flags=pygame.BLEND_PREMULTIPLIED)
            surface = over_white
        return surface, left, top


def _is_opaque(source: Source) -> bool:
    if source not in _opaque:
        _opaque[source] = bool(pygame.surfarray.pixels_alpha(source.surface).min() == 255)
    return _opaque[source]
