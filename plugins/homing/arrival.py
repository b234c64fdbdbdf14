"""Deciding which missiles have arrived, once everything has moved."""

from math import isnan, nan, sqrt

import numpy as np

from engine import Events, Time, kernel
from plugins.homing.components import Arrived
from plugins.homing.swarm import NEAR, Flags, Ints, Swarm, Tracker


def announce_arrivals(tracker: Tracker, time: Time, arrivals: Events[Arrived]) -> None:
    """Put each missile that was within reach onto its target, and send `Arrived`."""
    missiles = tracker.missiles
    if not len(missiles):
        return
    swarm = tracker.swarm()
    fresh = np.zeros(len(missiles), bool)
    if _settle(missiles.rows, swarm, time.dt, fresh):
        rows = missiles.rows[fresh]
        swarm.arrived[rows] = True
        entities, targets = missiles.owners[rows], missiles.owners[swarm.target_row[rows]]
        order = entities.argsort()
        arrivals.send_all(map(Arrived, entities[order].tolist(), targets[order].tolist()))


@kernel(large=100)
def _settle(rows: Ints, s: Swarm, dt: float, fresh: Flags) -> bool:
    count = 0
    for index, row in enumerate(rows.view(np.uint64)):
        target = s.target_row[row]
        if target < 0:
            continue
        from_x, from_y, reach = s.from_x[row], s.from_y[row], s.speed[row] * dt
        if isnan(from_x):
            from_x, from_y, reach = s.x[row], s.y[row], 0.0
        s.from_x[row] = nan
        bx, by = s.x[target] - from_x, s.y[target] - from_y
        distance = sqrt(bx * bx + by * by)
        if distance <= reach + s.hit_radius[row] + NEAR:
            part = reach / distance if distance > reach else 1.0
            s.x[row], s.y[row] = from_x + bx * part, from_y + by * part
            if not s.arrived[row]:
                fresh[index] = True
                count += 1
    return count > 0
