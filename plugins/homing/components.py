"""What chases, and the event of its getting there."""

from dataclasses import dataclass
from math import inf, nan

import numpy as np

from engine import EngineError, Entity, columnar


@columnar
class Homing:
    """Fly at `target`, any entity with a `Transform`, by writing this entity's `Velocity`.

    `Transform.angle` is the heading. If the target is despawned, the flight goes on straight.
    """

    target: Entity
    speed: float
    """Pixels a second."""
    turn_rate: float | None = None
    """Degrees a second at most. With None, any turn is made at once."""
    hit_radius: float = 0
    """How near the target counts as there."""
    lead: bool = False
    """Whether to aim at where the target can be intercepted, rather than where it is."""

    # The target that the other notes are about, its row (-1 if it is gone), and whether
    # `Arrived` has been sent.
    _tracked: int = -1
    _target_row: int = -1
    _arrived: bool = False
    # When it last steered: where it was, where it meant to end the tick, and where the target
    # was. NaN means no record.
    _from_x: float = 0
    _from_y: float = 0
    _to_x: float = nan
    _to_y: float = 0
    _seen_x: float = nan
    _seen_y: float = 0
    # The estimated velocity of a target that has no `Velocity`.
    _drift_x: float = 0
    _drift_y: float = 0
    # The angle that steering left, with its unit vector, which spares a sine and cosine a tick.
    _faced: float = nan
    _face_x: float = 0
    _face_y: float = 0

    def __init__(
        self,
        target: Entity,
        speed: float,
        turn_rate: float | None = None,
        hit_radius: float = 0,
        *,
        lead: bool = False,
    ) -> None:
        if not isinstance(target, int | np.integer):
            raise EngineError(
                f"the target {target!r} is not an entity; give what world.spawn returned, "
                "as in Homing(world.spawn(Transform(x, y)), speed)"
            )
        self.target, self.speed, self.turn_rate = target, speed, turn_rate
        self.hit_radius, self.lead = hit_radius, lead
        check_limits(self)


@dataclass(frozen=True)
class Arrived:
    """`entity` has reached `target`.

    It is sent once, and again only after the two have been farther apart than one tick's
    flight plus `hit_radius`.
    """

    entity: Entity
    target: Entity


def check_limits(homing: Homing) -> None:
    """Refuse numbers that no flight can follow."""
    for name in ("speed", "turn_rate", "hit_radius"):
        value = getattr(homing, name)
        if value is not None and not 0 <= value < inf:
            raise EngineError(f"Homing.{name} is {value}; give a finite number, 0 or more")
