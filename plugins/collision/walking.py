"""Walking: a sweep that keeps to the ground over slopes and steps, for side-view characters.

A walker keeps the x of its move. It turns along walkable slopes, tries to step up what is too
steep, and ends by snapping down to the ground that it has walked over.
"""

from math import cos, radians, tan
from typing import NamedTuple

import numpy as np

from engine import Cache, kernel
from plugins.collision.casting import (
    Contact,
    Ray,
    Shape,
    bounds,
    cast_at_wall,
    first_contact,
    make_ray,
)
from plugins.collision.components import Point
from plugins.collision.geometry import (
    SLOP,
    Bools,
    Floats,
    Ints,
    deflect,
    dot,
    project,
    unit,
)
from plugins.collision.grid import Grid, gather
from plugins.collision.paths import (
    HIT_COLUMNS,
    SLIDE,
    Colliders,
    Hit,
    goal_of,
    make_hit,
    new_hits,
    set_goal,
    shape_at,
    start_of,
    to_array,
)
from plugins.collision.segments import FLAGS, HALF_WIDTH, ONE_WAY, OWNER, segment_at

TOUCHING = 1e-3
"""Pixels between a walker and a floor that still count as standing on it."""

_MAX_TURNS = 32
_DROP = 0.01  # pixels that a walker sinks into a one-way floor, so that it no longer counts
_LAST_TURN = 0.999  # of the tick: touches are judged at the end of a part that takes some time


class Walkers(NamedTuple):
    """Colliders that are to walk in this tick's sweep, with an item for each."""

    rows: Ints
    entities: Ints
    max_slope: Floats
    """The steepest ground, in degrees."""
    step: Floats
    """The highest ledge that it walks up, in pixels."""
    drop: Bools
    """Whether it ignores one-way walls."""
    ground: Ints
    """The entity that it stood on after the previous tick, or 0."""


class Footing(NamedTuple):
    """What each of the `Walkers` found."""

    ground: Ints
    """The entity that it stands on, or 0."""
    wall_side: Ints
    """-1 if it met something too steep on its left, 1 on its right, and else 0."""
    ceiling: Bools
    wedged: Bools
    """Whether steep walls on both sides hold it up."""
    landing_time: Floats
    """The share of the tick that had gone when it landed."""


NO_WALKERS = Walkers(
    *(np.zeros(0, kind) for kind in (np.int64, np.int64, float, float, bool, np.int64))
)


class Walking(Cache):
    """How `plugins.character` has the sweep walk its colliders. Games need not touch it."""

    def __init__(self) -> None:
        self.walkers = NO_WALKERS
        self.footing: Footing | None = None
        self.carried: Floats | None = None
        """How far solids took each walker in the latest sweep, if any solid moved."""

    def request(
        self, rows: Ints, entities: Ints, max_slope: Floats, step: Floats, drop: Bools, ground: Ints
    ) -> None:
        """Call this before the sweep, with the arrays that `Walkers` describes."""
        self.walkers, self.footing = Walkers(rows, entities, max_slope, step, drop, ground), None

    def collect(self) -> tuple[Walkers, Footing | None]:
        """Call this after the sweep. Returns the request, and its result unless no sweep ran."""
        result = self.walkers, self.footing
        self.walkers, self.footing = NO_WALKERS, None
        return result


class _Limits(NamedTuple):
    upright: float
    """The least -y of the normal of walkable ground."""
    step: float
    skip: int


def least_uprightness(max_slope: float) -> float:
    """The least -y of a normal whose slope is walkable."""
    return cos(radians(max_slope)) - 1e-9


