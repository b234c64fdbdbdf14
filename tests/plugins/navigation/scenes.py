"""Walls for the tests, and a measure of clearance that shares no code with the plugin."""

from itertools import pairwise
from math import dist

import numpy as np

from benchmarks.paths import outline
from plugins.collision import Wall


def spawn_walls(world, walls):
    return [world.spawn(Wall(*wall)) for wall in walls]


def picture(text, size):
    """The walls round the # cells of a picture."""
    return outline(np.array([[each == "#" for each in line] for line in text.split()]), size)


def length(path):
    return sum(dist(a, b) for a, b in pairwise(path))


def distances(points, walls):
    """From each point to the surface of the nearest wall."""
    points = np.array([complex(*point) for point in points])[:, None]
    a, b, half = np.array([(complex(*w[:2]), complex(*w[2:4]), (*w, 0)[4] / 2) for w in walls]).T
    along = np.where(a == b, 1e-30, b - a)
    return (abs(points - a - ((points - a) / along).real.clip(0, 1) * along) - half.real).min(
        axis=1
    )


def clearance(path, walls):
    """The least distance between a path and the walls; -1 if it crosses one."""
    legs = [(*a, *b) for a, b in pairwise(path)]
    p, q = np.array([(complex(*leg[:2]), complex(*leg[2:])) for leg in legs]).T[:, :, None]
    a, b = np.array([(complex(*w[:2]), complex(*w[2:4])) for w in walls]).T

    def straddle(u, v, first, second):
        return (np.conj(v - u) * (first - u)).imag * (np.conj(v - u) * (second - u)).imag < -1e-12

    if (straddle(p, q, a, b) & straddle(a, b, p, q)).any():
        return -1
    ends = distances([end for w in walls for end in (w[:2], w[2:4])], legs)
    halves = np.repeat([(*w, 0)[4] / 2 for w in walls], 2)
    return min(distances(path, walls).min(), (ends - halves).min())
