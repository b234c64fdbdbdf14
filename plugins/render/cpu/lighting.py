"""Lighting on the CPU: the lights are added up in a light map, which multiplies the frame."""

from math import ceil

import numpy as np
import pygame
from pygame import Rect, Surface
from pygame.surfarray import pixels2d

from engine import LruCache
from plugins.render.arrays import Flags, Floats
from plugins.render.cache import MEGABYTE, bytes_of
from plugins.render.draw_list import Lighting, PointLight

_SHADES = 1024
"""Steps of the squared distance from a light."""
_WHOLE = 768
"""Up to this radius a light's whole picture is kept. A larger one is made only where it shows."""


class LightRenderer:
    """Keeps the light map, and a picture of each kind of light."""

    def __init__(self) -> None:
        self._map = self._shadowed = Surface((0, 0), depth=32)
        self._glows: LruCache[tuple[int, ...], Surface] = LruCache(48 * MEGABYTE, bytes_of)

    def draw(self, lighting: Lighting, target: Surface) -> None:
        if self._map.size != target.size:
            self._map, self._shadowed = (Surface(target.size, depth=32) for _ in range(2))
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
            lit = _uncovered(light.shadows - seen.topleft, *seen.size)
            shadowed = self._shadowed.subsurface(seen)  # a new surface would cost more than this
            np.multiply(pixels2d(glow).T, lit, out=pixels2d(shadowed).T)
            glow = shadowed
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
    pixels2d(surface).T[...] = colors.take(squared, mode="clip")
    return surface


def _uncovered(polygons: Floats, width: int, height: int) -> Flags:
    """By row and column, the pixels whose middles lie in none of these convex polygons.

    Each polygon gives one span in each row that it crosses. With the rows laid end to end, the
    spans are sorted and merged, so the cost does not grow with how much the polygons overlap.
    """
    x, y = (polygons - 0.5).T
    top, bottom = (np.ceil(edge).clip(0, height).astype(np.intp) for edge in (y.min(0), y.max(0)))
    counts = bottom - top
    row = np.arange(counts.sum()) + (top - (counts.cumsum() - counts)).repeat(counts)
    left, right = np.full(len(row), np.inf), np.full(len(row), -np.inf)
    for x1, y1, x2, y2 in zip(x, y, np.roll(x, 1, axis=0), np.roll(y, 1, axis=0), strict=True):
        slope = (x2 - x1) / np.where(y1 == y2, 1, y2 - y1)
        start_y = y1.repeat(counts)
        crosses = (start_y <= row) != (y2.repeat(counts) <= row)
        at = x1.repeat(counts) + (row - start_y) * slope.repeat(counts)
        np.minimum(left, at, out=left, where=crosses)
        np.maximum(right, at, out=right, where=crosses)
    starts, stops = (
        np.ceil(at).clip(0, width).astype(np.intp) + row * width for at in (left, right)
    )
    order = starts.argsort()
    stops = np.maximum.accumulate(np.maximum(stops, starts)[order])
    starts = np.maximum(starts[order], np.append(0, stops)[:-1])
    edges = np.concatenate([[0], np.column_stack([starts, stops]).ravel(), [width * height]])
    uncovered: Flags = np.arange(len(edges) - 1) % 2 == 0
    return uncovered.repeat(np.diff(edges)).reshape(height, width)
