"""What a game can ask: which wall a ray meets, and which colliders are near a point."""

from dataclasses import dataclass
from math import inf, isfinite

import numpy as np

from engine import EngineError, Entity, World
from plugins.collision.casting import make_ray, make_shape
from plugins.collision.components import EXTENT, Collider, Point
from plugins.collision.geometry import Floats, Ints
from plugins.collision.walls import Walls
from plugins.movement import Transform


@dataclass(frozen=True)
class RayHit:
    """Where a ray first met a wall."""

    wall: Entity
    point: Point
    """On the wall's surface."""
    normal: Point
    """Of length 1, out of the wall."""
    distance: float
    """Pixels along the ray."""


def raycast(world: World, start: Point, end: Point, radius: float = 0) -> RayHit | None:
    """The first wall on the way from `start` to `end`, or None if the way is clear.

    With a `radius` it casts a circle. From inside a wall, the way out is clear.
    """
    x, y = map(float, start)
    _, _, ux, uy, length = ray = make_ray(x, y, end[0] - x, end[1] - y)
    if not (length < inf and abs(ux) + abs(uy) > 0 and 0 <= radius <= EXTENT):
        raise EngineError(
            f"cannot cast a ray of radius {radius} from {start} to {end}; "
            f"give finite points, and a radius of 0 to {EXTENT:,.0f} pixels"
        )
    walls, shape = world.resource(Walls), make_shape(float(radius), 0, 0, 0)
    walls.refresh()
    wall, distance, nx, ny, _, _ = walls.first_contact(shape, ray)
    if not wall:
        return None
    if distance > 0:  # go the last bit that a thinner ray would have gone
        distance = min(distance + (shape.radius - radius) / max(-(ux * nx + uy * ny), 0.01), length)
    point = (x + ux * distance - nx * radius, y + uy * distance - ny * radius)
    return RayHit(wall, point, (nx, ny), distance)


def within(world: World, point: Point, radius: float, layer: str = "") -> list[Entity]:
    """The entities whose colliders reach into a circle, nearest first. A `layer` of "" is any.

    Distance is measured to a collider's outline. Of two equally near, the older comes first.
    """
    if not radius >= 0:
        raise EngineError(f"cannot look within a radius of {radius}; give 0 or more pixels")
    entities, gaps = _gaps(world, point, layer)
    entities, gaps = entities[gaps <= radius], gaps[gaps <= radius]
    found: list[Entity] = entities[np.lexsort((entities, gaps))].tolist()
    return found


def nearest(world: World, point: Point, layer: str = "") -> Entity | None:
    """The entity whose collider is nearest to a point, or None. A `layer` of "" is any."""
    entities, gaps = _gaps(world, point, layer)
    return int(entities[gaps == gaps.min()].min()) if len(entities) else None


def _gaps(world: World, point: Point, layer: str) -> tuple[Ints, Floats]:
    """The colliders of a layer, and the distance to the outline of each: negative from inside."""
    try:
        x, y = map(float, point)
    except (TypeError, ValueError):
        x = y = inf
    if not (isfinite(x) and isfinite(y) and isinstance(layer, str)):
        raise EngineError(
            f"cannot look for layer {layer!r} near {point!r}; give a finite (x, y), and the name "
            "of one layer"
        )
    batch = world.batch(Transform, Collider)
    at, shape, rows = batch[Transform], batch[Collider], batch.rows
    if layer:
        names = shape.layer.values
        rows = rows[shape.layer.whole[rows] == (names.index(layer) if layer in names else -1)]
    across = abs(at.x.whole[rows] - x) - shape.width.whole[rows] / 2
    down = abs(at.y.whole[rows] - y) - shape.height.whole[rows] / 2
    outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
    gaps = outside + np.minimum(np.maximum(across, down), 0) - shape.radius.whole[rows]
    known = ~np.isnan(gaps)
    return batch.owners[rows[known]], gaps[known]
