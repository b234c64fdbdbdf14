"""The pymunk space, and the body in it for each entity with a `Body`."""

from math import degrees, hypot, isfinite, radians
from operator import attrgetter
from typing import Any, ClassVar, Self, TypeAlias

import pymunk
from pymunk import Vec2d

from engine import AutoResource, EngineError, Entity, Transient, World
from plugins.collision import Collider, Walls
from plugins.movement import Transform, Velocity
from plugins.physics.components import FIELDS, Body, validate
from plugins.physics.polygons import Outline, PolygonSizes, measure
from plugins.physics.static_geometry import WALL, StaticGeometry

Vector: TypeAlias = tuple[float, float]

LIMIT = 1e15
"""The largest position or speed. Far past it, pymunk's arithmetic overflows."""

_fields = attrgetter(*FIELDS)
_NO_WALL = pymunk.ShapeFilter(categories=pymunk.ShapeFilter.ALL_CATEGORIES() ^ WALL)


class TrackedBody(pymunk.Body):
    """A pymunk body that counts writes, so that an untouched space need not be read again."""

    writes: ClassVar = [0]
    """To any body of any space. It decides only whether a reading is reused."""

    def __setattr__(self, name: str, value: Any) -> None:
        self.writes[0] += 1
        super().__setattr__(name, value)

    def apply_impulse_at_world_point(self, impulse: Vector, point: Vector) -> None:
        self.writes[0] += 1
        super().apply_impulse_at_world_point(impulse, point)

    def apply_impulse_at_local_point(self, impulse: Vector, point: Vector = (0, 0)) -> None:
        self.writes[0] += 1
        super().apply_impulse_at_local_point(impulse, point)


class BodyBinding:
    """The pymunk body and shape of a `Body`."""

    def __init__(self) -> None:
        self.body: pymunk.Body = TrackedBody()
        self.id = self.body.id
        self.shape: pymunk.Shape | None = None
        self.made_from: tuple[object, ...] = ()
        """The `FIELDS` of the `Body` that it was made from."""
        self.disc = (0.0, 0.0, 0.0)
        """Its centre of gravity in its own frame, and the radius of the largest circle around that
        which fits inside. The radius is 0 for a kinematic body."""
        self.reach = 0.0
        """The radius of a circle around its origin that contains it."""
        self.touches = False
        self.tips: Outline = ()
        """For a lopsided polygon: from that centre, halfway to each corner."""


