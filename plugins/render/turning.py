"""Rotating a surface about a point of it, to a limited set of angles that can be cached."""

from math import cos, floor, radians, sin

import numpy as np
import pygame
from pygame import Surface

from plugins.render.arrays import Floats, Ints
from plugins.render.stamps import Piece

TURN = 8192
"""Angles are counted in this many parts of a full turn."""

MARGIN = 2
"""Clear pixels that a surface needs around it for its edges to be smooth when it is turned."""


def steps_for(reach: Floats, error: float = 0.5) -> Ints:
    """How many angles keep a point `reach` pixels from the pivot within `error` of its place."""
    needed = np.clip(np.pi * reach / error, 32, TURN)
    return 1 << np.ceil(np.log2(needed)).astype(np.int64)


def turns(angle: Floats, steps: Ints) -> Ints:
    """Each angle in degrees, as the nearest of `steps`, in parts of `TURN`."""
    laps = angle / 360
    step = np.rint((laps - np.floor(laps)) * steps).astype(np.int64)
    return step * (TURN // steps) & (TURN - 1)


def turned(surface: Surface, pivot: tuple[float, float], turn: int) -> Piece:
    """The surface turned clockwise, placed so that `pivot` is at (0, 0)."""
    degrees = turn * 360 / TURN
    if degrees % 90:
        # `rotozoom` turns about the middle of the pixel below and to the right of the centre.
        result, off_centre = pygame.transform.rotozoom(surface, -degrees, 1), 0.5
    else:
        result, off_centre = pygame.transform.rotate(surface, -degrees), 0
    x = surface.width / 2 + off_centre - pivot[0]
    y = surface.height / 2 + off_centre - pivot[1]
    along, across = cos(radians(degrees)), sin(radians(degrees))
    left = x * along - y * across - result.width / 2 - off_centre
    top = x * across + y * along - result.height / 2 - off_centre
    return result, floor(left + 0.501), floor(top + 0.501)


def with_margin(surface: Surface) -> Surface:
    """A copy with `MARGIN` around it, where clear pixels have the colour of their neighbours.

    Filtering mixes in the colour of clear pixels, which would otherwise leave a dark fringe.
    """
    padded = Surface((surface.width + 2 * MARGIN, surface.height + 2 * MARGIN), pygame.SRCALPHA)
    inside = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
    around = (MARGIN - 1, MARGIN, MARGIN + 1)
    padded.fblits([(surface, (x, y)) for x in around for y in around])
    pixels, own = pygame.surfarray.pixels2d(padded), pygame.surfarray.pixels2d(surface)
    pixels &= 0xFFFFFF
    np.copyto(pixels[inside], own, where=own > 0xFFFFFF)
    return padded
