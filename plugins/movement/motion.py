"""Adding velocities to positions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine import Batch, EngineError, Time, Without, World, kernel
from plugins.movement.components import Transform, Velocity

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]


def move(
    moving: Batch[Transform, Velocity],
    still: Batch[Transform, Without[Velocity]],
    time: Time,
    world: World,
) -> None:
    """Advance each entity by one tick of its velocity, and refuse a position that is not finite."""
    at, by = moving
    poses = _flat(at.x.whole)
    moved_well = _advance(moving.rows, poses, _flat(by.x.whole), time.dt)
    if not (moved_well and _finite(still.rows, poses)):
        _refuse_non_finite(world)


def _flat(first_column: Any) -> Floats:
    """All of a `Transform` or `Velocity` table, whose records are three floats side by side."""
    flat: Floats = first_column.base.view(np.float64)
    return flat


@kernel(large=600)
def _advance(rows: Rows, poses: Floats, rates: Floats, dt: float) -> bool:
    """Returns whether all the results are finite."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:  # no gaps, so the loop is vectorised
        start, stop = 3 * rows[0], 3 * rows[-1] + 3
        return _advance_all(poses[start:stop], rates[start:stop], dt)
    finite = True
    for row in rows:
        first = np.uint64(3 * row)  # unsigned, so that numba need not allow for negative indices
        for index in (first, first + np.uint64(1), first + np.uint64(2)):
            poses[index] = value = poses[index] + rates[index] * dt
            finite &= abs(value) < np.inf
    return finite


def _advance_all(poses: Floats, rates: Floats, dt: float) -> bool:
    finite = True
    for index in range(len(poses)):
        poses[index] = value = poses[index] + rates[index] * dt
        finite &= abs(value) < np.inf
    return finite


def _finite(rows: Rows, poses: Floats) -> bool:
    if not len(rows):
        return True
    table = poses.reshape(-1, 3)
    stretch = table[rows[0] : rows[-1] + 1]
    # Unless the rows are sparse, it is faster to look at those between them too.
    if len(stretch) < 8 * len(rows) and np.isfinite(stretch).all():
        return True
    return bool(np.isfinite(table.take(rows, axis=0)).all())


def _refuse_non_finite(world: World) -> None:
    everything = world.batch(Transform)
    (at,) = everything
    entity = int(everything.entities[np.argmin(np.isfinite(abs(at.x) + abs(at.y) + abs(at.angle)))])
    culprits = [c for c in world.components(entity) if isinstance(c, Transform | Velocity)]
    raise EngineError(
        f"the position of entity {entity} is NaN or infinite: {', '.join(map(repr, culprits))}; "
        "look for a division by zero or a zero-length direction in the systems that write these"
    )
