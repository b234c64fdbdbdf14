"""The edges of each `Solid` in the world, and how the moving ones moved."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine import Batch, EngineError, Time, World
from plugins.collision.components import EXTENT, Point, Solid, checked_outline
from plugins.collision.geometry import SLOP, Floats, Ints
from plugins.collision.segments import (
    ENDS,
    FLAGS,
    HALF_WIDTH,
    NO_WALLS,
    ONE_WAY,
    OWNER,
    SOLID,
    X1,
    X2,
    Y1,
    Y2,
    read_only,
)
from plugins.movement import Transform, Velocity

X, Y, ANGLE = range(3)  # the columns of a pose; the angle is in degrees


class Movers(NamedTuple):
    """The solids and one-way walls that moved in this tick, with an item for each."""

    entity: Ints
    old: Floats
    """The pose before."""
    new: Floats
    reach: Floats
    """The radius of a circle around the pose that contains all of it."""
    first_edge: Ints
    """Its rows of `edges` are from this one up to `end_edge`."""
    end_edge: Ints
    edges: Floats
    """A wall table, in the coordinates of each mover."""


def record_new_solids(solids: Batch[Transform, Solid]) -> None:
    """Give each new solid a previous pose, so that its first move pushes colliders too."""
    if len(solids):
        rows = solids.rows[np.isnan(solids[Solid]._old_x.whole[solids.rows])]
        if len(rows):
            _record_poses(solids, rows)


class SolidEdges:
    """Works out the solids' wall table, and keeps it until one of them changes."""

    def __init__(self, world: World) -> None:
        self.table = NO_WALLS
        self._world, self._batch = world, world.batch(Transform, Solid)
        self._outlines: object = None
        self._poses: list[bytes] | None = None

    def refresh(self) -> None:
        """Catch up with the solids added, moved, changed and removed."""
        batch = self._batch
        if not len(batch):
            self.table, self._outlines = NO_WALLS, None
            return
        (at, solid), span = batch, batch.span
        columns = (batch.owners, solid.points.whole, solid.one_way.whole)
        outlines = [column[span].tobytes() for column in columns] + solid.points.values
        if outlines != self._outlines:
            self._read_outlines()
            self._outlines, self._poses = outlines, None
        poses = [column.whole[span].tobytes() for column in (at.x, at.y, at.angle)]
        if poses != self._poses:
            self.table = read_only(self._placed(_as_array(poses)))
            self._poses = poses

    def movers(self) -> Movers | None:
        """The solids that are not where the latest sweep found them. Call `refresh` first."""
        batch = self._batch
        if not len(batch):
            return None
        solid, span = batch[Solid], batch.span
        columns = (solid._old_x, solid._old_y, solid._old_angle)
        poses = [column.whole[span].tobytes() for column in columns]
        if self._poses is None or poses == self._poses:
            return None
        old, new, entities = _as_array(poses), _as_array(self._poses), batch.entities
        moved = np.flatnonzero((old != new).any(axis=1) & ~np.isnan(old[:, X]))
        if not len(moved):
            return None
        old, new, entities = old.take(moved, axis=0), new.take(moved, axis=0), entities[moved]
        # It turns the short way, as an angle may have been wrapped, unless it spins the long way.
        turns = new[:, ANGLE] - old[:, ANGLE]
        for index in np.flatnonzero(abs(turns) > 180).tolist():
            entity, world = int(entities[index]), self._world
            spin = world.get(entity, Velocity).spin if world.has(entity, Velocity) else 0
            old[index, ANGLE] += 360 * round((turns[index] - spin * world.resource(Time).dt) / 360)
        ends = self._edge_ends[moved]
        firsts = ends - self._edge_counts[moved]
        return Movers(entities, old, new, self._reaches[moved], firsts, ends, self._edges)

    def record_poses(self) -> None:
        """Take the present poses as those that the next moves begin from."""
        if len(self._batch):
            _record_poses(self._batch, self._batch.span)

    def _read_outlines(self) -> None:
        solid, entities = self._batch[Solid], self._batch.entities
        outlines = [solid.points.values[code] for code in np.asarray(solid.points).tolist()]
        measured = []
        for entity, points in zip(entities.tolist(), outlines, strict=True):
            try:
                measured.append(_clockwise_edges(points))
            except EngineError:
                checked_outline(points, f"the Solid of entity {entity}")
        counts = self._edge_counts = np.array([len(edges) for edges, _ in measured])
        self._edge_ends, self._reaches = counts.cumsum(), np.array([size for _, size in measured])
        self._edges = np.zeros((counts.sum(), FLAGS + 1))
        self._edges[:, ENDS] = np.concatenate([edges for edges, _ in measured])
        self._edges[:, OWNER] = entities.repeat(counts)
        self._edges[:, FLAGS] = (np.asarray(solid.one_way) * ONE_WAY + SOLID).repeat(counts)

    def _placed(self, poses: Floats) -> Floats:
        table = self._edges.copy()
        x, y, angle = poses.repeat(self._edge_counts, axis=0).T
        with np.errstate(invalid="ignore"):
            cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
            for across, down in ((X1, Y1), (X2, Y2)):
                dx, dy = self._edges[:, across], self._edges[:, down]
                table[:, across], table[:, down] = x + dx * cos - dy * sin, y + dx * sin + dy * cos
        if not abs(table[:, ENDS]).max() <= EXTENT:
            entity = int(table[np.argmin((abs(table[:, ENDS]) <= EXTENT).all(axis=1)), OWNER])
            raise EngineError(
                f"the Solid of entity {entity} is at {self._world.get(entity, Transform)}; "
                f"keep all of it within {EXTENT:,.0f} pixels of the origin"
            )
        downward = table[:, X2] - table[:, X1] <= SLOP
        table[downward & (table[:, FLAGS] == ONE_WAY | SOLID), OWNER] = 0
        return table


