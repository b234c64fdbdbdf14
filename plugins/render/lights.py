"""Lighting: the world, but not the HUD, is multiplied by the ambient colour plus all lights."""

from dataclasses import KW_ONLY, dataclass

from engine import columnar
from plugins.movement import Transform
from plugins.render.colors import Color, rgba


@dataclass
class Ambient:
    """A resource: the light that falls everywhere. Without it the world is fully lit."""

    color: Color = "white"

    def __post_init__(self) -> None:
        rgba(self.color)


@columnar
class Light:
    """A point light at the entity's `Transform`, which fades to nothing at `radius`."""

    __needs__ = (Transform,)

    radius: float
    color: Color = "white"
    _: KW_ONLY
    shadows: bool = False
    """Whether walls block it."""

    def __post_init__(self) -> None:
        rgba(self.color)
