"""The players' wizards: joining, running, casting, getting hurt and picking things up."""

from math import hypot

from engine import Entity, Events, Players, Query, Time, World
from plugins.audio import PlaySound
from plugins.collision import Collider, Touch, within
from plugins.input import Actions, KeyMovement
from plugins.movement import Transform, Velocity
from plugins.particles import Burst
from plugins.render import Animation, Camera, Flash, Light, Sprite, View
from plugins.tiles import Tiles
from plugins.timers import During, Lifetime

from .model import Battle, Bolt, Health, Hero, Monster, Phase, Pickup, Powers

DASH_SECONDS, DASH_COOLDOWN = 0.18, 0.8


def seat_players(
    heroes: Query[Entity, Hero], players: Players, battle: Battle, powers: Powers, world: World
) -> None:
    """Give each player a hero, and take it away when they leave."""
    seated = {hero.player: entity for entity, hero in heroes}
    for player in sorted(seated.keys() - players.present):
        world.despawn(seated[player])
    for player in sorted(set(players.present).difference(seated, battle.fallen)):
        [start] = world.resource(Tiles).objects("start")
        world.spawn(
            Hero(player),
            Health(powers.health, powers.health),
            Transform(start.x + 20 * player, start.y),
            Velocity(),
            KeyMovement(player=player),
            Collider(7, layer="hero", touches="pickup"),
            Sprite(f"hero{player}.json", anchor=(0.5, 0.65)),
            Animation(clip="idle"),
            Light(200, "#a89466", shadows=True),
            During(Phase.PLAYING),
        )


def dash(
    heroes: Query[Hero, KeyMovement, Transform],
    actions: Actions,
    powers: Powers,
    time: Time,
    world: World,
) -> None:
    """A dash is a short burst of speed, during which nothing can hurt the hero."""
    for hero, movement, at in heroes:
        if actions[hero.player].pressed("dash") and time.elapsed > hero.last_dash + DASH_COOLDOWN:
            hero.last_dash, hero.safe_until = time.elapsed, time.elapsed + 2 * DASH_SECONDS
            world.send(PlaySound("dash.wav"))
            world.send(Burst(at.x, at.y + 6, 14, "lavender", speed=60, radius=2))
        dashing = time.elapsed < hero.last_dash + DASH_SECONDS
        movement.speed = powers.speed * (3.2 if dashing else 1)


def animate_heroes(heroes: Query[Hero, Velocity, Sprite, Animation]) -> None:
    for _, velocity, sprite, animation in heroes:
        animation.play("run" if velocity.x or velocity.y else "idle")
        sprite.flip_x = velocity.x < 0 if velocity.x else sprite.flip_x


def cast_bolts(
    heroes: Query[Hero, Transform, Sprite],
    players: Players,
    view: View,
    powers: Powers,
    time: Time,
    world: World,
) -> None:
    """The right stick aims and casts. With the mouse, the pointer aims and the button casts."""
    for hero, at, sprite in heroes:
        keys = players[hero.player]
        x, y = keys.analog("pad_right_x"), keys.analog("pad_right_y")
        if hypot(x, y) > 0.4:
            aim = at.angle_to(at.x + x, at.y + y)
        elif keys.held("mouse_left"):
            aim = at.angle_to(*view.of(hero.player).mouse)
        else:
            continue
        sprite.flip_x = abs(aim) > 90
        if time.elapsed >= hero.next_cast:
            hero.next_cast = time.elapsed + 1 / powers.casts_per_second
            world.send(PlaySound("cast.wav"))
            for spread in range(1 - powers.bolts, powers.bolts, 2):
                world.spawn(
                    Bolt(powers.damage),
                    Transform(at.x, at.y, angle := aim + 4 * spread),
                    Velocity.along(angle, 330),
                    Collider(4, touches="monster"),
                    Sprite("bolt.png", layer=1),
                    Light(44, "#804818"),
                    Lifetime(1),
                    During(Phase.PLAYING),
                )


def take_damage(
    heroes: Query[Entity, Hero, Health, Transform],
    battle: Battle,
    camera: Camera,
    time: Time,
    world: World,
) -> None:
    for entity, hero, health, at in heroes:
        attackers = within(world, (at.x, at.y), 5, "monster")
        if attackers and time.elapsed >= hero.safe_until:
            health.points -= world.get(attackers[0], Monster).damage
            hero.safe_until = time.elapsed + 0.8
            camera.shake(8)
            world.add(entity, Flash(0.5))
            world.send(PlaySound("hurt.wav"))
        if health.points <= 0:
            battle.fallen.append(hero.player)
            world.send(Burst(at.x, at.y, 80, ["white", "gold"], radius=2, layer=1))
            world.despawn(entity)


def collect_pickups(touches: Events[Touch], battle: Battle, world: World) -> None:
    for touch in touches:
        if world.has(touch.entity, Hero) and world.has(touch.other, Pickup):
            pickup, health = world.get(touch.other, Pickup), world.get(touch.entity, Health)
            health.points = min(health.points + pickup.healing, health.full)
            battle.score += pickup.score
            world.send(PlaySound("chime.wav"))
            world.despawn(touch.other)
