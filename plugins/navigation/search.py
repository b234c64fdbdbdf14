"""The kernels that search the visibility graph.

The graph's edges are found when a search first needs them, and are kept for later searches. They
depend on nothing but the walls, so no result depends on what was searched before.

The first argument of each kernel, `load`, is only there for its length, which decides whether the
kernel is compiled.
"""

from heapq import heappop, heappush
from math import inf, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine import kernel
from plugins.navigation.corners import MARGIN, Corners, X, Y, is_tangent
from plugins.navigation.obstacles import Flags, Floats, Ints, Obstacles, is_clear
from plugins.navigation.visibility import corners_in_view

GOAL = -1
"""In place of a corner's number: the goal itself."""

UNFINISHED = -2
"""In place of a corner's number: the search has used up its budget."""

UNKNOWN = -1
"""In `Links.spans`: a list that has not been made yet."""

_LARGE = 1000
_TIE = 1e-7  # pixels that a path must save, so that rounding opens no edge along a row of corners
_GREED = 1.015  # weighted A*: at most 1.5% longer, and far fewer corners to try on open maps


class Links(NamedTuple):
    """Lists of corners: list `i` is `pool[spans[i, 0]:spans[i, 1]]`.

    Each corner has the list of those that may have an edge to it. Then the centre of each grid cell
    has the list of those in view. The last span is the part of the pool that is in use.
    """

    spans: Ints
    pool: Ints
    verdicts: NDArray[np.int8]
    """For each item of `pool`: 1 if the edge is clear, -1 if not, and 0 until that matters."""


class Tree(NamedTuple):
    """Shortest paths to one goal: for each corner, the length of its path and the next corner."""

    x: float
    y: float
    length: Floats
    following: Ints


@kernel(large=_LARGE)
def are_clear(load: Flags, grid: Obstacles, moves: Floats, lenient: bool) -> Flags:
    """Whether the circle can make each move (x1, y1, x2, y2)."""
    clear = np.empty(len(moves), np.bool_)
    for move in range(len(moves)):
        x1, y1 = float(moves[move, 0]), float(moves[move, 1])
        clear[move] = is_clear(grid, x1, y1, float(moves[move, 2]), float(moves[move, 3]), lenient)
    return clear


@kernel(large=_LARGE)
def grow_tree(
    load: Flags,
    grid: Obstacles,
    corners: Corners,
    links: Links,
    tree: Tree,
    start: Floats,
    budget: int,
) -> tuple[Links, int]:
    """Search backwards from the goal, filling in `tree`.

    With a `start` (x, y) this is A*, and returns the path's first corner, or `GOAL` for no path.
    With an empty one it is Dijkstra's algorithm, and the goal may overlap walls.
    It gives up with `UNFINISHED` rather than find the edges of more than `budget` corners.
    """
    table = corners.table
    goal_x, goal_y, length, following = tree
    whole = len(start) == 0
    start_x, start_y = (0.0, 0.0) if whole else (float(start[0]), float(start[1]))
    greed = 0.0 if whole else _GREED
    from_start = np.full(len(table), inf)
    queue = [(0.0, 0)][:0]
    for end in range(1 if whole else 2):
        x, y = (start_x, start_y) if end else (goal_x, goal_y)
        for corner in corners_in_view(grid, corners, x, y):
            cx, cy = float(table[corner, X]), float(table[corner, Y])
            ax, ay, bx, by = (x, y, cx, cy) if end else (cx, cy, x, y)
            if is_tangent(table, corner, x - cx, y - cy, 1.0) and is_clear(
                grid, ax, ay, bx, by, whole
            ):
                distance = _length(x - cx, y - cy)
                if end:
                    from_start[corner] = distance
                else:
                    length[corner] = distance
                    estimate = distance + greed * _length(cx - start_x, cy - start_y)
                    heappush(queue, (estimate, corner))
    if not whole and not (from_start < inf).any():
        return links, GOAL

    settled = np.zeros(len(table), np.bool_)
    while queue:
        _, corner = heappop(queue)
        if settled[corner]:
            continue
        settled[corner] = True
        if from_start[corner] < inf:  # the estimate for such a corner is its true distance
            return links, corner
        if links.spans[corner, 0] == UNKNOWN:
            if (budget := budget - 1) < 0:
                return links, UNFINISHED
            links = _remember(links, corner, _tangent_corners(grid, corners, corner))
        spans, pool, verdicts = links
        x, y, so_far = float(table[corner, X]), float(table[corner, Y]), float(length[corner])
        for link in range(spans[corner, 0], spans[corner, 1]):
            other = int(pool[link])
            if not settled[other]:
                cx, cy = float(table[other, X]), float(table[other, Y])
                distance = so_far + _length(cx - x, cy - y)
                if distance >= length[other] - _TIE:
                    continue
                if not verdicts[link]:
                    verdicts[link] = 1 if is_clear(grid, cx, cy, x, y, False) else -1
                if verdicts[link] > 0:
                    length[other], following[other] = distance, corner
                    estimate = distance + greed * _length(cx - start_x, cy - start_y)
                    heappush(queue, (estimate, other))
    return links, GOAL


