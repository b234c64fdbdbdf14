"""The component of an entity that finds its own way."""

from math import inf, isfinite, nan

import numpy as np

from engine import EngineError, Entity, columnar
from plugins.movement import Transform

Point = tuple[float, float]


@columnar
class Navigate:
    """Go round the walls to `target`, an entity or a point, by writing this entity's `Velocity`.

    The entity's `Collider` gives its size. It stands still while there is no way to the target.
    """

    __needs__ = (Transform,)

    target: Entity | Point
    speed: float
    """Pixels a second."""

    # The point that it is heading for (NaN if there is no way), which corner of the roadmap that
    # is (negative for none), and the length of the path from there on.
    _way_x: float = nan
    _way_y: float = 0
    _corner: int = -1
    _beyond: float = 0
    # Where the target was in the previous tick, and where the shared search assumes that it is.
    _seen_x: float = nan
    _seen_y: float = 0
    _goal_x: float = nan
    _goal_y: float = 0
    # A checksum of the walls for which the way was chosen.
    _walls: int = 0

    def __init__(self, target: Entity | Point, speed: float) -> None:
        self.target = target if isinstance(target, int | np.integer) else target_point(target)
        self.speed = check_speed(speed)


def target_point(target: Point) -> Point:
    """A `Navigate.target` that is not an entity, as a tuple of floats."""
    return as_point(target, "Navigate.target", "an entity or a finite point (x, y)")


def as_point(value: Point, name: str, wanted: str = "a finite point (x, y)") -> Point:
    """Any pair of finite numbers as a tuple of floats. `name` and `wanted` are for the error."""
    try:
        x, y = value
        if isfinite(x) and isfinite(y):
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise EngineError(f"cannot find a path: {name} is {value!r}; give {wanted}")


def check_speed(speed: float) -> float:
    if not 0 <= speed < inf:
        raise EngineError(f"Navigate.speed is {speed}; give a finite number, 0 or more")
    return speed
