"""Noticing what a game has written to the components of its bodies."""

import numpy as np
from numpy.typing import NDArray

from engine import AutoResource, Batch, Transient
from plugins.movement import Transform, Velocity
from plugins.physics.components import FIELDS, Body
from plugins.physics.readings import Floats, Ints

Bodies = Batch[Transform, Velocity, Body]

PLACE, SPEED, MOTION, BUILD = slice(0, 3), slice(3, 6), slice(0, 6), slice(6, None)


class Synced(AutoResource, Transient):
    """The components as pymunk last knew them, so that a difference is a write by the game."""

    def __init__(self) -> None:
        self.entities: Ints = np.zeros(0, np.int64)
        self.values: Floats = np.zeros((MOTION.stop + len(FIELDS), 0))
        """A row for each of `motion_columns` and `FIELDS`, and a column for each entity."""
        self.fresh = False
        """Whether pymunk has been told of all changes since its last step."""
        self._outlines: list[object] = []

    def align(self, entities: Ints) -> None:
        """Have a column for each of these entities: of NaN for a new one."""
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


def motion_columns(bodies: Bodies) -> list[Floats]:
    """The whole columns of angle, x, y, the two speeds and spin: the order that pymunk reads in."""
    at, by, _ = bodies
    return [column.whole for column in (at.angle, at.x, at.y, by.x, by.y, by.spin)]
