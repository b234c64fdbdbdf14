"""Between the world's coordinates and the screen's."""

from math import floor
from typing import NamedTuple, Self, TypeVar

import numpy as np

from engine import AutoResource, Canvas, Input, Transient, Window, World
from plugins.render.arrays import Flags, Floats
from plugins.render.camera import Camera, check

Coordinate = TypeVar("Coordinate", float, Floats)


class Lens(NamedTuple):
    """The screen's size, and where on it the world's origin falls."""

    width: int
    height: int
    zoom: float = 1
    left: float = 0
    top: float = 0

    def to_screen(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        return x * self.zoom + self.left, y * self.zoom + self.top

    def to_world(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        return (x - self.left) / self.zoom, (y - self.top) / self.zoom

    def project(self, x: Floats, y: Floats, hud: Flags) -> tuple[Floats, Floats]:
        """`to_screen` for all but what is on the HUD."""
        seen_x, seen_y = self.to_screen(x, y)
        return (
            (np.where(hud, x, seen_x), np.where(hud, y, seen_y)) if hud.any() else (seen_x, seen_y)
        )

    def zooms(self, hud: Flags) -> Floats:
        """How much each thing is enlarged."""
        return np.where(hud, 1.0, self.zoom)

    def sees(self, x: Floats, y: Floats, reach: Floats) -> Flags:
        """Which things, reaching this far from a screen point, may show. NaN never does."""
        half_width, half_height = self.width / 2, self.height / 2
        return (abs(x - half_width) < half_width + reach) & (
            abs(y - half_height) < half_height + reach
        )


def lens_of_tick(camera: Camera | None, window: Window) -> Lens:
    """The view after the latest tick, unshaken: the same with a window or none."""
    if camera is None:
        return Lens(*window.size)
    check(camera)
    left = window.width / 2 - camera.x * camera.zoom
    return Lens(*window.size, camera.zoom, left, window.height / 2 - camera.y * camera.zoom)


def lens_of_frame(camera: Camera | None, window: Window, canvas: Canvas) -> Lens:
    """The view between two ticks, shaken.

    It moves by whole pixels, so that still things keep their pictures and do not shimmer.
    """
    if camera is None:
        return Lens(*window.size)
    check(camera)
    now = camera.x, camera.y, camera.zoom
    back = 1 - canvas.alpha if canvas.live else 0
    x, y, zoom = (
        new + (old - new) * back for old, new in zip(camera._old or now, now, strict=True)
    )
    width, height = window.size
    left = round(width / 2 + camera._jolt[0]) - floor(x * zoom + 0.5)
    top = round(height / 2 + camera._jolt[1]) - floor(y * zoom + 0.5)
    return Lens(width, height, zoom, left, top)


class View(AutoResource, Transient):
    """Converts points through the `Camera`, for the systems of a tick. Shaking does not count."""

    def __init__(self, world: World) -> None:
        self._world = world

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    @property
    def mouse(self) -> tuple[float, float]:
        """The point of the world that the mouse is over."""
        return self.to_world(*self._world.resource(Input).mouse)

    @property
    def zoom(self) -> float:
        """Screen pixels to a pixel of the world."""
        return self._lens().zoom

    def to_world(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The point of the world at a point of the screen. Arrays work too."""
        return self._lens().to_world(x, y)

    def to_screen(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Where on the screen a point of the world is. Arrays work too."""
        return self._lens().to_screen(x, y)

    def _lens(self) -> Lens:
        lens: Lens = self._world.run(lens_of_tick)
        return lens
