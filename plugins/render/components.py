"""What an entity looks like.

Each component has a `layer` (higher is on top) and `hud`, which puts it in screen pixels above the
world.
"""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from math import cos, radians, sin
from pathlib import Path
from typing import Any, Self

from engine import EngineError, columnar
from plugins.movement import Transform
from plugins.render.colors import Color, rgba
from plugins.render.sprites.images import Image

BLENDS = ("normal", "add", "multiply")


@columnar
class Sprite:
    """An image at the entity's `Transform`, turned by its angle."""

    __needs__ = (Transform,)

    image: Image
    """An asset's name, a path, a surface that will not be drawn on again, or a file per frame."""
    anchor: tuple[float, float] = (0.5, 0.5)
    """The point of the image, as a fraction of it, that stays on the entity's position."""
    _: KW_ONLY
    scale: float = 1
    flip_x: bool = False
    flip_y: bool = False
    tint: Color = "white"
    """Multiplies the image's colours."""
    opacity: float = 1
    grid: tuple[int, int] = (1, 1)
    """For a sprite sheet, its columns and rows of frames."""
    frame: int = 0
    """Counted from 0, row by row."""
    smooth: bool = True
    """False scales with hard edges, for pixel art."""
    layer: float = 0
    hud: bool = False
    blend: str = "normal"
    """How it combines with what is under it: "normal", "add" (glows) or "multiply" (darkens)."""
    area: tuple[int, int, int, int] | None = None
    """The left, top, width and height of the part of the image to use. `grid` divides that."""
    margin: int = 0
    """Pixels between the edge of a sheet and its frames."""
    spacing: int = 0
    """Pixels between two frames of a sheet."""
    scale_x: float = 1
    scale_y: float = 1
    """These two multiply `scale`, to squash and stretch."""
    flash: float = 0
    """From 0 to 1, how far the tinted colours are mixed towards white."""

    def __post_init__(self) -> None:
        rgba(self.tint)
        checked_anchor(self.anchor)
        if self.grid != (1, 1) and (
            not is_pair(self.grid) or any(count < 1 or count % 1 for count in self.grid)
        ):
            raise EngineError(f"a Sprite's grid is {self.grid!r}; give (columns, rows), as (8, 1)")
        if self.blend != "normal":
            blend_index(self.blend)


def _accepting_lists(field: property) -> property:
    """A column's values must be hashable, so a list of files is kept as a tuple."""
    write = field.__set__
    return field.setter(lambda self, new: write(self, tuple(new) if type(new) is list else new))


Sprite.image = _accepting_lists(vars(Sprite)["image"])  # type: ignore[assignment]


@columnar
class Circle:
    """A disc around the entity's `Transform`, or a ring `outline` pixels thick inside its edge."""

    __needs__ = (Transform,)

    radius: float
    color: Color = "white"
    outline: float = 0
    _: KW_ONLY
    opacity: float = 1
    layer: float = 0
    hud: bool = False

    def __post_init__(self) -> None:
        rgba(self.color)


@columnar
class Rectangle:
    """A box at the entity's `Transform`, filled unless it has an `outline`."""

    __needs__ = (Transform,)

    width: float
    height: float
    color: Color = "white"
    outline: float = 0
    _: KW_ONLY
    corner: float = 0
    """The radius of its corners."""
    anchor: tuple[float, float] = (0.5, 0.5)
    opacity: float = 1
    layer: float = 0
    hud: bool = False

    def __post_init__(self) -> None:
        rgba(self.color)
        checked_anchor(self.anchor)


@columnar
class Polygon:
    """A shape with corners relative to the entity's `Transform`, filled unless outlined."""

    __needs__ = (Transform,)

    points: tuple[tuple[float, float], ...]
    color: Color = "white"
    outline: float = 0
    opacity: float = 1
    layer: float = 0
    hud: bool = False

    def __init__(
        self,
        points: Iterable[Sequence[float]],
        color: Color = "white",
        outline: float = 0,
        *,
        opacity: float = 1,
        layer: float = 0,
        hud: bool = False,
    ) -> None:
        self.points = checked_points(points)
        self.color, self.outline, self.opacity = color, outline, opacity
        self.layer, self.hud = layer, hud
        rgba(color)

    @classmethod
    def regular(cls, sides: int, radius: float, angle: float = 0, **style: Any) -> Self:
        """One with equal sides, and its first corner at `angle`."""
        turns = (radians(angle + 360 * corner / sides) for corner in range(sides))
        return cls([(radius * cos(turn), radius * sin(turn)) for turn in turns], **style)


@columnar
class Line:
    """A stroke with round ends. If the entity has a `Transform`, the ends are relative to it."""

    x1: float
    y1: float
    x2: float
    y2: float
    color: Color = "white"
    width: float = 1
    _: KW_ONLY
    opacity: float = 1
    layer: float = 0
    hud: bool = False

    def __post_init__(self) -> None:
        rgba(self.color)


@dataclass(slots=True)
class Text:
    """One or more lines of text. Without a `Transform` it is on the HUD, at `at`."""

    text: str = ""
    at: tuple[float, float] = (0, 0)
    """A place on the screen, or with a `Transform` an offset from it."""
    _: KW_ONLY
    size: float = 24
    color: Color = "white"
    anchor: tuple[float, float] | None = None
    """By default the top left, or with a `Transform` the middle. Lines align the same way."""
    font: str | Path | None = None
    """A TrueType or OpenType asset."""
    wrap: float = 0
    """If above 0, the width at which lines break."""
    opacity: float = 1
    layer: float = 0
    hud: bool = False

    def __post_init__(self) -> None:
        rgba(self.color)
        checked_anchor(self.anchor or (0, 0))
        if not is_pair(self.at):
            raise EngineError(f"a Text is at {self.at!r}; write Text('Hi', at=(x, y), size=24)")


@dataclass(init=False)
class YSort:
    """A resource: in these layers, an entity lower on the map is drawn over one higher up.

    Entities are compared by the `y` of their `Transform`, so anchor sprites at their feet.
    """

    layers: tuple[float, ...]

    def __init__(self, *layers: float) -> None:
        if not all(isinstance(layer, int | float) for layer in layers):
            raise EngineError(f"YSort got {layers!r}; give layer numbers, as in YSort(0, 2)")
        self.layers = layers or (0,)


def blend_index(blend: str) -> int:
    """The position of a blend mode in `BLENDS`."""
    if blend not in BLENDS:
        raise EngineError(f"the blend mode is {blend!r}; give 'normal', 'add' or 'multiply'")
    return BLENDS.index(blend)


def is_pair(value: Any) -> bool:
    """Whether it holds two items, and is no string."""
    return hasattr(value, "__len__") and not isinstance(value, str) and len(value) == 2


def checked_points(points: Iterable[Sequence[float]]) -> tuple[tuple[float, float], ...]:
    """The corners of a polygon."""
    corners = list(points)
    if len(corners) < 3 or not all(map(is_pair, corners)):
        raise EngineError(f"a Polygon needs three or more (x, y) points, not {corners}")
    return tuple((float(x), float(y)) for x, y in corners)


def checked_anchor(anchor: tuple[float, float]) -> tuple[float, float]:
    if not is_pair(anchor):
        raise EngineError(
            f"the anchor is {anchor!r}; give two fractions, such as (0, 0) for the top left "
            "or (0.5, 0.5) for the middle"
        )
    return anchor
