"""Continuous collision: keeping bodies on their side of the walls, where pymunk would tunnel.

pymunk moves each body by its whole velocity and only then looks for contacts. So a circle around
the body's centre of gravity is swept first, and the move is cut short where that meets a wall.
"""

from collections.abc import Iterator
from math import cos, sin

import numpy as np
import pymunk

from engine import kernel
from plugins.collision import Walls
from plugins.physics.readings import (
    ANGLE,
    CENTRE_X,
    CENTRE_Y,
    INNER_RADIUS,
    VX,
    VY,
    Floats,
    Readings,
    X,
    Y,
)
from plugins.physics.simulation import Simulation

_FAST_SWEEP = 0.5
"""The share of its inner radius that is swept for a fast body. That stops it deep enough in a
wall for pymunk to find the contact."""
_SLOW_SWEEP = 0.05
"""The same for a slow body: the part that no pressure may take into a wall."""


def step_within_walls(
    simulation: Simulation, readings: Readings, walls: Walls, dt: float
) -> Floats:
    """Step the space, and return `Readings.motion`."""
    entities, moves = readings.entities, np.empty((len(readings.entities), 4))
    motion = readings.motion(simulation)
    shares = walls.free_shares(moves, _predict_moves(motion, readings.discs, dt, moves), entities)
    if len(readings.tips):
        _stop_at_tips(shares, motion, moves, readings, walls)
    # A body that is set back by what it would overshoot arrives at the wall with all its speed.
    for body, index, excess in _overshoots(shares, moves, simulation, readings):
        body.position -= excess.tolist()
        moves[index, 2:] -= excess
    step_space(simulation, walls, moves[:, 2:], 2 * readings.reach, dt)
    motion = readings.motion(simulation)
    # pymunk also shoves overlapping bodies apart, and a crush can shove one through a wall.
    radii = _find_deviations(motion, readings.discs, moves)
    if radii.max() < 0:
        return motion
    shares = walls.free_shares(moves, radii, entities)
    for body, index, excess in _overshoots(shares, moves, simulation, readings):
        body.position -= excess.tolist()
        motion[index, X : Y + 1] -= excess
        pymunk.Body.update_position(body, 0)  # drops the next shove, planned from the wrong side
    return motion


def step_space(
    simulation: Simulation, walls: Walls, places: Floats, reach: float, dt: float
) -> None:
    """Step the space, with the walls in it that are within `reach` of the bodies' next places."""
    space, geometry = simulation.space, simulation.geometry
    movable = len(space.shapes) - geometry.shape_count
    if walls.sourced or geometry.is_streaming:
        if movable > len(simulation.bindings):  # the game has added shapes of its own
            for shape in space.shapes:
                if shape.body is not None and shape.body.body_type == pymunk.Body.DYNAMIC:
                    box = shape.cache_bb()
                    places = np.vstack((places, box.center() + shape.body.velocity * dt))
                    reach = max(reach, box.right - box.left, box.top - box.bottom)
        geometry.stream(walls.sourced, places, reach)
    if movable:
        geometry.weld()
    space.step(dt)


def _overshoots(
    shares: Floats, moves: Floats, simulation: Simulation, readings: Readings
) -> Iterator[tuple[pymunk.Body, int, Floats]]:
    """Each body that a wall stops, its index, and the part of its move that it may not make."""
    for index in (shares < 1).nonzero()[0].tolist():
        excess = (moves[index, 2:] - moves[index, :2]) * (1 - shares[index])
        yield simulation.bindings[int(readings.entities[index])].body, index, excess


def _stop_at_tips(
    shares: Floats, motion: Floats, moves: Floats, readings: Readings, walls: Walls
) -> None:
    """Lower the shares of fast bodies that have no point symmetry.

    One could be more than half through a wall before its swept circle met it, and pymunk would
    then push it out on the far side.
    """
    owners = readings.tips[:, 0].astype(np.int64)
    x, y = readings.tips[:, 1:].T
    turned = (x + 1j * y) * np.exp(1j * motion[owners, ANGLE])
    paths = moves[owners].view(np.complex128) + turned[:, None]
    inner = readings.discs[owners, INNER_RADIUS]
    radii = np.where(abs(paths[:, 1] - paths[:, 0]) > inner * _FAST_SWEEP, inner * _SLOW_SWEEP, -1)
    tips = walls.free_shares(paths.view(float), radii, readings.entities[owners])
    np.minimum.at(shares, owners, tips)


@kernel(large=200)
def _predict_moves(motion: Floats, discs: Floats, dt: float, moves: Floats) -> Floats:
    """Write each centre's coming move to `moves`. Returns the radius to sweep, or -1 for none."""
    radii = np.empty(len(motion))
    for index in range(len(motion)):
        x, y = _centre(motion, discs, index)
        dx, dy, inner = motion[index, VX] * dt, motion[index, VY] * dt, discs[index, INNER_RADIUS]
        moves[index, 0], moves[index, 1], moves[index, 2], moves[index, 3] = x, y, x + dx, y + dy
        fast = dx * dx + dy * dy > (inner * _FAST_SWEEP) * (inner * _FAST_SWEEP)
        radii[index] = inner * (_FAST_SWEEP if fast else _SLOW_SWEEP) if inner else -1
    return radii


@kernel(large=200)
def _find_deviations(motion: Floats, discs: Floats, moves: Floats) -> Floats:
    """Find the bodies that pymunk moved off their predicted path, and correct their `moves`.

    Returns a sweep radius for each, or -1 to skip it.
    """
    radii = np.empty(len(motion))
    for index in range(len(motion)):
        (x, y), inner = _centre(motion, discs, index), discs[index, INNER_RADIUS]
        shove = abs(x - moves[index, 2]) + abs(y - moves[index, 3])
        moves[index, 2], moves[index, 3] = x, y
        radii[index] = inner * _SLOW_SWEEP if 0 < inner * 1e-6 < shove else -1
    return radii


def _centre(motion: Floats, discs: Floats, index: int) -> tuple[float, float]:
    """A body's centre of gravity in the world."""
    x, y = motion[index, X], motion[index, Y]
    dx, dy = discs[index, CENTRE_X], discs[index, CENTRE_Y]
    if abs(dx) + abs(dy) < 1e-9:
        return x, y
    c, s = cos(motion[index, ANGLE]), sin(motion[index, ANGLE])
    return x + dx * c - dy * s, y + dx * s + dy * c
