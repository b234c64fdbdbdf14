"""Where an entity is, and how that changes."""

from math import atan2, cos, degrees, nan, radians, sin
from typing import Self

from engine import columnar


@columnar
class Transform:
    """A position in pixels, with y down, and an angle in degrees, clockwise from +x.

    Writing to it ignores walls. The change is drawn as a smooth move; `teleport` jumps.
    """

    x: float = 0
    y: float = 0
    angle: float = 0
    # Before this tick, while a window draws. NaN where there is nothing to come from.
    _old_x: float = nan
    _old_y: float = 0
    _old_angle: float = 0

    def angle_to(self, x: float, y: float) -> float:
        """The angle, from -180 to 180, in which a point lies from here."""
        return degrees(atan2(y - self.y, x - self.x))


@columnar
class Velocity:
    """Pixels a second, and `spin` in degrees a second."""

    __needs__ = (Transform,)

    x: float = 0
    y: float = 0
    spin: float = 0

    @classmethod
    def along(cls, angle: float, speed: float, spin: float = 0) -> Self:
        """The velocity of this speed in the direction of an angle."""
        return cls(speed * cos(radians(angle)), speed * sin(radians(angle)), spin)
