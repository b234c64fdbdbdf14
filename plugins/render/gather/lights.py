"""From `Light` components and walls to the draw list's lighting."""

import sys

import numpy as np

from engine import World
from plugins.movement import Transform
from plugins.render.arrays import Floats
from plugins.render.colors import rgba
from plugins.render.draw_list import MAX_REACH, Lighting, PointLight
from plugins.render.gather.columns import Columns
from plugins.render.gather.placement import Placement
from plugins.render.lights import Ambient, Light

_REGION_STEP = 512
"""World pixels that the lights can move before the walls near them are picked out anew."""
_NO_WALLS: Floats = np.zeros((0, 4))


class LightGatherer:
    """Finds the lights that show, and the shadow of each wall near them."""

    def __init__(self) -> None:
        self._walls = self._near = _NO_WALLS
        self._region: list[float] = []

    def gather(self, world: World, placement: Placement) -> Lighting | None:
        ambient: Ambient | None = world.run(_ambient)
        if ambient is None or min((color := rgba(ambient.color))[:3]) == 255:
            return None
        return Lighting(color, self._lights(world, placement))

    def _lights(self, world: World, placement: Placement) -> list[PointLight]:
        batch, view = world.batch(Light, Transform), placement.view
        if not len(batch):
            return []
        columns = Columns(batch, Light, batch.rows)
        world_x, world_y, _ = placement.positions(batch)
        (x, y), radius = view.to_screen(world_x, world_y), columns["radius"] * view.zoom
        shown = view.sees(x, y, radius) & (radius > 0) & (radius < MAX_REACH)
        casting = shown & columns["shadows"]
        walls = _NO_WALLS
        if casting.any():
            reach = radius[casting] / view.zoom
            walls = self._walls_near(world, world_x[casting], world_y[casting], reach)
        start, end = (view.to_screen(walls[:, n], walls[:, n + 1]) for n in (0, 2))
        on_screen = np.column_stack([*start, *end])
        channels = columns.decode("color", rgba, (0, 0, 0, 0))
        colors = channels[:, :3] * channels[:, 3:] / 255
        return [
            PointLight(
                *(place := (float(x[i]), float(y[i]), float(radius[i]))),
                tuple(colors[i].tolist()),
                shadow_polygons(*place, on_screen) if casting[i] else None,
            )
            for i in shown.nonzero()[0]
        ]

    def _walls_near(self, world: World, x: Floats, y: Floats, radius: Floats) -> Floats:
        # A game that has not imported collision has no walls, and must not pay for importing it.
        collision = sys.modules.get("plugins.collision")
        walls = _NO_WALLS if collision is None else collision.wall_segments(world).ends
        box = (x - radius).min(), (y - radius).min(), (x + radius).max(), (y + radius).max()
        region = (np.add(np.floor_divide(box, _REGION_STEP), (0, 0, 1, 1)) * _REGION_STEP).tolist()
        if walls is not self._walls or region != self._region:
            self._walls, self._region, self._near = walls, region, _crossing(walls, *region)
        return self._near


def shadow_polygons(x: float, y: float, radius: float, walls: Floats) -> Floats | None:
    """What each wall (x1, y1, x2, y2) hides from a light, as convex polygons of five corners.

    A wall is first cut to the light's circle. Its shadow then runs from its ends straight away from
    the light, and is closed far enough out, by way of the direction halfway between them.
    """
    walls = _crossing(walls, x - radius, y - radius, x + radius, y + radius)
    start = (walls[:, 0] - x) + 1j * (walls[:, 1] - y)
    run = (walls[:, 2] - walls[:, 0]) + 1j * (walls[:, 3] - walls[:, 1])
    length = abs(run)
    direction = run / np.fmax(length, 1e-9)
    local = start * direction.conj()  # along the wall, and the signed distance to its line
    half_chord = np.sqrt(np.fmax(radius**2 - local.imag**2, 0))
    low, high = np.fmax(local.real, -half_chord), np.fmin(local.real + length, half_chord)
    casts = (low < high) & (abs(local.imag) > 1e-6)
    if not casts.any():
        return None
    first, last = ((end + 1j * local.imag)[casts] for end in (low, high))
    angles = np.angle(last), (np.angle(first) + np.angle(last)) / 2, np.angle(first)
    # Two far corners are at most 90 degrees apart, so 1.5 > sqrt(2) keeps their chord outside.
    far = (1.5 * radius * np.exp(1j * angle) for angle in angles)
    corners = np.column_stack([first, last, *far]) * direction[casts, None] + complex(x, y)
    return np.stack([corners.real, corners.imag], axis=2)


def _crossing(walls: Floats, left: float, top: float, right: float, bottom: float) -> Floats:
    """The walls whose bounding boxes meet this box."""
    x1, y1, x2, y2 = walls.T
    across = (np.maximum(x1, x2) >= left) & (np.minimum(x1, x2) <= right)
    found: Floats = walls[across & (np.maximum(y1, y2) >= top) & (np.minimum(y1, y2) <= bottom)]
    return found


def _ambient(ambient: Ambient | None) -> Ambient | None:
    return ambient
