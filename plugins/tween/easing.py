"""Curves from (0, 0) to (1, 1) that shape a change in time."""

import math
from collections.abc import Callable
from enum import Enum, auto


class Ease(Enum):
    """`IN` starts gently, `OUT` ends gently, and `IN_OUT` does both. Call one with 0 to 1."""

    LINEAR = auto()
    IN_QUAD = auto()
    OUT_QUAD = auto()
    IN_OUT_QUAD = auto()
    IN_CUBIC = auto()
    OUT_CUBIC = auto()
    IN_OUT_CUBIC = auto()
    IN_SINE = auto()
    OUT_SINE = auto()
    IN_OUT_SINE = auto()
    IN_BACK = auto()
    OUT_BACK = auto()
    IN_OUT_BACK = auto()
    IN_ELASTIC = auto()
    OUT_ELASTIC = auto()
    IN_OUT_ELASTIC = auto()
    IN_BOUNCE = auto()
    OUT_BOUNCE = auto()
    IN_OUT_BOUNCE = auto()

    def __call__(self, t: float) -> float:
        """How much of the change is made when the fraction `t` of its time has passed."""
        if not 0 < t < 1:
            return float(t >= 1)
        ends, _, shape = self.name.rpartition("_")
        curve = _EASE_IN[shape]
        if ends == "OUT":
            return 1 - curve(1 - t)
        if ends == "IN_OUT":
            return curve(2 * t) / 2 if t < 0.5 else 1 - curve(2 - 2 * t) / 2
        return curve(t)


def _bounce(t: float) -> float:
    """A ball that keeps half its speed at each of three bounces, filmed backwards."""
    since_drop = (1 - t) * 2.75
    hops = ((0, 1), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125))  # when it peaks; half its duration
    return max(half * half - (since_drop - peak) ** 2 for peak, half in hops)


_EASE_IN: dict[str, Callable[[float], float]] = {
    "LINEAR": lambda t: t,
    "QUAD": lambda t: t * t,
    "CUBIC": lambda t: t * t * t,
    "SINE": lambda t: 1 - math.cos(t * math.pi / 2),
    "BACK": lambda t: t * t * (t + 1.70158 * (t - 1)),  # the constant makes it overshoot by 10%
    "ELASTIC": lambda t: math.exp2(10 * (t - 1)) * math.cos((t - 1) * math.tau / 0.3),
    "BOUNCE": _bounce,
}
