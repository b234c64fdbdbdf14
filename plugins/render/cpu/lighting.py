"""Lighting on the CPU: the lights are added up in a light map, which multiplies the frame."""

from math import ceil

import numpy as np
import pygame
from pygame import Rect, Surface

from engine import LruCache
from plugins.render.arrays import Floats
from plugins.render.cache import MEGABYTE, bytes_of
from plugins.render.draw_list import Lighting, PointLight

_SHADES = 1024
"""Steps of the squared distance from a light."""
_WHOLE = 768
"""Up to this radius a light's whole picture is kept. A larger one is made only where it shows."""


class LightRenderer:
    """Keeps the light map, and a picture of each kind of light."""

    def __init__(self) -> None:
        self._map = Surface((0, 0), depth=32)
        self._glows: LruCache[tuple[int, ...], Surface] = LruCache(48 * MEGABYTE, bytes_of)

    def draw(self, lighting: Lighting, target: Surface) -> None:
        if self._map.size != target.size:
            self._map = Surface(target.size, depth=32)
        self._map.fill(lighting.ambient[:3])
        for light in lighting.lights:
            self._add(light)
        target.blit(self._map, special_flags=pygame.BLEND_RGB_MULT)

    def _add(self, light: PointLight) -> None:
        x, y, radius = round(light.x), round(light.y), ceil(light.radius)
        whole = Rect(x - radius, y - radius, 2 * radius, 2 * radius)
        if not (seen := whole.clip(self._map.get_rect())):
            return
        made = whole if radius <= _WHOLE else seen
        glow = self._glows.get((radius, *map(round, light.color), *made.move(-x, -y)), _glow)
        glow = glow.subsurface(seen.move(-made.x, -made.y))
        if light.shadows is not None:
            glow = glow.copy()
            # pygame fills the pixels that the corners name, whose middles are half a pixel on.
            corners = np.rint(light.shadows - seen.topleft - 0.5)
            for polygon in _cut_to(corners, glow.size):
                pygame.draw.polygon(glow, (0, 0, 0), polygon)
        self._map.blit(glow, seen, special_flags=pygame.BLEND_RGB_ADD)


def _glow(key: tuple[int, ...]) -> Surface:
    """A box of the picture of a light that is at (0, 0)."""
    radius, red, green, blue, left, top, width, height = key
    strength = (1 - np.arange(_SHADES + 1) / _SHADES) ** 2
    shades = np.rint(strength[:, None] * (red, green, blue)).astype(np.uint32)
    across, down = (
        np.minimum(((np.arange(start, start + length) + 0.5) / radius) ** 2, 1) * _SHADES
        for start, length in ((left, width), (top, height))
    )
    squared = np.rint(down).astype(np.intp)[:, None] + np.rint(across).astype(np.intp)
    surface = Surface((width, height), depth=32)
    colors = (shades << np.array(surface.get_shifts()[:3], np.uint32)).sum(axis=1, dtype=np.uint32)
    pygame.surfarray.pixels2d(surface).T[...] = colors.take(squared, mode="clip")
    return surface


def _cut_to(polygons: Floats, size: tuple[int, int]) -> list[list[list[float]]]:
    """The polygons as lists. pygame walks every row of one, so tall ones are cut to the surface."""
    tall = abs(polygons).max(axis=(1, 2)) > 4 * max(size)
    cut = [_clipped(polygon, size) for polygon in polygons[tall].tolist()]
    return [*polygons[~tall].tolist(), *(polygon for polygon in cut if len(polygon) > 2)]


def _clipped(polygon: list[list[float]], size: tuple[int, int]) -> list[list[float]]:
    """Sutherland-Hodgman clipping to a box one pixel larger than the surface."""
    for axis, sign, limit in ((0, -1, 1), (1, -1, 1), (0, 1, size[0]), (1, 1, size[1])):
        kept = []
        for start, end in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            past_start, past_end = sign * start[axis] - limit, sign * end[axis] - limit
            if past_start <= 0:
                kept.append(start)
            if past_start * past_end < 0:
                part = past_start / (past_start - past_end)
                kept.append([a + (b - a) * part for a, b in zip(start, end, strict=True)])
        polygon = kept
    return polygon
