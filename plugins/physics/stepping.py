"""The system that steps pymunk, and writes the result to the components."""

import numpy as np

from engine import Events, Time, World
from plugins.collision import Touch, TouchEnded, Walls
from plugins.physics.contacts import Contacts
from plugins.physics.continuous import step_space, step_within_walls
from plugins.physics.readings import ANGLE, SPIN, Readings
from plugins.physics.simulation import Simulation
from plugins.physics.syncing import (
    MOTION,
    Bodies,
    SyncedValues,
    fingerprint,
    motion_columns,
    sync_bodies,
)


def step_bodies(
    bodies: Bodies,
    simulation: Simulation,
    synced: SyncedValues,
    readings: Readings,
    contacts: Contacts,
    walls: Walls,
    time: Time,
    world: World,
    began: Events[Touch],
    ended: Events[TouchEnded],
) -> None:
    """Advance the bodies by a tick, and send the events of their contacts."""
    if not synced.fresh:  # it is being run alone
        world.run(sync_bodies)
    synced.fresh = False
    walls.refresh()
    entities = synced.entities
    simulation.geometry.move_solids(world, walls, time.dt)
    if not len(entities):
        step_space(simulation, walls, np.zeros((0, 2)), 0, time.dt)  # the game's own pymunk bodies
        contacts.end_all(ended)
        return
    readings.follow(simulation, entities)
    motion = synced.values[MOTION]
    motion[:] = step_within_walls(simulation, readings, walls, time.dt).T
    np.degrees(motion[ANGLE::SPIN], out=motion[ANGLE::SPIN])  # those two rows
    # `move` has taken a kinematic body where its `Velocity` says, and a `Collider` expects that.
    if len(driven := readings.kinematic):
        motion[:, driven] = [column[bodies.rows[driven]] for column in motion_columns(bodies)]
    span = bodies.span
    for column, values in zip(motion_columns(bodies), motion, strict=True):
        column[span] = values
    synced.after_step = fingerprint(bodies)
    if readings.asked:
        contacts.update(readings.contacts(simulation), simulation, began, ended)
    else:
        contacts.end_all(ended)