def with_moved_walls(movers: Movers | None, old: Floats, new: Floats) -> Movers:
    """Add one-way `Wall`s, from their rows before and after, since nothing else makes them push."""
    (old_poses, _), (new_poses, lengths) = _wall_poses(old), _wall_poses(new)
    old_poses[:, ANGLE] += 360 * np.rint((new_poses[:, ANGLE] - old_poses[:, ANGLE]) / 360)
    edges = new.copy()
    edges[:, ENDS], edges[:, X2] = 0, lengths
    firsts = np.arange(len(new)) + (len(movers.edges) if movers else 0)
    entities, reaches = new[:, OWNER].astype(np.int64), lengths + new[:, HALF_WIDTH]
    walls = Movers(entities, old_poses, new_poses, reaches, firsts, firsts + 1, edges)
    if movers is None:
        return walls
    return Movers._make(map(np.concatenate, zip(movers, walls, strict=True)))


def _as_array(poses: list[bytes]) -> Floats:
    """Rows of poses, from the bytes of the three columns."""
    return np.frombuffer(b"".join(poses)).reshape(len(poses), -1).T


def _wall_poses(walls: Floats) -> tuple[Floats, Floats]:
    """A pose at each wall's first point, facing its second; and the wall's length."""
    dx, dy = walls[:, X2] - walls[:, X1], walls[:, Y2] - walls[:, Y1]
    angles = np.degrees(np.arctan2(dy, dx))
    return np.column_stack((walls[:, X1], walls[:, Y1], angles)), np.hypot(dx, dy)


def _record_poses(solids: Batch[*tuple[Any, ...]], rows: Ints | slice) -> None:
    at, solid = solids[Transform], solids[Solid]
    for old, new in ((solid._old_x, at.x), (solid._old_y, at.y), (solid._old_angle, at.angle)):
        old.whole[rows] = new.whole[rows]


@lru_cache(maxsize=1024)
def _clockwise_edges(points: Sequence[Point]) -> tuple[Floats, float]:
    """An outline's edges, clockwise on screen so that they face out; and its greatest radius."""
    corners = np.array(checked_outline(points))
    following = np.roll(corners, -1, axis=0)
    area = (corners[:, 0] * following[:, 1] - corners[:, 1] * following[:, 0]).sum()
    edges = np.hstack((corners, following) if area >= 0 else (following, corners))
    return edges[(corners != following).any(axis=1)], float(np.hypot(*corners.T).max())
