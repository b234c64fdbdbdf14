"""Pushing a collider out of the walls that it overlaps, without taking it through another."""

from math import inf
from typing import NamedTuple

from engine import kernel
from plugins.collision.boxes import box_corner, box_distance
from plugins.collision.casting import (
    INSET,
    Contact,
    NarrowPhase,
    Shape,
    bounds,
    first_contact,
    make_ray,
)
from plugins.collision.components import Point
from plugins.collision.geometry import (
    GRAZE,
    SLOP,
    Bools,
    Floats,
    Ints,
    deflect,
    dot,
    separation,
    unit,
)
from plugins.collision.grid import MOVING, Grid, gather, is_mover
from plugins.collision.paths import (
    HIT_COLUMNS,
    PUSH,
    STEP_COLUMNS,
    Colliders,
    Hit,
    Step,
    make_hit,
    new_hits,
    new_steps,
    set_start,
    shape_at,
    start_of,
    to_array,
)
from plugins.collision.segments import FLAGS, HALF_WIDTH, ONE_WAY, OWNER, PLAIN, segment_at

_MAX_PUSHES = 16
_MAX_TURNS = 8
_TIE = SLOP / 10  # depths this close count as equal, so that both variants choose the older wall
_STANDOFF = 1e-4  # pixels that a squeezed circle's centre keeps from a wall's centre line
_CRUSH_DEPTH = 1e-3  # pixels of overlap that, left over after a push, mean that there is no room
_MIN_WEDGE = 0.1  # the sine of the narrowest wedge that a push squeezes a collider out of


class Neighbour(NamedTuple):
    """A wall close to a collider."""

    wall: int
    distance: float
    """From the wall's centre line to a circle's centre, or to a box's outline."""
    half: float
    nx: float
    ny: float
    flags: int


@kernel(large=200)
def push_out(
    rows: Ints,
    colliders: Colliders,
    moves: Floats,
    near: Ints,
    grid: Grid,
    crushed: Bools,
    variant: NarrowPhase | None,
) -> tuple[Floats, Floats]:
    """Shift the `near` moves to begin outside the walls. Returns the `Hit`s and `Step`s.

    A collider that a solid has crushed stays where it is. Others are added to `crushed`.
    """
    hits, steps = new_hits(), new_steps()
    for number in near:
        row = rows[number]
        shape, start = shape_at(colliders, row), start_of(moves, number)
        if not crushed[number] and may_overlap(variant, grid, shape, start):
            freed, stuck = _free(variant, grid, shape, number, start, hits, steps)
            set_start(colliders, row, moves, number, freed)
            crushed[number] = stuck
    return to_array(hits, HIT_COLUMNS), to_array(steps, STEP_COLUMNS)


def shove(
    variant: NarrowPhase | None,
    grid: Grid,
    shape: Shape,
    number: int,
    start: Point,
    move: Point,
    skip: int,
    forced: bool,
    steps: list[Step],
) -> tuple[Point, bool]:
    """Move a collider for an outside cause, sliding along the walls that are still.

    A `forced` move slides as far as it must to advance by all of `move`. Walls with a flag of
    `skip` are ignored until the first turn. Returns where it ends, and whether it was not blocked.
    """
    x, y = start
    _, ahead_x, ahead_y = unit(move[0], move[1])
    previous = (0.0, 0.0)
    for _ in range(_MAX_TURNS):
        ray = make_ray(x, y, move[0], move[1])
        contact = first_contact(variant, grid, shape, ray, skip | MOVING)
        if not contact.wall:
            steps.append((float(number), x, y, x + move[0], y + move[1]))
            return (x + move[0], y + move[1]), True
        free, normal = contact.distance, (contact.nx, contact.ny)
        steps.append((float(number), x, y, x + ray.ux * free, y + ray.uy * free))
        x, y, skip = x + ray.ux * free, y + ray.uy * free, 0
        move = (ray.ux * (ray.length - free), ray.uy * (ray.length - free))
        if forced:
            sine = contact.nx * ahead_y - contact.ny * ahead_x
            if abs(sine) < _MIN_WEDGE:
                break
            along = dot(move, (ahead_x, ahead_y)) / sine
            move = (-contact.ny * along, contact.nx * along)
        else:
            move = deflect(move, normal, 1.0)
        if free <= SLOP and dot(move, previous) < -SLOP:
            break
        previous = normal
    return (x, y), False


