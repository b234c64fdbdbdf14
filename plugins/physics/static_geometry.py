"""The walls as shapes in the pymunk space, for rigid bodies to rest on.

Each `Wall` has a static body, and each `Solid` a kinematic one. The walls of wall sources can be
a great many, so they enter the space a chunk at a time, when a body comes near.
"""

from math import radians
from typing import Any, TypeAlias

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk import Vec2d

from engine import Entity, Without, World
from plugins.collision import Segments, Solid, Walls
from plugins.movement import Transform
from plugins.physics import narrow_phase
from plugins.physics.components import Body
from plugins.physics.narrow_phase import Segment, wall_shape

WALL = 1 << 31
"""The filter category of walls."""
ONE_WAY = 0x7FFF_FFFF
"""The collision type of one-way walls."""

_CHUNK = 256  # pixels
_FROM_THE_FRONT = 0.5  # the least cosine between a contact's normal and a one-way wall's front

Floats: TypeAlias = NDArray[np.float64]
Joint: TypeAlias = tuple[Vec2d, float]
"""An end of a wall, and half its width."""
Row: TypeAlias = tuple[float, ...]
"""A wall's entity, four coordinates, width, and whether it is one-way."""


class StaticGeometry:
    """Keeps the walls in the space. It is also the variant that `Walls` delegates to."""

    cast_circle = staticmethod(narrow_phase.cast_circle)
    circle_distance = staticmethod(narrow_phase.circle_distance)

    def __init__(self, space: pymunk.Space) -> None:
        self.owners: dict[int, Entity] = {}
        """The entity of each wall's or solid's pymunk body, by the body's id."""
        self.version = 0
        """Goes up when `owners` changes."""
        self.shape_count = 0
        self._space = space
        self._handles_one_way = False
        self._walls: dict[float, pymunk.Shape] = {}
        self._wall_rows = np.zeros((0, 7))
        self._solids: dict[Entity, tuple[object, pymunk.Body]] = {}
        self._sourced: list[Segments] = []
        self._source_rows, self._source_bounds = np.zeros((0, 7)), np.zeros((4, 0))
        self._streamed: dict[Row, pymunk.Shape] = {}
        self._source_bodies: dict[Entity, pymunk.Body] = {}
        self._chunks: set[complex] = set()
        self._margin = 0.0
        self._joints: dict[Joint, list[pymunk.Segment]] = {}
        """The still walls of one width that end at one point."""
        self._unwelded: set[pymunk.Segment] = set()

    def update_walls(self, walls: Segments) -> None:
        """Replace the shapes of the `Wall` components that have changed."""
        old, new = self._wall_rows, _rows(walls)
        for entity in old[~_among(old, new), 0].tolist():
            shape = self._walls.pop(entity)
            body = shape.body
            assert body is not None
            self._remove_wall(shape)
            self._remove_body(body)
        for row in new[~_among(new, old)].tolist():
            self._walls[row[0]] = self._add_wall(self._add_body(int(row[0])), row)
        self._wall_rows = new

    def move_solids(self, world: World, walls: Walls, dt: float) -> None:
        """Have the next step take each solid from its previous pose to its present one."""
        solids = world.query(Entity, Transform, Solid, Without[Body])
        if not len(solids) and not self._solids:
            return
        movers = walls.solids.movers()
        old = dict(zip(movers.entity.tolist(), movers.old.tolist(), strict=True)) if movers else {}
        for entity in sorted(self._solids.keys() - {entity for entity, _, _ in solids}):
            self._remove_body(self._solids.pop(entity)[1])
        for entity, at, solid in solids:
            body = self._body_of_solid(entity, solid)
            x, y, angle = old.get(entity) or (at.x, at.y, at.angle)
            motion = ((x, y), radians(angle), ((at.x - x) / dt, (at.y - y) / dt))
            if entity in old or motion != (body.position, body.angle, body.velocity):
                body.position, body.angle, body.velocity = motion
                body.angular_velocity = radians(at.angle - angle) / dt

    def stream(self, sourced: list[Segments], places: Floats, reach: float) -> None:
        """Add the walls of wall sources that are within `reach` of these (x, y), and some more."""
        stale: set[Row] = set()
        if sourced != self._sourced:
            rows = self._source_rows = np.concatenate([np.zeros((0, 7)), *map(_rows, sourced)])
            a, b, pad = rows[:, 1:3], rows[:, 3:5], rows[:, 5:6] / 2
            self._source_bounds = np.hstack((np.minimum(a, b) - pad, np.maximum(a, b) + pad)).T
            self._sourced, self._chunks, stale = sourced, set(), set(self._streamed)
        if reach > self._margin:
            self._margin, self._chunks = 2 * reach, set()
        left, top, right, bottom = self._source_bounds
        half = _CHUNK / 2 + self._margin
        columns, lines = places.T // _CHUNK
        for chunk in dict.fromkeys((columns + 1j * lines).tolist()):
            if chunk not in self._chunks:
                self._chunks.add(chunk)
                x, y = (chunk.real + 0.5) * _CHUNK, (chunk.imag + 0.5) * _CHUNK
                inside = (left <= x + half) & (right >= x - half)
                inside &= (top <= y + half) & (bottom >= y - half)
                for row in map(tuple, self._source_rows[inside].tolist()):
                    stale.discard(row)
                    if row not in self._streamed:
                        self._streamed[row] = self._add_wall(self._source_body(int(row[0])), row)
        for row in sorted(stale):
            self._remove_wall(self._streamed.pop(row))
        if stale:
            for entity in sorted(self._source_bodies.keys() - {row[0] for row in self._streamed}):
                self._remove_body(self._source_bodies.pop(entity))

    @property
    def is_streaming(self) -> bool:
        """Whether `stream` was last given any wall source."""
        return bool(self._sourced)

    def weld(self) -> None:
        """Tell pymunk which walls continue which, or sliding bodies would trip on the seams."""
        for shape in self._unwelded:
            a, b = shape.a, shape.b
            shape.set_neighbors(self._beyond(shape, a, b), self._beyond(shape, b, a))
        self._unwelded.clear()

    def _beyond(self, shape: pymunk.Segment, end: Vec2d, other_end: Vec2d) -> Vec2d:
        """Where the wall goes on from `end`. pymunk ignores the round end on that side."""
        onward = end - other_end
        others = [each for each in self._joints[end, shape.radius] if each is not shape]
        ways = [(each.b - each.a).normalized() * (1 if each.a == end else -1) for each in others]
        turns = [onward.cross(way) for way in ways]
        if not ways:
            return end
        if min(turns) < 0 < max(turns):  # as at the stem of a T, the others hide all of the end
            return end + onward
        return end + max(ways, key=onward.dot)

    def _source_body(self, entity: Entity) -> pymunk.Body:
        if entity not in self._source_bodies:
            self._source_bodies[entity] = self._add_body(entity)
        return self._source_bodies[entity]

    def _body_of_solid(self, entity: Entity, solid: Solid) -> pymunk.Body:
        made_from, body = self._solids.get(entity, (None, None))
        if body is not None and made_from == (solid.points, solid.one_way):
            return body
        if body is not None:
            self._remove_body(body)
        body = self._add_body(entity, pymunk.Body.KINEMATIC)
        points = [Vec2d(*point) for point in solid.points]
        if sum(points[n - 1].cross(point) for n, point in enumerate(points)) < 0:
            points.reverse()  # clockwise on screen, so that each edge faces out
        for n, b in enumerate(points):
            a = points[n - 1]
            shape = self._add_shape(body, (a.x, a.y, b.x, b.y), 0, solid.one_way)
            if isinstance(shape, pymunk.Segment):
                shape.set_neighbors(points[n - 2], points[(n + 1) % len(points)])
        self._solids[entity] = (solid.points, solid.one_way), body
        return body

    def _add_body(self, entity: Entity, kind: int = pymunk.Body.STATIC) -> pymunk.Body:
        body = pymunk.Body(body_type=kind)
        self._space.add(body)
        self.owners[body.id] = entity
        self.version += 1
        return body

    def _remove_body(self, body: pymunk.Body) -> None:
        shapes = [shape for shape in body.shapes if shape.space is self._space]
        self._space.remove(*shapes, body)
        self.shape_count -= len(shapes)
        del self.owners[body.id]
        self.version += 1

    def _add_shape(
        self, body: pymunk.Body, segment: Segment, half: float, one_way: bool
    ) -> pymunk.Shape:
        shape = wall_shape(body, segment, half)
        shape.friction = shape.elasticity = 1  # pymunk multiplies these by the body's
        shape.filter = pymunk.ShapeFilter(categories=WALL)
        if one_way:
            shape.collision_type = ONE_WAY
            if not self._handles_one_way:
                self._space.on_collision(ONE_WAY, None, begin=_stop_only_from_the_front)
                self._handles_one_way = True
        self._space.add(shape)
        self.shape_count += 1
        return shape

    def _add_wall(self, body: pymunk.Body, row: Row) -> pymunk.Shape:
        _, x1, y1, x2, y2, width, one_way = row
        shape = self._add_shape(body, (x1, y1, x2, y2), width / 2, bool(one_way))
        if isinstance(shape, pymunk.Segment):
            for end in (shape.a, shape.b):
                self._joints.setdefault((end, shape.radius), []).append(shape)
                self._unwelded.update(self._joints[end, shape.radius])
        return shape

    def _remove_wall(self, shape: pymunk.Shape) -> None:
        self._space.remove(shape)
        self.shape_count -= 1
        if isinstance(shape, pymunk.Segment):
            for joint in ((shape.a, shape.radius), (shape.b, shape.radius)):
                self._joints[joint].remove(shape)
                self._unwelded.update(self._joints[joint])
                if not self._joints[joint]:
                    del self._joints[joint]
            self._unwelded.discard(shape)
        shape.body = None


def _stop_only_from_the_front(arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
    """A contact that is refused as it begins is ignored until the two shapes part."""
    wall, body = arbiter.shapes[0], arbiter.bodies[0]
    front = Vec2d(0, 0)
    if isinstance(wall, pymunk.Segment):
        front = -(wall.b - wall.a).rotated(body.angle).perpendicular_normal()
    downward = body.body_type == body.KINEMATIC and front.y > -1e-6  # a solid's other edges
    if downward or arbiter.normal.dot(front) < _FROM_THE_FRONT:
        arbiter.process_collision = False


def _rows(walls: Segments) -> Floats:
    return np.column_stack((walls.owners, walls.ends, walls.widths, walls.one_way))


def _among(rows: Floats, others: Floats) -> NDArray[np.bool_]:
    """Which rows are also in `others`. In both, each has an entity of its own."""
    if not len(others):
        return np.zeros(len(rows), bool)
    order = others[:, 0].argsort()
    matches = order.take(others[:, 0].searchsorted(rows[:, 0], sorter=order), mode="clip")
    same: NDArray[np.bool_] = (rows == others[matches]).all(axis=1)
    return same
