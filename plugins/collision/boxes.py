"""Distance and time of impact between an upright box and one wall, as pure functions.

The box touches the wall's segment when its centre is on the Minkowski sum of the two, a hexagon.
That is the intersection of three slabs: one along the segment, and the two axis-aligned ones that
cap its ends. A thick wall rounds the hexagon by half its width.
"""

from math import inf

from plugins.collision.components import Point
from plugins.collision.geometry import (
    GRAZE,
    MIN_RADIUS,
    SLOP,
    Segment,
    cast_circle,
    impact_distance,
    project,
    separation,
    unit,
)

_CAP_SLOP = 2 * SLOP
"""Greater than `SLOP`, so that at a seam one wall's face is hit before the next one's end."""
_THIN = 1e-4  # pixels of half a wall's width that are too few to round the hexagon by


def box_distance(x: float, y: float, extent: Point, segment: Segment) -> tuple[float, float, float]:
    """The gap from a segment to a box, negative for an overlap, and the direction away from it.

    `extent` is half the box's width and height.
    """
    gap, nx, ny = _separating_axis(x, y, extent, segment)
    if gap <= _THIN:
        return gap, nx, ny
    gap = inf
    for side in _hexagon(extent, segment):
        distance, away_x, away_y = separation(x, y, side)
        if distance < gap:
            gap, nx, ny = distance, away_x, away_y
    return gap, nx, ny


def cast_box(
    x: float,
    y: float,
    ux: float,
    uy: float,
    length: float,
    extent: Point,
    segment: Segment,
    half: float,
) -> tuple[float, float, float, float]:
    """Where a box that goes `length` in direction (ux, uy) hits a wall.

    Returns how far it goes until it sinks in by the slop, which tells which of several walls is
    hit first; how far until it touches; and the normal. Both are infinite for a miss. A wall that
    it already overlaps is hit only if it would go deeper.
    """
    if half > _THIN:
        gap, nx, ny = box_distance(x, y, extent, segment)
        if gap > half - SLOP:
            travel = inf
            for side in _hexagon(extent, segment):
                travel = min(travel, impact_distance(x, y, ux, uy, length, half, side))
            if travel < inf:
                _, nx, ny = box_distance(x + ux * travel, y + uy * travel, extent, segment)
            return travel, travel, nx, ny
    else:
        sunk, travel, nx, ny = _clip(x, y, ux, uy, extent, segment)
        if sunk >= length:
            return inf, inf, 0.0, 0.0
        if sunk >= 0:
            return sunk, max(travel, 0.0), nx, ny
        _, nx, ny = _separating_axis(x, y, extent, segment)
    if ux * nx + uy * ny < -GRAZE:
        return 0.0, 0.0, nx, ny
    # A move that goes no deeper along that normal could still take the centre across the segment.
    travel, nx, ny = cast_circle(x, y, ux, uy, length, MIN_RADIUS, segment, 0.0)
    return travel, travel, nx, ny


def box_corner(x: float, y: float, extent: Point, nx: float, ny: float) -> Point:
    """The corner of a box, or the middle of its side, that faces a wall with this normal."""
    return x - extent[0] * _sign(nx), y - extent[1] * _sign(ny)


def box_contact_point(
    x: float, y: float, extent: Point, nx: float, ny: float, segment: Segment
) -> Point:
    """The point of a segment that a box rests against, given the normal there."""
    x1, y1, x2, y2 = segment
    _, ex, ey = unit(x2 - x1, y2 - y1)
    lean = nx * ex + ny * ey
    if abs(lean) > 1e-6:
        return (x2, y2) if lean > 0 else (x1, y1)
    corner_x, corner_y = box_corner(x, y, extent, nx, ny)
    return project(corner_x, corner_y, segment)


def slab(low: float, high: float, speed: float) -> tuple[float, float]:
    """When a point that leaves 0 at `speed` enters and leaves the range from `low` to `high`."""
    if abs(speed) < 1e-30:
        return (-inf, inf) if low <= 0 <= high else (inf, -inf)
    return (low / speed, high / speed) if speed > 0 else (high / speed, low / speed)


