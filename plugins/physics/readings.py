"""Reading all of a space's bodies and contacts at once, as arrays."""

import numpy as np
from numpy.typing import NDArray
from pymunk import batch
from pymunk.batch import ArbiterFields, BodyFields

from engine import AutoResource, EngineError, Transient
from plugins.physics.simulation import LIMIT, Simulation

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

WALL_BIT = 1 << 31
"""Set in a wall's entity, so that it sorts after the body that touches it."""

_MOTION = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_PAIR = ArbiterFields.BODY_A_ID | ArbiterFields.BODY_B_ID | ArbiterFields.CONTACT_COUNT


class Readings(AutoResource, Transient):
    """pymunk lists bodies by address and in no fixed order. This sorts them out."""

    def __init__(self) -> None:
        self.entities: Ints = np.zeros(0, np.int64)
        self.inner: Floats = np.zeros(0)
        """`Twin.inner` for each of the entities."""
        self.centres: NDArray[np.complex128] = np.zeros(0, complex)
        """Each one's centre of gravity in its own frame, as x + yj."""
        self.off_centre = np.zeros(0, np.intp)
        """Where that is not 0."""
        self._buffer = batch.Buffer()  # only ever one, as pymunk never frees them
        self._version: object = None
        self._ids = self._listed = self._order = np.zeros(0, np.int64)
        self._sorted_ids = self._owners = np.zeros(0, np.int64)

    def follow(self, simulation: Simulation, entities: Ints) -> None:
        """From now on, answer for these entities in this order."""
        version = (simulation.version, simulation.scenery.version)
        if version == self._version and entities is self.entities:
            return
        twins = [simulation.twins[entity] for entity in entities.tolist()]
        walls = simulation.scenery.capsules
        self._version, self.entities, self._listed = version, entities, np.zeros(0, np.int64)
        self._ids = np.array([twin.id for twin in twins], np.int64)
        self.inner = np.array([twin.inner for twin in twins])
        self.centres = np.array([twin.centre for twin in twins], complex)
        self.off_centre = (abs(self.centres) > 1e-9).nonzero()[0]
        ids = np.append(self._ids, [0, *(capsule.id for capsule in walls.values())])
        owners = np.append(entities, np.array([0, *walls]) | WALL_BIT)
        order = ids.argsort()
        self._sorted_ids, self._owners = ids[order], owners[order]

    def motion(self, simulation: Simulation) -> Floats:
        """For each entity: its angle, x, y, two speeds and spin. Angles are in radians."""
        self._buffer.clear()
        batch.get_space_bodies(simulation.space, BodyFields.BODY_ID | _MOTION, self._buffer)
        listed = np.frombuffer(self._buffer.int_buf(), np.intp)
        if not np.array_equal(listed, self._listed):
            self._listed, order = listed.astype(np.int64), listed.argsort()
            self._order = order[listed[order].searchsorted(self._ids)]
        motion = np.frombuffer(self._buffer.float_buf()).reshape(-1, 6).take(self._order, axis=0)
        if not abs(motion).max() <= LIMIT:
            entity = self.entities[np.argmin((abs(motion) <= LIMIT).all(axis=1))]
            raise EngineError(
                f"the position or speed of entity {entity}'s body is NaN or past {LIMIT:g}; look "
                "at its elasticity, and at the joints and forces that the game gave pymunk"
            )
        return motion

    def contacts(self, simulation: Simulation) -> Ints:
        """A row of two entities for each contact, but for those with a game's own pymunk body."""
        self._buffer.clear()
        batch.get_space_arbiters(simulation.space, _PAIR, self._buffer)
        listed = np.frombuffer(self._buffer.int_buf(), np.intp).reshape(-1, 3)
        ids = listed.compress(listed[:, 2] > 0, axis=0)[:, :2]  # pymunk keeps old ones for a while
        places = self._sorted_ids.searchsorted(ids, "right") - 1
        known = self._sorted_ids[places] == ids
        pairs: Ints = self._owners[places].compress(known[:, 0] & known[:, 1], axis=0)
        return pairs
