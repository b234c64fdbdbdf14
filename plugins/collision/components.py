"""The components and events of collision."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from math import nan
from typing import Self, TypeAlias

from engine import EngineError, Entity, columnar
from plugins.movement import Transform

Point: TypeAlias = tuple[float, float]

EXTENT = 1e8
"""Pixels. Walls much farther out than this could not be placed to a millionth of a pixel."""

MIN_SIDE = 0.01
"""The least width or height of a box, in pixels."""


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
    _: KW_ONLY
    one_way: bool = False
    """Whether it stops only what comes from its front: from above, if it runs left to right."""


@columnar
class Solid:
    """A closed outline of walls around the entity's `Transform`, which moves and turns with it.

    It pushes colliders at any speed, and carries the characters that stand on it.
    """

    __needs__ = (Transform,)

    points: tuple[Point, ...]
    """The corners in order, in either direction, relative to the `Transform`."""
    _: KW_ONLY
    one_way: bool = False
    """Whether it has only its upward edges, which stop only what comes from above."""
    # Its pose at the latest sweep. `_old_x` is NaN until the first.
    _old_x: float = nan
    _old_y: float = 0
    _old_angle: float = 0

    def __init__(self, points: Iterable[Sequence[float]], *, one_way: bool = False) -> None:
        self.points, self.one_way = checked_outline(points), one_way

    @classmethod
    def box(cls, width: float, height: float, *, one_way: bool = False) -> Self:
        """A rectangle centred on the `Transform`."""
        _check_sides("Solid", width, height)
        x, y = width / 2, height / 2
        return cls([(-x, -y), (x, -y), (x, y), (-x, y)], one_way=one_way)


@columnar
class Collider:
    """A circle or box at the entity's `Transform`, which its `Velocity` cannot carry past a wall.

    Colliders pass through each other. One whose `touches` names another's `layer` raises a
    `Touch` when they meet; give a tuple for several layers.
    """

    __needs__ = (Transform,)

    radius: float
    """Of a circle. It is 0 for a box."""
    response: Response = Response.SLIDE
    _: KW_ONLY
    layer: str = ""
    touches: str | tuple[str, ...] = ()
    sensor: bool = False
    """Whether it only touches: no wall or solid stops or pushes it."""
    width: float = 0
    """Of a box. It is 0 for a circle, and so is `height`."""
    height: float = 0
    # This tick's move, from just before `move` until it is swept. `_start_x` is NaN otherwise.
    _start_x: float = nan
    _start_y: float = 0
    _goal_x: float = 0
    _goal_y: float = 0

    def __post_init__(self) -> None:
        if not is_valid_size(self.radius, self.width, self.height):
            raise size_error("a Collider", self.radius, self.width, self.height)

    @classmethod
    def box(
        cls,
        width: float,
        height: float,
        response: Response = Response.SLIDE,
        *,
        layer: str = "",
        touches: str | tuple[str, ...] = (),
        sensor: bool = False,
    ) -> Self:
        """An upright box centred on the `Transform`, whatever its angle."""
        _check_sides("Collider", width, height)
        return cls(
            0, response, layer=layer, touches=touches, sensor=sensor, width=width, height=height
        )


@dataclass(frozen=True)
class WallHit:
    """A wall stopped, turned or pushed a collider in this tick."""

    entity: Entity
    wall: Entity
    point: Point
    """On the wall's surface."""
    normal: Point
    """Of length 1, from the wall towards the collider."""


@dataclass(frozen=True)
class Crushed:
    """In this tick a collider had no room between a moving wall or solid and another wall."""

    entity: Entity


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


def is_valid_size(radius: float, width: float, height: float) -> bool:
    """Whether these fields of a `Collider` describe either a circle or a box."""
    if width == 0 and height == 0:
        return 0 <= radius <= EXTENT
    return radius == 0 and MIN_SIDE <= width <= EXTENT and MIN_SIDE <= height <= EXTENT


def size_error(name: str, radius: float, width: float, height: float) -> EngineError:
    """The error for a `Collider` that fails `is_valid_size`."""
    if width == 0 and height == 0:
        return EngineError(f"{name} has radius {radius}; give 0 to {EXTENT:,.0f} pixels")
    return EngineError(
        f"{name} has radius {radius}, width {width} and height {height}; a box needs radius 0, "
        f"and sides of {MIN_SIDE} to {EXTENT:,.0f} pixels"
    )


def checked_outline(points: Iterable[Sequence[float]], name: str = "a Solid") -> tuple[Point, ...]:
    """A solid's points as a tuple. Raises an `EngineError` if they are not an outline."""
    try:
        outline = tuple((float(x), float(y)) for x, y in points)
    except (TypeError, ValueError):
        outline = ()
    if len(set(outline)) < 2 or not all(abs(x) <= EXTENT >= abs(y) for x, y in outline):
        raise EngineError(
            f"{name} has the points {points!r}; give two or more different (x, y) pairs, within "
            f"{EXTENT:,.0f} pixels of its Transform"
        )
    return outline


def _check_sides(kind: str, width: float, height: float) -> None:
    if not (MIN_SIDE <= width <= EXTENT and MIN_SIDE <= height <= EXTENT):
        raise EngineError(
            f"a {kind}.box is {width} by {height}; give sides of {MIN_SIDE} to {EXTENT:,.0f} pixels"
        )
