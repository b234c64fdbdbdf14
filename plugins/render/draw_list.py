"""The draw list: one frame as arrays. Gathering makes it, and a back end draws it.

A batch has one row for each thing. Positions and sizes are in world pixels, or in screen pixels
where `hud` is set; angles are degrees clockwise; colours are four channels from 0 to 255, not
premultiplied. Nothing here is changed once it is made. Gathering hands over the same `Shapes` and
`SpriteStyles` objects for as long as they stay true, so a back end can keep what it derives.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pygame import Surface

from plugins.render.arrays import Flags, Floats, Ints
from plugins.render.colors import Rgba
from plugins.render.sprites.images import Source
from plugins.render.view import ViewTransform

Depths: TypeAlias = NDArray[np.complex128]
"""Draw order, as layer + order * 1j: NumPy sorts complex numbers by one part, then the other."""

Points: TypeAlias = tuple[tuple[float, float], ...]

NORMAL, ADD, MULTIPLY = range(3)
"""The blend modes, in the order of `components.BLENDS`."""

MAX_REACH = 1e8
"""Pixels from its position past which a thing is not drawn: coordinates could overflow."""

_HUD = 2.0**40
"""Added to the layers of the HUD."""
UNDER_HUD = complex(_HUD / 2)
"""A depth above the whole world and below the whole HUD."""


def depths(layer: Any, hud: Any, order: Any) -> Depths:
    """The depth of each thing."""
    found = np.empty(np.shape(layer), complex)
    found.real = np.fmin(np.fmax(layer, -_HUD / 4), _HUD / 4) + hud * _HUD
    found.imag = order
    return found


@dataclass(eq=False, repr=False, kw_only=True)
class SpriteStyles:
    """How a batch of images looks, apart from where they are."""

    sources: list[Source]
    image: Ints
    """An index into `sources`."""
    area: Ints
    """The left, top, width and height of the part of the source to show."""
    size: Floats
    anchor: Floats
    """The point on the position, as fractions of the image as drawn, that is, after flipping."""
    flip: Flags
    tint: Ints
    flash: Floats
    smooth: Flags
    blend: Ints
    hud: Flags
    tiled: bool = False
    """Whether the images are meant to abut, so that a turned camera must open no gaps."""

    @cached_property
    def reach(self) -> Floats:
        """From the anchor to the farthest corner. NaN if there is nothing to see."""
        width, height = (np.maximum(self.anchor, 1 - self.anchor) * self.size).T
        shows = (np.minimum(*self.size.T) > 0) & (np.minimum(*self.area.T[2:]) > 0)
        return np.where(shows & (self.tint[:, 3] > 0), np.sqrt(width**2 + height**2), np.nan)


class Sprites(NamedTuple):
    """Images: those of sprites, of texts and of the pen."""

    styles: SpriteStyles
    x: Floats
    y: Floats
    angle: Floats
    depth: Depths


@dataclass(eq=False, repr=False, kw_only=True)
class Shapes:
    """Base of the batches of anti-aliased shapes."""

    x: Floats
    y: Floats
    angle: Floats
    depth: Depths
    hud: Flags
    color: Ints
    outline: Floats
    """If above 0, only a rim this thick is drawn, inside the edge."""
    retained: bool = False
    """Whether this same batch is likely to come again in the next frame."""
    rough: bool = False
    """Whether they all change in every frame, so that speed counts for more than exactness."""


@dataclass(eq=False, repr=False, kw_only=True)
class Circles(Shapes):
    radius: Floats


@dataclass(eq=False, repr=False, kw_only=True)
class Rectangles(Shapes):
    width: Floats
    height: Floats
    anchor: Floats
    corner: Floats


@dataclass(eq=False, repr=False, kw_only=True)
class Polygons(Shapes):
    outlines: list[Points]
    """The corners of each different polygon. An unused one is empty."""
    which: Ints


@dataclass(eq=False, repr=False, kw_only=True)
class Lines(Shapes):
    """Strokes with round ends, from (x, y). They have no angle or outline."""

    end_x: Floats
    end_y: Floats
    width: Floats


class Painting(NamedTuple):
    """Pygame code to call with the frame's surface."""

    depth: complex
    paint: Callable[[Surface], object]


class PointLight(NamedTuple):
    """A light in screen pixels. At a distance d it gives color * (1 - (d / radius)**2)**2."""

    x: float
    y: float
    radius: float
    color: tuple[float, float, float]
    shadows: Floats | None
    """Convex polygons that it does not reach, as [polygon, corner, x or y]."""


class Lighting(NamedTuple):
    """What the frame is multiplied by at the depth `UNDER_HUD`."""

    ambient: Rgba
    lights: list[PointLight]


class Effect(NamedTuple):
    """A user's fragment shader over the finished frame."""

    path: Path
    source: str
    uniforms: Mapping[str, object]
    seconds: float


@dataclass(eq=False, repr=False)
class DrawList:
    """One frame. Of things at the same depth, shapes go under sprites, each in list order."""

    view: ViewTransform
    overlay: bool = False
    """Whether it adds to a frame that is already drawn, whose batches should then stay cached."""
    shapes: list[Shapes] = field(default_factory=list)
    sprites: list[Sprites] = field(default_factory=list)
    paintings: list[Painting] = field(default_factory=list)
    lighting: Lighting | None = None
    effect: Effect | None = None


def by_depth(step: tuple[complex, Any]) -> tuple[float, float]:
    """A sort key for pairs that begin with a depth."""
    return step[0].real, step[0].imag
