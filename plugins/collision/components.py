"""Walls, the circles that meet them, and the events that tell of it."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from math import nan
from typing import TypeAlias

from engine import EngineError, Entity, columnar
from plugins.movement import Transform

Point: TypeAlias = tuple[float, float]

EXTENT = 1e8
"""Pixels. Walls much farther out than this could not be placed to a millionth of a pixel."""


class Response(Enum):
    """What a collider does when its move meets a wall."""

    SLIDE = auto()
    """Go on along the wall."""
    STOP = auto()
    """Halt at the contact."""
    BLOCK = auto()
    """Refuse the tick's whole move."""
    BOUNCE = auto()
    """Reflect, and spend the rest of the move. Only this one changes `Velocity`."""


@columnar
class Wall:
    """A line between two points of the world, `width` pixels thick, with round ends.

    It needs no `Transform`. Write to its fields to move it.
    """

    x1: float
    y1: float
    x2: float
    y2: float
    width: float = 0


@columnar
class Collider:
    """A circle round the entity's `Transform`, which its `Velocity` cannot carry through a wall.

    Colliders pass through each other. One whose `touches` names another's `layer` raises a
    `Touch` when they meet; give a tuple for several layers.
    """

    __needs__ = (Transform,)

    radius: float
    response: Response = Response.SLIDE
    _: KW_ONLY
    layer: str = ""
    touches: str | tuple[str, ...] = ()
    # This tick's move, from just before `move` until it is swept. `_start_x` is NaN otherwise.
    _start_x: float = nan
    _start_y: float = 0
    _goal_x: float = 0
    _goal_y: float = 0

    def __post_init__(self) -> None:
        if not 0 <= self.radius <= EXTENT:
            raise EngineError(
                f"a Collider's radius is {self.radius}; give 0 to {EXTENT:,.0f} pixels"
            )


@dataclass(frozen=True)
class WallHit:
    """A wall stopped, turned or pushed out a collider in this tick."""

    entity: Entity
    wall: Entity
    point: Point
    """On the wall's surface."""
    normal: Point
    """Of length 1, from the wall towards the collider."""


@dataclass(frozen=True)
class Touch:
    """Two entities began to touch. `entity` is the one that asked, or the older if both did."""

    entity: Entity
    other: Entity


@dataclass(frozen=True)
class TouchEnded:
    """The two entities of an earlier `Touch` have parted, or one of them is gone."""

    entity: Entity
    other: Entity
