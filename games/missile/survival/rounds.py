"""A round: the player, the clock, the hit that ends it and the key that starts another."""

from dataclasses import dataclass, field
from enum import Enum, auto

from engine import Entity, Events, Input, Query, State, Time, World
from plugins.audio import PlaySound
from plugins.collision import Collider
from plugins.homing import Arrived, Homing
from plugins.movement import Transform, Velocity
from plugins.particles import Burst
from plugins.render import Camera, Color, Sprite
from plugins.timers import During

from ..options import Options
from ..pieces import HEIGHT, WIDTH, Pointer

PLAYER_SPEED = 400
PLAYER_RADIUS = 10
RESTART_KEYS = ("space", "r", "return", "mouse_left")
FIREBALL: list[Color] = ["#fa0000", "#ff8a2a", "white"]


class Phase(Enum):
    """The stage that a round has reached. Only the menus lead to the last two."""

    PLAYING = auto()
    OVER = auto()
    READY = auto()
    """Waiting for the player to begin."""
    CHASING = auto()
    """There is no round, because the other mode is on."""


@dataclass
class Player:
    """Marks the entity that the missiles chase."""


@dataclass
class Score:
    """The result of the latest round."""

    seconds: float = 0
    wrecked: int = 0
    """Missiles that flew into a wall or each other."""


@dataclass
class Best:
    """The longest round at each difficulty, kept from run to run."""

    seconds: dict[str, float] = field(default_factory=dict)

    def at(self, options: Options) -> float:
        """The time to beat with these options."""
        return self.seconds.get(difficulty(options), 0)


def difficulty(options: Options) -> str:
    """The options that make a round harder or easier, so that slow missiles set no records."""
    usual = Options()
    names = ("speed", "turn_rate", "lead", "count")
    changed = [name for name in names if getattr(options, name) != getattr(usual, name)]
    return " ".join(f"{name}={getattr(options, name)}" for name in changed) or "normal"


def start_round(pointers: Query[Entity, Pointer], world: World) -> None:
    """The player homes on the mouse, so walls and a top speed apply to it too."""
    pointer, _ = pointers.single()
    world.insert(Score())
    world.spawn(
        Player(),
        Homing(pointer, PLAYER_SPEED),
        Collider(PLAYER_RADIUS),
        Transform(WIDTH / 2, HEIGHT / 2),
        Velocity(),
        Sprite("asterisk.png", layer=2),
        During(Phase.PLAYING),
    )


def count_time(score: Score, time: Time) -> None:
    """Each tick survived adds to the score."""
    score.seconds += time.dt


def end_on_hit(
    arrivals: Events[Arrived], phase: State[Phase], camera: Camera, world: World
) -> None:
    """End the round when anything arrives at the player."""
    for arrival in arrivals:
        if world.has(arrival.target, Player):
            at = world.get(arrival.target, Transform)
            world.send(Burst(at.x, at.y, 160, FIREBALL, speed=520, seconds=1.4))
            world.send(PlaySound("explosion.wav"))
            camera.shake(12, seconds=0.5)
            phase.set(Phase.OVER)
            return


def keep_best(score: Score, best: Best, options: Options) -> None:
    """Note a record. The saves plugin writes it to disk."""
    best.seconds[difficulty(options)] = max(best.at(options), score.seconds)


def restart(keys: Input, phase: State[Phase]) -> None:
    """Start a round when the player asks."""
    if any(map(keys.pressed, RESTART_KEYS)):
        phase.set(Phase.PLAYING)
