"""Moving an entity with the arrows, WASD or a gamepad."""

from dataclasses import KW_ONLY, dataclass, field

from engine import Input, Players, Query
from plugins.input.bindings import Bindings, binding_strength, listed, within_unit_circle
from plugins.movement import Velocity

_DEFAULTS = {
    "left": ("left", "a", "pad_left", "pad_left_x-"),
    "right": ("right", "d", "pad_right", "pad_left_x+"),
    "up": ("up", "w", "pad_up", "pad_left_y-"),
    "down": ("down", "s", "pad_down", "pad_left_y+"),
}
"""As `state()` and replays hold them. Their letters stand for places: see `_PHYSICAL`."""
_PHYSICAL = {
    direction: tuple(f"key_{name}" if len(name) == 1 else name for name in names)
    for direction, names in _DEFAULTS.items()
}


@dataclass
class KeyMovement:
    """Sets the entity's `Velocity` each tick, to `speed` at most, in pixels a second.

    Each direction takes bindings as `Actions` does. The defaults use the keys in the place of
    WASD on any layout. With `up=(), down=()` the y part of the velocity is left alone, to gravity
    for instance, and likewise for x. With a `player`, only that player's input counts.
    """

    __needs__ = (Velocity,)

    speed: float = 200
    _: KW_ONLY
    left: Bindings = _DEFAULTS["left"]
    right: Bindings = _DEFAULTS["right"]
    up: Bindings = _DEFAULTS["up"]
    down: Bindings = _DEFAULTS["down"]
    player: int | None = None
    _defaulted: tuple[str, ...] = field(default=(), init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._defaulted = tuple(d for d, names in _DEFAULTS.items() if getattr(self, d) is names)
        self.left, self.right = listed(self.left), listed(self.right)
        self.up, self.down = listed(self.up), listed(self.down)
        if self.player is not None:
            Players(Input())[self.player]  # refuses a number that is no player's

    def direction(self, keys: Input) -> tuple[float, float]:
        """Where these keys point, as a vector no longer than 1."""
        left, right, up, down = (self._strength(direction, keys) for direction in _DEFAULTS)
        return within_unit_circle(right - left, down - up)

    def _strength(self, direction: str, keys: Input) -> float:
        bindings = getattr(self, direction)
        if direction in self._defaulted and bindings == _DEFAULTS[direction]:
            bindings = _PHYSICAL[direction]
        return binding_strength(bindings, keys)


def drive_by_keys(driven: Query[KeyMovement, Velocity], keys: Input) -> None:
    """Set each driven velocity from its keys."""
    for control, velocity in driven:
        own = keys if control.player is None else Players(keys)[control.player]
        x, y = control.direction(own)
        if control.left or control.right:
            velocity.x = x * control.speed
        if control.up or control.down:
            velocity.y = y * control.speed
