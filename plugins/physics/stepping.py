"""The system that steps pymunk, and writes the result to the components."""

import numpy as np

from engine import Events, Time, World
from plugins.collision import Touch, TouchEnded, Walls
from plugins.physics.contacts import Contacts
from plugins.physics.readings import Readings
from plugins.physics.simulation import Simulation
from plugins.physics.synced import MOTION, Bodies, Synced, motion_columns
from plugins.physics.syncing import sync_bodies
from plugins.physics.tethering import step_within_walls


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
    if len(simulation.space.shapes) > len(simulation.scenery.capsules):
        simulation.scenery.weld()
    if not len(entities):
        simulation.space.step(time.dt)  # for the game's own pymunk bodies
        contacts.end_all(ended)
        return
    readings.follow(simulation, entities)
    motion = step_within_walls(simulation, readings, walls, time.dt).T
    motion[0], motion[5] = np.degrees(motion[0]), np.degrees(motion[5])
    # `move` has taken a kinematic body where its `Velocity` says, and a `Collider` expects that.
    driven = readings.discs[:, 2] == 0
    if driven.any():
        motion[:, driven] = [column[bodies.rows[driven]] for column in motion_columns(bodies)]
    span = bodies.span
    for column, values in zip(motion_columns(bodies), motion, strict=True):
        column[span] = values
    synced.values[MOTION] = motion
    if readings.asked:
        contacts.update(readings.contacts(simulation), simulation, began, ended)
    else:
        contacts.end_all(ended)
