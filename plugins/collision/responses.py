"""Collide and slide: a collider's own move, and its `Response` at each wall that it meets."""

from engine import kernel
from plugins.collision.casting import NarrowPhase, Shape, first_contact, make_ray
from plugins.collision.components import Point
from plugins.collision.geometry import GRAZE, SLOP, Floats, Ints, deflect, dot
from plugins.collision.grid import Grid
from plugins.collision.paths import (
    BLOCK,
    BOUNCE,
    HIT_COLUMNS,
    SLIDE,
    STOP,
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

MAX_BOUNCES = 1000
MAX_STALLS = 12  # bounces in a row that get it nowhere
MAX_SLIDES = 64


@kernel(large=200)
def move_colliders(
    rows: Ints,
    colliders: Colliders,
    moves: Floats,
    near: Ints,
    grid: Grid,
    variant: NarrowPhase | None,
) -> Floats:
    """Sweep the moves of the colliders whose numbers are in `near`, and return the `Hit`s."""
    hits = new_hits()
    for number in near:
        row = rows[number]
        shape, response = shape_at(colliders, row), int(colliders.response[row])
        start, goal = start_of(moves, number), goal_of(moves, number)
        velocity = (float(colliders.vx[row]), float(colliders.vy[row]))
        end, velocity = _travel(variant, grid, shape, number, response, start, goal, velocity, hits)
        colliders.vx[row], colliders.vy[row] = velocity
        set_goal(colliders, row, moves, number, end)
    return to_array(hits, HIT_COLUMNS)


def _travel(
    variant: NarrowPhase | None,
    grid: Grid,
    shape: Shape,
    number: int,
    response: int,
    start: Point,
    goal: Point,
    velocity: Point,
    hits: list[Hit],
) -> tuple[Point, Point]:
    """Take one collider towards `goal`. Returns its position and velocity."""
    x, y = start
    intended = move = (goal[0] - x, goal[1] - y)  # each as for a whole tick
    left = 1.0
    previous = (0.0, 0.0)
    bounces = stalls = slides = 0
    while slides < MAX_SLIDES:
        ray = make_ray(x, y, move[0] * left, move[1] * left)
        if ray.length == 0:
            break
        contact = first_contact(variant, grid, shape, ray, 0)
        if not contact.wall:
            return (x + move[0] * left, y + move[1] * left) if bounces + slides else goal, velocity
        free, normal = contact.distance, (contact.nx, contact.ny)
        x, y = x + ray.ux * free, y + ray.uy * free
        left *= 1 - free / ray.length
        stalls = stalls + 1 if free <= SLOP else 0
        kind = SLIDE if stalls and response == BOUNCE else response  # one event for a stall
        hits.append(make_hit(number, kind, 1 - left, (x, y), contact))
        if response == BLOCK:
            return start, velocity
        if response == STOP:
            break
        if response == BOUNCE:
            # With no room to bounce in, as in a corridor of its own width, it slides on.
            cramped = stalls > MAX_STALLS or (stalls > 0 and dot(normal, previous) < GRAZE - 1)
            if cramped or bounces == MAX_BOUNCES:
                response = SLIDE
            else:
                intended = move = deflect(move, normal, 2.0)
                velocity = deflect(velocity, normal, 2.0)
                bounces += 1
        if response == SLIDE:
            move = deflect(intended, normal, 1.0)
            slides += 1
            if stalls and dot(move, previous) * left < -SLOP:
                break  # in a corner: each wall turns it into the other
        previous = normal
    return (x, y), velocity
