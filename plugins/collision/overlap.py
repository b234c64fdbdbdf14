"""Pushing a circle out of the walls that it starts in. Both variants run this."""

from math import inf

from plugins.collision.components import Point
from plugins.collision.geometry import GRAZE, SLOP, dot, unit
from plugins.collision.responses import SLIDE, Hit, Neighbour, Neighbours, W

_MAX_PUSHES = 16
_TIE = SLOP / 10  # depths this close count as equal, so that both variants choose the older wall


def push_out(
    neighbours: Neighbours[W], walls: W, number: int, radius: float, start: Point, hits: list[Hit]
) -> Point:
    """The nearby place where a circle overlaps no wall, or least if it has no room.

    Its centre crosses no wall on the way.
    """
    x, y = best = start
    least, pusher = inf, (0, 0.0, 0.0, 0.0, 0.0)
    for attempt in range(_MAX_PUSHES):
        near = neighbours(walls, x, y, radius + SLOP)
        if not near:
            best = (x, y)
            break
        deepest = _deepest(near, radius, (0.0, 0.0), (0.0, 0.0))
        depth = _depth(deepest, radius)
        if attempt == 0 and depth > 2 * SLOP:
            pusher = deepest
        if depth < least - SLOP / 4:
            best, least = (x, y), depth
        if depth <= SLOP / 2:
            break
        dx, dy = _way_out(near, deepest, radius)
        length, ux, uy = unit(dx, dy)
        if length < SLOP / 4:
            break
        length = min(length, 2 * (radius + deepest[2]))
        for _, distance, _, nx, ny in neighbours(walls, x, y, length):
            closing = -(ux * nx + uy * ny)
            if distance > SLOP and length * closing > distance * 0.75:
                length = distance * 0.75 / closing
        x, y = x + ux * length, y + uy * length
    wall, _, _, nx, ny = pusher
    if wall and best != start:
        hits.append((float(number), float(wall), 0.0, best[0], best[1], nx, ny, float(SLIDE)))
    return best


def _way_out(near: list[Neighbour], wall: Neighbour, radius: float) -> Point:
    """The step that clears a wall, and with it the wall that most opposes that step."""
    _, _, _, nx, ny = wall
    depth = _depth(wall, radius)
    step = (nx * depth, ny * depth)
    other = _deepest(near, radius, step, (nx, ny))
    if not other[0]:
        return step
    _, _, _, mx, my = other
    other_depth, sine = _depth(other, radius), nx * my - ny * mx
    if abs(sine) < 1e-3:  # face to face: the middle is the best there is
        return nx * (depth - other_depth) / 2, ny * (depth - other_depth) / 2
    return (depth * my - other_depth * ny) / sine, (other_depth * nx - depth * mx) / sine


def _deepest(near: list[Neighbour], radius: float, step: Point, against: Point) -> Neighbour:
    """The wall overlapped most after `step`, of those that face `against` if it is given."""
    found, most = (0, 0.0, 0.0, 0.0, 0.0), -inf
    for wall in near:
        normal = (wall[3], wall[4])
        depth = _depth(wall, radius) - dot(step, normal)
        wanted = against == (0.0, 0.0) or dot(against, normal) < -GRAZE
        if wanted and depth > most + (-_TIE if wall[0] < found[0] else _TIE):
            found, most = wall, depth
    return found


def _depth(wall: Neighbour, radius: float) -> float:
    return radius + wall[2] - wall[1]
