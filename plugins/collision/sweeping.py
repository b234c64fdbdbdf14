"""The systems that hold each collider's move to the walls."""

from collections.abc import Iterator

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
        at, by, circle = moving
        _mark(moving.rows, at.x, by.x, circle._start_x, circle._goal_x, time.dt)
        _mark(moving.rows, at.y, by.y, circle._start_y, circle._goal_y, time.dt)


@kernel(large=200)
def _mark(rows: Ints, at: Floats, speed: Floats, start: Floats, goal: Floats, dt: float) -> None:
    for row in rows.view(np.uint64):
        start[row] = at[row]
        goal[row] = at[row] + speed[row] * dt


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
    (at, circle), by = colliders, moving[Velocity]
    radii, entities = np.asarray(circle.radius), colliders.entities
    _validate(radii, entities)
    columns = (at.x, at.y, by.x, by.y, circle.radius, circle.response)
    marks = (circle._start_x, circle._start_y, circle._goal_x, circle._goal_y)
    circles = Circles(*(column.whole for column in (*columns, *marks)))
    paths.ends, paths.hits = walls.sweep(colliders.rows, circles)
    paths.rows, paths.entities, paths.walls = colliders.rows, entities, walls.shapes
    paths.tick, paths.searched = time.tick, False
    if len(paths.hits):
        events.send_all(_wall_hits(paths.hits, entities, radii))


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
    told: dict[tuple[float, float], float] = {}
    for row in table[np.argsort(table[:, 0], kind="stable")].tolist():
        entity, radius, _, wall, _, x, y, nx, ny, response = row
        if (entity, wall) not in told or told[entity, wall] == response == BOUNCE:
            yield WallHit(int(entity), int(wall), (x - nx * radius, y - ny * radius), (nx, ny))
        told[entity, wall] = response