def _clip(
    x: float, y: float, ux: float, uy: float, extent: Point, segment: Segment
) -> tuple[float, float, float, float]:
    """Clip a ray to the slabs, each narrowed by its slop. The result is that of `cast_box`.

    The first distance is negative if the ray starts inside.
    """
    x1, y1, x2, y2 = segment
    width, height = extent
    _, ex, ey = unit(x2 - x1, y2 - y1)
    across, speed = (x - x1) * ey - (y - y1) * ex, ux * ey - uy * ex
    depth = width * abs(ey) + height * abs(ex) - SLOP
    enter, leave = slab(-across - depth, -across + depth, speed)
    if leave <= 0:
        return inf, inf, 0.0, 0.0
    nx, ny, slop = ey, -ex, SLOP
    if abs(ex) > GRAZE:  # else the slab along the segment is this one too
        depth = width - _CAP_SLOP
        first, last = slab(min(x1, x2) - x - depth, max(x1, x2) - x + depth, ux)
        leave = min(leave, last)
        if first > enter:
            enter, speed, nx, ny, slop = first, ux, 1.0, 0.0, _CAP_SLOP
    if abs(ey) > GRAZE:
        depth = height - _CAP_SLOP
        first, last = slab(min(y1, y2) - y - depth, max(y1, y2) - y + depth, uy)
        leave = min(leave, last)
        if first > enter:
            enter, speed, nx, ny, slop = first, uy, 0.0, 1.0, _CAP_SLOP
    if enter >= leave or leave <= 0:
        return inf, inf, 0.0, 0.0
    if enter < 0:
        return enter, enter, 0.0, 0.0
    touch = enter - slop / abs(speed)
    if speed > 0:
        nx, ny = -nx, -ny
    return enter, touch, nx + 0.0, ny + 0.0  # adding 0 turns -0.0 into 0.0


def _separating_axis(
    x: float, y: float, extent: Point, segment: Segment
) -> tuple[float, float, float]:
    """The greatest gap along the three axes, and that axis. It is the distance, up to contact."""
    x1, y1, x2, y2 = segment
    width, height = extent
    length, ex, ey = unit(x2 - x1, y2 - y1)
    across = (x - x1) * ey - (y - y1) * ex
    face_gap = abs(across) - width * abs(ey) - height * abs(ex)
    face_x, face_y = (ey, -ex) if across >= 0 else (-ey, ex)
    gap, nx, ny = face_gap, face_x, face_y
    for cap_gap, cap_x, cap_y in (
        (min(y1, y2) - y - height, 0.0, -1.0),
        (y - max(y1, y2) - height, 0.0, 1.0),
        (min(x1, x2) - x - width, -1.0, 0.0),
        (x - max(x1, x2) - width, 1.0, 0.0),
    ):
        if cap_gap > gap:
            gap, nx, ny = cap_gap, cap_x, cap_y
    # Sunk deep into a seam, it would otherwise be pushed sideways by the ends of both walls.
    if gap <= SLOP - min(width, height) and 0 <= (x - x1) * ex + (y - y1) * ey <= length:
        gap, nx, ny = face_gap, face_x, face_y
    return gap, nx + 0.0, ny + 0.0


def _hexagon(
    extent: Point, segment: Segment
) -> tuple[Segment, Segment, Segment, Segment, Segment, Segment]:
    """The sides of the Minkowski sum."""
    x1, y1, x2, y2 = segment
    if x2 < x1:
        x1, y1, x2, y2 = x2, y2, x1, y1
    dx, dy = extent[0], extent[1] if y2 >= y1 else -extent[1]
    return (
        (x1 - dx, y1 + dy, x1 - dx, y1 - dy),
        (x1 - dx, y1 - dy, x1 + dx, y1 - dy),
        (x1 + dx, y1 - dy, x2 + dx, y2 - dy),
        (x2 + dx, y2 - dy, x2 + dx, y2 + dy),
        (x2 + dx, y2 + dy, x2 - dx, y2 + dy),
        (x2 - dx, y2 + dy, x1 - dx, y1 + dy),
    )


def _sign(value: float) -> float:
    return 0.0 if abs(value) < GRAZE else 1.0 if value > 0 else -1.0
