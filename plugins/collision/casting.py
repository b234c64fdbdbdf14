"""Shape casts: the first wall in the way of a moving circle or box."""

from math import inf
from typing import NamedTuple, Protocol

import numpy as np

from engine import kernel
from plugins.collision.boxes import box_contact_point, box_distance, cast_box
from plugins.collision.components import Point
from plugins.collision.geometry import (
    GRAZE,
    MIN_RADIUS,
    SLOP,
    Floats,
    Ints,
    Segment,
    cast_circle,
    separation,
    unit,
)
from plugins.collision.grid import Bounds, Grid, first_cell_size, gather
from plugins.collision.segments import FLAGS, HALF_WIDTH, ONE_WAY, OWNER, segment_at

_PAD = 1e-3  # pixels added to a box of the broad phase, against rounding
INSET = -SLOP / 4
"""A pad that leaves out the walls that a shape only touches, such as the floor it slides on."""
_CLEARANCE = -1e-4  # pixels; an overlap this slight still counts as clear of a one-way wall


class NarrowPhase(Protocol):
    """Another library's geometry for a circle and a two-sided wall.

    Functions take one as `variant`, or None for this plugin's own. Only the latter is compiled.
    """

    def circle_distance(
        self, x: float, y: float, segment: Segment, half: float, /
    ) -> tuple[float, float, float]:
        """As `geometry.separation`, for a wall that is `half` thick on each side."""

    def cast_circle(
        self,
        x: float,
        y: float,
        ux: float,
        uy: float,
        length: float,
        radius: float,
        segment: Segment,
        half: float,
        /,
    ) -> tuple[float, float, float]:
        """As `geometry.cast_circle`."""


class Shape(NamedTuple):
    """A circle or an upright box to cast."""

    radius: float
    """0 for a box."""
    half_width: float
    """0 for a circle, and so is `half_height`."""
    half_height: float
    entity: int
    """The entity whose own `Solid` it ignores, or 0."""
    clearance: float
    """The gap that it must have from a one-way wall for that wall to count."""


class Ray(NamedTuple):
    """A straight move."""

    x: float
    y: float
    ux: float
    """With `uy`, its direction, of length 1."""
    uy: float
    length: float


class Contact(NamedTuple):
    """Where a cast ended."""

    wall: int
    """The wall's entity, or 0 if nothing was in the way."""
    distance: float
    nx: float
    """With `ny`, the normal, from the wall towards the shape."""
    ny: float
    x: float
    """With `y`, the point on the wall's surface."""
    y: float


def make_shape(radius: float, width: float, height: float, entity: int) -> Shape:
    """The shape of a `Collider` with these fields."""
    if width > 0:
        return Shape(0.0, width / 2, height / 2, entity, _CLEARANCE)
    return Shape(max(radius, MIN_RADIUS), 0.0, 0.0, entity, _CLEARANCE)


def make_ray(x: float, y: float, dx: float, dy: float) -> Ray:
    """The move from (x, y) by (dx, dy)."""
    length, ux, uy = unit(dx, dy)
    return Ray(x, y, ux, uy, length)


def bounds(shape: Shape, a: Point, b: Point, pad: float = _PAD) -> Bounds:
    """A box that contains a shape on its way from `a` to `b`."""
    across, down = shape.radius + shape.half_width + pad, shape.radius + shape.half_height + pad
    left, right = (a[0], b[0]) if a[0] < b[0] else (b[0], a[0])
    top, bottom = (a[1], b[1]) if a[1] < b[1] else (b[1], a[1])
    return left - across, top - down, right + across, bottom + down


def gap_to(
    shape: Shape, x: float, y: float, segment: Segment, half: float
) -> tuple[float, float, float]:
    """The gap between a wall and a shape at (x, y), negative for an overlap, and the normal."""
    if shape.half_width > 0:
        distance, nx, ny = box_distance(x, y, (shape.half_width, shape.half_height), segment)
    else:
        distance, nx, ny = separation(x, y, segment)
    return distance - half - shape.radius, nx, ny


