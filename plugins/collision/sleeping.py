"""Leaving out of the sweep the colliders that have no `Velocity` and that no wall disturbs.

So a level's coins and triggers cost a few NumPy calls in all, and never need the compiler.
"""

from itertools import zip_longest
from typing import Any

import numpy as np

from engine import Batch, Cache, kernel
from plugins.collision.casting import make_shape
from plugins.collision.components import Collider, is_valid_size
from plugins.collision.depenetration import may_overlap
from plugins.collision.geometry import Bools, Floats, Ints
from plugins.collision.grid import Grid
from plugins.collision.segments import HALF_WIDTH, NO_WALLS, OWNER, X1, X2, Y1, Y2, gone_and_new
from plugins.collision.solids import ANGLE, Movers
from plugins.collision.walls import Walls
from plugins.movement import Transform

_X, _Y, _RADIUS, _WIDTH, _HEIGHT, _ENTITY = range(6)  # the columns of `Sleepers._seen`
_MAX_PAIRS = 1_000_000  # of a collider and a changed wall; for more, every collider is tested


class Sleepers(Cache):
    """Which colliders overlapped a wall when last tested, and what they and the walls were then."""

    def __init__(self) -> None:
        self._seen: Floats = np.zeros((0, _ENTITY + 1))
        self._overlapping: Bools = np.zeros(0, bool)
        self._tables: list[Floats] = []

    def awake(self, still: Batch[*tuple[Any, ...]], walls: Walls, movers: Movers | None) -> Ints:
        """The rows of those in `still` that overlap a wall, or that a mover may reach."""
        at, shape = still[Transform], still[Collider]
        rows: Ints = still.rows[~shape.sensor.whole[still.rows]]
        if not len(rows):
            return rows
        fields = (at.x, at.y, shape.radius, shape.width, shape.height)
        now = np.array([*(field.whole[rows] for field in fields), still.owners[rows]], float).T
        if now.shape != self._seen.shape:
            self._align(now)
        unsure = (now != self._seen).any(axis=1)
        if walls.tables is not self._tables:
            unsure |= _intersect(now, *_bounds_of_changes(walls.tables, self._tables))
        if unsure.any():
            self._overlapping[unsure] = _find_overlapping(
                np.ascontiguousarray(now[unsure]), walls.grid
            )
        self._seen, self._tables = now, walls.tables
        if movers is None:
            return rows[self._overlapping]
        old, new, reach = movers.old[:, :ANGLE], movers.new[:, :ANGLE], movers.reach[:, None]
        reached = _intersect(now, np.minimum(old, new) - reach, np.maximum(old, new) + reach)
        return rows[self._overlapping | reached]

    def _align(self, now: Floats) -> None:
        """Keep what is known of the colliders that remain, in their new order."""
        places = {entity: n for n, entity in enumerate(self._seen[:, _ENTITY].tolist())}
        order = [places.get(entity, -1) for entity in now[:, _ENTITY].tolist()]
        self._seen = np.vstack((self._seen, np.full(_ENTITY + 1, np.nan)))[order]
        self._overlapping = np.append(self._overlapping, False)[order]


def _bounds_of_changes(tables: list[Floats], old_tables: list[Floats]) -> tuple[Floats, Floats]:
    """The top left and bottom right corners of each wall that has come, gone or moved."""
    parts = [NO_WALLS]
    for new, old in zip_longest(tables, old_tables, fillvalue=NO_WALLS):
        if new is not old:
            gone, come = gone_and_new(old, new)
            parts += [new[come], old[gone]]
    walls = np.concatenate(parts)
    walls = walls[walls[:, OWNER] != 0]
    a, b, half = walls[:, X1 : Y1 + 1], walls[:, X2 : Y2 + 1], walls[:, HALF_WIDTH, None]
    return np.minimum(a, b) - half, np.maximum(a, b) + half


def _intersect(colliders: Floats, lows: Floats, highs: Floats) -> Bools:
    """At least the colliders whose bounds enter one of some boxes."""
    if len(colliders) * len(lows) > _MAX_PAIRS:
        return np.ones(len(colliders), bool)
    x, y, radius, width, height = colliders.T[:_ENTITY, :, None]
    across, down = radius + width / 2 + 1, radius + height / 2 + 1
    inside = (x + across >= lows[:, 0]) & (x - across <= highs[:, 0])
    found: Bools = (inside & (y + down >= lows[:, 1]) & (y - down <= highs[:, 1])).any(axis=1)
    return found


@kernel(large=2000)  # it mostly runs once, as a level loads
def _find_overlapping(colliders: Floats, grid: Grid) -> Bools:
    """Which colliders overlap a wall. One of a bad size counts, so that the sweep reports it."""
    found = np.ones(len(colliders), np.bool_)
    for index in range(len(colliders)):
        x, y, radius = (
            float(colliders[index, _X]),
            float(colliders[index, _Y]),
            float(colliders[index, _RADIUS]),
        )
        width, height = float(colliders[index, _WIDTH]), float(colliders[index, _HEIGHT])
        if is_valid_size(radius, width, height):
            shape = make_shape(radius, width, height, int(colliders[index, _ENTITY]))
            found[index] = abs(x) + abs(y) < np.inf and may_overlap(None, grid, shape, (x, y))
    return found
