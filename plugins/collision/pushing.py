"""Moving solids carry the characters that ride them, and push the colliders in their way.

All riders are carried first, so that one astride two solids is not moved twice. A push is found
by casting the collider's move, less the solid's, against the solid at its old pose; an overlap
test at the new pose would miss a fast solid. Every carry and push is then swept against the walls
that are still, and a push that they block is a crush.
"""

from math import ceil, cos, inf, radians, sin
from typing import TypeAlias

from engine import kernel
from plugins.collision.boxes import box_corner
from plugins.collision.casting import Contact, Ray, Shape, bounds, cast_at_wall, gap_to, make_ray
from plugins.collision.components import Point
from plugins.collision.depenetration import shove
from plugins.collision.geometry import (
    SLOP,
    Bools,
    Floats,
    Ints,
    Segment,
    deflect,
    dot,
    unit,
)
from plugins.collision.grid import Bounds, Grid
from plugins.collision.paths import (
    HIT_COLUMNS,
    PUSH,
    STEP_COLUMNS,
    Colliders,
    Hit,
    Step,
    goal_of,
    make_hit,
    new_hits,
    new_steps,
    set_start,
    shape_at,
    start_of,
    to_array,
)
from plugins.collision.segments import FLAGS, HALF_WIDTH, ONE_WAY, SOLID, segment_at
from plugins.collision.solids import ANGLE, Movers, X, Y
from plugins.collision.walking import TOUCHING, Walkers, least_uprightness

Pose: TypeAlias = tuple[float, float, float]
Edge: TypeAlias = tuple[Segment, float, bool]
"""A centre line, half the width, and whether it is one-way."""

_MAX_SUBSTEPS = 720  # of a degree of turn each
_MAX_PASSES = 8  # over the solids that push one collider
_MAX_TURNS = 8


@kernel(large=200)
def carry_and_push(
    rows: Ints,
    colliders: Colliders,
    moves: Floats,
    grid: Grid,
    movers: Movers,
    walkers: Walkers,
    walker_of: Ints,
    crushed: Bools,
) -> tuple[Floats, Floats]:
    """Shift each move to begin where the movers leave its collider. Returns `Hit`s and `Step`s.

    `walker_of` has each collider's index in `walkers`, or -1.
    """
    hits, steps = new_hits(), new_steps()
    areas = []
    for mover in range(len(movers.entity)):
        areas.append(_swept_bounds(movers, mover))
    for number in range(len(rows)):
        shape, start = shape_at(colliders, rows[number]), start_of(moves, number)
        box, reached = bounds(shape, start, start), False
        for area in areas:
            reached = reached or _intersect(area, box)
        if not reached or colliders.sensor[rows[number]]:
            continue
        place, walker = start, walker_of[number]
        if walker >= 0:
            rising = goal_of(moves, number)[1] < start[1]
            carry = _carry(movers, areas, shape, start, walkers, walker, rising)
            place, _ = shove(None, grid, shape, number, start, carry, 0, False, steps)
        dropping = walker >= 0 and bool(walkers.drop[walker])
        place, crushed[number] = _push_by_all(
            grid, movers, areas, shape, number, start, place, dropping, hits, steps
        )
        if place != start:
            set_start(colliders, rows[number], moves, number, place)
    return to_array(hits, HIT_COLUMNS), to_array(steps, STEP_COLUMNS)


def _carry(
    movers: Movers,
    areas: list[Bounds],
    shape: Shape,
    start: Point,
    walkers: Walkers,
    walker: int,
    rising: bool,
) -> Point:
    """How far the mover under a walker takes it."""
    ground, box = walkers.ground[walker], bounds(shape, start, start)
    upright = 0.0 if ground else least_uprightness(float(walkers.max_slope[walker]))
    for mover in range(len(areas)):
        # With no ground, it may have been put on the mover since the latest tick.
        ridden = movers.entity[mover] == ground if ground else not rising
        if ridden and movers.entity[mover] != shape.entity and _intersect(areas[mover], box):
            old, new = _pose_at(movers, mover, 0.0), _pose_at(movers, mover, 1.0)
            down = Ray(start[0], start[1], 0.0, 1.0, TOUCHING)
            distance, _, ny = _cast_at_edges(_edges_at(movers, mover, old, False), shape, down)
            if distance < inf and -ny >= upright:
                feet = (start[0], start[1] + shape.radius + shape.half_height)
                x, y = _transform(feet, old, new)
                return x - feet[0], y - feet[1]
    return 0.0, 0.0


def _push_by_all(
    grid: Grid,
    movers: Movers,
    areas: list[Bounds],
    shape: Shape,
    number: int,
    start: Point,
    place: Point,
    dropping: bool,
    hits: list[Hit],
    steps: list[Step],
) -> tuple[Point, bool]:
    """Let the movers push in turn until none needs to. Returns the place, and if it is crushed."""
    latest, total, previous_total = -1, inf, inf
    for _ in range(_MAX_PASSES):
        total, previous_total = 0.0, total
        for mover in range(len(areas)):
            if mover == latest or not _intersect(areas[mover], bounds(shape, start, place)):
                continue
            if movers.entity[mover] == shape.entity:
                continue
            x, y = _push(movers, mover, shape, start, place, dropping)
            push = (x - place[0], y - place[1])
            length, nx, ny = unit(push[0], push[1])
            if length <= SLOP / 2:
                continue
            place, done = shove(None, grid, shape, number, place, push, 0, True, steps)
            x, y = box_corner(place[0], place[1], (shape.half_width, shape.half_height), nx, ny)
            x, y = x - nx * shape.radius, y - ny * shape.radius
            contact = Contact(int(movers.entity[mover]), 0.0, nx, ny, x, y)
            hits.append(make_hit(number, PUSH, 0.0, place, contact))
            if not done:
                return place, True
            latest, total = mover, total + length
        if total == 0:
            return place, False
    return place, total > 0.9 * previous_total  # two movers are pushing it back and forth