def cast_at_wall(
    variant: NarrowPhase | None,
    shape: Shape,
    ray: Ray,
    segment: Segment,
    half: float,
    one_way: bool,
) -> tuple[float, float, float, float]:
    """Cast a shape at one wall. The result is as `boxes.cast_box` describes it."""
    x, y, ux, uy, length = ray
    front_x = front_y = 0.0
    if one_way:
        _, ex, ey = unit(segment[2] - segment[0], segment[3] - segment[1])
        front_x, front_y = ey, -ex
        if ux * front_x + uy * front_y >= 0:
            return inf, inf, 0.0, 0.0
        if gap_to(shape, x, y, segment, half)[0] < shape.clearance:
            return inf, inf, 0.0, 0.0
    if shape.half_width > 0:
        extent = (shape.half_width, shape.half_height)
        rank, travel, nx, ny = cast_box(x, y, ux, uy, length, extent, segment, half)
        if one_way and ny == 0 and abs(front_y) >= abs(front_x):
            return inf, inf, 0.0, 0.0  # the side of the box against the end of a sloping ledge
    elif variant is not None and not one_way:
        travel, nx, ny = variant.cast_circle(x, y, ux, uy, length, shape.radius, segment, half)
        rank = travel
    else:
        travel, nx, ny = cast_circle(x, y, ux, uy, length, shape.radius, segment, half)
        rank = travel
    if one_way and nx * front_x + ny * front_y <= GRAZE:
        return inf, inf, 0.0, 0.0
    return rank, travel, nx, ny


def first_contact(
    variant: NarrowPhase | None, grid: Grid, shape: Shape, ray: Ray, skip: int
) -> Contact:
    """The first wall in a shape's way, but for those with a flag of `skip`.

    Of two that are met at once it is the older, so the result does not depend on the grid.
    """
    walls, found = grid.walls, grid.found
    x, y, ux, uy, length = ray
    best, chosen, distance, nx, ny = inf, -1, length, 0.0, 0.0
    stride, strides, searched = 2 * first_cell_size(grid), 0, 0.0
    pad = INSET if length <= stride else _PAD  # one stride may touch a wall that the next hits
    while searched < length and searched <= best:
        strides += 1
        begin = (x + ux * searched, y + uy * searched)
        # After many strides it is quicker to try all the walls that are left.
        searched = length if 4 * strides > len(walls) else min(searched + stride, length)
        box = bounds(shape, begin, (x + ux * searched, y + uy * searched), pad)
        for index in range(gather(grid, box, skip, shape.entity)):
            row = int(found[index])
            half, one_way = float(walls[row, HALF_WIDTH]), int(walls[row, FLAGS]) & ONE_WAY != 0
            hit = cast_at_wall(variant, shape, ray, segment_at(walls, row), half, one_way)
            if hit[0] < best or (hit[0] == best < inf and _precedes(walls, row, chosen)):
                chosen = row
                best, distance, nx, ny = hit
    if chosen < 0:
        return Contact(0, length, 0.0, 0.0, 0.0, 0.0)
    x, y, offset = x + ux * distance, y + uy * distance, -shape.radius
    if shape.half_width > 0:
        extent, offset = (shape.half_width, shape.half_height), float(walls[chosen, HALF_WIDTH])
        x, y = box_contact_point(x, y, extent, nx, ny, segment_at(walls, chosen))
    return Contact(int(walls[chosen, OWNER]), distance, nx, ny, x + nx * offset, y + ny * offset)


def _precedes(walls: Floats, a: int, b: int) -> bool:
    """Orders two rows of a wall table by their contents, of which the owner comes first."""
    for column in range(FLAGS + 1):
        if walls[a, column] != walls[b, column]:
            return bool(walls[a, column] < walls[b, column])
    return False


@kernel(large=200)
def free_shares(moves: Floats, radii: Floats, entities: Ints, near: Ints, grid: Grid) -> Floats:
    """The share of its move that a circle inside each rigid body makes before it meets a wall."""
    shares = np.ones(len(moves))
    for number in near:
        x, y, radius = float(moves[number, 0]), float(moves[number, 1]), float(radii[number])
        ray = make_ray(x, y, float(moves[number, 2]) - x, float(moves[number, 3]) - y)
        if 0 < ray.length < inf:
            # With this clearance a one-way wall lets go of a body that is partly through it.
            circle = Shape(max(radius, MIN_RADIUS), 0.0, 0.0, int(entities[number]), 0.8 * radius)
            shares[number] = first_contact(None, grid, circle, ray, 0).distance / ray.length
    return shares