def _tangent_corners(grid: Obstacles, corners: Corners, corner: int) -> list[int]:
    """The corners in view whose line to this one is tangent at both ends."""
    table = corners.table
    x, y = float(table[corner, X]), float(table[corner, Y])
    sources = [0][:0]
    for other in corners_in_view(grid, corners, x, y):
        ox, oy = float(table[other, X]), float(table[other, Y])
        if (
            other != corner
            and is_tangent(table, corner, ox - x, oy - y, 2 * MARGIN)
            and is_tangent(table, other, x - ox, y - oy, 2 * MARGIN)
        ):
            sources.append(other)
    return sources


def _remember(links: Links, key: int, found: list[int]) -> Links:
    spans, pool, verdicts = links
    used = int(spans[-1, 1])
    if used + len(found) > len(pool):
        more = len(pool) + len(found)
        pool = np.concatenate((pool, np.empty(more, np.int64)))
        verdicts = np.concatenate((verdicts, np.zeros(more, np.int8)))
    for index, corner in enumerate(found):
        pool[used + index] = corner
    spans[key, 0] = used
    spans[key, 1] = spans[-1, 1] = used + len(found)
    return Links(spans, pool, verdicts)


@kernel(large=_LARGE)
def choose_waypoints(
    load: Flags,
    grid: Obstacles,
    corners: Corners,
    links: Links,
    tree: Tree,
    places: Floats,
    chosen: Ints,
) -> tuple[Links, Floats]:
    """For each place, the point to head for and the length beyond it. The x is NaN for no way.

    `chosen` holds the corner that each was heading for, and is given the new ones. The old corner
    stays a candidate, so that an entity never turns back to a worse one.
    """
    table = corners.table
    goal_x, goal_y, length, following = tree
    ways = np.zeros((len(places), 3))
    if not (length < inf).any():  # the goal is walled in
        ways[:, 0], chosen[:] = nan, GOAL
        return links, ways
    for number in range(len(places)):
        x, y, corner = float(places[number, 0]), float(places[number, 1]), int(chosen[number])
        old, corner = corner if corner < len(table) else GOAL, GOAL
        # The list kept for a cell centre nearby nearly always has the answer. If not, look afresh.
        cell, centre_x, centre_y = _cell_in_sight(grid, x, y)
        for afresh in range(0 if cell >= 0 else 1, 2):
            key, candidates = len(table) + cell, [0][:0]
            if afresh or links.spans[key, 0] == UNKNOWN:
                eye_x, eye_y = (x, y) if afresh else (centre_x, centre_y)
                candidates = corners_in_view(grid, corners, eye_x, eye_y)
                if not afresh:
                    links = _remember(links, key, candidates)
            else:
                spans, pool, _ = links
                candidates = [int(each) for each in pool[spans[key, 0] : spans[key, 1]]]
            if old >= 0:
                candidates.append(old)
            corner = _best_in_reach(grid, table, length, candidates, x, y)
            if corner != GOAL:
                break
        way_x, way_y, beyond = nan, 0.0, 0.0
        chosen[number] = GOAL
        while corner != GOAL:  # skip ahead along the path for as long as the way there is clear
            way_x, way_y = float(table[corner, X]), float(table[corner, Y])
            chosen[number], beyond = corner, float(length[corner])
            corner = int(following[corner])
            next_x, next_y = goal_x, goal_y
            if corner != GOAL:
                next_x, next_y = float(table[corner, X]), float(table[corner, Y])
            if not is_clear(grid, x, y, next_x, next_y, True):
                break
            if corner == GOAL:
                way_x, way_y, beyond = goal_x, goal_y, 0.0
        ways[number, 0], ways[number, 1], ways[number, 2] = way_x, way_y, beyond
    return links, ways


def _cell_in_sight(grid: Obstacles, x: float, y: float) -> tuple[int, float, float]:
    """One of the four cell centres round (x, y) with a clear way to it; else cell -1."""
    _, left, top, size, columns, rows, _, _ = grid
    u, v = (x - left) / size, (y - top) / size
    if 0.5 < u < columns - 0.5 and 0.5 < v < rows - 0.5:
        across, down = 1 if u % 1 >= 0.5 else -1, 1 if v % 1 >= 0.5 else -1
        for attempt in range(4):
            column, row = int(u) + across * (attempt % 2), int(v) + down * (attempt // 2)
            centre_x, centre_y = left + (column + 0.5) * size, top + (row + 0.5) * size
            if is_clear(grid, x, y, centre_x, centre_y, True):
                return column * rows + row, centre_x, centre_y
    return -1, x, y


def _best_in_reach(
    grid: Obstacles, table: Floats, length: Floats, candidates: list[int], x: float, y: float
) -> int:
    """Of the candidates with a clear way to them, the one on the shortest path; else `GOAL`."""
    queue = [(0.0, 0)][:0]
    for corner in candidates:
        dx, dy = x - float(table[corner, X]), y - float(table[corner, Y])
        if length[corner] < inf and is_tangent(table, corner, dx, dy, 1.0):
            heappush(queue, (_length(dx, dy) + float(length[corner]), corner))
    while queue:
        _, corner = heappop(queue)
        if is_clear(grid, x, y, float(table[corner, X]), float(table[corner, Y]), True):
            return corner
    return GOAL


def _length(dx: float, dy: float) -> float:
    """Unlike `math.hypot`, this gives the same bits when it is compiled."""
    return sqrt(dx * dx + dy * dy)
