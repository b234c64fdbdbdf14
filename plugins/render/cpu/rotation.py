"""Rotating a surface about a point of it, to a limited set of angles that can be cached."""

from math import cos, floor, radians, sin

import numpy as np
import pygame
from pygame import Rect, Surface

from plugins.render.arrays import Floats, Ints
from plugins.render.cpu.blits import Piece

TURN = 8192
"""Angles are counted in this many parts of a full turn."""
QUARTER = TURN // 4

_MARGIN = 2
"""Clear pixels around a surface to turn. They smooth its edges, and fill the new corners."""
_LANES = 8
"""pygame blends this many pixels at once, and is slower at what is left over in a row."""


def steps_for(reach: Floats, error: float = 0.5) -> Ints:
    """How many angles keep a point `reach` pixels from the pivot within `error` of its place."""
    needed = np.clip(np.pi * reach / error, 32, TURN)
    return 1 << np.ceil(np.log2(needed)).astype(np.int64)


def turns(angle: Floats, steps: Ints) -> Ints:
    """Each angle in degrees, as the nearest of `steps`, in parts of `TURN`."""
    laps = angle / 360
    return (np.rint((laps - np.floor(laps)) * steps) * (TURN / steps)).astype(np.int64) & (TURN - 1)


def turned(
    surface: Surface,
    pivot: tuple[float, float],
    turn: int,
    smooth: bool = True,
    within: Rect | None = None,
) -> Piece:
    """The surface turned clockwise, placed so that `pivot` is at (0, 0).

    `within` is a box around what will show, if that is known: finding it costs half of a turn.
    """
    degrees, off_centre = turn * 360 / TURN, 0.0
    if not turn:
        result = surface
    elif not degrees % 90:
        result = pygame.transform.rotate(surface, -degrees)
    elif smooth:
        # `rotozoom` turns about the middle of the pixel below and to the right of the centre.
        result, off_centre = pygame.transform.rotozoom(_with_margin(surface), -degrees, 1), 0.5
    else:
        result = pygame.transform.rotate(_with_margin(surface), -degrees)
    x = surface.width / 2 + off_centre - pivot[0]
    y = surface.height / 2 + off_centre - pivot[1]
    along, across = cos(radians(degrees)), sin(radians(degrees))
    left = x * along - y * across - result.width / 2 - off_centre
    top = x * across + y * along - result.height / 2 - off_centre
    left, top = floor(left + 0.501), floor(top + 0.501)
    if within is None:
        box = result.get_bounding_rect()
    else:
        box = within.move(-left, -top).inflate(2 * _MARGIN, 2 * _MARGIN).clip(result.get_rect())
    return _cut(result, box), left + box.left, top + box.top


def _with_margin(surface: Surface) -> Surface:
    padded = Surface((surface.width + 2 * _MARGIN, surface.height + 2 * _MARGIN), pygame.SRCALPHA)
    padded.blit(surface, (_MARGIN, _MARGIN), None, pygame.BLEND_PREMULTIPLIED)
    return padded


def _cut(surface: Surface, box: Rect) -> Surface:
    trimmed = Surface((box.width + -box.width % _LANES, box.height), pygame.SRCALPHA)
    trimmed.blit(surface, (0, 0), box, pygame.BLEND_PREMULTIPLIED)
    return trimmed
