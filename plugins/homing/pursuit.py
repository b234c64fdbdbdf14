"""The geometry of a chase, as pure functions that are compiled with the kernels."""

from math import asin, atan2, cos, isnan, pi, sin, sqrt

Pair = tuple[float, float]
Heading = tuple[float, float, float]
"""An angle in degrees, with its cosine and sine, so that a turn seldom has to work them out."""

RADIAN = 180 / pi
DRIFT_SECONDS = 0.1
"""How long the motion of a target with no `Velocity` is averaged over, since a mouse is jerky."""


def facing(angle: float) -> Heading:
    """The heading at this angle."""
    return angle, cos(angle / RADIAN), sin(angle / RADIAN)


def turned(heading: Heading, x: float, y: float, limit: Heading) -> Heading:
    """`heading` turned to the unit vector (x, y), the short way round and by `limit` at most."""
    angle, face_x, face_y = heading
    most, most_cos, most_sin = limit
    ahead, right = face_x * x + face_y * y, face_x * y - face_y * x
    if most < 180 and ahead < most_cos:
        side = 1.0 if right >= 0 else -1.0
        angle += side * most
        x = face_x * most_cos - face_y * side * most_sin
        y = face_y * most_cos + face_x * side * most_sin
    elif most < 30:  # asin is exact enough for a small turn, and takes far less time than atan2
        angle += asin(right) * RADIAN
    else:
        angle = atan2(y, x) * RADIAN
    return angle if -180 <= angle <= 180 else 180 - (180 - angle) % 360, x, y


def intercept(dx: float, dy: float, distance: float, speed: float, velocity: Pair) -> Pair:
    """The line of sight, turned onto the collision course with a moving target if there is one.

    On that course a missile matches the target's speed across the line of sight, and spends
    the rest along it.
    """
    vx, vy = velocity
    across, away = (dx * vy - dy * vx) / distance, (dx * vx + dy * vy) / distance
    spare = speed * speed - across * across
    if spare <= 0 or sqrt(spare) <= away:
        return dx, dy
    along = sqrt(spare)
    return (dx * along - dy * across) / speed, (dy * along + dx * across) / speed


def averaged(drift: Pair, moved: Pair, speed: float, dt: float) -> Pair:
    """A target's estimated velocity, after it has moved so far in one more tick."""
    dx, dy = moved
    if isnan(dx) or sqrt(dx * dx + dy * dy) > speed * max(dt, DRIFT_SECONDS):
        return 0.0, 0.0  # a first sight or a jump, which say nothing of where it goes next
    weight = min(1.0, dt / DRIFT_SECONDS)
    return drift[0] + (dx / dt - drift[0]) * weight, drift[1] + (dy / dt - drift[1]) * weight


def could_meet(before: Pair, after: Pair, reach: float, radius: float) -> bool:
    """Whether a missile could come within `radius` of a target at some moment of a tick.

    The target goes from `before` to `after`, measured from where the missile starts. A part `t`
    through the tick the missile covers `radius + reach * t`, which makes a quadratic in `t`.
    """
    x, y = before
    dx, dy = after[0] - x, after[1] - y
    a = dx * dx + dy * dy - reach * reach
    b = x * dx + y * dy - radius * reach
    c = x * x + y * y - radius * radius
    return c <= 0 or a + 2 * b + c <= 0 or (0 < -b < a and a * c <= b * b)
