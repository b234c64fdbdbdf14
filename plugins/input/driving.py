"""Moving an entity with the arrows, WASD or a gamepad."""

from dataclasses import KW_ONLY, dataclass

from engine import Input, Query
from plugins.input.bindings import Bindings, listed, parse, within_unit_circle
from plugins.movement import Velocity


@dataclass
class KeyMovement:
    """Sets the entity's `Velocity` each tick, to `speed` at most, in pixels a second.

    Each direction takes bindings as `Actions` does. With `up=(), down=()` the y part of the
    velocity is left alone, to gravity for instance, and likewise for x.
    """

    __needs__ = (Velocity,)

    speed: float = 200
    _: KW_ONLY
    left: Bindings = ("left", "a", "pad_left", "pad_left_x-")
    right: Bindings = ("right", "d", "pad_right", "pad_left_x+")
    up: Bindings = ("up", "w", "pad_up", "pad_left_y-")
    down: Bindings = ("down", "s", "pad_down", "pad_left_y+")

    def __post_init__(self) -> None:
        self.left, self.right = listed(self.left), listed(self.right)
        self.up, self.down = listed(self.up), listed(self.down)


def drive_by_keys(driven: Query[KeyMovement, Velocity], keys: Input) -> None:
    """Point each driven velocity the way that its keys say."""
    for control, velocity in driven:
        x, y = within_unit_circle(
            _strength(control.right, keys) - _strength(control.left, keys),
            _strength(control.down, keys) - _strength(control.up, keys),
        )
        if control.left or control.right:
            velocity.x = x * control.speed
        if control.up or control.down:
            velocity.y = y * control.speed


def _strength(bindings: Bindings, keys: Input) -> float:
    return max([parse(name).strength(keys) for name in listed(bindings)], default=0.0)
