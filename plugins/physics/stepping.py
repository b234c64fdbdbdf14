"""The system that steps pymunk, and writes the result to the components."""

import numpy as np

from engine import EngineError, Events, Time, World
from plugins.collision import Touch, TouchEnded, Walls
from plugins.physics.contacts import Contacts
from plugins.physics.readings import Floats, Ints, Readings
from plugins.physics.simulation import LIMIT, Simulation
from plugins.physics.synced import MOTION, Bodies, Synced, motion_columns
from plugins.physics.syncing import sync_bodies
from plugins.physics.tethering import Points, centres, overshoots, trespasses


def step_bodies(
    bodies: Bodies,
    simulation: Simulation,
    synced: Synced,
    readings: Readings,
    contacts: Contacts,
    walls: Walls,
    time: Time,
    world: World,
    began: Events[Touch],
    ended: Events[TouchEnded],
) -> None:
    """Advance the bodies by a tick, and tell what began and ceased to touch."""
    if not synced.fresh:  # it is being run alone
        world.run(sync_bodies)
    synced.fresh = False
    walls.refresh()
    entities = synced.entities
    if len(entities) or len(simulation.space.shapes) > len(simulation.scenery.capsules):
        simulation.scenery.weld()
    if not len(entities):
        simulation.space.step(time.dt)  # for the game's own pymunk bodies
        contacts.update(np.zeros((0, 2), np.int64), simulation, began, ended)
        return
    readings.follow(simulation, entities)
    motion = _step(simulation, readings, walls, entities, time.dt)
    motion[0], motion[5] = np.degrees(motion[0]), np.degrees(motion[5])
    # `move` has taken a kinematic body where its `Velocity` says, and a `Collider` expects that.
    driven = readings.inner == 0
    if driven.any():
        motion[:, driven] = [column[bodies.rows[driven]] for column in motion_columns(bodies)]
    span = bodies.span
    for column, values in zip(motion_columns(bodies), motion, strict=True):
        column[span] = values
    synced.values[MOTION] = motion
    contacts.update(readings.contacts(simulation), simulation, began, ended)


def _step(
    simulation: Simulation, readings: Readings, walls: Walls, entities: Ints, dt: float
) -> Floats:
    before = _sound(readings.motion(simulation), entities)
    starts = centres(before, readings)
    excess = overshoots(starts, (before[3] + 1j * before[4]) * dt, readings, walls)
    _set_back(simulation, entities, excess)
    simulation.space.step(dt)
    after = _sound(readings.motion(simulation), entities)
    excess = trespasses(starts, centres(after, readings) - starts, readings, walls)
    _set_back(simulation, entities, excess)
    after[1] -= excess.real
    after[2] -= excess.imag
    return after


def _set_back(simulation: Simulation, entities: Ints, excess: Points) -> None:
    which = excess.nonzero()[0]
    for entity, by in zip(entities[which].tolist(), excess[which].tolist(), strict=True):
        simulation.twins[entity].body.position -= (by.real, by.imag)


def _sound(motion: Floats, entities: Ints) -> Floats:
    if not abs(motion).max() <= LIMIT:
        entity = entities[np.argmin((abs(motion) <= LIMIT).all(axis=0))]
        raise EngineError(
            f"the position or speed of entity {entity}'s body is NaN or past {LIMIT:g}; look at "
            "its elasticity, and at the joints and forces that the game gave pymunk"
        )
    return motion
