"""What a game can do to one body."""

from math import degrees, isfinite

import pymunk
from pymunk import Vec2d

from engine import EngineError, Entity, World
from plugins.physics.simulation import Simulation


def pymunk_body(world: World, entity: Entity) -> pymunk.Body:
    """The pymunk body of an entity with a `Body`, for joints and forces. Its angles are radians."""
    return world.resource(Simulation).shape(entity).body


def apply_impulse(
    world: World,
    entity: Entity,
    impulse: tuple[float, float],
    at: tuple[float, float] | None = None,
) -> None:
    """Strike a body: its `Velocity` gains `impulse` over its mass.

    Struck `at` a point of the world other than its centre, it spins too.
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
