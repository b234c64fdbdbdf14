"""All the missiles and their targets, as columns for the kernels."""

from math import nan
from operator import is_
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from engine import Cache, EngineError, Without, World, kernel
from plugins.collision import Collider
from plugins.homing.components import Homing
from plugins.movement import Transform, Velocity

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

NEAR = 1e-7
"""Pixels. Points this close are one point, whose direction is only rounding error."""


class Swarm(NamedTuple):
    """Whole columns, indexed by row. Most are explained in `Homing`."""

    x: Floats
    y: Floats
    angle: Floats
    vx: Floats
    vy: Floats
    spin: Floats
    speed: Floats
    turn_rate: Floats
    hit_radius: Floats
    lead: Flags
    target_row: Ints
    arrived: Flags
    from_x: Floats
    from_y: Floats
    to_x: Floats
    to_y: Floats
    seen_x: Floats
    seen_y: Floats
    drift_x: Floats
    drift_y: Floats
    faced: Floats
    face_x: Floats
    face_y: Floats
    has_velocity: Flags
    has_homing: Flags
    has_collider: Flags


class Tracker(Cache):
    """Keeps each missile's note of its target's row true, looking up only those gone stale."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.missiles = world.batch(Homing, Transform, Velocity)
        self._placed = world.batch(Transform)
        self._moving = world.batch(Transform, Velocity)
        self._solid = world.batch(Homing, Transform, Collider)
        self._unplaced = world.batch(Homing, Without[Transform])
        self._unmoving = world.batch(Homing, Without[Velocity])
        self._members: tuple[Ints, ...] = ()

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def equip(self) -> None:
        """Give a `Velocity` to each missile without one."""
        if len(self._unplaced):
            raise EngineError(
                f"entity {self._unplaced.entities[0]} has a Homing but no Transform; "
                "spawn it with Transform(x, y)"
            )
        if len(self._unmoving):
            for entity in sorted(self._unmoving.entities.tolist()):
                self._world.add(entity, Velocity())

    def swarm(self) -> Swarm:
        """The columns as they are now. There must be at least one missile."""
        members = (self.missiles.rows, self._placed.rows, self._moving.rows, self._solid.rows)
        if not self._members or not all(map(is_, members, self._members)):
            self._members = members
            self._gather_columns()
        homing = self.missiles[Homing]
        notes = homing.target, homing._tracked, homing._target_row
        if count := _list_stale(self.missiles.rows, *notes, self._entity_at, self._stale):
            self._look_up(self._stale[:count])
        return self._swarm

    def _gather_columns(self) -> None:
        """Columns move and rows change hands only when entities come or go."""
        homing, at, velocity = self.missiles
        size = self._placed.rows[-1] + 1
        self._stale = np.empty(len(self.missiles), np.int64)
        self._entity_at = np.full(size, -1)
        self._entity_at[self._placed.span] = self._placed.owners[self._placed.span]
        has = np.zeros((3, size), bool)
        for flags, batch in zip(has, (self._moving, self.missiles, self._solid), strict=True):
            flags[batch.span] = True
        columns = (
            *(at.x, at.y, at.angle, velocity.x, velocity.y, velocity.spin),
            *(homing.speed, homing.turn_rate, homing.hit_radius, homing.lead),
            *(homing._target_row, homing._arrived),
            *(homing._from_x, homing._from_y, homing._to_x, homing._to_y),
            *(homing._seen_x, homing._seen_y, homing._drift_x, homing._drift_y),
            *(homing._faced, homing._face_x, homing._face_y),
        )
        self._swarm = Swarm._make([*(each.whole for each in columns), *has])

    def _look_up(self, rows: Ints) -> None:
        homing = self.missiles[Homing]
        targets = homing.target.whole[rows]
        found = self._placed.find(targets)
        is_new = homing._tracked.whole[rows] != targets
        for target in targets[is_new & (found < 0)].tolist():
            if self._world.alive(target):
                raise EngineError(
                    f"entity {target} is the target of a Homing but has no Transform; "
                    "give it one, or choose another target"
                )
        homing._target_row.whole[rows] = found
        homing._tracked.whole[rows] = targets
        retargeted = rows[is_new]
        homing._arrived.whole[retargeted] = False
        homing._to_x.whole[retargeted] = homing._seen_x.whole[retargeted] = nan


@kernel(large=100)
def _list_stale(
    rows: Ints, target: Ints, tracked: Ints, target_row: Ints, entity_at: Ints, stale: Ints
) -> int:
    """Fill `stale` with the missiles whose target is not where they noted, and count them."""
    count = 0
    for row in rows.view(np.uint64):
        there = target_row[row]
        known = 0 <= there < len(entity_at) and entity_at[there] == target[row] == tracked[row]
        if not known:
            stale[count] = row
            count += 1
    return count
