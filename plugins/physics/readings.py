"""Reading all of a space's bodies and contacts at once, as arrays."""

import numpy as np
from numpy.typing import NDArray
from pymunk import batch
from pymunk.batch import ArbiterFields, BodyFields

from engine import AutoResource, EngineError, Transient
from plugins.physics.simulation import LIMIT, Simulation, TrackedBody

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

SILENT = 1 << 31
"""Set in the entity of a wall, or a body that asks for no touches, so that it sorts last."""
PAIR = 2 * SILENT
"""Two entities make one number: the lesser times this, plus the greater."""

ANGLE, X, Y, VX, VY, SPIN = range(6)
"""The columns of `Readings.motion`, in pymunk's order. Angles are in radians."""
CENTRE_X, CENTRE_Y, INNER_RADIUS = range(3)
"""The columns of `Readings.discs`."""

_MOTION = BodyFields.ANGLE | BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_ID_AND_MOTION = BodyFields.BODY_ID | _MOTION
_CONTACT = ArbiterFields.BODY_A_ID | ArbiterFields.BODY_B_ID | ArbiterFields.CONTACT_COUNT


class Readings(AutoResource, Transient):
    """Puts the bodies, which pymunk lists by address and in no fixed order, in row order."""

    def __init__(self) -> None:
        self.entities: Ints = np.zeros(0, np.int64)
        self.discs: Floats = np.zeros((0, 3))
        """`BodyBinding.disc` for each of the entities."""
        self.kinematic: Ints = np.zeros(0, np.int64)
        """The indices of those that only their `Velocity` moves."""
        self.tips: Floats = np.zeros((0, 3))
        """Each of `BodyBinding.tips`, after the index of its entity."""
        self.reach = 0.0
        """The greatest `BodyBinding.reach`."""
        self.asked = False
        """Whether any of them asks for touches."""
        self._buffer = batch.Buffer()  # only ever one, as pymunk never frees them
        self._version = self._owners_version = -1
        self._asks = np.zeros(0, bool)
        self._listed = b""
        self._motion: Floats = np.zeros((0, SPIN + 1))
        self._read_at = -1
        """`TrackedBody.writes` when `_motion` was read, or -1 if it is out of date."""
        self._ids = self._order = np.zeros(0, np.int64)
        self._sorted_ids = self._owners = np.zeros(0, np.int64)

    def follow(self, simulation: Simulation, entities: Ints) -> None:
        """From now on, read these entities in this order."""
        if simulation.version == self._version and entities is self.entities:
            return
        bindings = [simulation.bindings[entity] for entity in entities.tolist()]
        self._version, self.entities, self._listed = simulation.version, entities, b""
        self._ids = np.array([each.id for each in bindings], np.int64)
        self.discs = np.array([each.disc for each in bindings], float)
        self.kinematic = np.flatnonzero(self.discs[:, INNER_RADIUS] == 0)
        self.tips = np.array([(n, *tip) for n, each in enumerate(bindings) for tip in each.tips])
        self.reach = max(each.reach for each in bindings)
        self._asks = np.array([each.touches for each in bindings])
        self.asked, self._owners_version, self._read_at = bool(self._asks.any()), -1, -1

    def motion(self, simulation: Simulation) -> Floats:
        """The pose and velocity of each entity. Do not change the array without its bodies."""
        if self._read_at == TrackedBody.writes[0]:
            return self._motion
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
        self._motion, self._read_at = motion, TrackedBody.writes[0]
        simulation.space.add_post_step_callback(self._forget_motion, Readings)
        return motion

    def _forget_motion(self, space: object, key: object) -> None:
        self._read_at = -1

    def contacts(self, simulation: Simulation) -> Ints:
        """Each contact that a body asked for, as a `PAIR`."""
        if self._owners_version != simulation.geometry.version:
            self._list_owners(simulation)
        self._buffer.clear()
        batch.get_space_arbiters(simulation.space, _CONTACT, self._buffer)
        listed = np.frombuffer(self._buffer.int_buf(), np.intp).reshape(-1, 3)
        ids = listed.compress(listed[:, 2] > 0, axis=0)[:, :2]  # pymunk keeps old ones for a while
        places = self._sorted_ids.searchsorted(ids, "right") - 1
        known = self._sorted_ids[places] == ids  # else it is a pymunk body of the game's own
        a, b = self._owners[places].compress(known[:, 0] & known[:, 1], axis=0).T
        first, second = np.minimum(a, b), np.maximum(a, b)
        pairs: Ints = (first * PAIR + second)[first < SILENT]
        return pairs

    def _list_owners(self, simulation: Simulation) -> None:
        walls = simulation.geometry.owners
        ids = np.append(self._ids, [0, *walls])
        owners = np.append(self.entities, [0, *walls.values()]) | SILENT
        owners[: len(self._asks)][self._asks] ^= SILENT
        order = ids.argsort()
        self._sorted_ids, self._owners = ids[order], owners[order]
        self._owners_version = simulation.geometry.version
