"""The game that `frame.py` times: homing sprites after a goal that circles the screen."""

from dataclasses import dataclass
from math import cos, sin
from random import Random

from engine import App, Entity, Query, Rng, Stage, Time, Window, World, option
from plugins import homing, render
from plugins.homing import Homing
from plugins.movement import Transform, Velocity
from plugins.render import Sprite

SIZE = WIDTH, HEIGHT = 1280, 720
IMAGE = "missile.png"
SPEED = 200
TURN_RATE = 180


@dataclass
class Options:
    count: int = option(10_000, "missiles at the start")
    growth: int = option(0, "more in each tick")


@dataclass
class Goal:
    pass


def goal_at(tick: int) -> tuple[float, float]:
    """Too fast to be caught, and far enough from the edges to keep the swarm in view."""
    return WIDTH / 2 + 450 * cos(tick / 30), HEIGHT / 2 + 230 * sin(tick / 30)


def scattered(count: int, dice: Random) -> list[tuple[float, float, float]]:
    """An x, y and angle for each missile."""
    within = dice.uniform
    return [(within(0, WIDTH), within(0, HEIGHT), within(-180, 180)) for _ in range(count)]


def launch(count: int, goal: Entity, world: World) -> None:
    for place in scattered(count, world.resource(Rng)):
        world.spawn(Homing(goal, SPEED, TURN_RATE), Transform(*place), Velocity(), Sprite(IMAGE))


def start(options: Options, world: World) -> None:
    launch(options.count, world.spawn(Goal(), Transform()), world)


def advance(
    goals: Query[Entity, Goal, Transform], options: Options, time: Time, world: World
) -> None:
    goal, _, at = goals.single()
    at.x, at.y = goal_at(time.tick)
    launch(options.growth, goal, world)


def plugin(app: App) -> None:
    app.use(homing, render)
    app.insert(Window(*SIZE))
    app.add(Stage.START, start)
    app.add(Stage.UPDATE, advance)
