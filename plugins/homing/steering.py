"""Turning each missile towards its target."""

from math import atan2, cos, isnan, pi, sin, sqrt

import numpy as np

from engine import Time, World, kernel
from plugins.homing.components import Homing, check_limits
from plugins.homing.swarm import NEAR, Ints, Swarm, Tracker

RADIAN = 180 / pi
DRIFT_SECONDS = 0.1
"""A target without a `Velocity` has its motion averaged over this long, as a mouse moves in jerks."""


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
    for row in rows.view(np.uint64):
        target, speed, limit = s.target_row[row], s.speed[row], s.turn_rate[row] * dt
        sound &= (speed >= 0) & (s.hit_radius[row] >= 0) & (not limit < 0)
        s.spin[row] = 0
        if target < 0:
            s.vx[row], s.vy[row] = _along(s.angle[row], speed)
            continue

        dx, dy = s.x[target] - s.x[row], s.y[target] - s.y[row]
        distance = sqrt(dx * dx + dy * dy)
        in_reach = distance <= speed * dt + s.hit_radius[row] + NEAR
        if in_reach:
            # End the tick on the target, wherever it is going, and never beyond it.
            target_vx, target_vy = _velocity_of(s, target)
            dx, dy = dx + target_vx * dt, dy + target_vy * dt
            distance = sqrt(dx * dx + dy * dy)
            speed = min(speed, distance / dt)
        else:
            s.arrived[row] = False
            if s.lead[row]:
                target_vx, target_vy = _estimate_velocity(s, row, target, dt)
                dx, dy = _intercept(dx, dy, distance, speed, target_vx, target_vy)
        s.from_x[row], s.from_y[row] = s.x[row], s.y[row]
        s.seen_x[row], s.seen_y[row] = s.x[target], s.y[target]
        if distance <= NEAR:
            s.vx[row] = s.vy[row] = 0
            continue

        heading = atan2(dy, dx) * RADIAN
        turn = _wrapped(heading - s.angle[row])
        limited = abs(turn) > limit  # never, when the limit is NaN for None
        if limited:
            heading = _wrapped(s.angle[row] + (limit if turn > 0 else -limit))
        s.angle[row] = heading
        if limited and not in_reach:
            s.vx[row], s.vy[row] = _along(heading, speed)
        else:
            s.vx[row], s.vy[row] = dx * (speed / distance), dy * (speed / distance)
    return sound


def _along(angle: float, length: float) -> tuple[float, float]:
    return cos(angle / RADIAN) * length, sin(angle / RADIAN) * length


def _wrapped(angle: float) -> float:
    """The same direction, from -180 to 180."""
    return angle if -180 <= angle <= 180 else 180 - (180 - angle) % 360


def _velocity_of(s: Swarm, target: int) -> tuple[float, float]:
    # A missile that has arrived only copies its own target's velocity. If that were copied
    # back, two that chase each other would run off together.
    if not s.has_velocity[target] or (s.has_homing[target] and s.arrived[target]):
        return 0.0, 0.0
    return s.vx[target], s.vy[target]


def _estimate_velocity(s: Swarm, row: int, target: int, dt: float) -> tuple[float, float]:
    """The target's `Velocity`, or else how its `Transform` has been changing."""
    if s.has_velocity[target]:
        return s.vx[target], s.vy[target]
    dx, dy = s.x[target] - s.seen_x[row], s.y[target] - s.seen_y[row]
    if isnan(dx) or sqrt(dx * dx + dy * dy) > s.speed[row] * max(dt, DRIFT_SECONDS):
        s.drift_x[row] = s.drift_y[row] = 0  # a first sight or a jump, which tell nothing
    else:
        weight = min(1.0, dt / DRIFT_SECONDS)
        s.drift_x[row] += (dx / dt - s.drift_x[row]) * weight
        s.drift_y[row] += (dy / dt - s.drift_y[row]) * weight
    return s.drift_x[row], s.drift_y[row]


def _intercept(
    dx: float, dy: float, distance: float, speed: float, vx: float, vy: float
) -> tuple[float, float]:
    """(dx, dy) turned onto the collision course with a target moving at (vx, vy), if there is one.

    On that course the missile matches the target's speed across the line of sight, and spends
    the rest along it.
    """
    across, away = (dx * vy - dy * vx) / distance, (dx * vx + dy * vy) / distance
    spare = speed * speed - across * across
    if spare <= 0 or sqrt(spare) <= away:
        return dx, dy
    along = sqrt(spare)
    return (dx * along - dy * across) / speed, (dy * along + dx * across) / speed
