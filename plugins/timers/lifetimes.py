"""Entities that go when their time, or their state, is over."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from engine import Batch, EngineError, Entity, Query, Time, World, columnar
from plugins.timers.timer import SLACK


@columnar
class Lifetime:
    """Seconds left. The entity is despawned at the end of the tick that uses them up."""

    seconds: float


@dataclass(init=False)
class During:
    """The entity belongs to these states, and goes at a change that leaves none of them on."""

    states: tuple[Enum, ...]

    def __init__(self, *states: Enum) -> None:
        if not states or not all(isinstance(state, Enum) for state in states):
            raise EngineError("During takes one or more states, as in During(Phase.PLAYING)")
        self.states = states


def expire_lifetimes(mortals: Batch[Lifetime], time: Time, world: World) -> None:
    """Take a tick off each lifetime, and despawn the entities that have none left."""
    if len(mortals):
        (life,) = mortals
        life.seconds -= time.dt
        for entity in mortals.entities[np.asarray(life.seconds) <= time.dt * SLACK].tolist():
            world.despawn(entity)


def despawn_out_of_state(members: Query[Entity, During], world: World) -> None:
    """Despawn each entity none of whose states is on."""
    for entity, during in members:
        if not any(world.resource(type(state)) is state for state in during.states):
            world.despawn(entity)
