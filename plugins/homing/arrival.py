"""Deciding which missiles have arrived, once everything has moved."""

from math import dist, nan, sqrt

import numpy as np

from engine import Events, Time, World, kernel
from plugins.collision import raycast
from plugins.homing.components import Arrived
from plugins.homing.pursuit import Pair, could_meet
from plugins.homing.swarm import NEAR, Flags, Ints, Swarm, Tracker


def announce_arrivals(
    tracker: Tracker, time: Time, arrivals: Events[Arrived], world: World
) -> None:
    """Put each missile that was within reach onto its target, and send `Arrived`."""
    missiles = tracker.missiles
    if not len(missiles):
        return
    swarm = tracker.swarm()
    fresh = np.zeros(len(missiles), bool)
    if not _settle(missiles.rows, swarm, time.dt, fresh):
        return
    rows = missiles.rows[fresh]
    swarm.arrived[rows] = True
    for row in rows[swarm.has_collider[rows]].tolist():
        swarm.arrived[row] = _in_sight(swarm, row, world)
    rows = rows[swarm.arrived[rows]]
    entities, targets = missiles.owners[rows], missiles.owners[swarm.target_row[rows]]
    order = entities.argsort()
    arrivals.send_all(map(Arrived, entities[order].tolist(), targets[order].tolist()))


def _in_sight(s: Swarm, row: int, world: World) -> bool:
    """Whether no wall parts a missile from its target, as `hit_radius` could reach across one."""
    here, there = ((float(s.x[each]), float(s.y[each])) for each in (row, s.target_row[row]))
    return dist(here, there) <= NEAR or raycast(world, here, there) is None


@kernel(large=100)
def _settle(rows: Ints, s: Swarm, dt: float, fresh: Flags) -> bool:
    """Mark in `fresh` the missiles that have just got there, and return whether there are any."""
    any_fresh = False
    for index, row in enumerate(rows.view(np.uint64)):
        target = s.target_row[row]
        as_planned = abs(s.x[row] - s.to_x[row]) + abs(s.y[row] - s.to_y[row]) <= NEAR
        s.to_x[row] = nan
        if target < 0:
            continue
        # One that a wall or the game has moved off its course counts only where it now is.
        x, y, reach = s.x[row], s.y[row], 0.0
        if as_planned:
            x, y, reach = s.from_x[row], s.from_y[row], s.speed[row] * dt
        was, now = (s.seen_x[row] - x, s.seen_y[row] - y), (s.x[target] - x, s.y[target] - y)
        radius = s.hit_radius[row] + NEAR
        target_path = abs(now[0] - was[0]) + abs(now[1] - was[1])
        if abs(now[0]) + abs(now[1]) > 2 * (reach + radius + target_path):
            continue  # far away throughout the tick, as nearly all are
        flying = as_planned and s.has_velocity[target]
        if flying and _flew(was, now, s.vx[target], s.vy[target], dt):
            met = caught_up = could_meet(was, now, reach, radius)
        else:  # the target was put there, perhaps after the missile had aimed
            met = _within(now, reach + radius)
            caught_up = met or (as_planned and _within(was, reach + NEAR))
        if not caught_up:
            continue
        if s.has_collider[row]:  # it stays where its sweep left it, a tick behind at worst
            met = True
        else:
            part = 1.0 if _within(now, reach) else reach / sqrt(now[0] * now[0] + now[1] * now[1])
            s.x[row], s.y[row] = x + now[0] * part, y + now[1] * part
        if met and not s.arrived[row]:
            fresh[index] = any_fresh = True
    return any_fresh


def _within(offset: Pair, distance: float) -> bool:
    return offset[0] * offset[0] + offset[1] * offset[1] <= distance * distance


def _flew(start: Pair, end: Pair, vx: float, vy: float, dt: float) -> bool:
    """Whether a target went by its velocity. After a jump, it was nowhere in between."""
    return _within((start[0] + vx * dt - end[0], start[1] + vy * dt - end[1]), NEAR)
