"""Adding velocities to positions."""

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
    """Advance each entity by one tick of its velocity, and refuse a position that is no number."""
    at, by = moving
    sound = _advance(moving.rows, at.x, at.y, at.angle, by.x, by.y, by.spin, time.dt)
    if not sound or not _all_finite(still.rows, at.x, at.y, at.angle):
        _refuse_non_finite(world)


@kernel(large=600)
def _advance(
    rows: Rows, x: Floats, y: Floats, angle: Floats, vx: Floats, vy: Floats, spin: Floats, dt: float
) -> bool:
    """Returns whether all the results are finite."""
    sound = True
    for row in rows.view(np.uint64):  # unsigned, so that numba need not allow for negative indices
        x[row] = new_x = x[row] + vx[row] * dt
        y[row] = new_y = y[row] + vy[row] * dt
        angle[row] = new_angle = angle[row] + spin[row] * dt
        sound &= abs(new_x) + abs(new_y) + abs(new_angle) < np.inf
    return sound


@kernel(large=2000)
def _all_finite(rows: Rows, x: Floats, y: Floats, angle: Floats) -> bool:
    sound = True
    for row in rows.view(np.uint64):
        sound &= abs(x[row]) + abs(y[row]) + abs(angle[row]) < np.inf
    return sound


def _refuse_non_finite(world: World) -> None:
    everything = world.batch(Transform)
    (at,) = everything
    entity = int(everything.entities[np.argmin(np.isfinite(abs(at.x) + abs(at.y) + abs(at.angle)))])
    culprits = [c for c in world.components(entity) if isinstance(c, Transform | Velocity)]
    raise EngineError(
        f"the position of entity {entity} is NaN or infinite: {', '.join(map(repr, culprits))}; "
        "look for a division by zero or a zero-length direction in the systems that write these"
    )
