"""The game of the stored snapshot, which was taken after 30 ticks with seed 5. Never change it."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from engine import Events, Rng, Stage, World
from plugins import movement, timers
from plugins.movement import Transform, Velocity
from plugins.render import Circle
from plugins.timers import Lifetime, Timer

Season = Enum("Season", "SUMMER AUTUMN")


@dataclass(frozen=True)
class Dropped:
    tree: int


@dataclass
class Harvest:
    by_tree: dict = field(default_factory=dict)
    weights: np.ndarray = field(default_factory=lambda: np.zeros(4))


def count(drops: Events[Dropped], harvest: Harvest, rng: Rng):
    for drop in drops:
        harvest.by_tree[drop.tree] = harvest.by_tree.get(drop.tree, 0) + 1
        harvest.weights[drop.tree] += rng.random()


def drop(world: World, rng: Rng):
    tree = rng.randrange(4)
    world.spawn(Transform(tree, 0), Velocity(0, 9), Circle(2, "red"), Lifetime(0.2))
    world.send(Dropped(tree))


def plugin(app):
    app.use(movement, timers)
    app.insert(Harvest(), Season.SUMMER)
    app.world.spawn(Timer(0.7, Season.AUTUMN))
    app.add(Stage.UPDATE, count)
    app.add(Stage.UPDATE, drop, when=Season.SUMMER)
