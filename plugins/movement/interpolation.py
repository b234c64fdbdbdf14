"""Where to draw things in a frame that falls between two ticks."""

from math import isnan, nan
from typing import Any

import numpy as np

from engine import Batch, Canvas
from plugins.movement.components import Transform
from plugins.movement.motion import Floats


def teleport(transform: Transform, x: float, y: float) -> None:
    """Put an entity somewhere without its being drawn on the way there."""
    transform.x, transform.y, transform._old_x = x, y, nan


def teleported(transform: Transform) -> bool:
    """For drawing: whether the entity has jumped in this tick, so that what follows it can too."""
    return isnan(transform._old_x)


def remember_positions(everything: Batch[Transform], canvas: Canvas) -> None:
    """Keep each position from before the tick, if a window will draw between the two."""
    if canvas.live and len(everything):
        (at,) = everything
        used = slice(everything.rows[-1] + 1)
        for old, new in ((at._old_x, at.x), (at._old_y, at.y), (at._old_angle, at.angle)):
            old.whole[used] = new.whole[used]


def drawn(batch: Batch[*tuple[Any, ...]], canvas: Canvas) -> tuple[Floats, Floats, Floats]:
    """New arrays of the x, y and angle to draw at, for a batch that includes `Transform`."""
    at = batch[Transform]
    x, y, angle = np.array(at.x), np.array(at.y), np.array(at.angle)
    if canvas.live and canvas.alpha < 1:
        back_x = at._old_x - x
        jumped = np.isnan(back_x)
        back_x[jumped] = 0
        back = np.where(jumped, 0, 1 - canvas.alpha)
        turn = at._old_angle - angle
        x += back * back_x
        y += back * (at._old_y - y)
        angle += back * (turn - 360 * np.rint(turn / 360))  # the short way round
    return x, y, angle
