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
    at, rows = batch[Transform], batch.span
    x, y, angle = (np.array(column.whole[rows]) for column in (at.x, at.y, at.angle))
    if canvas.live and canvas.alpha < 1:
        back_x, back_y = at._old_x.whole[rows] - x, at._old_y.whole[rows] - y
        turn = at._old_angle.whole[rows] - angle
        turn -= 360 * np.rint(turn * (1 / 360))  # the short way round
        jumped = np.isnan(back_x).nonzero()[0]
        for values, back in ((x, back_x), (y, back_y), (angle, turn)):
            back[jumped] = 0
            back *= 1 - canvas.alpha
            values += back
    return x, y, angle