def _push(
    movers: Movers, mover: int, shape: Shape, start: Point, goal: Point, dropping: bool
) -> Point:
    """Where one mover leaves a collider that would otherwise go from `start` to `goal`."""
    turn = abs(float(movers.new[mover, ANGLE] - movers.old[mover, ANGLE]))
    count = max(ceil(min(turn, _MAX_SUBSTEPS)), 1)
    dx, dy = (goal[0] - start[0]) / count, (goal[1] - start[1]) / count
    place, pushed, old = start, False, _pose_at(movers, mover, 0.0)
    for substep in range(1, count + 1):
        new, edges = (
            _pose_at(movers, mover, substep / count),
            _edges_at(movers, mover, old, dropping),
        )
        target = (place[0] + dx, place[1] + dy)
        end, blocked = _slide(edges, shape, place, _transform(target, new, old))
        if blocked:
            target, pushed = _transform(end, old, new), True
        if turn and shape.half_width > 0:
            # A box does not turn with the mover, so an edge that it was clear of can cut a corner.
            for segment, half, one_way in edges:
                if gap_to(shape, place[0], place[1], segment, half)[0] >= shape.clearance:
                    x1, y1 = _transform((segment[0], segment[1]), old, new)
                    x2, y2 = _transform((segment[2], segment[3]), old, new)
                    gap, nx, ny = gap_to(shape, target[0], target[1], (x1, y1, x2, y2), half)
                    if gap < 0 and (not one_way or nx * (y2 - y1) > ny * (x2 - x1)):
                        target, pushed = (target[0] - nx * gap, target[1] - ny * gap), True
        place, old = target, new
    return place if pushed else goal


def _slide(edges: list[Edge], shape: Shape, start: Point, goal: Point) -> tuple[Point, bool]:
    """Slide a shape along some edges. Returns where it ends, and whether it met any."""
    x, y = start
    move, previous = (goal[0] - x, goal[1] - y), (0.0, 0.0)
    for turns in range(_MAX_TURNS):
        ray = make_ray(x, y, move[0], move[1])
        free, nx, ny = _cast_at_edges(edges, shape, ray)
        if free == inf:
            return (x + move[0], y + move[1]), turns > 0
        x, y, left = x + ray.ux * free, y + ray.uy * free, ray.length - free
        move = deflect((ray.ux * left, ray.uy * left), (nx, ny), 1.0)
        if free <= SLOP and dot(move, previous) < -SLOP:
            break
        previous = (nx, ny)
    return (x, y), True


def _cast_at_edges(edges: list[Edge], shape: Shape, ray: Ray) -> tuple[float, float, float]:
    """The distance to the first edge in the way, or infinity, and the normal there."""
    best = (inf, inf, 0.0, 0.0)
    if ray.length > SLOP / 2:
        for segment, half, one_way in edges:
            hit = cast_at_wall(None, shape, ray, segment, half, one_way)
            if hit[0] < best[0]:
                best = hit
    return best[1], best[2], best[3]


def _edges_at(movers: Movers, mover: int, pose: Pose, dropping: bool) -> list[Edge]:
    """A mover's edges in the world at a pose, without the one-way ones if `dropping`."""
    edges = []
    for row in range(movers.first_edge[mover], movers.end_edge[mover]):
        x1, y1, x2, y2 = segment_at(movers.edges, row)
        x1, y1 = _transform((x1, y1), (0.0, 0.0, 0.0), pose)
        x2, y2 = _transform((x2, y2), (0.0, 0.0, 0.0), pose)
        flags = int(movers.edges[row, FLAGS])
        one_way = flags & ONE_WAY != 0
        if not (one_way and (dropping or (flags & SOLID != 0 and x2 - x1 <= SLOP))):
            edges.append(((x1, y1, x2, y2), float(movers.edges[row, HALF_WIDTH]), one_way))
    return edges


def _pose_at(movers: Movers, mover: int, time: float) -> Pose:
    old, new, before = movers.old, movers.new, 1 - time
    return (
        float(old[mover, X]) * before + float(new[mover, X]) * time,
        float(old[mover, Y]) * before + float(new[mover, Y]) * time,
        float(old[mover, ANGLE]) + float(new[mover, ANGLE] - old[mover, ANGLE]) * time,
    )


def _transform(point: Point, old: Pose, new: Pose) -> Point:
    """Where a point goes that is fixed to a mover."""
    if old[2] == new[2]:
        return point[0] + (new[0] - old[0]), point[1] + (new[1] - old[1])
    dx, dy, turn = point[0] - old[0], point[1] - old[1], radians(new[2] - old[2])
    return new[0] + dx * cos(turn) - dy * sin(turn), new[1] + dx * sin(turn) + dy * cos(turn)


def _swept_bounds(movers: Movers, mover: int) -> Bounds:
    x1, y1, _ = _pose_at(movers, mover, 0.0)
    x2, y2, _ = _pose_at(movers, mover, 1.0)
    return bounds(Shape(float(movers.reach[mover]), 0.0, 0.0, 0, 0.0), (x1, y1), (x2, y2))


def _intersect(a: Bounds, b: Bounds) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
