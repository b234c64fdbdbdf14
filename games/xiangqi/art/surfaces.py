"""The board's textures: wood, stone, paper, or the player's own image."""

import io
import warnings
from functools import cache

import numpy as np
import pygame
from numpy.random import Generator
from pygame import Surface

from engine import EngineError

from ..geometry import BOARD
from .shading import Floats, mix, picture_of, within

SIZE = WIDTH, HEIGHT = BOARD[2:]
X = np.arange(WIDTH, dtype=np.float32)[:, None]
Y = np.arange(HEIGHT, dtype=np.float32)[None, :]
CORNER = 12
BEVEL = 5


@cache
def generated(name: str) -> Surface:
    """Return `wood`, `stone` or `paper`, the same each time."""
    paint = {"wood": _wood, "stone": _stone, "paper": _paper}[name]
    return picture_of(paint(np.random.default_rng(3)), np.ones(SIZE))


def own_image(data: bytes) -> Surface:
    """Return an image file's picture, upright, and cropped to fill the board."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "BMP", "GIF"])
        fitted = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGBA"), SIZE)
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise EngineError(f"it has over {Image.MAX_IMAGE_PIXELS:,} pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise EngineError("it is not a whole PNG, JPEG, WebP, BMP or GIF") from None
    surface = generated("paper").copy()  # which shows through where the image is clear
    surface.blit(pygame.image.frombytes(fitted.tobytes(), SIZE, "RGBA"))
    return surface


def is_dark(surface: Surface) -> bool:
    """Tell whether light lines would show better on it than dark ones."""
    return pygame.Color(pygame.transform.average_color(surface)).grayscale().r < 105


def slab(surface: Surface) -> Surface:
    """Return the surface with round corners, and a bevelled edge lit from the top left."""
    beyond_x = np.maximum(abs(X - (WIDTH - 1) / 2) - (WIDTH / 2 - CORNER), 0)
    beyond_y = np.maximum(abs(Y - (HEIGHT - 1) / 2) - (HEIGHT / 2 - CORNER), 0)
    distance = np.hypot(beyond_x, beyond_y)
    height = ((CORNER - distance) / BEVEL).clip(0, 1)
    light = 0.78 + 0.22 * height + 0.9 * sum(np.gradient(height))
    colors = pygame.surfarray.array3d(surface) * light[..., None]
    return picture_of(colors, within(distance, CORNER))


def _wood(rng: Generator) -> Floats:
    """Growth rings, cut lengthwise so that they wander down the board, and fine pores."""
    years = X / 15 + 5.5 * _noise(rng, 170, 620) + 0.9 * _noise(rng, 34, 240)
    late_wood = (years % 1) ** 2.5 * (1 - years % 1) ** 0.5 * 3
    shade = 0.30 * late_wood * _noise(rng, 60, 300) + 0.30 * _noise(rng, 110, 700)
    shade += 0.20 * _noise(rng, 1.6, 45) + 0.14 * _noise(rng, 6, 260)
    return mix((243, 205, 143), (176, 112, 52), shade)


def _stone(rng: Generator) -> Floats:
    """Grey-green marble: clouds, pale veins and a fine speckle."""
    clouds = _clouds(rng, 220)
    veins = (1 - abs(np.sin((X + 0.7 * Y) / 130 + 9 * _clouds(rng, 300)))) ** 12
    body = mix((204, 210, 200), (128, 146, 140), clouds + 0.22 * (_noise(rng, 1.4, 1.4) - 0.5))
    return mix(body, (232, 235, 226), 0.7 * veins * _noise(rng, 120, 120))


def _paper(rng: Generator) -> Floats:
    """Laid paper with fibres both ways, browner towards its edges."""
    fibres = np.maximum(_noise(rng, 1.5, 13), _noise(rng, 13, 1.5)) ** 5
    edges = (2 * X / WIDTH - 1) ** 8 + (2 * Y / HEIGHT - 1) ** 8
    shade = 0.36 * _clouds(rng, 150) + 0.14 * fibres + 0.2 * edges + 0.02 * np.sin(Y * 1.6)
    return mix((252, 245, 225), (204, 176, 126), shade)


def _clouds(rng: Generator, size: float) -> Floats:
    """Return noise with detail at each scale below `size`."""
    octaves = [_noise(rng, size / 2**n, size / 2**n) / 1.8**n for n in range(6)]
    return np.asarray(np.sum(octaves, axis=0) / sum(1.8**-n for n in range(6)))


def _noise(rng: Generator, across: float, down: float) -> Floats:
    """Return smooth noise from 0 to 1, whose blots are about this many pixels across and down."""
    values = rng.random((int(WIDTH / across) + 2, int(HEIGHT / down) + 2), np.float32)
    for axis, places in enumerate((X / across, Y / down)):
        cell, part = places.astype(int).ravel(), places % 1
        before, after = values.take(cell, axis), values.take(cell + 1, axis)
        values = before + (after - before) * part * part * (3 - 2 * part)
    return values
