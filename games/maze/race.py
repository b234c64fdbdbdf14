"""The race from the start to a goal."""

from dataclasses import dataclass
from enum import Enum, auto

from engine import AutoResource, Entity, Query, State, Time, World
from plugins.input import Actions
from plugins.movement import Transform, Velocity, teleport
from plugins.render import Rectangle

from .levels import Level
from .player import Token, make_room

GREEN = (150, 226, 160)


class Phase(Enum):
    """Whether the token has reached a goal."""

    PLAYING = auto()
    WON = auto()


@dataclass
class Stopwatch(AutoResource):
    """The time since the token's first move."""

    seconds: float = 0


def mark_goals(rectangles: Query[Entity, Rectangle], level: Level, world: World) -> None:
    """Colour the floor of each goal, in place of any earlier ones."""
    for entity, rectangle in rectangles:
        if rectangle.color == GREEN:
            world.despawn(entity)
    for left, top, width, height in level.goals:
        world.spawn(Transform(left, top), Rectangle(width, height, GREEN, anchor=(0, 0), layer=-1))


def run_stopwatch(tokens: Query[Token, Velocity], stopwatch: Stopwatch, time: Time) -> None:
    """Count from the first move on, so that studying the maze is free."""
    if stopwatch.seconds or any(velocity.x or velocity.y for _, velocity in tokens):
        stopwatch.seconds += time.dt


def reach_goal(tokens: Query[Token, Transform], level: Level, phase: State[Phase]) -> None:
    """Win when the token's centre is in a goal."""
    if any(level.is_goal(at.x, at.y) for _, at in tokens):
        phase.set(Phase.WON)


def restart(actions: Actions, world: World) -> None:
    """Start again when the player asks."""
    if actions.pressed("restart"):
        world.run(return_to_start)


def return_to_start(level: Level, phase: State[Phase], world: World) -> None:
    """Begin a new run, with the walls as they are."""
    for _, at in world.query(Token, Transform):
        teleport(at, *level.start)
    world.run(make_room)
    world.insert(Stopwatch())
    phase.set(Phase.PLAYING)
