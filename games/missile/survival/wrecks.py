"""Exploding the missiles that hit a wall or each other."""

from engine import Entity, Events, Query, World
from plugins.audio import PlaySound
from plugins.collision import Touch, WallHit
from plugins.movement import Transform
from plugins.particles import Burst
from plugins.render import Color
from plugins.timers import Lifetime

from ..pieces import Missile
from ..trail import Trail
from .rounds import Score

SPARKS: list[Color] = ["#fff1b8", "#ffc53d", "#ff8a2a"]


def burst_on_impact(
    wall_hits: Events[WallHit], touches: Events[Touch], score: Score, world: World
) -> None:
    """Burst each missile that has met a wall or another missile."""
    struck = {hit.entity for hit in wall_hits}
    struck |= {entity for touch in touches for entity in (touch.entity, touch.other)}
    wrecked = [entity for entity in sorted(struck) if world.has(entity, Missile)]
    for missile in wrecked:
        _burst(missile, world)
    if wrecked:
        score.wrecked += len(wrecked)
        world.send(PlaySound("hit.wav", volume=0.6))


def burst_the_rest(missiles: Query[Entity, Missile], world: World) -> None:
    """Explode the missiles that are left when a round ends."""
    for missile, _ in missiles:
        _burst(missile, world)


def _burst(missile: Entity, world: World) -> None:
    at, trail = world.get(missile, Transform), world.get(missile, Trail)
    world.send(Burst(at.x, at.y, 36, SPARKS, speed=240, layer=1))
    world.spawn(trail, Transform(at.x, at.y), Lifetime(trail.seconds))  # left behind to fade
    world.despawn(missile)