def _free(
    variant: NarrowPhase | None,
    grid: Grid,
    shape: Shape,
    number: int,
    start: Point,
    hits: list[Hit],
    steps: list[Step],
) -> tuple[Point, bool]:
    """The nearby place where a collider overlaps no wall, or least; and whether it is crushed."""
    x, y = best = start
    radius, size = shape.radius, shape.radius + shape.half_width + shape.half_height
    least, pusher, crushed = inf, Neighbour(0, 0.0, 0.0, 0.0, 0.0, 0), False
    for attempt in range(_MAX_PUSHES):
        near = _neighbours(variant, grid, shape, x, y, radius + SLOP)
        if not near:
            best, crushed = (x, y), False
            break
        deepest = _deepest(near, radius, (0.0, 0.0), (0.0, 0.0))
        depth = _depth(deepest, radius)
        if attempt == 0 and depth > 2 * SLOP:
            pusher = deepest
        if depth < least - SLOP / 4:
            best, least, crushed = (x, y), depth, False
            for wall in near:
                crushed |= _depth(wall, radius) > _CRUSH_DEPTH and is_mover(grid.movers, wall.wall)
        if depth <= SLOP / 2:
            break
        dx, dy = _way_out(near, deepest, radius)
        length, ux, uy = unit(dx, dy)
        if length < SLOP / 4:
            break
        length, skip = min(length, 2 * (size + deepest.half)), 0
        if radius > 0 and deepest.flags & PLAIN:
            # Between `Wall`s a circle keeps to the middle, so only its centre is held back.
            skip = PLAIN
            for wall in _neighbours(variant, grid, shape, x, y, length + _STANDOFF):
                closing = -(ux * wall.nx + uy * wall.ny)
                room = max(min(wall.distance * 0.75, wall.distance - _STANDOFF), 0.0)
                if wall.distance > SLOP and length * closing > room:
                    length = room / closing
        push = (ux * length, uy * length)
        end, _ = shove(variant, grid, shape, number, (x, y), push, skip, False, steps)
        if end == (x, y):
            break
        x, y = end
    if pusher.wall and best != start:
        nx, ny = pusher.nx, pusher.ny
        x, y = box_corner(best[0], best[1], (shape.half_width, shape.half_height), nx, ny)
        contact = Contact(pusher.wall, 0.0, nx, ny, x - nx * radius, y - ny * radius)
        hits.append(make_hit(number, PUSH, 0.0, best, contact))
    return best, crushed


def may_overlap(variant: NarrowPhase | None, grid: Grid, shape: Shape, place: Point) -> bool:
    """Whether a collider is deep enough in a two-sided wall to need a push."""
    for index in range(gather(grid, bounds(shape, place, place, INSET), ONE_WAY, shape.entity)):
        wall = _measure(variant, grid.walls, int(grid.found[index]), shape, place[0], place[1])
        if _depth(wall, shape.radius) > SLOP / 2:
            return True
    return False


def _neighbours(
    variant: NarrowPhase | None, grid: Grid, shape: Shape, x: float, y: float, within: float
) -> list[Neighbour]:
    """The two-sided walls whose surface is `within` a circle's centre or a box's outline.

    They are sorted, so that nothing depends on the grid.
    """
    near = [Neighbour(0, 0.0, 0.0, 0.0, 0.0, 0) for _ in range(0)]  # so that numba knows the type
    box = bounds(shape, (x - within, y - within), (x + within, y + within))
    for index in range(gather(grid, box, ONE_WAY, shape.entity)):
        wall = _measure(variant, grid.walls, int(grid.found[index]), shape, x, y)
        if wall.distance - wall.half < within:
            place = len(near)
            near.append(wall)
            while place and wall < near[place - 1]:
                near[place], near[place - 1] = near[place - 1], wall
                place -= 1
    return near


def _measure(
    variant: NarrowPhase | None, walls: Floats, row: int, shape: Shape, x: float, y: float
) -> Neighbour:
    segment, half = segment_at(walls, row), float(walls[row, HALF_WIDTH])
    if shape.half_width > 0:
        apart, nx, ny = box_distance(x, y, (shape.half_width, shape.half_height), segment)
    elif variant is not None:
        apart, nx, ny = variant.circle_distance(x, y, segment, half)
    else:
        apart, nx, ny = separation(x, y, segment)
    return Neighbour(int(walls[row, OWNER]), apart, half, nx, ny, int(walls[row, FLAGS]))


def _way_out(near: list[Neighbour], wall: Neighbour, radius: float) -> Point:
    """The step that clears a wall, and with it the wall that most opposes that step."""
    nx, ny, depth = wall.nx, wall.ny, _depth(wall, radius)
    step = (nx * depth, ny * depth)
    other = _deepest(near, radius, step, (nx, ny))
    if not other.wall:
        return step
    mx, my = other.nx, other.ny
    other_depth, sine = _depth(other, radius), nx * my - ny * mx
    if abs(sine) < 1e-3:  # face to face: the middle is the best there is
        return nx * (depth - other_depth) / 2, ny * (depth - other_depth) / 2
    return (depth * my - other_depth * ny) / sine, (other_depth * nx - depth * mx) / sine


def _deepest(near: list[Neighbour], radius: float, step: Point, against: Point) -> Neighbour:
    """The wall overlapped most after `step`, of those that face `against` if it is not zero."""
    found, most = Neighbour(0, 0.0, 0.0, 0.0, 0.0, 0), -inf
    for wall in near:
        normal = (wall.nx, wall.ny)
        depth = _depth(wall, radius) - dot(step, normal)
        wanted = against == (0.0, 0.0) or dot(against, normal) < -GRAZE
        if wanted and depth > most + _TIE:
            found, most = wall, depth
    return found


def _depth(wall: Neighbour, radius: float) -> float:
    return radius + wall.half - wall.distance
