"""Reading all of a space's bodies and contacts at once, as arrays."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from pymunk import batch
from pymunk.batch import ArbiterFields, BodyFields

from engine import AutoResource, EngineError, Transient
from plugins.physics.simulation import LIMIT, Simulation

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

SILENT = 1 << 31
"""Set in the entity of a wall, or a body that asks for no touches, so that it sorts last."""
PAIR = 2 * SILENT
"""Two entities make one number: the lesser times this, plus the greater."""

_MOTION = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_ID_AND_MOTION = BodyFields.BODY_ID | _MOTION
_CONTACT = ArbiterFields.BODY_A_ID | ArbiterFields.BODY_B_ID | ArbiterFields.CONTACT_COUNT


class Readings(AutoResource, Transient):
    """pymunk lists bodies by address and in no fixed order. This sorts them out."""

    def __init__(self) -> None:
        self.entities: Ints = np.zeros(0, np.int64)
        self.discs: Floats = np.zeros((0, 3))
        """`Twin.disc` for each of the entities."""
        self.tips: Floats = np.zeros((0, 3))
        """Each of `Twin.tips`, after the index of its entity."""
        self.asked = False
        """Whether any of them asks for touches."""
        self._buffer = batch.Buffer()  # only ever one, as pymunk never frees them
        self._version: object = None
        self._listed = b""
        self._ids = self._order = np.zeros(0, np.int64)
        self._sorted_ids = self._owners = np.zeros(0, np.int64)

    def follow(self, simulation: Simulation, entities: Ints) -> None:
        """From now on, answer for these entities in this order."""
        version = (simulation.version, simulation.scenery.version)
        if version == self._version and entities is self.entities:
            return
        twins = [simulation.twins[entity] for entity in entities.tolist()]
        walls = simulation.scenery.capsules
        self._version, self.entities, self._listed = version, entities, b""
        self._ids = np.array([twin.id for twin in twins], np.int64)
        self.discs = np.array([twin.disc for twin in twins], float)
        self.tips = np.array([(n, *tip) for n, twin in enumerate(twins) for tip in twin.tips])
        ids = np.append(self._ids, [0, *(capsule.id for capsule in walls.values())])
        asks = np.array([twin.touches for twin in twins])
        owners = np.append(entities, [0, *walls]) | SILENT
        owners[: len(asks)][asks] ^= SILENT
        self.asked = bool(asks.any())
        order = ids.argsort()
        self._sorted_ids, self._owners = ids[order], owners[order]

    def motion(self, simulation: Simulation) -> Floats:
        """For each entity: its angle, x, y, two speeds and spin. Angles are in radians."""
        self._buffer.clear()
        batch.get_space_bodies(simulation.space, _ID_AND_MOTION, self._buffer)
        if (listed := self._buffer.int_buf()[:]) != self._listed:
            ids = np.frombuffer(listed, np.intp)
            self._listed, order = listed, ids.argsort()
            self._order = order[ids[order].searchsorted(self._ids)]
        motion = np.frombuffer(self._buffer.float_buf()).reshape(-1, 6).take(self._order, axis=0)
        if not -LIMIT <= motion.min() <= motion.max() <= LIMIT:
            entity = self.entities[np.argmin((abs(motion) <= LIMIT).all(axis=1))]
            raise EngineError(
                f"the position or speed of entity {entity}'s body is NaN or past {LIMIT:g}; look "
                "at its elasticity, and at the joints and forces that the game gave pymunk"
            )
        return motion

    def contacts(self, simulation: Simulation) -> Callable[[], Ints]:
        """Note the contacts now, and return a function that gives each as a `PAIR`."""
        self._buffer.clear()
        batch.get_space_arbiters(simulation.space, _CONTACT, self._buffer)
        listed = np.frombuffer(self._buffer.int_buf(), np.intp).reshape(-1, 3).copy()
        return partial(_pairs, listed, self._sorted_ids, self._owners)


def _pairs(listed: Ints, sorted_ids: Ints, owners: Ints) -> Ints:
    ids = listed.compress(listed[:, 2] > 0, axis=0)[:, :2]  # pymunk keeps old ones for a while
    places = sorted_ids.searchsorted(ids, "right") - 1
    known = sorted_ids[places] == ids  # else it is a pymunk body of the game's own
    a, b = owners[places].compress(known[:, 0] & known[:, 1], axis=0).T
    first, second = np.minimum(a, b), np.maximum(a, b)
    pairs: Ints = (first * PAIR + second)[first < SILENT]
    return pairs
