"""A game of one large scene in which everything moves, for the benchmark of recording."""

from dataclasses import dataclass

from engine import App, Query, Rng, Stage, Time, World
from plugins import homing
from plugins.homing import Homing
from plugins.movement import Transform, Velocity
from plugins.render import Sprite


@dataclass
class Options:
    sprites: int = 0
    dataclasses: int = 0


@dataclass
class Walker:
    x: float
    speed: float
    name: str = "walker"


def populate(options: Options, rng: Rng, world: World) -> None:
    target = world.spawn(Transform(), Velocity(300, 0))  # too fast to be caught
    for _ in range(options.sprites):
        place = Transform(rng.uniform(0, 4000), rng.uniform(0, 4000))
        world.spawn(place, Velocity(), Homing(target, 200, 180), Sprite("ship.png"))
    for _ in range(options.dataclasses):
        world.spawn(Walker(0.0, rng.random()))


def walk(walkers: Query[Walker], time: Time) -> None:
    for walker in walkers:
        walker.x += walker.speed * time.dt


def plugin(app: App) -> None:
    app.use(homing)
    app.add(Stage.START, populate)
    app.add(Stage.UPDATE, walk)