@kernel(large=100)
def walk(
    numbers: Ints, walkers: Walkers, colliders: Colliders, moves: Floats, grid: Grid
) -> tuple[Footing, Floats]:
    """Sweep the walkers' moves. `numbers` has -1 for one that is gone. Also returns the `Hit`s."""
    count, hits = len(numbers), new_hits()
    grounds, sides = np.zeros(count, np.int64), np.zeros(count, np.int64)
    ceilings, wedges, times = np.zeros(count, np.bool_), np.zeros(count, np.bool_), np.zeros(count)
    for index in range(count):
        number, row = int(numbers[index]), int(walkers.rows[index])
        if number < 0:
            continue
        shape, slope = shape_at(colliders, row), float(walkers.max_slope[index])
        skip = ONE_WAY if walkers.drop[index] else 0
        limits = _Limits(least_uprightness(slope), float(walkers.step[index]), skip)
        start, goal = start_of(moves, number), goal_of(moves, number)
        # A carry shifts both ends of the move, and its rounding must not count as a jump.
        grounded = bool(walkers.ground[index]) and goal[1] >= start[1] - SLOP
        (x, y), grounded, sides[index], ceilings[index], wedges[index], times[index] = _advance(
            grid, shape, limits, number, start, goal, grounded, hits
        )
        if grounded:
            # It may have overshot the top of a slope, and the ground may fall away beyond.
            depth = max(start[1] - y, 0.0) + abs(x - start[0]) * tan(radians(slope)) + limits.step
            grounds[index], below = _find_ground(grid, shape, limits, x, y, depth)
            sink = below.distance if grounds[index] else min(below.distance, _DROP) if skip else 0.0
            if sink > SLOP:
                hits.append(_waypoint(number, _LAST_TURN, x, y))
            y += sink
        set_goal(colliders, row, moves, number, (x, y))
    return Footing(grounds, sides, ceilings, wedges, times), to_array(hits, HIT_COLUMNS)


def _advance(
    grid: Grid,
    shape: Shape,
    limits: _Limits,
    number: int,
    start: Point,
    goal: Point,
    grounded: bool,
    hits: list[Hit],
) -> tuple[Point, bool, int, bool, bool, float]:
    """Make the move. Returns its end, whether that is over ground, and the rest of `Footing`."""
    x, y = start
    dx, dy = goal[0] - x, 0.0 if grounded else goal[1] - y
    rising, side, ceiling, wedged, landing_time = dy < 0, 0, False, False, 0.0
    left, previous = 1.0, (0.0, 0.0)
    for _ in range(_MAX_TURNS):
        ray = make_ray(x, y, dx, dy)
        contact = first_contact(None, grid, shape, ray, limits.skip)
        if not contact.wall:
            x, y = x + dx, y + dy
            break
        nx, ny, rest = contact.nx, contact.ny, 1 - contact.distance / ray.length
        x, y = x + ray.ux * contact.distance, y + ray.uy * contact.distance
        dx, dy, left = dx * rest, dy * rest, left * rest
        time = min(1 - left, _LAST_TURN)
        if grounded and abs(ny) < limits.upright:
            lift, across, fall = _step_up(grid, shape, limits, x, y, dx)
            if across:
                hits.append(_waypoint(number, time, x, y))
                hits.append(_waypoint(number, time, x, y - lift))
                x, dx, left = x + across, dx - across, left * (1 - across / dx)
                hits.append(_waypoint(number, min(1 - left, _LAST_TURN), x, y - lift))
                y, dy, previous = y - lift + fall, 0.0, (0.0, 0.0)
                hits.append(_waypoint(number, min(1 - left, _LAST_TURN), x, y))
                continue
        hits.append(make_hit(number, SLIDE, time, (x, y), contact))
        if -ny >= limits.upright or (grounded and ny >= limits.upright):
            if not grounded and not rising:
                grounded, landing_time = True, 1 - left
            dy = -dx * nx / ny
        elif ny >= limits.upright:
            ceiling = ceiling or rising
            dx, dy = deflect((dx, max(dy, 0.0)), (nx, ny), 1.0)
        else:
            side = -1 if nx > 0 else 1
            if grounded:
                break
            dx, dy = _along_steep(dx, dy, nx, ny)
        if contact.distance <= SLOP and dot((dx, dy), previous) < -SLOP:  # in a corner
            if grounded:
                side = 1 if dx > 0 else -1
            wedged = not grounded and not rising
            break
        previous = (nx, ny)
    return (x, y), grounded, side, ceiling, wedged, landing_time


