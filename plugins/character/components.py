"""The `Character` component and its events."""

from dataclasses import KW_ONLY, dataclass
from math import inf

from engine import EngineError, Entity, columnar
from plugins.collision import Collider
from plugins.movement import Velocity

MAX_SLOPE = 89
"""Degrees. A character keeps its horizontal speed, which on a vertical slope is impossible."""


@columnar
class Character:
    """A side-view walker, on an entity with a `Transform`, a `Velocity` and a `Collider`.

    Write its intent to `move`, `jump` and `drop`, or add `CharacterKeys`. Any setting can be
    changed at any time, and so can the `Velocity`: an upward one leaves the ground.
    """

    __needs__ = (Velocity, Collider)

    speed: float = 200
    """Horizontal pixels a second, on slopes too."""
    jump_height: float = 64
    """Pixels that a held jump rises."""
    _: KW_ONLY
    gravity: float = 1800
    max_fall: float = 900
    """The greatest downward speed."""
    acceleration: float | None = None
    """Horizontal, in pixels a second squared. With None it reaches `speed` at once."""
    max_slope: float = 50
    """The steepest ground, in degrees."""
    step: float = 4
    """The highest ledge that it walks up, in pixels."""
    coyote: float = 0.1
    """Seconds after walking off a ledge in which it can still jump."""
    buffer: float = 0.1
    """Seconds before landing in which a press of jump still counts."""

    move: float = 0
    """From -1 for left to 1 for right."""
    jump: bool = False
    """A jump begins when this turns true, and is cut short when it turns false on the way up."""
    drop: bool = False
    """Whether it falls through one-way walls."""

    on_ground: bool = False
    ground: Entity | None = None
    """The entity of the wall or solid that it stands on."""
    on_wall: bool = False
    """Whether something too steep to walk on was in its way in the latest tick."""
    on_ceiling: bool = False

    _ground_id: int = 0  # `ground` for kernels, with 0 for None
    _jump_was_held: bool = False
    _jump_allowed: bool = False
    _jumping: bool = False  # on the way up in a jump that can still be cut short
    _since_press: float = inf  # seconds
    _since_ground: float = inf  # seconds
    _gravity_due: float = 0  # the half of this tick's gain in speed that comes after the move

    def __post_init__(self) -> None:
        check_settings(self, "a Character")

    def allow_jump(self) -> None:
        """Let it jump as if it had just left the ground: for a double, wall or ladder jump."""
        self._jump_allowed = True


@dataclass(frozen=True)
class Jumped:
    """A character began a jump."""

    entity: Entity


@dataclass(frozen=True)
class Landed:
    """A character came down on the ground, falling at `speed` pixels a second."""

    entity: Entity
    speed: float


def check_settings(character: Character, name: str) -> None:
    """Raise an `EngineError` for the first field that is out of range."""
    for field in ("speed", "jump_height", "gravity", "step"):
        if not 0 <= (value := getattr(character, field)) < inf:
            raise EngineError(f"{name} has {field} {value}; give a finite number, 0 or more")
    for field in ("max_fall", "acceleration", "coyote", "buffer"):
        if (value := getattr(character, field)) is not None and not value >= 0:
            raise EngineError(f"{name} has {field} {value}; give 0 or more")
    if not 0 <= character.max_slope <= MAX_SLOPE:
        raise EngineError(
            f"{name} has max_slope {character.max_slope}; give 0 to {MAX_SLOPE} degrees"
        )
    if not abs(character.move) <= inf:
        raise EngineError(f"{name} has move {character.move}; give -1 to 1")
