"""The waves of monsters: summoning them, steering them and shooting them."""

from engine import Entity, Events, Players, Query, Rng, Time, World
from plugins.audio import PlaySound
from plugins.collision import Collider, Touch, WallHit, nearest
from plugins.movement import Transform, Velocity
from plugins.navigation import Navigate
from plugins.particles import Burst
from plugins.render import Animation, Flash, Light, Sprite
from plugins.tiles import Tiles
from plugins.timers import During, Lifetime

from .model import Battle, Bolt, Health, Hero, Monster, Pause, Phase, Pickup

KINDS = {  # image: first wave, how common, radius, health, speed, damage
    "slime.json": (1, 6, 7, 1.7, 50, 1),
    "bat.json": (2, 3, 7, 0.8, 88, 1),
    "golem.json": (3, 1, 11, 8, 36, 2),
}
LOOT = [  # healing, score, image, glow
    (1, 0, "heart.json", "#a04060"),
    *[(0, 50, "gem.json", "#308090")] * 4,
]


def begin_wave(battle: Battle, players: Players, world: World) -> None:
    """Each wave is larger and comes faster, the more so the more players there are."""
    battle.wave += 1
    battle.to_summon = (2 + 3 * battle.wave) * (1 + len(players.present))
    battle.beat.seconds = (5 + battle.wave) / battle.to_summon
    battle.fallen.clear()
    world.send(PlaySound("gong.wav"))


def summon(world: World, wave: int, hero: Entity) -> None:
    """Bring one monster through a gate, to hunt a hero."""
    rng = world.resource(Rng)
    gate = rng.choice(world.resource(Tiles).objects("gate"))
    weights = [common * (first <= wave) for first, common, *_ in KINDS.values()]
    [(image, (_, _, radius, health, speed, damage))] = rng.choices(list(KINDS.items()), weights)
    health *= 1.11 ** (wave - 1)
    world.spawn(
        Monster(damage),
        Health(health, health),
        Transform(gate.x, gate.y),
        Collider(radius, layer="monster"),
        Navigate(hero, speed * rng.uniform(0.85, 1.15) + 2 * wave),
        Sprite(image, anchor=(0.5, 0.6)),
        Animation(played=rng.uniform(0, 6)),
        During(Phase.PLAYING),
    )


def run_wave(heroes: Query[Entity, Hero], battle: Battle, time: Time, world: World) -> None:
    if battle.beat.advance(time.dt) and battle.to_summon and len(heroes):
        battle.to_summon -= 1
        summon(world, battle.wave, next(entity for entity, _ in heroes))


def end_wave(
    heroes: Query[Hero], monsters: Query[Monster], battle: Battle, time: Time, world: World
) -> None:
    """The wave is won or lost a moment after the last monster or the last hero falls."""
    if len(heroes) and (battle.to_summon or len(monsters)):
        battle.lull.restart()
    elif battle.lull.advance(time.dt):
        world.insert(Pause.UPGRADE if len(heroes) else Phase.OVER)


def hunt_nearest_hero(
    monsters: Query[Entity, Navigate, Transform, Velocity, Sprite], time: Time, world: World
) -> None:
    """Monsters take turns to look around, each once in 20 ticks."""
    for entity, navigate, at, velocity, sprite in monsters:
        if (entity + time.tick) % 20 == 0:
            navigate.target = nearest(world, (at.x, at.y), "hero") or navigate.target
            sprite.flip_x = velocity.x < 0


def land_bolts(touches: Events[Touch], wall_hits: Events[WallHit], world: World) -> None:
    for touch in touches:
        if world.has(touch.entity, Bolt) and world.alive(touch.other):
            world.get(touch.other, Health).points -= world.get(touch.entity, Bolt).damage
            world.add(touch.other, Flash())
            world.send(PlaySound("thud.wav"))
            world.despawn(touch.entity)
    for hit in wall_hits:
        if world.has(hit.entity, Bolt):
            world.send(Burst(*hit.point, 6, ["gold", "orange"], speed=70, radius=1.5, layer=1))
            world.despawn(hit.entity)


def slay_monsters(
    monsters: Query[Entity, Monster, Health, Transform], battle: Battle, rng: Rng, world: World
) -> None:
    """A slain monster may leave a heart or a gem."""
    for entity, _, health, at in monsters:
        if health.points <= 0:
            battle.score += 10
            world.send(Burst(at.x, at.y, 18, ["orchid", "white"], speed=110, radius=2, layer=1))
            world.send(PlaySound("splat.wav"))
            if rng.random() < 0.35:
                healing, score, image, glow = rng.choice(LOOT)
                world.spawn(
                    Pickup(healing, score),
                    Transform(at.x, at.y),
                    Collider(9, layer="pickup", sensor=True),
                    Sprite(image),
                    Animation(),
                    Light(36, glow),
                    Lifetime(12),
                    During(Phase.PLAYING),
                )
            world.despawn(entity)
