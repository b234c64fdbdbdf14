"""Spawning missiles in salvos, each announced by arrows at the window's edge."""

from dataclasses import dataclass
from math import dist

from engine import Entity, Events, Query, Rng, World
from plugins.audio import PlaySound
from plugins.collision import Collider, Response
from plugins.homing import Homing
from plugins.movement import Transform, Velocity
from plugins.render import Polygon, Sprite
from plugins.timers import During, Timer, TimerFired

from ..options import Options
from ..pieces import HEIGHT, NOSE, WIDTH, Missile
from ..trail import Trail
from .rounds import PLAYER_RADIUS, Phase, Player, Score

SPEED = 230
TURN_RATE = 130
SPEED_GAIN = 0.008
"""How much faster new missiles get each second, as a share of the first one's speed."""
FIRST_INTERVAL, MIN_INTERVAL = 1.3, 0.3
INTERVAL_DECAY = 0.97
"""Each interval between salvos, as a share of the one before."""
WARNING_SECONDS = 0.7
FAIR_DISTANCE = 250
"""No missile is announced nearer to the player than this."""
MARGIN = 20
ARROW = [(4, 0), (-14, 10), (-9, 0), (-14, -10)]


@dataclass
class Battery:
    """Marks the timer that sets off the salvos."""


@dataclass
class Threat:
    """Marks an arrow that turns into a missile when its timer fires."""


def start_attack(world: World) -> None:
    """Start the timer for the salvos."""
    world.spawn(Battery(), Timer(FIRST_INTERVAL, repeat=True, elapsed=1), During(Phase.PLAYING))


def warn_of_salvos(
    fired: Events[TimerFired],
    players: Query[Player, Transform],
    options: Options,
    rng: Rng,
    world: World,
) -> None:
    """Show where the next missiles will come from, and shorten the time to the next salvo."""
    _, player = players.single()
    for event in fired:
        if world.has(event.entity, Battery):
            timer = world.get(event.entity, Timer)
            timer.seconds = max(timer.seconds * INTERVAL_DECAY, MIN_INTERVAL)
            for _ in range(options.count):
                world.spawn(
                    Threat(),
                    _launch_site(player, rng),
                    Polygon(ARROW, "#ffc53d"),
                    Timer(WARNING_SECONDS),
                    During(Phase.PLAYING),
                )


def launch_missiles(
    fired: Events[TimerFired],
    players: Query[Entity, Player],
    options: Options,
    score: Score,
    world: World,
) -> None:
    """Put a missile in place of each arrow whose time is up."""
    player, _ = players.single()
    speed = (SPEED if options.speed is None else options.speed) * (1 + SPEED_GAIN * score.seconds)
    turn_rate = TURN_RATE if options.turn_rate is None else options.turn_rate
    threats = [event.entity for event in fired if world.has(event.entity, Threat)]
    for threat in threats:
        at = world.get(threat, Transform)
        world.spawn(
            Missile(),
            Homing(player, speed, turn_rate, hit_radius=PLAYER_RADIUS, lead=options.lead),
            Collider(5, Response.STOP, layer="missile", touches="missile"),
            Transform(at.x, at.y, at.angle),
            Velocity(),
            Sprite("missile.png", anchor=NOSE, scale=0.7, layer=1),
            Trail(seconds=1),
        )
        world.despawn(threat)
    if threats:
        world.send(PlaySound("shoot.wav", volume=0.3))


def _launch_site(player: Transform, rng: Rng) -> Transform:
    """A place just inside the window's edge, facing the player."""
    while True:
        x, y = rng.uniform(MARGIN, WIDTH - MARGIN), rng.uniform(MARGIN, HEIGHT - MARGIN)
        x, y = rng.choice([(x, MARGIN), (x, HEIGHT - MARGIN), (MARGIN, y), (WIDTH - MARGIN, y)])
        if dist((x, y), (player.x, player.y)) >= FAIR_DISTANCE:
            site = Transform(x, y)
            site.angle = site.angle_to(player.x, player.y)
            return site
