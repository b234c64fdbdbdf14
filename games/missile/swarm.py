"""Keeping a swarm spread out: each missile homes on a point of its own that orbits the mouse."""

from math import sqrt, tau

import numpy as np

from engine import Batch, Input, Query, Rng, Time, Without, World, columnar
from plugins.homing import Homing
from plugins.movement import Transform

from .trail import Trail

NEAREST, FARTHEST = 30, 240
"""Pixels from the mouse. A small swarm keeps closer than `FARTHEST`."""
ROOM = 8
"""The swarm's radius in pixels grows by this times the square root of its count."""
PACE = 0.3
"""The top speed of an orbit, as a share of its missile's speed."""
MAX_TURN = 3
"""Radians a second along an orbit, however small it is."""


@columnar
class Orbit:
    """An ellipse round the mouse: the point at angle t is `a * cos(t) + b * sin(t)`."""

    ax: float
    ay: float
    bx: float
    by: float
    angle: float
    rate: float
    """Radians a second."""


def spread_out(followers: Query[Homing, Without[Trail]], rng: Rng, world: World) -> None:
    """Give each missile but the leader an orbit to chase."""
    widest = min(NEAREST + ROOM * sqrt(len(followers)), FARTHEST)
    for homing in followers:
        radius = NEAREST + (widest - NEAREST) * rng.random()
        tilt, flatness = rng.uniform(0, tau), rng.uniform(0.3, 1)
        x, y = radius * np.cos(tilt), radius * np.sin(tilt)
        rate = min(PACE * homing.speed / radius, MAX_TURN) * rng.choice((1, 1, 1, -1))
        orbit = Orbit(x, y, -y * flatness, x * flatness, rng.uniform(0, tau), rate)
        homing.target = world.spawn(orbit, Transform())


def move_orbits(points: Batch[Orbit, Transform], keys: Input, time: Time) -> None:
    """Advance all the points at once."""
    if len(points):
        orbit, at = points
        orbit.angle += orbit.rate * time.dt
        along, across = np.cos(orbit.angle), np.sin(orbit.angle)
        at.x = keys.mouse[0] + orbit.ax * along + orbit.bx * across
        at.y = keys.mouse[1] + orbit.ay * along + orbit.by * across
