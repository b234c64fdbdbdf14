"""Keeping bodies on their side of the walls, where pymunk alone would let them through.

pymunk moves each body by its whole velocity and only then looks for contacts. So a body's core,
a circle round its centre of gravity, is swept first.
"""

import numpy as np
from numpy.typing import NDArray

from plugins.collision import Walls
from plugins.physics.readings import Floats, Readings
from plugins.physics.simulation import Simulation

Points = NDArray[np.complex128]

_CORE = 0.5
"""Of a body's inner radius: deep enough in a wall that pymunk finds the contact."""
_HEART = 0.05
"""Of the same: what no pressure may take into a wall."""


def step_within_walls(
    simulation: Simulation, readings: Readings, walls: Walls, dt: float
) -> Floats:
    """Step the space, and return `Readings.motion`."""
    before, inner = readings.motion(simulation), readings.inner
    starts, moves = _centres(before, readings), _points(before[:, 3:5]) * dt
    # A body that is set back by what it would overshoot arrives at the wall with all its speed.
    fast = abs(moves) > inner * _CORE
    _set_back(simulation, readings, *_excess(starts, moves, inner * _CORE, fast, walls))
    simulation.space.step(dt)
    after = readings.motion(simulation)
    # pymunk also shoves overlapping bodies apart, and a crush can shove one through a wall.
    made = _centres(after, readings) - starts
    shoved = abs(made - moves) > inner * 1e-6
    which, excess = _excess(starts, made, inner * _HEART, shoved, walls)
    _set_back(simulation, readings, which, excess)
    _points(after[:, 1:3])[which] -= excess
    return after


def _points(pairs: Floats) -> Points:
    """A view of each row's two numbers as x + yj."""
    return pairs.view(np.complex128)[:, 0]


def _centres(motion: Floats, readings: Readings) -> Points:
    """Each body's centre of gravity in the world."""
    points, off = _points(motion[:, 1:3]).copy(), readings.off_centre
    if len(off):
        points[off] += readings.centres[off] * np.exp(1j * motion[off, 0])
    return points


def _excess(
    starts: Points, moves: Points, radii: Floats, chosen: NDArray[np.bool_], walls: Walls
) -> tuple[NDArray[np.intp], Points]:
    """The chosen circles that a wall would stop, and the part of their moves that lies past it."""
    ends = np.empty((len(starts), 2), np.complex128)
    ends[:, 0], ends[:, 1] = starts, np.where(chosen & (radii > 0), starts + moves, np.nan)
    shares = walls.free_shares(ends.view(float), radii)
    which = (shares < 1).nonzero()[0]
    return which, moves[which] * (1 - shares[which])


def _set_back(
    simulation: Simulation, readings: Readings, which: NDArray[np.intp], excess: Points
) -> None:
    for entity, by in zip(readings.entities[which].tolist(), excess.tolist(), strict=True):
        simulation.twins[entity].body.position -= (by.real, by.imag)
