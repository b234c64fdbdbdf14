"""Noticing what a game has written to the components of its bodies, and passing it to pymunk."""

from math import radians

import numpy as np
import pymunk
from numpy.typing import NDArray

from engine import AutoResource, Batch, EngineError, Time, Transient, Without, World
from plugins.collision import Collider
from plugins.movement import Transform, Velocity
from plugins.physics.components import FIELDS, Body, Gravity
from plugins.physics.readings import Floats, Ints
from plugins.physics.simulation import LIMIT, Simulation

Bodies = Batch[Transform, Velocity, Body]

PLACE, SPEED, MOTION, BUILD = slice(0, 3), slice(3, 6), slice(0, 6), slice(6, None)


class SyncedValues(AutoResource, Transient):
    """The components as pymunk last knew them, so that a difference is a write by the game."""

    def __init__(self) -> None:
        self.entities: Ints = np.zeros(0, np.int64)
        self.values: Floats = np.zeros((MOTION.stop + len(FIELDS), 0))
        """A row for each of `motion_columns` and `FIELDS`, and a column for each entity."""
        self.fresh = False
        """Whether pymunk has been told of all changes since its last step."""
        self.after_step: list[object] = []
        """The `fingerprint` as the latest step left it. While that holds, nothing was written."""
        self._outlines: list[object] = []

    def align(self, entities: Ints) -> None:
        """Reorder the columns for these entities. A new entity gets a column of NaN."""
        old = dict(zip(self.entities.tolist(), range(len(self.entities)), strict=True))
        padded = np.column_stack((self.values, np.full(len(self.values), np.nan)))
        self.values = padded.take([old.get(entity, -1) for entity in entities.tolist()], axis=1)
        self.entities = entities

    def compare(self, bodies: Bodies) -> tuple[Floats, NDArray[np.bool_]]:
        """The values now, and which of them differ."""
        body, span = bodies[Body], bodies.span
        columns = (*motion_columns(bodies), *(getattr(body, name).whole for name in FIELDS))
        now = np.array([column[span] for column in columns])
        differs = now != self.values
        if (outlines := body.points.values) != self._outlines:  # a code can change its meaning
            codes = [code for code, old in enumerate(self._outlines) if old != outlines[code]]
            differs[BUILD.start] |= np.isin(now[BUILD.start], codes)
            self._outlines = list(outlines)
        return now, differs


def fingerprint(bodies: Bodies) -> list[object]:
    """All that `SyncedValues.compare` looks at, in a form that is quicker to compare."""
    points = bodies[Body].points
    numbers = map(bodies.tobytes, (Transform, Velocity, Body))
    return [*numbers, points.whole[bodies.span].tobytes(), *points.values]


def motion_columns(bodies: Bodies) -> list[Floats]:
    """The whole columns of angle, x, y, the two speeds and spin: the order that pymunk reads in."""
    at, by, _ = bodies
    return [column.whole for column in (at.angle, at.x, at.y, by.x, by.y, by.spin)]


def sync_bodies(
    bodies: Bodies,
    resting: Batch[Body, Without[Velocity]],
    nowhere: Batch[Body, Without[Transform]],
    swept: Batch[Body, Collider],
    simulation: Simulation,
    synced: SyncedValues,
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
            simulation.bind(entity)  # which refuses it
    if not len(bodies) and not simulation.bindings:
        return
    entities = bodies.entities
    if len(entities) != len(simulation.bindings) or entities.tobytes() != synced.entities.tobytes():
        for entity in sorted(simulation.bindings.keys() - set(entities.tolist())):
            simulation.remove(entity)
        synced.align(entities)
    elif fingerprint(bodies) == synced.after_step:
        return
    synced.after_step = []
    now, differs = synced.compare(bodies)
    if differs.any():
        _write_changes(simulation, synced, differs, time.dt)
        synced.values = now


def _write_changes(
    simulation: Simulation, synced: SyncedValues, differs: NDArray[np.bool_], dt: float
) -> None:
    changes = np.array([differs[part].any(axis=0) for part in (BUILD, PLACE, SPEED)])
    for index in np.flatnonzero(changes.any(axis=0)).tolist():
        entity, (rebuilt, moved, sped) = int(synced.entities[index]), changes[:, index].tolist()
        at, by = simulation.motion_of(entity)
        body = (simulation.bind(entity) if rebuilt else simulation.bindings[entity]).body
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