def _along_steep(dx: float, dy: float, nx: float, ny: float) -> Point:
    """The rest of a move in the air at a steep wall. Pressing into it gains no height."""
    if ny > 0 or dx * nx > 0:
        return deflect((dx, dy), (nx, ny), 1.0)
    if dy < 0 and nx:
        return -dy * ny / nx, dy
    return deflect((0.0, dy), (nx, ny), 1.0)


def _step_up(
    grid: Grid, shape: Shape, limits: _Limits, x: float, y: float, dx: float
) -> tuple[float, float, float]:
    """How far up, across and down again a walker gets over an obstacle; all 0 if it cannot."""
    up, ahead = Ray(x, y, 0.0, -1.0, limits.step), 1.0 if dx > 0 else -1.0
    lift = first_contact(None, grid, shape, up, limits.skip).distance
    forward = Ray(x, y - lift, ahead, 0.0, abs(dx))
    across = first_contact(None, grid, shape, forward, limits.skip).distance * ahead
    if abs(across) <= SLOP:
        return 0.0, 0.0, 0.0
    ground, below = _find_ground(grid, shape, limits, x + across, y - lift, lift)
    too_high = y + shape.radius + shape.half_height - below.y > limits.step + SLOP
    if below.wall and (too_high or not (ground or below.nx * ahead > 0)):
        return 0.0, 0.0, 0.0
    return lift, across, min(below.distance, lift)


def _find_ground(
    grid: Grid, shape: Shape, limits: _Limits, x: float, y: float, depth: float
) -> tuple[int, Contact]:
    """Cast down. Returns the entity that would support the walker there, or 0, and the contact."""
    down = Ray(x, y, 0.0, 1.0, depth + (_DROP if limits.skip else TOUCHING))
    contact = first_contact(None, grid, shape, down, limits.skip)
    if not contact.wall or -contact.ny >= limits.upright:
        return contact.wall, contact
    # The first wall is too steep, but it may be the corner of a ledge, or not the only wall.
    y, walls, ground = y + contact.distance, grid.walls, 0
    box = bounds(shape, (x, y), (x, y + TOUCHING))
    for index in range(gather(grid, box, limits.skip, shape.entity)):
        row = int(grid.found[index])
        owner = int(walls[row, OWNER])
        if (not ground or owner < ground) and _supports(walls, row, shape, limits, x, y):
            ground = owner
    return ground, contact


def _supports(walls: Floats, row: int, shape: Shape, limits: _Limits, x: float, y: float) -> bool:
    """Whether a walker stands on a wall: on a gentle slope, or on a round corner within a step."""
    segment, half = segment_at(walls, row), float(walls[row, HALF_WIDTH])
    one_way, down = int(walls[row, FLAGS]) & ONE_WAY != 0, Ray(x, y, 0.0, 1.0, TOUCHING)
    _, distance, nx, ny = cast_at_wall(None, shape, down, segment, half, one_way)
    if distance > TOUCHING or ny > -1e-3:
        return False
    if -ny >= limits.upright:
        return True
    _, ex, ey = unit(segment[2] - segment[0], segment[3] - segment[1])
    feet = y + shape.radius + shape.half_height
    top = project(x, y + shape.half_height, segment)[1] - half
    return abs(nx * ex + ny * ey) > 1e-3 and feet - top <= limits.step + SLOP


def _waypoint(number: int, time: float, x: float, y: float) -> Hit:
    return make_hit(number, SLIDE, time, (x, y), Contact(0, 0.0, 0.0, 0.0, 0.0, 0.0))
