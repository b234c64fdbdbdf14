"""Values part of the way between two others."""

from collections.abc import Callable
from enum import Enum, auto
from numbers import Real
from typing import Any

from engine import EngineError, suggest


class Blend(Enum):
    """The kinds of value that can be interpolated."""

    NUMBER = auto()
    WHOLE_NUMBER = auto()
    POINT = auto()
    COLOR = auto()

    def mix(self, start: Any, goal: Any, part: float) -> Any:
        """The value that lies `part` of the way from `start` to `goal`."""
        return _MIXERS[self](start, goal, part)


def blend_of(component: object, name: str, goal: Any) -> Blend:
    """How to take this field from its value to `goal`. Refuses a field that cannot be tweened."""
    field = f"{type(component).__name__}.{name}"
    if not hasattr(component, name):
        known = [each for each in dir(component) if not each.startswith("_")]
        raise EngineError(f"there is no {field} to tween{suggest(name, known)}")
    start = getattr(component, name)
    if isinstance(start, Real) and isinstance(goal, Real):
        declared = getattr(component, "__dataclass_fields__", {}).get(name)
        return Blend.WHOLE_NUMBER if declared and declared.type in (int, "int") else Blend.NUMBER
    if name.endswith(("color", "colour", "tint")) and _is_color(start) and _is_color(goal):
        return Blend.COLOR
    if _is_point(start) and _is_point(goal) and len(start) == len(goal):
        return Blend.POINT
    raise EngineError(
        f"cannot tween {field} from {start!r} to {goal!r}; "
        "both must be numbers, tuples of as many numbers, or colours"
    )


def _is_point(value: object) -> bool:
    return isinstance(value, tuple) and all(isinstance(each, Real) for each in value)


def _is_color(value: Any) -> bool:
    from pygame import Color

    try:
        Color(value)
    except (TypeError, ValueError):
        return False
    return True


def _number(start: float, goal: float, part: float) -> float:
    return start + (goal - start) * part


def _whole_number(start: int, goal: int, part: float) -> int:
    return round(_number(start, goal, part))


def _point(start: tuple[float, ...], goal: tuple[float, ...], part: float) -> tuple[float, ...]:
    return tuple(_number(a, b, part) for a, b in zip(start, goal, strict=True))


def _color(start: Any, goal: Any, part: float) -> tuple[int, ...]:
    from pygame import Color

    mixed = tuple(Color(start).lerp(goal, min(max(part, 0), 1)))
    return mixed[:3] if mixed[3] == 255 else mixed


_MIXERS: dict[Blend, Callable[[Any, Any, float], Any]] = {
    Blend.NUMBER: _number,
    Blend.WHOLE_NUMBER: _whole_number,
    Blend.POINT: _point,
    Blend.COLOR: _color,
}
