"""Shading on NumPy arrays, indexed by x and then y. A mask is each pixel's coverage, 0 to 1."""

from typing import TypeAlias

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray
from pygame import Surface

Floats: TypeAlias = NDArray[np.floating]
Rgb: TypeAlias = tuple[int, int, int]


def centred(side: int) -> tuple[Floats, Floats]:
    """Return the x and y of each pixel of a square, from its middle."""
    across = np.arange(side) - (side - 1) / 2
    return across[:, None], across[None, :]


def within(distance: Floats, limit: float, softness: float = 1) -> Floats:
    """Return the mask of where `distance` is under `limit`, with a smooth edge."""
    return np.clip((limit - distance) / softness + 0.5, 0, 1)


def mix(one: ArrayLike, other: ArrayLike, mask: Floats) -> Floats:
    """Return colours that go from `one` to `other` as the mask goes from 0 to 1."""
    start = np.asarray(one, np.float32)
    return np.asarray(start + (np.asarray(other, np.float32) - start) * mask[..., None])


def shifted(mask: Floats, x: int, y: int) -> Floats:
    """Return a mask moved right and down."""
    return np.roll(mask, (x, y), axis=(0, 1))


def mask_of(picture: Surface) -> Floats:
    """Return how opaque each pixel is."""
    return np.asarray(pygame.surfarray.array_alpha(picture) / np.float32(255))


def picture_of(colors: ArrayLike, mask: Floats) -> Surface:
    """Return a surface of one colour or an array of them, as opaque as the mask."""
    picture = Surface(mask.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels3d(picture)[:] = np.clip(colors, 0, 255)
    pygame.surfarray.pixels_alpha(picture)[:] = np.rint(255 * mask.clip(0, 1))
    return picture


def ring(color: Rgb, radius: float, width: float) -> Surface:
    """Return a ring, or a disc if it is as wide as its radius."""
    distance = np.hypot(*centred(2 * int(radius) + 4))
    hole = within(distance, radius - width) if width < radius else 0
    return picture_of(color, 0.85 * (within(distance, radius) - hole))


def glow(color: Rgb, inner: float, outer: float) -> Surface:
    """Return a halo, clear in the middle, that fades away between two radii."""
    distance = np.hypot(*centred(2 * int(outer) + 2))
    fading = ((outer - distance) / (outer - inner)).clip(0, 1) ** 1.6
    return picture_of(color, fading - within(distance, inner - 4))
