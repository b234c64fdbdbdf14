"""The systems that sweep each collider's move against the walls, and the order of the phases.

1. Moving solids carry their riders and push what is in their way (`pushing`).
2. Colliders are pushed out of any wall that they overlap (`depenetration`).
3. Each makes its own move against the walls as they now are (`responses` or `walking`).
"""

from collections.abc import Iterator
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np

from engine import AutoResource, Batch, Events, Time, Without, World, kernel
from plugins.collision.components import Collider, Crushed, WallHit, is_valid_size, size_error
from plugins.collision.geometry import MIN_RADIUS, Bools, Floats, Ints
from plugins.collision.grid import find_near
from plugins.collision.paths import (
    BOUNCE,
    KIND,
    NORMAL_X,
    NUMBER,
    WALL,
    Colliders,
    Paths,
)
from plugins.collision.pushing import carry_and_push
from plugins.collision.segments import NO_WALLS, ONE_WAY, OWNER, changed_rows, flagged
from plugins.collision.sleeping import Sleepers
from plugins.collision.solids import Movers, with_moved_walls
from plugins.collision.walking import Walkers, Walking, walk
from plugins.collision.walls import Walls
from plugins.movement import Transform, Velocity

_NOBODY = np.zeros(0, np.int64)


class Marks(NamedTuple):
    """The whole columns in which `mark_moves` notes each move."""

    start_x: Floats
    start_y: Floats
    goal_x: Floats
    goal_y: Floats


class PreviousWalls(AutoResource):
    """The `Wall` components at the latest sweep, which tells a moving wall from a still one."""

    __state__ = None

    def __init__(self) -> None:
        self.table = NO_WALLS


def mark_moves(moving: Batch[Transform, Velocity, Collider], walls: Walls, time: Time) -> None:
    """Note where `move` is about to take each collider from and to."""
    if len(moving):
        at, by, _ = moving
        _mark(moving.rows, at.x, at.y, by.x, by.y, _marks(moving), time.dt)
        walls.moves_marked = True


def sweep(
    placed: Batch[Transform, Collider],
    moving: Batch[Transform, Velocity, Collider],
    still: Batch[Transform, Collider, Without[Velocity]],
    sleepers: Sleepers,
    walls: Walls,
    previous: PreviousWalls,
    walking: Walking,
    paths: Paths,
    hit_events: Events[WallHit],
    crush_events: Events[Crushed],
) -> None:
    """Let solids push the colliders, push them out of walls, and sweep their own moves."""
    if walls.paused:
        return
    walls.refresh()
    walls.moves_marked = False
    movers, moved = _take_movers(walls, previous)
    rows = moving.rows if len(still) else placed.rows
    if len(still) and len(awake := sleepers.awake(still, walls, movers)):
        rows = np.sort(np.concatenate((rows, awake)))
    if not len(rows):
        paths.searched = True
        return
    colliders = _colliders(moving)
    entities = paths.entities if rows is paths.rows else colliders.entity[rows]
    sensors = colliders.sensor[rows]
    moves, reaches, bad = _read_moves(rows, colliders, _marks(placed))
    if bad >= 0:
        size = (colliders.radius[bad], colliders.width[bad], colliders.height[bad])
        raise size_error(f"the Collider of entity {colliders.entity[bad]}", *size)
    grid = walls.grid._replace(movers=moved) if len(moved) else walls.grid
    crushed = np.zeros(len(rows), bool)
    walkers, carried, hits, steps = walking.walkers, None, [], []
    numbers = _numbers_of(walkers, rows, entities, sensors) if len(walkers.rows) else _NOBODY
    present = numbers[numbers >= 0]

    if movers is not None:
        walker_of, starts = np.full(len(rows), -1), moves[:, :2].copy()
        walker_of[present] = np.flatnonzero(numbers >= 0)
        pushed = carry_and_push(rows, colliders, moves, grid, movers, walkers, walker_of, crushed)
        carried, hits, steps = moves[:, :2] - starts, [pushed[0]], [pushed[1]]

    overlapping, near = present, _NOBODY
    if others := len(rows) - len(present):
        reaches[present] = -1
        overlapping, near = find_near(moves, reaches, grid)
        overlapping = np.concatenate((overlapping, present))
    pushed = walls.push_out(rows, colliders, moves, overlapping, grid, crushed)
    hits.append(pushed[0])
    steps.append(pushed[1])

    if others:
        hits.append(walls.settle(rows, colliders, moves, near))
    if len(numbers):
        walking.footing, walked = walk(numbers, walkers, colliders, moves, grid)
        walking.carried = None if carried is None else carried[numbers]
        hits.append(walked)

    paths.rows, paths.entities, paths.moves, paths.carried = rows, entities, moves, carried
    paths.hits, paths.pushes = np.concatenate(hits), np.concatenate(steps)
    paths.walls, paths.movers, paths.sensors = walls.tables, moved, sensors
    paths.searched = paths.checked = False
    if len(paths.hits):
        hit_events.send_all(_wall_hits(paths.hits, entities))
    if len(moved):
        crush_events.send_all([Crushed(entity) for entity in sorted(entities[crushed].tolist())])


