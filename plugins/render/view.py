"""Converting between the world's coordinates and the screen's."""

from math import ceil, cos, radians, sin
from typing import NamedTuple, Self, TypeVar

import numpy as np

from engine import AutoResource, Canvas, Input, Players, Transient, Window, World
from plugins.render.arrays import Flags, Floats
from plugins.render.camera import Pose, frame_pose, tick_pose

Coordinate = TypeVar("Coordinate", float, Floats)


class ViewTransform(NamedTuple):
    """A point p of the world is drawn at rotate(p * zoom, -angle) + (left, top)."""

    width: int
    height: int
    zoom: float = 1
    left: float = 0
    top: float = 0
    angle: float = 0

    @classmethod
    def of(cls, pose: Pose, size: tuple[int, int]) -> Self:
        """The transform that puts the pose's point in the middle of a screen of this size."""
        angle = pose.angle % 360
        x, y = rotated(pose.x * pose.zoom, pose.y * pose.zoom, -angle)
        return cls(*size, pose.zoom, size[0] / 2 - x, size[1] / 2 - y, angle)

    def snapped(self, density: float) -> Self:
        """With the origin on a whole real pixel, so that still things do not shimmer in a pan."""
        left, top = (ceil(side * density - 0.5) / density for side in (self.left, self.top))
        return self if self.angle % 90 else self._replace(left=left, top=top)

    def to_screen(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        if self.zoom != 1:
            x, y = x * self.zoom, y * self.zoom
        x, y = rotated(x, y, -self.angle)
        return x + self.left, y + self.top

    def to_world(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        return rotated((x - self.left) / self.zoom, (y - self.top) / self.zoom, self.angle)

    def project(self, x: Floats, y: Floats, hud: Flags) -> tuple[Floats, Floats]:
        """`to_screen` for all but what is on the HUD."""
        seen_x, seen_y = self.to_screen(x, y)
        if hud.any():
            return np.where(hud, x, seen_x), np.where(hud, y, seen_y)
        return seen_x, seen_y

    def angles(self, angle: Floats, hud: Flags) -> Floats:
        """The angles on the screen."""
        return angle - np.where(hud, 0, self.angle) if self.angle else angle

    def zooms(self, hud: Flags) -> Floats:
        """How much each thing is enlarged."""
        return np.where(hud, 1.0, self.zoom)

    def sees(self, x: Floats, y: Floats, reach: Floats) -> Flags:
        """Which things, reaching this far from a screen point, may show. NaN never does."""
        half_width, half_height = self.width / 2, self.height / 2
        return (abs(x - half_width) < half_width + reach) & (
            abs(y - half_height) < half_height + reach
        )

    def bounds(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of a box of the world that holds all that shows."""
        corners = [self.to_world(x, y) for x in (0, self.width) for y in (0, self.height)]
        xs, ys = zip(*corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)


def rotated(x: Coordinate, y: Coordinate, degrees: float) -> tuple[Coordinate, Coordinate]:
    """A point turned clockwise about the origin, as seen on the screen."""
    if not degrees:
        return x, y
    along, across = cos(radians(degrees)), sin(radians(degrees))
    return x * along - y * across, x * across + y * along


def pixel_density(canvas: Canvas) -> float:
    """Real pixels to a pixel of the game, in the frame that is being drawn."""
    return 1.0 if canvas.gpu is None else canvas.gpu.density


def exact_transform(world: World) -> ViewTransform:
    """The view of this frame, between two ticks and shaken, before it is snapped."""
    return ViewTransform.of(frame_pose(world), world.resource(Window).size)


class View(AutoResource, Transient):
    """Converts points through the `Camera`, for the systems of a tick. Shaking does not count."""

    def __init__(self, world: World, player: int | None = None) -> None:
        self._world, self._player = world, player

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def of(self, player: int) -> "View":
        """The view through one player's camera, with that player's mouse."""
        return View(self._world, player)

    @property
    def mouse(self) -> tuple[float, float]:
        """The point of the world that the mouse is over."""
        world, player = self._world, self._player
        keys = world.resource(Input) if player is None else world.resource(Players)[player]
        return self.to_world(*keys.mouse)

    @property
    def zoom(self) -> float:
        """Screen pixels to a pixel of the world."""
        return self._transform().zoom

    @property
    def center(self) -> tuple[float, float]:
        """The point of the world in the middle of the screen."""
        view = self._transform()
        return view.to_world(view.width / 2, view.height / 2)

    def bounds(self, parallax: tuple[float, float] = (1, 1)) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of what shows of the world, or of a parallax layer."""
        left, top, right, bottom = self._transform().bounds()
        x, y = (left + right) / 2 * (1 - parallax[0]), (top + bottom) / 2 * (1 - parallax[1])
        return left - x, top - y, right - x, bottom - y

    def to_world(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """The point of the world at a point of the screen. Arrays work too."""
        return self._transform().to_world(x, y)

    def to_screen(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Where on the screen a point of the world is. Arrays work too."""
        return self._transform().to_screen(x, y)

    def _transform(self) -> ViewTransform:
        pose = tick_pose(self._world, self._player)
        return ViewTransform.of(pose, self._world.resource(Window).size)
