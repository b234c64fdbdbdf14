"""The pymunk space, and the body in it for each entity with a `Body`."""

from math import radians
from operator import attrgetter
from typing import Self

import pymunk

from engine import AutoResource, EngineError, Entity, Transient, World
from plugins.collision import Collider, Walls
from plugins.movement import Transform, Velocity
from plugins.physics.components import FIELDS, Body, validate
from plugins.physics.outlines import Outline, Proportions, measure
from plugins.physics.scenery import WALL, Scenery

LIMIT = 1e15
"""The largest position or speed. Far past it, pymunk's arithmetic overflows."""

_fields = attrgetter(*FIELDS)
_NO_WALL = pymunk.ShapeFilter(categories=pymunk.ShapeFilter.ALL_CATEGORIES() ^ WALL)


class Twin:
    """A `Body` as pymunk has it."""

    def __init__(self) -> None:
        self.body = pymunk.Body()
        self.id = self.body.id
        self.shape: pymunk.Shape | None = None
        self.like: tuple[object, ...] = ()
        """The `FIELDS` of the `Body` that it was made from."""
        self.disc = (0.0, 0.0, 0.0)
        """Its centre of gravity in its own frame, and the radius of the largest circle round that
        which fits inside. The radius is 0 for a kinematic body."""
        self.touches = False
        self.tips: Outline = ()
        """For a lopsided polygon: from that centre, halfway to each corner."""


class Simulation(AutoResource, Transient):
    """Owns the space, which it makes a resource, and has it answer for the walls."""

    def __init__(self, world: World, space: pymunk.Space) -> None:
        self.space, self.scenery = space, Scenery(space)
        self.twins: dict[Entity, Twin] = {}
        self.version = 0
        """Goes up when a twin comes, goes or changes."""
        self.gravity = (0.0, 0.0)
        """As `Gravity` and the space last agreed on it."""
        self._world = world

    @classmethod
    def create(cls, world: World) -> Self:
        simulation = cls(world, pymunk.Space())
        world.insert(simulation.space)
        world.resource(Walls).delegate(simulation.scenery)
        return simulation

    def shape(self, entity: Entity) -> Twin:
        """The entity's twin, made or altered to match its `Body`."""
        world = self._world
        body = world.get(entity, Body)
        if world.has(entity, Collider) and not body.kinematic:
            raise EngineError(
                f"entity {entity} has a Body and a Collider, which would both move it; "
                "drop the Collider, or make the Body kinematic=True to have it push other bodies"
            )
        if entity in self.twins and self.twins[entity].like == _fields(body):
            return self.twins[entity]
        validate(body, f"the Body of entity {entity}")
        twin = self.twins.get(entity) or self._add(entity)
        if twin.shape is None or twin.like[:2] != (body.points, body.radius):
            twin.shape = self._reshape(twin, body)
        twin.like, twin.touches = _fields(body), body.touches
        twin.shape.friction, twin.shape.elasticity = body.friction, body.elasticity
        twin.body.body_type = pymunk.Body.KINEMATIC if body.kinematic else pymunk.Body.DYNAMIC
        twin.shape.mass = body.mass  # pymunk derives the moment and the centre of gravity
        if body.upright and not body.kinematic:
            twin.body.moment = float("inf")
        sizes = measure(body.points) if body.points else Proportions()
        inner = 0 if body.kinematic else body.radius + sizes.inner
        twin.disc, twin.tips = (*twin.body.center_of_gravity, inner), sizes.tips if inner else ()
        self.version += 1
        return twin

    def motion_of(self, entity: Entity) -> tuple[Transform, Velocity]:
        """The entity's place and speed, once they are known to be fit for pymunk."""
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
        """Take a twin out of the space, with its joints and any shapes that the game gave it."""
        body = self.twins.pop(entity).body
        joints = [joint for joint in body.constraints if joint in self.space.constraints]
        shapes = [shape for shape in body.shapes if shape.space is self.space]
        self.space.remove(*joints, *shapes, body)
        self.version += 1

    def _add(self, entity: Entity) -> Twin:
        at, by = self.motion_of(entity)
        twin = self.twins[entity] = Twin()
        twin.body.angle, twin.body.position = radians(at.angle), (at.x, at.y)
        twin.body.velocity, twin.body.angular_velocity = (by.x, by.y), radians(by.spin)
        self.space.add(twin.body)
        return twin

    def _reshape(self, twin: Twin, body: Body) -> pymunk.Shape:
        shape: pymunk.Shape
        if body.points:
            shape = pymunk.Poly(twin.body, body.points, radius=body.radius)
        else:
            shape = pymunk.Circle(twin.body, body.radius)
        shape.filter = _NO_WALL
        if (old := twin.shape) is not None:
            shape.filter, shape.collision_type = old.filter, old.collision_type
            self.space.remove(old)
            old.body = None
        self.space.add(shape)
        return shape
