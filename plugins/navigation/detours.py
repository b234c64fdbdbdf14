"""Going round a solid in motion.

Such a solid is left out of the shared search, which would otherwise start afresh in every tick.
An entity that comes near it searches only the walls around it, so the map's size does not matter.
"""

from math import dist

import numpy as np

from engine import Entity
from plugins.navigation.obstacles import SLOP, Floats, Ints
from plugins.navigation.roadmap import Roadmap, Roadmaps

_ROOM = 96  # pixels that a detour may take, beyond the sizes of the solid and the entity


def find_detours(
    roadmaps: Roadmaps,
    in_motion: tuple[Entity, ...],
    ignoring: tuple[Entity, ...],
    radius: float,
    places: Floats,
    ways: Floats,
) -> tuple[Ints, Floats]:
    """Those of the places that have a moving solid before their waypoint, and a nearer one each.

    A row of `ways` is a waypoint's x and y, and the length of the path beyond it.
    """
    numbers, detours = [], []
    centres, sizes = roadmaps.circles_round([each for each in in_motion if each not in ignoring])
    reaches = 2 * (sizes + radius) + _ROOM
    solids = _first_in_the_way(places, ways[:, :2], centres, sizes + radius, reaches)
    for solid in np.unique(solids[solids >= 0]).tolist():
        group, centre, reach = np.flatnonzero(solids == solid), centres[solid], reaches[solid]
        roadmap = roadmaps.local_roadmap(radius, ignoring, centre, reach + 2 * radius + 1)
        starts = places[group]
        goals = _cut_short(starts, ways[group, :2], centre, reach)
        for index in np.flatnonzero(~roadmap.are_clear(starts, goals, lenient=True)).tolist():
            if corner := _next_corner(roadmap, starts[index], goals[index]):
                x, y, beyond = ways[group[index]].tolist()
                numbers.append(group[index])
                detours.append((*corner, beyond + dist(corner, (x, y))))
    return np.array(numbers, np.int64), np.array(detours).reshape(-1, 3)


def _first_in_the_way(
    starts: Floats, ends: Floats, centres: Floats, radii: Floats, reaches: Floats
) -> Ints:
    """For each move, the nearest circle that it meets and starts within reach of; else -1."""
    if not len(centres):
        return np.full(len(starts), -1)
    towards, along = centres - starts[:, None], (ends - starts)[:, None]
    share = (towards * along).sum(axis=2) / np.maximum((along * along).sum(axis=2), 1e-300)
    aside = towards - share.clip(0, 1)[..., None] * along
    apart = np.sqrt((towards * towards).sum(axis=2))
    meets = ((aside * aside).sum(axis=2) <= radii * radii) & (apart < reaches)
    nearest: Ints = np.where(meets, apart - radii, np.inf).argmin(axis=1)
    return np.where(meets.any(axis=1), nearest, -1)


def _cut_short(starts: Floats, ends: Floats, centre: Floats, reach: float) -> Floats:
    """Where each move ends, or leaves the square that it starts in."""
    along = ends - starts
    room = reach - (starts - centre) * np.sign(along)
    share = (room / np.maximum(abs(along), room)).min(axis=1, keepdims=True)
    return np.where(share < 1, starts + share * along, ends)


def _next_corner(roadmap: Roadmap, start: Floats, goal: Floats) -> list[float] | None:
    """None if there is no path, or if `start` is its last corner."""
    (x, y), (goal_x, goal_y) = start.tolist(), goal.tolist()
    route = roadmap.route((x, y), (goal_x, goal_y))
    corners = [] if route is None else route[:2, :2].tolist()
    return next((corner for corner in corners if dist(corner, (x, y)) > SLOP), None)