def sweep_while_paused(
    moving: Batch[Transform, Velocity, Collider], walls: Walls, world: World
) -> None:
    """Sweep all the same if collision is paused and movement is not, so that the walls hold."""
    if not walls.moves_marked:
        return
    at, marks, rows = moving[Transform], _marks(moving), moving.rows
    moved = (marks.start_x[rows] != at.x) | (marks.start_y[rows] != at.y)
    if (moved & (marks.goal_x[rows] == at.x) & (marks.goal_y[rows] == at.y)).any():
        paused, walls.paused = walls.paused, False
        world.run(sweep)
        walls.paused = paused
    marks.start_x[world.batch(Collider).span], walls.moves_marked = nan, False


def _take_movers(walls: Walls, previous: PreviousWalls) -> tuple[Movers | None, Ints]:
    """What pushes colliders in this sweep, and the entities of all the walls that have moved."""
    movers = walls.solids.movers()
    walls.solids.record_poses()
    moved = _NOBODY if movers is None else np.sort(movers.entity)
    old, new, previous.table = previous.table, walls.components, walls.components
    if new is not old:
        rows = changed_rows(new, old)
        rows = rows[rows < min(len(new), len(old))]
        rows = rows[new[rows, OWNER] == old[rows, OWNER]]
        moved = np.sort(np.append(moved, new[rows, OWNER].astype(np.int64)))
        rows = rows[flagged(new[rows], ONE_WAY)]
        if len(rows):
            movers = with_moved_walls(movers, old[rows], new[rows])
    return movers, moved


def _numbers_of(walkers: Walkers, rows: Ints, entities: Ints, sensors: Bools) -> Ints:
    """Each walker's number in the sweep, or -1 for a sensor or one that has lost its collider."""
    numbers = rows.searchsorted(walkers.rows)
    gone = entities.take(numbers, mode="clip") != walkers.entities
    numbers[gone | sensors.take(numbers, mode="clip")] = -1
    return numbers


def _colliders(moving: Batch[Transform, Velocity, Collider]) -> Colliders:
    at, by, shape = moving
    columns = (at.x, at.y, by.x, by.y, shape.radius, shape.width, shape.height, shape.response)
    return Colliders(moving.owners, *[column.whole for column in (*columns, shape.sensor)])


def _marks(batch: Batch[*tuple[Any, ...]]) -> Marks:
    each = batch[Collider]
    return Marks(each._start_x.whole, each._start_y.whole, each._goal_x.whole, each._goal_y.whole)


@kernel(large=200)
def _mark(
    rows: Ints, x: Floats, y: Floats, vx: Floats, vy: Floats, marks: Marks, dt: float
) -> None:
    start_x, start_y, goal_x, goal_y = marks
    for row in rows.view(np.uint64):
        start_x[row], goal_x[row] = x[row], x[row] + vx[row] * dt
        start_y[row], goal_y[row] = y[row], y[row] + vy[row] * dt


@kernel(large=200)
def _read_moves(rows: Ints, colliders: Colliders, marks: Marks) -> tuple[Floats, Floats, int]:
    """Each move; a radius around each shape, or -1 for a sensor; and a bad size's row, or -1."""
    _, xs, ys, _, _, radii, widths, heights, _, sensors = colliders
    start_xs, start_ys, goal_xs, goal_ys = marks
    moves, reaches, bad = np.empty((len(rows), 4)), np.empty(len(rows)), -1
    for number in range(len(rows)):
        row = np.uint64(rows[number])
        x, y = start_xs[row], start_ys[row]
        if isnan(x) or (x == xs[row] and y == ys[row]):  # no velocity, or `move` did not run
            moves[number, 0] = moves[number, 2] = xs[row]
            moves[number, 1] = moves[number, 3] = ys[row]
        else:
            moves[number, 0], moves[number, 1] = x, y
            moves[number, 2], moves[number, 3] = goal_xs[row], goal_ys[row]
        start_xs[row] = nan
        radius, width, height = float(radii[row]), float(widths[row]), float(heights[row])
        reaches[number] = -1 if sensors[row] else max(radius + (width + height) / 2, MIN_RADIUS)
        if not is_valid_size(radius, width, height) and bad < 0:
            bad = int(rows[number])
    return moves, reaches, bad


def _wall_hits(hits: Floats, entities: Ints) -> Iterator[WallHit]:
    """One event for each bounce, and otherwise one for each wall that a collider met."""
    hits = hits[hits[:, WALL] != 0]
    movers = entities[hits[:, NUMBER].astype(np.int64)]
    order = movers.argsort(kind="stable")
    hits, reported = hits[order], set()
    walls, bounced = hits[:, WALL].astype(np.int64).tolist(), (hits[:, KIND] == BOUNCE).tolist()
    rows = zip(movers[order].tolist(), walls, bounced, hits[:, NORMAL_X:].tolist(), strict=True)
    for entity, wall, bounce, (nx, ny, x, y) in rows:
        if bounce or (entity, wall) not in reported:
            yield WallHit(entity, wall, (x, y), (nx, ny))
        reported.add((entity, wall))
