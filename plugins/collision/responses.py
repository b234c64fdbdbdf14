"""What a moving circle does at walls. Both variants run this, each with its own queries."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from plugins.collision.components import Point, Response
from plugins.collision.geometry import GRAZE, SLOP, dot, unit

W = TypeVar("W")

Contact: TypeAlias = tuple[int, float, float, float]
"""A wall's entity (0 for none), the distance that is free, and the normal there."""
Neighbour: TypeAlias = tuple[int, float, float, float, float]
"""A wall's entity, the distance to its centre line, half its width, and the way out of it."""

FirstContact: TypeAlias = Callable[[W, float, float, float, float, float, float], Contact]
Neighbours: TypeAlias = Callable[[W, float, float, float], list[Neighbour]]

Hit: TypeAlias = tuple[float, float, float, float, float, float, float, float]
"""The circle's number, the wall's entity, the part of the tick gone, the circle's centre, the
normal, and the response made. A bounce that follows no travel counts as a slide."""

SLIDE, STOP, BLOCK, BOUNCE = range(len(Response))  # as a column holds them

MAX_BOUNCES = 1000
MAX_STALLS = 12  # bounces in a row that get it nowhere
MAX_SLIDES = 64


def travel(
    first_contact: FirstContact[W],
    walls: W,
    circle: tuple[int, float, int],
    start: Point,
    goal: Point,
    velocity: Point,
    hits: list[Hit],
) -> tuple[Point, Point]:
    """Take a circle (its number, radius and response) towards `goal`: its place and velocity."""
    number, radius, response = circle
    x, y = start
    wish = move = (goal[0] - x, goal[1] - y)  # each as for a whole tick
    left = 1.0
    previous = (0.0, 0.0)
    bounces = stalls = slides = 0
    while slides < MAX_SLIDES:
        length, ux, uy = unit(move[0] * left, move[1] * left)
        if length == 0:
            break
        wall, free, nx, ny = first_contact(walls, x, y, ux, uy, length, radius)
        if not wall:
            return (x + move[0] * left, y + move[1] * left) if bounces + slides else goal, velocity
        x, y, normal = x + ux * free, y + uy * free, (nx, ny)
        left *= 1 - free / length
        stalls = stalls + 1 if free <= SLOP else 0
        made = SLIDE if stalls and response == BOUNCE else response
        hits.append((float(number), float(wall), 1 - left, x, y, nx, ny, float(made)))
        if response == BLOCK:
            return start, velocity
        if response == STOP:
            break
        if response == BOUNCE:
            # With no room to bounce in, as in a corridor of the circle's width, it slides on.
            cramped = stalls > MAX_STALLS or (stalls > 0 and dot(normal, previous) < GRAZE - 1)
            if cramped or bounces == MAX_BOUNCES:
                response = SLIDE
            else:
                wish = move = _deflect(move, normal, 2.0)
                velocity = _deflect(velocity, normal, 2.0)
                bounces += 1
        if response == SLIDE:
            move = _deflect(wish, normal, 1.0)
            slides += 1
            if stalls and dot(move, previous) * left < -SLOP:
                break  # in a corner: each wall turns it into the other
        previous = normal
    return (x, y), velocity


def _deflect(vector: Point, normal: Point, times: float) -> Point:
    """Take away the part of a vector that heads into a wall: once to slide, twice to bounce."""
    into = min(dot(vector, normal), 0.0) * times
    return vector[0] - into * normal[0], vector[1] - into * normal[1]
