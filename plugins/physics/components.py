"""The `Body` component and the `Gravity` resource."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from engine import AutoResource, EngineError, columnar
from plugins.physics.polygons import MAX_SIZE, MIN_SIZE, Outline, measure

FIELDS = ("points", "radius", "mass", "friction", "elasticity", "upright", "kinematic", "touches")
_RANGES = {"mass": (1e-9, 1e12), "friction": (0, 1e6), "elasticity": (0, 10)}


@columnar
class Body:
    """A rigid body at the entity's `Transform`. Make one with `circle`, `box` or `polygon`.

    pymunk moves it, and keeps its `Transform` and `Velocity` up to date. Any field of the three
    can be written at any time.
    """

    __inexact__ = "rigid bodies"  # pymunk cannot resume from a snapshot to the last bit

    radius: float
    """Of the circle. With `points`, a rounded margin outside them."""
    points: tuple[tuple[float, float], ...] = ()
    """The corners of a convex polygon, in order, relative to the `Transform`."""
    _: KW_ONLY
    mass: float = 1
    friction: float = 0.7
    """Against a wall. Two bodies multiply theirs, and likewise their `elasticity`."""
    elasticity: float = 0
    """The share of its speed that a bounce keeps."""
    upright: bool = False
    """Whether nothing that it meets can turn it."""
    kinematic: bool = False
    """Whether only its own `Velocity` moves it, as with a lift or a paddle."""
    touches: bool = False
    """Whether it raises `Touch` and `TouchEnded` with each body and wall that it meets."""

    def __post_init__(self) -> None:
        validate(self, "a Body")

    @classmethod
    def circle(cls, radius: float, **fields: Any) -> Self:
        """A disc around the `Transform`."""
        return cls(radius, **fields)

    @classmethod
    def box(cls, width: float, height: float, **fields: Any) -> Self:
        """A rectangle with its middle at the `Transform`."""
        if not (MIN_SIZE <= width <= MAX_SIZE and MIN_SIZE <= height <= MAX_SIZE):
            raise EngineError(
                f"a box is {width} by {height}; give each side {MIN_SIZE} to {MAX_SIZE:,.0f} pixels"
            )
        x, y = width / 2, height / 2
        return cls.polygon([(-x, -y), (x, -y), (x, y), (-x, y)], **fields)

    @classmethod
    def polygon(cls, points: Iterable[Sequence[float]], radius: float = 0, **fields: Any) -> Self:
        """A convex polygon. It turns about its centroid, wherever the `Transform` is."""
        try:
            outline: Outline = tuple((float(x), float(y)) for x, y in points)
        except (TypeError, ValueError):
            outline = ()
        if not outline:
            raise EngineError(f"a Body's points are {points!r}; give three or more (x, y) pairs")
        return cls(radius, outline, **fields)


@dataclass
class Gravity(AutoResource):
    """The acceleration of every `Body`, in pixels a second squared. There is none at first."""

    x: float = 0
    y: float = 0


def validate(body: Body, name: str) -> None:
    """Refuse what would make pymunk abort the process, or fill the space with NaN."""
    ranges = {"radius": (0 if body.points else MIN_SIZE, MAX_SIZE), **_RANGES}
    for field, (low, high) in ranges.items():
        if not low <= (value := getattr(body, field)) <= high:
            hint = ", or kinematic=True for one that nothing can push" if field == "mass" else ""
            raise EngineError(f"{name} has {field} {value}; give {low:g} to {high:g}{hint}")
    if body.points and not measure(body.points).inner:
        raise EngineError(
            f"{name} has the points {body.points}; give the corners of a convex polygon, in "
            "order and not in one line (for a hollow shape, join several bodies)"
        )
