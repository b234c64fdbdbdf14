"""Drawing that a game does itself, in among the layers of the scene."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import Surface

from engine import World
from plugins.render.arrays import Floats, Ints, nearest
from plugins.render.colors import Color, rgba
from plugins.render.stamps import Depths, depths
from plugins.render.view import Lens, View, lens_of_frame

_AFTER_ENTITIES = 2.0**52

Painting: TypeAlias = tuple[complex, Callable[[Surface], object]]
"""A depth, and what to call there."""


class Dots(NamedTuple):
    """Discs in screen pixels, with a row of four channels for each."""

    x: Floats
    y: Floats
    radius: Floats
    color: Ints
    depth: Depths


class Pen(View):
    """For a system in `DRAW`: what it draws goes at a layer, above that layer's entities.

    As a `View`, it converts points just as this frame is drawn: between two ticks, and shaken.
    """

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._paintings: list[Painting] = []
        self._dots: list[Dots] = []

    def paint(
        self, draw: Callable[[Surface], object], *, layer: float = 0, hud: bool = False
    ) -> None:
        """Have `draw` called with the screen's surface when the layer's turn comes."""
        self._paintings.append((complex(self._depth(layer, hud)), draw))

    def path(
        self,
        points: ArrayLike,
        color: Color = "white",
        width: float = 1,
        *,
        layer: float = 0,
        hud: bool = False,
    ) -> None:
        """An opaque line through (x, y) points. It suits strokes that change in every frame."""
        lens, channels = self._lens_for(hud), rgba(color)[:3]
        on_screen = np.column_stack(lens.to_screen(*np.asarray(points, float).reshape(-1, 2).T))
        sound = abs(on_screen).sum(axis=1) < 1e6
        strokes = np.stack([on_screen[:-1], on_screen[1:]], axis=1)[sound[:-1] & sound[1:]].tolist()
        pixels = max(1, round(width * lens.zoom))

        def draw(surface: Surface) -> None:
            for start, end in strokes:
                pygame.draw.aaline(surface, channels, start, end, pixels)

        self.paint(draw, layer=layer, hud=hud)

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        radius: ArrayLike,
        color: Color | list[Color] | Ints = "white",
        opacity: ArrayLike = 1,
        *,
        layer: ArrayLike = 0,
        hud: bool = False,
    ) -> None:
        """Many discs at once. Each argument is one value, or an array with one for each disc."""
        lens = self._lens_for(hud)
        given = (np.atleast_1d(np.asarray(a, float)) for a in (x, y, radius, opacity, layer))
        x, y, radius, opacity, layer = np.broadcast_arrays(*given)
        x, y = lens.to_screen(x, y)
        channels = np.array(np.broadcast_to(_channels(color), (len(x), 4)))
        # Coarse steps, so that thousands of dots share a few pictures.
        channels[:, 3] = nearest(channels[:, 3] * np.ceil(np.fmax(opacity, 0).clip(0, 1) * 16) / 16)
        radius = np.ceil(radius * lens.zoom * 4) / 4
        self._dots.append(Dots(np.rint(x), np.rint(y), radius, channels, self._depth(layer, hud)))

    def _take(self) -> tuple[list[Painting], list[Dots]]:
        """Hand over this frame's work, with the paintings from the bottom up."""
        paintings, dots, self._paintings, self._dots = self._paintings, self._dots, [], []
        return sorted(paintings, key=lambda each: (each[0].real, each[0].imag)), dots

    def _depth(self, layer: ArrayLike, hud: bool) -> Depths:
        return depths(layer, hud, _AFTER_ENTITIES + len(self._paintings) + len(self._dots))

    def _lens(self) -> Lens:
        lens: Lens = self._world.run(lens_of_frame)
        return lens

    def _lens_for(self, hud: bool) -> Lens:
        lens = self._lens()
        return Lens(lens.width, lens.height) if hud else lens


def _channels(color: Color | list[Color] | Ints) -> ArrayLike:
    if isinstance(color, np.ndarray):
        return color
    if isinstance(color, list):
        return np.array([rgba(each) for each in color], np.int64).reshape(-1, 4)
    return rgba(color)
