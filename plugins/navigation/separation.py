"""Keeping the members of a crowd apart.

Of two that meet, the one with farther to go gives way. So a crowd queues at a door and gathers
round its target, and the one in front is never held up.
"""

import numpy as np

from plugins.navigation.obstacles import Floats, Ints, enumerate_runs

_MIN_MARGIN = 0.3  # of an entity's radius
_STIFFNESS = 0.5  # the share of an intrusion that is undone in one tick
_SIDESTEP = 0.5  # more makes a fast crowd churn
_MAX_NEIGHBOURS = 12  # in a row of cells; it bounds the work for a crowd spawned on one point
_CELLS = 1 << 20  # along each axis


def keep_apart(
    x: Floats,
    y: Floats,
    dx: Floats,
    dy: Floats,
    step: Floats,
    radius: Floats,
    crowd: Ints,
    to_go: Floats,
) -> tuple[Floats, Floats]:
    """Adjust each move (dx, dy) for the neighbours that have the same number in `crowd`."""
    # Giving way begins this far beyond touching. A fast entity needs more room to stop smoothly.
    margin = np.clip(step, _MIN_MARGIN * radius, radius)
    reach = radius + margin
    a, b = _candidate_pairs(x, y, crowd, 2 * float(reach.max()))
    nx, ny, within = x[b] - x[a], y[b] - y[a], reach[a] + reach[b]
    squared = nx * nx + ny * ny
    near = np.flatnonzero(squared < within * within)
    if not len(near):
        return dx, dy
    a, b, nx, ny, within = a[near], b[near], nx[near], ny[near], within[near]
    distance = np.sqrt(squared[near])
    if not distance.all():  # two on one point part in a direction that differs from pair to pair
        same = np.flatnonzero(distance == 0)
        nx[same], ny[same] = (
            (a[same] * 7 + b[same] * 3) % 11 - 5.5,
            (a[same] + b[same] * 5) % 13 - 6,
        )
    swap = to_go[a] < to_go[b]
    back = np.where(swap, b, a)
    scale = np.where(swap, -1.0, 1.0) / np.sqrt(nx * nx + ny * ny)
    nx, ny = nx * scale, ny * scale  # from the one behind to the one in front

    depth, zone = within - distance, margin[a] + margin[b]
    closeness = np.minimum(depth / zone, 1)
    own_x, own_y = dx[back], dy[back]
    closing = np.maximum(own_x * nx + own_y * ny, 0)
    backwards = closeness * closing + _STIFFNESS * np.maximum(depth - zone / 2, 0)
    # Some of the speed that is given up goes into stepping aside, so that a crowd fills its width.
    aside = (
        closeness
        * np.minimum(closing, step[back] / 2)
        * _SIDESTEP
        * (own_y * nx - own_x * ny)
        / (step[back] + 1e-300)
    )
    return (
        dx - np.bincount(back, backwards * nx + aside * ny, len(x)),
        dy - np.bincount(back, backwards * ny - aside * nx, len(x)),
    )


def _candidate_pairs(x: Floats, y: Floats, crowd: Ints, size: float) -> tuple[Ints, Ints]:
    """The pairs of one crowd that are in the same or adjacent cells of a grid, each once."""
    column, row = ((each / size + _CELLS / 2).clip(1, _CELLS - 2).astype(int) for each in (x, y))
    cell = (crowd * _CELLS + row) * _CELLS + column
    order = np.argsort(cell, kind="stable")
    cell = cell[order]
    # Two runs of the sorted list: up to the next cell in this row, and three cells in the next.
    begins = np.concatenate((np.arange(1, len(x) + 1), np.searchsorted(cell, cell + (_CELLS - 1))))
    ends = np.searchsorted(cell, np.concatenate((cell + 2, cell + (_CELLS + 2))))
    run, number = enumerate_runs(np.minimum(ends - begins, _MAX_NEIGHBOURS))
    return np.tile(order, 2)[run], order[begins[run] + number]
