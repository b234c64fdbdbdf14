"""Cameras: which part of the world the window shows."""

from collections.abc import Iterator, Sequence, Sized
from dataclasses import KW_ONLY, dataclass, field
from math import cos, exp, inf, radians, sin
from numbers import Integral
from typing import NamedTuple, Self, TypeAlias

from engine import (
    AutoResource,
    Canvas,
    EngineError,
    Entity,
    Players,
    Query,
    Rng,
    Time,
    Window,
    World,
)
from plugins.movement import Transform, teleported
from plugins.render.components import is_pair

Point: TypeAlias = tuple[float, float]


@dataclass
class Camera(AutoResource):
    """The point of the world at the middle of the window, and how much it is enlarged.

    As a resource it is the camera that all players share. The one that a system gets by asking
    starts where world and screen coincide. As a component it is the own camera of `player`.
    """

    x: float = 0
    y: float = 0
    zoom: float = 1
    _: KW_ONLY
    angle: float = 0
    """Degrees that the camera is turned clockwise, so that the world appears turned back."""
    follow: Entity | Sequence[Entity] | type | None = None
    """An entity, several, or a component class, meaning all entities that have one.

    The camera keeps the middle of those that exist in view, and stays put if none does.
    """
    lag: float = 0
    """Seconds that it trails behind what it follows."""
    dead_zone: tuple[float, float] = (0, 0)
    """The width and height of a box, in world pixels, that targets cross without moving it."""
    zoom_range: tuple[float, float] | None = None
    """The least and the greatest zoom. If given, it zooms to keep all its targets in view."""
    padding: float = 100
    """World pixels to keep in view around the targets, with `zoom_range`."""
    bounds: tuple[float, float, float, float] | None = None
    """The left, top, right and bottom of the world, past which it does not look."""
    player: int = 0
    """Whose camera it is, as a component."""
    tremor: float = field(default=0, init=False)
    """How many pixels it now shakes by."""
    _decay: float = field(default=0, init=False, repr=False)
    _jolt: Point = field(default=(0, 0), init=False, repr=False)
    _following: bool = field(default=False, init=False, repr=False)
    """Whether it has ever had a target. It cuts to the first."""
    _old: tuple[float, float, float] | None = field(default=None, init=False, repr=False)
    """x, y and zoom before this tick, or None after a cut."""
    _old_angle: float = field(default=0, init=False, repr=False)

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
            self.tremor, self._decay = pixels, pixels / seconds


class Pose(NamedTuple):
    """Where a camera is. A point p is drawn at size / 2 + rotate((p - (x, y)) * zoom, -angle)."""

    x: float
    y: float
    zoom: float = 1
    angle: float = 0


def remember_camera(camera: Camera | None, world: World) -> None:
    """Keep each camera's pose from before the tick, so that frames can be drawn between the two."""
    for each in _all_cameras(camera, world):
        each._old, each._old_angle = (each.x, each.y, each.zoom), each.angle


def move_camera(camera: Camera | None, world: World, window: Window, time: Time) -> None:
    """Make each camera follow its targets, and keep it within its bounds."""
    for each in _all_cameras(camera, world):
        _move(each, world, window, time.dt)


def place_new_cameras(camera: Camera | None, world: World, window: Window, time: Time) -> None:
    """On entering a state, cut to the first targets, so that a level's first frame is in place.

    Only for cameras that follow a class. Recorded runs depend on when the others first move.
    """
    for each in _all_cameras(camera, world):
        if isinstance(each.follow, type) and not each._following:
            _move(each, world, window, time.dt)


def shake_camera(camera: Camera | None, time: Time, rng: Rng) -> None:
    """Give a shaking camera a random offset for this tick, and weaken its shake."""
    if camera is None:
        return
    reach = camera.tremor
    camera._jolt = (rng.uniform(-reach, reach), rng.uniform(-reach, reach)) if reach else (0, 0)
    camera.tremor = max(0, reach - camera._decay * time.dt)


def shake_player_cameras(cameras: Query[Camera], time: Time, rng: Rng) -> None:
    """Do as `shake_camera` does to each camera that is a component."""
    for camera in cameras:
        shake_camera(camera, time, rng)


def tick_pose(world: World, player: int | None = None) -> Pose:
    """The pose after the latest tick, without shake: the same with a window or none.

    With no `player` it is the shared camera's, or failing that player 0's.
    """
    shared = world.run(_shared_camera)
    camera = shared if player is None and shared else _camera_of(world, player or 0) or shared
    if camera is None:
        return _identity(world.resource(Window))
    check(camera)
    return Pose(camera.x, camera.y, camera.zoom, camera.angle)


def frame_pose(world: World) -> Pose:
    """The pose to draw this frame with: the local player's, between two ticks, and shaken."""
    window, canvas = world.resource(Window), world.resource(Canvas)
    camera = _camera_of(world, world.resource(Players).local) or world.run(_shared_camera)
    if camera is None:
        return _identity(window)
    check(camera)
    now = Pose(camera.x, camera.y, camera.zoom, camera.angle)
    old = Pose._make((*camera._old, camera._old_angle)) if camera._old else now
    back = 1 - canvas.alpha if canvas.live else 0
    x, y, zoom = (now[i] + (old[i] - now[i]) * back for i in range(3))
    angle = now.angle + ((old.angle - now.angle + 180) % 360 - 180) * back  # the short way round
    shaken_x, shaken_y = x - camera._jolt[0] / zoom, y - camera._jolt[1] / zoom
    if camera.bounds is not None:
        left, top, right, bottom = camera.bounds
        half_width, half_height = _half_view(window, zoom, angle)
        shaken_x = _between(shaken_x, x, left + half_width, right - half_width)
        shaken_y = _between(shaken_y, y, top + half_height, bottom - half_height)
    return Pose(shaken_x, shaken_y, zoom, angle)


