"""The systems that hold each collider's move to the walls."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from engine import Batch, EngineError, Events, Time, kernel
from plugins.collision.components import EXTENT, Collider, WallHit
from plugins.collision.geometry import MIN_RADIUS
from plugins.collision.grid import Floats, Ints
from plugins.collision.kernels import Circles
from plugins.collision.paths import Paths
from plugins.collision.responses import BOUNCE
from plugins.collision.walls import Walls
from plugins.movement import Transform, Velocity


def mark_moves(moving: Batch[Transform, Velocity, Collider], walls: Walls, time: Time) -> None:
    """Note where `move` is about to take each collider from and to."""
    if len(moving) and not walls.paused:
        _mark(moving.rows, _circles(moving, moving), time.dt)


@kernel(large=200)
def _mark(rows: Ints, circles: Circles, dt: float) -> None:
    x, y, vx, vy, _, _, start_x, start_y, goal_x, goal_y = circles
    for row in rows.view(np.uint64):
        start_x[row], goal_x[row] = x[row], x[row] + vx[row] * dt
        start_y[row], goal_y[row] = y[row], y[row] + vy[row] * dt


def sweep(
    colliders: Batch[Transform, Collider],
    moving: Batch[Velocity, Collider],
    walls: Walls,
    paths: Paths,
    time: Time,
    events: Events[WallHit],
) -> None:
    """Push each collider out of any wall it is in, then hold its marked move to the walls."""
    if walls.paused:
        return
    walls.refresh()
    if not len(colliders):
        return
    rows, circles = colliders.rows, _circles(colliders, moving)
    entities = paths.entities if rows is paths.rows else colliders.entities
    ends, radii, near = walls.survey(rows, circles)
    _validate(radii, entities)
    paths.ends, paths.hits = ends, walls.settle(rows, circles, ends, near)
    paths.rows, paths.entities, paths.walls = rows, entities, walls.shapes
    paths.tick, paths.searched = time.tick, False
    if len(paths.hits):
        events.send_all(_wall_hits(paths.hits, entities, radii))


def _circles(placed: Batch[*tuple[Any, ...]], moving: Batch[*tuple[Any, ...]]) -> Circles:
    at, circle, by = placed[Transform], placed[Collider], moving[Velocity]
    columns = (at.x, at.y, by.x, by.y, circle.radius, circle.response)
    marks = (circle._start_x, circle._start_y, circle._goal_x, circle._goal_y)
    return Circles(*[column.whole for column in (*columns, *marks)])


def _validate(radii: Floats, entities: Ints) -> None:
    if not (radii.min() >= 0 and radii.max() <= EXTENT):
        bad = np.argmin((radii >= 0) & (radii <= EXTENT))
        raise EngineError(
            f"the Collider of entity {entities[bad]} has radius {radii[bad]}; "
            f"give 0 to {EXTENT:,.0f} pixels"
        )


def _wall_hits(hits: Floats, entities: Ints, radii: Floats) -> Iterator[WallHit]:
    """One event for each bounce, and otherwise one for each wall that a collider met."""
    numbers = hits[:, 0].astype(np.int64)
    table = np.column_stack((entities[numbers], np.maximum(radii[numbers], MIN_RADIUS), hits))
    told: set[tuple[float, float]] = set()
    for row in table[np.argsort(table[:, 0], kind="stable")].tolist():
        entity, radius, _, wall, _, x, y, nx, ny, response = row
        if response == BOUNCE or (entity, wall) not in told:
            yield WallHit(int(entity), int(wall), (x - nx * radius, y - ny * radius), (nx, ny))
        told.add((entity, wall))
