"""The loops over all the circles."""

from math import inf, isnan, nan
from typing import NamedTuple

import numpy as np

from engine import kernel
from plugins.collision.geometry import MIN_RADIUS, unit
from plugins.collision.grid import Floats, Grid, Ints
from plugins.collision.lookups import near_walls
from plugins.collision.overlap import push_out
from plugins.collision.queries import first_contact, neighbours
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


@kernel(large=200)
def survey(rows: Ints, circles: Circles, grid: Grid) -> tuple[Floats, Floats, Ints]:
    """Each circle's start and goal; its radius; and the numbers of those that may meet a wall."""
    xs, ys, _, _, radius, _, start_xs, start_ys, goal_xs, goal_ys = circles
    ends, radii = np.empty((len(rows), 4)), np.empty(len(rows))
    for number in range(len(rows)):
        row = np.uint64(rows[number])
        x, y = start_xs[row], start_ys[row]
        if isnan(x) or (x == xs[row] and y == ys[row]):  # no velocity, or `move` did not run
            ends[number, 0] = ends[number, 2] = xs[row]
            ends[number, 1] = ends[number, 3] = ys[row]
        else:
            ends[number, 0], ends[number, 1] = x, y
            ends[number, 2], ends[number, 3] = goal_xs[row], goal_ys[row]
        start_xs[row], radii[number] = nan, radius[row]
    return ends, radii, near_walls(grid, ends, radii)


def settle_with(
    neighbours: Neighbours[W],
    first_contact: FirstContact[W],
    walls: W,
    rows: Ints,
    circles: Circles,
    ends: Floats,
    near: Ints,
) -> Floats:
    """Hold the `near` circles to the walls, correct their `ends`, and return the `Hit`s."""
    xs, ys, vxs, vys, radii, responses = circles[:6]
    hits = [(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)]  # only to tell numba the type
    for number in near:
        row = rows[number]
        start = (float(ends[number, 0]), float(ends[number, 1]))
        goal = (float(ends[number, 2]), float(ends[number, 3]))
        radius, velocity = max(float(radii[row]), MIN_RADIUS), (float(vxs[row]), float(vys[row]))
        freed = push_out(neighbours, walls, number, radius, start, hits)
        aim = (goal[0] + (freed[0] - start[0]), goal[1] + (freed[1] - start[1]))
        circle = (number, radius, int(responses[row]))
        end, (vxs[row], vys[row]) = travel(first_contact, walls, circle, freed, aim, velocity, hits)
        # A coordinate that the game has written since the move stays as written.
        if xs[row] == goal[0]:
            xs[row] = end[0]
        if ys[row] == goal[1]:
            ys[row] = end[1]
        ends[number, 0], ends[number, 1] = freed
        ends[number, 2], ends[number, 3] = end
    return np.array(hits)[1:]


@kernel(large=200)
def settle_on_grid(rows: Ints, circles: Circles, ends: Floats, near: Ints, grid: Grid) -> Floats:
    """`settle_with` the custom variant's queries."""
    return settle_with(neighbours, first_contact, grid, rows, circles, ends, near)


@kernel(large=200)
def free_shares(ends: Floats, radii: Floats, grid: Grid) -> Floats:
    """The share of its move that each circle can make before a wall is in its way."""
    shares = np.ones(len(ends))
    for number in near_walls(grid, ends, radii):
        x, y = float(ends[number, 0]), float(ends[number, 1])
        length, ux, uy = unit(float(ends[number, 2]) - x, float(ends[number, 3]) - y)
        if 0 < length < inf:
            radius = max(float(radii[number]), MIN_RADIUS)
            shares[number] = first_contact(grid, x, y, ux, uy, length, radius)[1] / length
    return shares
