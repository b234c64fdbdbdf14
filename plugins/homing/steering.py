"""Turning each missile towards its target."""

from math import inf, isnan, sqrt

import numpy as np

from engine import Time, World, kernel
from plugins.homing.components import Homing, check_limits
from plugins.homing.pursuit import averaged, facing, intercept, turned
from plugins.homing.swarm import NEAR, Ints, Swarm, Tracker


def steer_towards_targets(tracker: Tracker, time: Time, world: World) -> None:
    """Set each missile's angle and `Velocity` for this tick."""
    tracker.equip()
    if len(tracker.missiles) and not _steer(tracker.missiles.rows, tracker.swarm(), time.dt):
        for homing in world.query(Homing):
            check_limits(homing)


@kernel(large=100)
def _steer(rows: Ints, s: Swarm, dt: float) -> bool:
    """Returns whether all the missiles' settings are sound."""
    sound = True
    limit = facing(0.0)
    for row in rows.view(np.uint64):
        target, speed, turn = s.target_row[row], s.speed[row], s.turn_rate[row] * dt
        turn = 180.0 if isnan(turn) or turn > 180 else turn
        sound &= 0 <= speed < inf and turn >= 0 and 0 <= s.hit_radius[row] < inf
        if turn != limit[0]:  # seldom, as a swarm shares its limit
            limit = facing(turn)
        heading = s.angle[row], s.face_x[row], s.face_y[row]
        if s.angle[row] != s.faced[row]:
            heading = facing(s.angle[row])

        dx = dy = distance = 0.0
        in_reach = False
        if target >= 0:
            dx, dy = s.x[target] - s.x[row], s.y[target] - s.y[row]
            distance = sqrt(dx * dx + dy * dy)
            in_reach = distance <= speed * dt + s.hit_radius[row] + NEAR
            if in_reach:  # end the tick on the target, wherever it is going
                # A missile that has arrived only copies its target's velocity. If that were copied
                # back, two that chase each other would run off together.
                if s.has_velocity[target] and not (s.has_homing[target] and s.arrived[target]):
                    dx, dy = dx + s.vx[target] * dt, dy + s.vy[target] * dt
                    distance = sqrt(dx * dx + dy * dy)
            else:
                s.arrived[row] = False
                if s.lead[row]:
                    drift = s.vx[target], s.vy[target]
                    if not s.has_velocity[target]:
                        moved = s.x[target] - s.seen_x[row], s.y[target] - s.seen_y[row]
                        drift = averaged((s.drift_x[row], s.drift_y[row]), moved, speed, dt)
                    s.drift_x[row], s.drift_y[row] = drift
                    dx, dy = intercept(dx, dy, distance, speed, drift)
            s.seen_x[row], s.seen_y[row] = s.x[target], s.y[target]

        if distance > NEAR:
            heading = turned(heading, dx / distance, dy / distance, limit)
        s.angle[row] = heading[0]
        s.faced[row], s.face_x[row], s.face_y[row] = heading
        if in_reach:  # straight there, or a missile at its turn limit would fly past
            rate = min(speed / distance, 1 / dt) if distance > NEAR else 0.0
            s.vx[row], s.vy[row] = dx * rate, dy * rate
        else:
            s.vx[row], s.vy[row] = heading[1] * speed, heading[2] * speed
        s.spin[row] = 0
        s.from_x[row], s.from_y[row] = s.x[row], s.y[row]
        s.to_x[row], s.to_y[row] = s.x[row] + s.vx[row] * dt, s.y[row] + s.vy[row] * dt
    return sound