class Simulation(AutoResource, Transient):
    """Owns the space, which it makes a resource, and the bindings of the bodies in it."""

    def __init__(self, world: World, space: pymunk.Space) -> None:
        self.space, self.geometry = space, StaticGeometry(space)
        self.bindings: dict[Entity, BodyBinding] = {}
        self.version = 0
        """Goes up when a binding comes, goes or changes."""
        self.gravity = (0.0, 0.0)
        """As `Gravity` and the space last agreed on it."""
        self._world = world

    @classmethod
    def create(cls, world: World) -> Self:
        simulation = cls(world, pymunk.Space())
        world.insert(simulation.space)
        world.resource(Walls).delegate(simulation.geometry)
        return simulation

    def bind(self, entity: Entity) -> BodyBinding:
        """The entity's binding, made or altered to match its `Body`."""
        world = self._world
        body = world.get(entity, Body)
        if world.has(entity, Collider) and not body.kinematic:
            raise EngineError(
                f"entity {entity} has a Body and a Collider, which would both move it; "
                "drop the Collider, or make the Body kinematic=True to have it push other bodies"
            )
        if entity in self.bindings and self.bindings[entity].made_from == _fields(body):
            return self.bindings[entity]
        validate(body, f"the Body of entity {entity}")
        binding = self.bindings.get(entity) or self._add(entity)
        if binding.shape is None or binding.made_from[:2] != (body.points, body.radius):
            binding.shape = self._reshape(binding, body)
        binding.made_from, binding.touches = _fields(body), body.touches
        binding.shape.friction, binding.shape.elasticity = body.friction, body.elasticity
        binding.body.body_type = pymunk.Body.KINEMATIC if body.kinematic else pymunk.Body.DYNAMIC
        binding.shape.mass = body.mass  # pymunk derives the moment and the centre of gravity
        if body.upright and not body.kinematic:
            binding.body.moment = float("inf")
        sizes = measure(body.points) if body.points else PolygonSizes()
        inner = 0 if body.kinematic else body.radius + sizes.inner
        binding.disc, binding.tips = (
            (*binding.body.center_of_gravity, inner),
            sizes.tips if inner else (),
        )
        binding.reach = body.radius + max([hypot(*point) for point in body.points], default=0)
        self.version += 1
        return binding

    def motion_of(self, entity: Entity) -> tuple[Transform, Velocity]:
        """The entity's `Transform` and `Velocity`, checked for values that pymunk cannot take."""
        if not self._world.has(entity, Velocity):
            self._world.add(entity, Velocity())
        at, by = self._world.get(entity, Transform), self._world.get(entity, Velocity)
        if not all(abs(value) <= LIMIT for value in (at.x, at.y, at.angle, by.x, by.y, by.spin)):
            raise EngineError(
                f"the body of entity {entity} has {at} and {by}; give numbers within {LIMIT:g}, "
                "and for a NaN look for a division by zero in the systems that write these"
            )
        return at, by

    def remove(self, entity: Entity) -> None:
        """Take a binding out of the space, with its joints and any shapes that the game gave it."""
        body = self.bindings.pop(entity).body
        joints = [joint for joint in body.constraints if joint in self.space.constraints]
        shapes = [shape for shape in body.shapes if shape.space is self.space]
        self.space.remove(*joints, *shapes, body)
        self.version += 1

    def _add(self, entity: Entity) -> BodyBinding:
        at, by = self.motion_of(entity)
        binding = self.bindings[entity] = BodyBinding()
        binding.body.angle, binding.body.position = radians(at.angle), (at.x, at.y)
        binding.body.velocity, binding.body.angular_velocity = (by.x, by.y), radians(by.spin)
        self.space.add(binding.body)
        return binding

    def _reshape(self, binding: BodyBinding, body: Body) -> pymunk.Shape:
        shape: pymunk.Shape
        if body.points:
            shape = pymunk.Poly(binding.body, body.points, radius=body.radius)
        else:
            shape = pymunk.Circle(binding.body, body.radius)
        shape.filter = _NO_WALL
        if (old := binding.shape) is not None:
            shape.filter, shape.collision_type = old.filter, old.collision_type
            self.space.remove(old)
            old.body = None
        self.space.add(shape)
        return shape


def pymunk_body(world: World, entity: Entity) -> pymunk.Body:
    """The pymunk body of an entity with a `Body`, for joints and forces. Its angles are radians."""
    return world.resource(Simulation).bind(entity).body


def apply_impulse(
    world: World,
    entity: Entity,
    impulse: tuple[float, float],
    at: tuple[float, float] | None = None,
) -> None:
    """Apply an impulse to a body: its `Velocity` gains `impulse` over its mass.

    With `at`, a point of the world other than its centre, it gains spin too.
    """
    if not all(map(isfinite, (*impulse, *(at or ())))):
        raise EngineError(
            f"an impulse on entity {entity} is {impulse} at {at}; give finite numbers"
        )
    body = pymunk_body(world, entity)
    place, velocity = world.resource(Simulation).motion_of(entity)
    velocity.x += impulse[0] / body.mass
    velocity.y += impulse[1] / body.mass
    if at is not None:
        centre = Vec2d(place.x, place.y) + body.center_of_gravity.rotated_degrees(place.angle)
        velocity.spin += degrees((Vec2d(*at) - centre).cross(impulse) / body.moment)
