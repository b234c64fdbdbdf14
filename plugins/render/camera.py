"""Which part of the world the window shows."""

from dataclasses import KW_ONLY, dataclass, field
from math import exp, inf
from typing import Self

from engine import AutoResource, EngineError, Entity, Rng, Time, Window, World
from plugins.movement import Transform, teleported


@dataclass
class Camera(AutoResource):
    """The point of the world at the middle of the window, and how much it is enlarged.

    The one that a system gets by asking starts where world and screen coincide.
    """

    x: float = 0
    y: float = 0
    zoom: float = 1
    _: KW_ONLY
    follow: Entity | None = None
    """An entity to keep in the middle. The camera stays where it is if that one goes."""
    lag: float = 0
    """Seconds that it trails behind what it follows."""
    bounds: tuple[float, float, float, float] | None = None
    """The left, top, right and bottom of the world, past which it does not look."""
    tremor: float = field(default=0, init=False)
    """How many pixels it now shakes by."""
    _calming: float = field(default=0, init=False, repr=False)
    _jolt: tuple[float, float] = field(default=(0, 0), init=False, repr=False)
    _followed: Entity | None = field(default=None, init=False, repr=False)
    _old: tuple[float, float, float] | None = field(default=None, init=False, repr=False)

    @classmethod
    def create(cls, world: World) -> Self:
        window = world.resource(Window)
        return cls(window.width / 2, window.height / 2)

    def look_at(self, x: float, y: float) -> None:
        """Cut to a point, without being drawn on the way there."""
        self.x, self.y, self._old = x, y, None

    def shake(self, pixels: float, seconds: float = 0.3) -> None:
        """Shake by up to `pixels`, dying away over `seconds`. The stronger of two shakes wins."""
        if pixels >= self.tremor and seconds > 0:
            self.tremor, self._calming = pixels, pixels / seconds


def check(camera: Camera) -> None:
    """Refuse a camera that nothing can be seen through."""
    if not (0 < camera.zoom < inf and abs(camera.x) + abs(camera.y) < inf):
        raise EngineError(f"nothing can be seen by {camera}; give it numbers, and a zoom above 0")


def remember_camera(camera: Camera | None) -> None:
    """Keep the camera's place from before the tick, to draw between the two."""
    if camera is not None:
        camera._old = camera.x, camera.y, camera.zoom


def move_camera(camera: Camera | None, world: World, window: Window, time: Time) -> None:
    """Follow the camera's entity, within its bounds."""
    if camera is None:
        return
    check(camera)
    if camera.follow is not None and world.has(camera.follow, Transform):
        target = world.get(camera.follow, Transform)
        if camera._followed is None:
            camera.look_at(target.x, target.y)
        elif not camera.lag and teleported(target):
            camera._old = None
        behind = exp(-time.dt / camera.lag) if camera.lag > 0 else 0
        camera.x = target.x + (camera.x - target.x) * behind
        camera.y = target.y + (camera.y - target.y) * behind
        camera._followed = camera.follow
    if camera.bounds is not None:
        left, top, right, bottom = camera.bounds
        camera.x = _confined(camera.x, left, right, window.width / 2 / camera.zoom)
        camera.y = _confined(camera.y, top, bottom, window.height / 2 / camera.zoom)


def shake_camera(camera: Camera | None, time: Time, rng: Rng) -> None:
    """Give a shaking camera this tick's jolt, and calm it a little."""
    if camera is None:
        return
    reach = camera.tremor
    camera._jolt = (rng.uniform(-reach, reach), rng.uniform(-reach, reach)) if reach else (0, 0)
    camera.tremor = max(0, reach - camera._calming * time.dt)


def _confined(middle: float, low: float, high: float, half_view: float) -> float:
    if high - low < 2 * half_view:
        return (low + high) / 2
    return min(max(middle, low + half_view), high - half_view)
