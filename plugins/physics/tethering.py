"""Keeping bodies on their side of the walls, where pymunk alone would let them through.

pymunk moves each body by its whole velocity and only then looks for contacts. So a body's core,
a circle round its centre of gravity, is swept first.
"""

from collections.abc import Iterator
from math import cos, sin

import numpy as np
import pymunk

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
    ends = np.empty((len(readings.entities), 4))
    motion = readings.motion(simulation)
    shares = walls.free_shares(ends, _foresee(motion, readings.discs, dt, ends))
    if len(readings.tips):
        _stop_at_tips(shares, motion, ends, readings, walls)
    # A body that is set back by what it would overshoot arrives at the wall with all its speed.
    for body, index, excess in _excesses(shares, ends, simulation, readings):
        body.position -= excess.tolist()
        ends[index, 2:] -= excess
    simulation.space.step(dt)
    motion = readings.motion(simulation)
    # pymunk also shoves overlapping bodies apart, and a crush can shove one through a wall.
    shares = walls.free_shares(ends, _review(motion, readings.discs, ends))
    for body, index, excess in _excesses(shares, ends, simulation, readings):
        body.position -= excess.tolist()
        motion[index, 1:3] -= excess
        pymunk.Body.update_position(body, 0)  # drops the next shove, planned from the wrong side
    return motion


def _excesses(
    shares: Floats, ends: Floats, simulation: Simulation, readings: Readings
) -> Iterator[tuple[pymunk.Body, int, Floats]]:
    """Each body that a wall stops, its index, and the part of its move that it may not make."""
    for index in (shares < 1).nonzero()[0].tolist():
        excess = (ends[index, 2:] - ends[index, :2]) * (1 - shares[index])
        yield simulation.twins[int(readings.entities[index])].body, index, excess


def _stop_at_tips(
    shares: Floats, motion: Floats, ends: Floats, readings: Readings, walls: Walls
) -> None:
    """Lower the shares of fast, lopsided bodies, which could be more than half through a wall
    before their core met it. pymunk would then push them out on the far side."""
    owners = readings.tips[:, 0].astype(np.int64)
    x, y = readings.tips[:, 1:].T
    turned = (x + 1j * y) * np.exp(1j * motion[owners, 0])
    moves = ends[owners].view(np.complex128) + turned[:, None]
    inner = readings.discs[owners, 2]
    radii = np.where(abs(moves[:, 1] - moves[:, 0]) > inner * _CORE, inner * _HEART, -1)
    np.minimum.at(shares, owners, walls.free_shares(moves.view(float), radii))


@kernel(large=200)
def _foresee(motion: Floats, discs: Floats, dt: float, ends: Floats) -> Floats:
    """Note each centre's coming move in `ends`. Returns the radius to sweep, or -1 for none."""
    radii = np.empty(len(motion))
    for index in range(len(motion)):
        x, y = _centre(motion, discs, index)
        dx, dy, inner = motion[index, 3] * dt, motion[index, 4] * dt, discs[index, 2]
        ends[index, 0], ends[index, 1], ends[index, 2], ends[index, 3] = x, y, x + dx, y + dy
        fast = dx * dx + dy * dy > (inner * _CORE) * (inner * _CORE)
        radii[index] = inner * (_CORE if fast else _HEART) if inner else -1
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
