"""Keeping bodies on their side of the walls, where pymunk alone would let them through.

pymunk moves each body by its whole velocity and only then looks for contacts. So a body's core,
a circle round its centre of gravity, is swept first.
"""

from math import cos, sin

import numpy as np

from engine import kernel
from plugins.collision import Walls
from plugins.physics.readings import Floats, Readings
from plugins.physics.simulation import Simulation

_CORE = 0.5
"""Of a body's inner radius: deep enough in a wall that pymunk finds the contact."""
_HEART = 0.05
"""Of the same: what no pressure may take into a wall."""


def step_within_walls(
    simulation: Simulation, readings: Readings, walls: Walls, dt: float
) -> Floats:
    """Step the space, and return `Readings.motion`."""

    def set_back(radii: Floats) -> None:
        shares = walls.free_shares(ends, radii)
        for index in (shares < 1).nonzero()[0].tolist():
            excess = (ends[index, 2:] - ends[index, :2]) * (1 - shares[index])
            simulation.twins[int(readings.entities[index])].body.position -= excess.tolist()
            ends[index, 2:] -= excess
            motion[index, 1:3] -= excess

    ends = np.empty((len(readings.entities), 4))
    motion = readings.motion(simulation)
    # A body that is set back by what it would overshoot arrives at the wall with all its speed.
    set_back(_foresee(motion, readings.discs, dt, ends))
    simulation.space.step(dt)
    motion = readings.motion(simulation)
    # pymunk also shoves overlapping bodies apart, and a crush can shove one through a wall.
    set_back(_review(motion, readings.discs, ends))
    return motion


@kernel(large=200)
def _foresee(motion: Floats, discs: Floats, dt: float, ends: Floats) -> Floats:
    """Note each centre's coming move in `ends`. Returns the core's radius, or -1 if it is slow."""
    radii = np.empty(len(motion))
    for index in range(len(motion)):
        x, y = _centre(motion, discs, index)
        dx, dy, core = motion[index, 3] * dt, motion[index, 4] * dt, discs[index, 2] * _CORE
        ends[index, 0], ends[index, 1], ends[index, 2], ends[index, 3] = x, y, x + dx, y + dy
        radii[index] = core if 0 < core * core < dx * dx + dy * dy else -1
    return radii


@kernel(large=200)
def _review(motion: Floats, discs: Floats, ends: Floats) -> Floats:
    """Note where each centre did go. Returns the heart's radius, or -1 if it went as foreseen."""
    radii = np.empty(len(motion))
    for index in range(len(motion)):
        (x, y), inner = _centre(motion, discs, index), discs[index, 2]
        shove = abs(x - ends[index, 2]) + abs(y - ends[index, 3])
        ends[index, 2], ends[index, 3] = x, y
        radii[index] = inner * _HEART if 0 < inner * 1e-6 < shove else -1
    return radii


def _centre(motion: Floats, discs: Floats, index: int) -> tuple[float, float]:
    """A body's centre of gravity in the world."""
    x, y, dx, dy = motion[index, 1], motion[index, 2], discs[index, 0], discs[index, 1]
    if abs(dx) + abs(dy) < 1e-9:
        return x, y
    c, s = cos(motion[index, 0]), sin(motion[index, 0])
    return x + dx * c - dy * s, y + dx * s + dy * c
