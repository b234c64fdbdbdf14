"""The loops over all the circles."""

from collections.abc import Callable
from math import inf, isnan, nan
from typing import NamedTuple

import numpy as np

from engine import kernel
from plugins.collision.geometry import MIN_RADIUS, unit
from plugins.collision.grid import Floats, Grid, Ints
from plugins.collision.overlap import push_out
from plugins.collision.queries import first_contact, is_clear, neighbours
from plugins.collision.responses import FirstContact, Neighbours, W, travel


class Circles(NamedTuple):
    """Whole columns of `Transform`, `Velocity` and `Collider`."""

    x: Floats
    y: Floats
    vx: Floats
    vy: Floats
    radius: Floats
    response: Ints
    start_x: Floats
    start_y: Floats
    goal_x: Floats
    goal_y: Floats


def sweep_with(
    is_clear: Callable[[W, float, float, float], bool],
    neighbours: Neighbours[W],
    first_contact: FirstContact[W],
    walls: W,
    rows: Ints,
    circles: Circles,
) -> tuple[Floats, Floats]:
    """Settle each circle. Returns where each one's path began and ended, and the `Hit`s."""
    xs, ys, vxs, vys, radii, responses, start_xs, start_ys, goal_xs, goal_ys = circles
    ends = np.empty((len(rows), 4))
    hits = [(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)]  # only to tell numba the type
    for number in range(len(rows)):
        row = np.uint64(rows[number])
        at = (float(xs[row]), float(ys[row]))
        start = (float(start_xs[row]), float(start_ys[row]))
        goal = (float(goal_xs[row]), float(goal_ys[row]))
        start_xs[row] = nan
        if isnan(start[0]) or at == start:  # it has no velocity, or `move` did not run
            start = goal = at
        end, radius = goal, max(float(radii[row]), MIN_RADIUS)
        dx, dy = (goal[0] - start[0]) / 2, (goal[1] - start[1]) / 2
        around = radius + abs(dx) + abs(dy)
        if around < inf and not is_clear(walls, start[0] + dx, start[1] + dy, around):
            freed = push_out(neighbours, walls, number, radius, start, hits)
            aim = (goal[0] + (freed[0] - start[0]), goal[1] + (freed[1] - start[1]))
            circle, velocity = (number, radius, int(responses[row])), (vxs[row], vys[row])
            end, velocity = travel(first_contact, walls, circle, freed, aim, velocity, hits)
            start, (vxs[row], vys[row]) = freed, velocity
            # A coordinate that the game has written since the move stays as written.
            xs[row] = end[0] if at[0] == goal[0] else at[0]
            ys[row] = end[1] if at[1] == goal[1] else at[1]
        ends[number, 0], ends[number, 1] = start
        ends[number, 2], ends[number, 3] = end
    return ends, np.array(hits)[1:]


@kernel(large=200)
def sweep_on_grid(rows: Ints, circles: Circles, grid: Grid) -> tuple[Floats, Floats]:
    """`sweep_with` the custom variant's queries."""
    return sweep_with(is_clear, neighbours, first_contact, grid, rows, circles)


@kernel(large=300)
def free_shares(starts: Floats, moves: Floats, radii: Floats, grid: Grid) -> Floats:
    """The share of its move that each circle can make before a wall is in its way."""
    shares = np.ones(len(starts))
    for index in range(len(starts)):
        x, y = float(starts[index, 0]), float(starts[index, 1])
        length, ux, uy = unit(float(moves[index, 0]), float(moves[index, 1]))
        radius = max(float(radii[index]), MIN_RADIUS)
        if 0 < length < inf and not is_clear(grid, x, y, radius + length):
            shares[index] = first_contact(grid, x, y, ux, uy, length, radius)[1] / length
    return shares