def check(camera: Camera) -> None:
    """Refuse a camera that nothing can be seen through."""
    if not (0 < camera.zoom < inf and abs(camera.x) + abs(camera.y) + abs(camera.angle) < inf):
        raise EngineError(f"nothing can be seen by {camera}; give it numbers, and a zoom above 0")
    if not is_pair(camera.dead_zone) or not all(0 <= side < inf for side in camera.dead_zone):
        raise EngineError(f"a Camera's dead_zone is {camera.dead_zone!r}; give (width, height)")
    bounds = camera.bounds
    if bounds is not None and not (isinstance(bounds, Sized) and len(bounds) == 4):
        raise EngineError(f"a Camera's bounds are {bounds!r}; give (left, top, right, bottom)")
    zooms = camera.zoom_range
    if zooms is not None and not (is_pair(zooms) and 0 < zooms[0] <= zooms[1] < inf):
        raise EngineError(f"a Camera's zoom_range is {zooms!r}; give (least, most), as (0.5, 1)")


def _shared_camera(camera: Camera | None) -> Camera | None:
    return camera


def _camera_of(world: World, player: int) -> Camera | None:
    return next((camera for camera in world.query(Camera) if camera.player == player), None)


def _all_cameras(shared: Camera | None, world: World) -> Iterator[Camera]:
    if shared is not None:
        yield shared
    yield from world.query(Camera)


def _identity(window: Window) -> Pose:
    return Pose(window.size[0] / 2, window.size[1] / 2)


def _targets(camera: Camera, world: World) -> list[Transform]:
    follow = camera.follow
    if follow is None:
        return []
    if isinstance(follow, type):
        return [at for _, at in world.query(follow, Transform)]
    entities = follow if isinstance(follow, Sequence | set) else [follow]
    if not all(isinstance(entity, Integral) for entity in entities):
        raise EngineError(
            f"a Camera cannot follow {follow!r}; give an entity, a list, or a component class"
        )
    return [world.get(entity, Transform) for entity in entities if world.has(entity, Transform)]


def _move(camera: Camera, world: World, window: Window, dt: float) -> None:
    check(camera)
    if targets := _targets(camera, world):
        _follow(camera, targets, window, dt)
    if camera.bounds is not None:
        left, top, right, bottom = camera.bounds
        half_width, half_height = _half_view(window, camera.zoom, camera.angle)
        camera.x = _confined(camera.x, left, right, half_width)
        camera.y = _confined(camera.y, top, bottom, half_height)


def _follow(camera: Camera, targets: list[Transform], window: Window, dt: float) -> None:
    xs, ys = [at.x for at in targets], [at.y for at in targets]
    x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    first, camera._following = not camera._following, True
    if first:
        camera.look_at(x, y)
    elif not camera.lag and any(map(teleported, targets)):
        camera._old = None
    behind = exp(-dt / camera.lag) if camera.lag > 0 else 0
    reach_x, reach_y = camera.dead_zone[0] / 2, camera.dead_zone[1] / 2
    goal_x = _between(camera.x, x - reach_x, x + reach_x)
    goal_y = _between(camera.y, y - reach_y, y + reach_y)
    camera.x = goal_x + (camera.x - goal_x) * behind
    camera.y = goal_y + (camera.y - goal_y) * behind
    if camera.zoom_range is not None:
        fit = _zoom_to_fit(camera, [(at.x - goal_x, at.y - goal_y) for at in targets], window)
        goal = _between(fit, *camera.zoom_range)
        camera.zoom = goal if first else goal + (camera.zoom - goal) * behind


def _zoom_to_fit(camera: Camera, offsets: list[Point], window: Window) -> float:
    """The greatest zoom that shows these offsets from the middle, with the camera's padding."""
    c, s = cos(radians(camera.angle)), sin(radians(camera.angle))
    across = max(abs(x * c + y * s) for x, y in offsets) + camera.padding
    down = max(abs(y * c - x * s) for x, y in offsets) + camera.padding
    return 1 / max(2 * across / window.width, 2 * down / window.height, 1e-9)


def _half_view(window: Window, zoom: float, angle: float) -> Point:
    """Half the width and height of the upright box around what the window shows."""
    c, s = abs(cos(radians(angle))), abs(sin(radians(angle)))
    width, height = window.width, window.height
    return (width * c + height * s) / 2 / zoom, (width * s + height * c) / 2 / zoom


def _confined(middle: float, low: float, high: float, half_view: float) -> float:
    if high - low < 2 * half_view:
        return (low + high) / 2
    return _between(middle, low + half_view, high - half_view)


def _between(value: float, *limits: float) -> float:
    """The nearest to `value` that lies from the least of `limits` to the greatest."""
    return min(max(value, min(limits)), max(limits))
