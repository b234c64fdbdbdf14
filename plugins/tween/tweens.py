"""The `Tween` component, and the system that plays it."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from engine import EngineError, Entity, Events, Query, Time, World
from plugins.timers import Timer, trigger
from plugins.tween.blending import Blend, blend_of
from plugins.tween.easing import Ease


@dataclass
class Tween:
    """Takes fields of the entity's `component` from the values that they have to those in `to`.

    It is removed when it ends. Adding another before then takes over from where this one is.
    """

    component: type
    to: dict[str, Any]
    seconds: float
    ease: Callable[[float], float] = Ease.IN_OUT_QUAD
    _: KW_ONLY
    delay: float = 0
    """Seconds to wait first. The starting values are read after the wait."""
    yoyo: bool = False
    """Whether to go back again, which takes as long."""
    repeat: bool = False
    then: object = None
    """At the end: an event to send, a state to change to, or the next `Tween`."""
    on: Entity | None = None
    """Another entity to act on, so that it can have several tweens. This one goes at the end."""
    _start: dict[str, Any] = field(default_factory=dict, init=False)
    _clock: Timer = field(init=False)
    _owner: Entity | None = field(default=None, init=False, compare=False)
    _blends: dict[str, Blend] = field(default_factory=dict, init=False, compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.component, type) and isinstance(self.to, dict) and self.to):
            raise EngineError(
                "Tween takes a component type and the values to reach, "
                'as in Tween(Transform, {"x": 100}, 0.5)'
            )
        if not (0 <= self.seconds < math.inf and 0 <= self.delay < math.inf):
            raise EngineError(
                f"a Tween cannot last {self.seconds} seconds after a delay of {self.delay}; "
                "give finite times of 0 or more"
            )
        if not callable(self.ease):
            raise EngineError(f"ease is {self.ease!r}; give Ease.OUT_CUBIC or the like")
        legs = 2 if self.yoyo else 1
        self._clock = Timer(self.seconds * legs, repeat=self.repeat, elapsed=-self.delay)


@dataclass(frozen=True)
class TweenFinished:
    """A tween on the `component` of `entity` has ended."""

    entity: Entity
    component: type


def run_tweens(
    tweens: Query[Entity, Tween], time: Time, finished: Events[TweenFinished], world: World
) -> None:
    """Advance each tween by a tick, and write its fields."""
    for owner, tween in tweens:
        entity = owner if tween.on is None else tween.on
        if not world.alive(entity):
            world.despawn(owner)
            continue
        if tween._owner is None:
            tween._owner = owner
        elif tween._owner != owner:  # one instance was given to several entities
            world.add(owner, tween := replace(tween))
            tween._owner = owner
        tween._clock.advance(time.dt)
        if tween._start or tween._clock.done or tween._clock.elapsed > time.dt / 1000:
            _write_fields(tween, world.get(entity, tween.component))
        if tween._clock.done:
            finished.send(TweenFinished(entity, tween.component))
            _hand_over(world, owner, tween)


def _write_fields(tween: Tween, component: object) -> None:
    if not tween._start:
        tween._blends = {name: blend_of(component, name, goal) for name, goal in tween.to.items()}
        tween._start = {name: getattr(component, name) for name in tween.to}
    if tween._clock.done:
        values = tween._start if tween.yoyo else tween.to
    else:
        legs = tween._clock.elapsed / tween.seconds
        part = tween.ease(max(min(legs, 2 - legs), 0))
        values = {n: b.mix(tween._start[n], tween.to[n], part) for n, b in tween._blends.items()}
    for name, value in values.items():
        setattr(component, name, value)


def _hand_over(world: World, owner: Entity, tween: Tween) -> None:
    if isinstance(tween.then, Tween):
        on = tween.on if tween.then.on is None else tween.then.on
        world.add(owner, replace(tween.then, on=on))
        return
    if tween.on in (None, owner):
        world.remove(owner, Tween)
    else:
        world.despawn(owner)
    trigger(world, tween.then)
