"""Keeping bodies on their side of the walls, where pymunk alone would let them through.

pymunk moves each body by its whole velocity and only then looks for contacts. So a body's core,
a circle round its centre of gravity, is swept first.
"""

import numpy as np
from numpy.typing import NDArray

from plugins.collision import Walls
from plugins.physics.readings import Floats, Readings

Points = NDArray[np.complex128]

_CORE = 0.5
"""Of a body's inner radius: deep enough in a wall that pymunk finds the contact."""
_HEART = 0.05
"""Of the same: what no pressure may take into a wall."""


def centres(motion: Floats, readings: Readings) -> Points:
    """Each body's centre of gravity in the world, as x + yj."""
    points: Points = motion[1] + 1j * motion[2]
    if len(off := readings.centres.nonzero()[0]):
        points[off] += readings.centres[off] * np.exp(1j * motion[0, off])
    return points


def overshoots(starts: Points, moves: Points, readings: Readings, walls: Walls) -> Points:
    """Before a step: the part of each move that would take the core past a wall's surface."""
    cores = readings.inner * _CORE
    return _excess(starts, moves, cores, abs(moves) > cores / 2, walls)


def trespasses(starts: Points, moves: Points, readings: Readings, walls: Walls) -> Points:
    """After a step: the part of each move that a crush or a joint forced into a wall."""
    return _excess(starts, moves, readings.inner * _HEART, moves != 0, walls)


def _excess(
    starts: Points, moves: Points, radii: Floats, chosen: NDArray[np.bool_], walls: Walls
) -> Points:
    excess = np.zeros_like(moves)
    if len(which := (chosen & (radii > 0)).nonzero()[0]):
        start, move = (each[which].view(float).reshape(-1, 2) for each in (starts, moves))
        excess[which] = moves[which] * (1 - walls.free_shares(start, move, radii[which]))
    return excess
