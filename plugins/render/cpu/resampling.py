"""Scaling an image, or only a window of the result, so that the cost follows what shows."""

from math import ceil, floor
from typing import TypeAlias

import numpy as np
import pygame
from pygame import Rect, Surface

from plugins.render.cpu.blits import Piece

Size: TypeAlias = tuple[int, int]

_WHOLE_TEXELS = 16
"""Up to this enlargement a window is widened to whole pixels of the source."""


def scaled(image: Surface, size: Size, smooth: bool) -> Surface:
    """The whole image at a new size. It is the image itself if that is its size."""
    if size == image.size:
        return image
    if smooth:
        return _by_pillow(image, size, (0, 0, *image.size), smooth)
    return pygame.transform.scale(image, size)


def scaled_window(image: Surface, size: Size, window: Rect, smooth: bool) -> Piece:
    """At least the `window` of the image at a new size, and where in the whole that piece lies.

    It goes through `smoothscale`, which is several times as fast as Pillow but takes up to 3 of
    255 off each channel when it shrinks.
    """
    if size == image.size:
        return image.subsurface(window), window.left, window.top
    scale_x, scale_y = size[0] / image.width, size[1] / image.height
    if max(scale_x, scale_y) > _WHOLE_TEXELS:
        box = (
            window.x / scale_x,
            window.y / scale_y,
            window.right / scale_x,
            window.bottom / scale_y,
        )
        return _by_pillow(image, window.size, box, smooth), window.left, window.top
    left, width, x, new_width = _span(window.left, window.right, scale_x, smooth)
    top, height, y, new_height = _span(window.top, window.bottom, scale_y, smooth)
    part = clamped(image, Rect(left, top, width, height))
    resize = pygame.transform.smoothscale if smooth else pygame.transform.scale
    result = resize(part, (new_width, new_height))
    inside = Rect(x, y, new_width, new_height).clip((0, 0), size)
    return result.subsurface(inside.move(-x, -y)), inside.left, inside.top


def clamped(image: Surface, box: Rect) -> Surface:
    """A box of the image. Where it sticks out, the image's edge pixels repeat."""
    inside = box.clip(image.get_rect())
    if inside == box:
        return image.subsurface(box)
    across = inside.left - box.left, box.right - inside.right
    down = inside.top - box.top, box.bottom - inside.bottom
    pixels = pygame.surfarray.pixels2d(image.subsurface(inside)).T
    result = Surface(box.size, pygame.SRCALPHA, image)
    pygame.surfarray.pixels2d(result).T[...] = np.pad(pixels, (down, across), "edge")
    return result


def _span(low: int, high: int, scale: float, smooth: bool) -> tuple[int, int, int, int]:
    """Along one axis: the start and length in the source that cover a range, and in the result."""
    # `smoothscale` enlarges from the middle of the first pixel to the middle of the last.
    half = 0.5 if smooth and scale > 1 else 0
    first, last = floor(low / scale - half + 1e-9), ceil(high / scale - half - 1e-9)
    start, stop = round((first + half) * scale), round((last + half) * scale)
    return first, last - first + (half > 0), start, stop - start


def _by_pillow(image: Surface, size: Size, box: tuple[float, ...], smooth: bool) -> Surface:
    """Pillow keeps solid pixels solid, and reads from a box with fractional edges."""
    from PIL import Image

    part = Rect(floor(box[0]) - 1, floor(box[1]) - 1, box[2] - box[0] + 4, box[3] - box[1] + 4)
    part = part.clip(image.get_rect())
    left, top = box[0] - part.x, box[1] - part.y
    within = left, top, min(box[2] - part.x, part.width), min(box[3] - part.y, part.height)
    pixels = pygame.image.tobytes(image.subsurface(part), "BGRA")
    resample = Image.Resampling.BILINEAR if smooth else Image.Resampling.NEAREST
    result = Image.frombytes("RGBa", part.size, pixels).resize(size, resample, within)
    return pygame.image.frombytes(result.tobytes(), size, "BGRA")
