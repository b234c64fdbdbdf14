"""The system that carries a game's writes into pymunk."""

from math import radians

import numpy as np
import pymunk
from numpy.typing import NDArray

from engine import Batch, EngineError, Time, Without, World
from plugins.collision import Collider
from plugins.movement import Transform, Velocity
from plugins.physics.components import Body, Gravity
from plugins.physics.simulation import LIMIT, Simulation
from plugins.physics.synced import BUILD, PLACE, SPEED, Bodies, Synced


def sync_bodies(
    bodies: Bodies,
    resting: Batch[Body, Without[Velocity]],
    nowhere: Batch[Body, Without[Transform]],
    swept: Batch[Body, Collider],
    simulation: Simulation,
    synced: Synced,
    time: Time,
    world: World,
) -> None:
    """Add and remove pymunk's bodies as entities come and go, and tell it what has changed."""
    synced.fresh = True
    _sync_space(simulation, world)
    if len(resting) or len(nowhere):
        for entity in (*resting.entities.tolist(), *nowhere.entities.tolist()):
            simulation.motion_of(entity)
    if len(swept):
        for entity in swept.entities[~np.asarray(swept[Body].kinematic)].tolist():
            simulation.shape(entity)  # which refuses it
    if not len(bodies) and not simulation.twins:
        return
    entities = bodies.entities
    if len(entities) != len(simulation.twins) or entities.tobytes() != synced.entities.tobytes():
        for entity in sorted(simulation.twins.keys() - set(entities.tolist())):
            simulation.remove(entity)
        synced.align(entities)
    now, differs = synced.compare(bodies)
    if differs.any():
        _tell(simulation, synced, differs, time.dt)
        synced.values = now


def _tell(simulation: Simulation, synced: Synced, differs: NDArray[np.bool_], dt: float) -> None:
    changes = np.array([differs[part].any(axis=0) for part in (BUILD, PLACE, SPEED)])
    for index in np.flatnonzero(changes.any(axis=0)).tolist():
        entity, (rebuilt, moved, sped) = int(synced.entities[index]), changes[:, index].tolist()
        at, by = simulation.motion_of(entity)
        body = (simulation.shape(entity) if rebuilt else simulation.twins[entity]).body
        if moved:
            body.angle, body.position = radians(at.angle), (at.x, at.y)
            simulation.space.reindex_shapes_for_body(body)
        if sped and not moved and body.body_type == body.DYNAMIC and _touches(body):
            # pymunk would move it into what it touches before it looked at the contact. As a
            # force, the change comes after this tick's move, and the contact can resist it.
            body.force += ((by.x, by.y) - body.velocity) * body.mass / dt
            body.angular_velocity = radians(by.spin)
        elif sped:
            body.velocity, body.angular_velocity = (by.x, by.y), radians(by.spin)


def _touches(body: pymunk.Body) -> bool:
    contacts: list[pymunk.Arbiter] = []
    body.each_arbiter(contacts.append)
    return bool(contacts)


def _sync_space(simulation: Simulation, world: World) -> None:
    space, gravity = simulation.space, world.resource(Gravity)
    if world.resource(pymunk.Space) is not space:
        raise EngineError(
            "the game inserted a pymunk.Space of its own; configure world.resource(pymunk.Space) "
            "instead, which holds the walls and bodies"
        )
    if (gravity.x, gravity.y) == simulation.gravity:
        gravity.x, gravity.y = space.gravity  # in case the game set it there
    if not (abs(gravity.x) <= LIMIT and abs(gravity.y) <= LIMIT):
        raise EngineError(f"the world has {gravity}; give numbers, such as Gravity(0, 900)")
    simulation.gravity = (gravity.x, gravity.y)
    if simulation.gravity != space.gravity:  # setting it wakes every body
        space.gravity = simulation.gravity
