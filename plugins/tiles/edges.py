"""Turning outlines into as few wall segments as bound the same area. It knows nothing of maps."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from plugins.tiles.grid import Points

Edges: TypeAlias = NDArray[np.float64]
"""Rows of x1, y1, x2 and y2."""

NO_EDGES: Edges = np.zeros((0, 4))
DECIMALS = 5
"""Positions that agree to this many places of a pixel are the same."""


def edges_of(points: Points, closed: bool) -> tuple[Edges, Edges]:
    """An outline as the clockwise sides of an area, or as two-sided lines if it encloses none."""
    if closed:
        sides = np.hstack([points, np.roll(points, -1, axis=0)])
        x1, y1, x2, y2 = (sides - np.tile(points[0], 2)).T
        if abs(area := (x1 * y2 - x2 * y1).sum()) > 10**-DECIMALS:
            return sides if area > 0 else reverse(sides), NO_EDGES
    return NO_EDGES, np.hstack([points[:-1], points[1:]])


def reverse(edges: Edges) -> Edges:
    return edges[:, [2, 3, 0, 1]]


def left_to_right(edges: Edges) -> Edges:
    """Each edge pointing right, or if upright pointing down."""
    return np.where(_points_back(edges)[:, None], reverse(edges), edges)


def merge(edges: Edges) -> Edges:
    """Cancel the stretches where edges run in opposite directions, and join the rest end to end.

    Neighbouring clockwise outlines run opposite ways along what they share, so their boundary is
    left. The edges are sorted by the line that they lie on, and each line is swept from end to end
    counting the edges of each direction.
    """
    edges = edges[np.abs(edges[:, 2:] - edges[:, :2]).max(axis=1) > 10**-DECIMALS]
    if not len(edges):
        return NO_EDGES
    back = _points_back(edges)
    edges = np.where(back[:, None], reverse(edges), edges)
    delta = edges[:, 2:] - edges[:, :2]
    cos, sin = (delta / np.hypot(*delta.T)[:, None]).round(9).T
    offset = (edges[:, 1] * cos - edges[:, 0] * sin).round(DECIMALS)

    # Two events for each edge: where it opens, and where it closes.
    points = np.vstack([edges[:, :2], edges[:, 2:]])
    cos, sin, offset, back = (np.tile(each, 2) for each in (cos, sin, offset, back))
    along = (points[:, 0] * cos + points[:, 1] * sin).round(DECIMALS)
    opens = np.repeat([1, -1], len(edges))
    keys = np.array([along, offset, sin, cos])
    order = np.lexsort(keys)
    keys, opens, back = keys[:, order], opens[order], back[order]

    # The direction of the wall that follows each distinct place: 1, -1, or 0 for none.
    last = np.append((keys[:, 1:] != keys[:, :-1]).any(axis=0), True)
    forwards, backwards = (np.cumsum(opens * each)[last] > 0 for each in (~back, back))
    direction = forwards.astype(np.int8) - backwards
    changes = np.flatnonzero(np.diff(direction, prepend=0))
    corners, direction = points[order[last][changes]], direction[changes][:-1]
    runs = np.hstack([corners[:-1], corners[1:]])
    return np.vstack([runs[direction > 0], reverse(runs[direction < 0])])


def _points_back(edges: Edges) -> NDArray[np.bool_]:
    dx, dy = (edges[:, 2:] - edges[:, :2]).round(DECIMALS).T
    back: NDArray[np.bool_] = np.where(dx == 0, dy, dx) < 0
    return back
