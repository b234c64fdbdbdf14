"""An app with one character, in which the CHECK systems run too. The floor is at y = 0."""

from itertools import pairwise
from math import radians, tan

import pytest

from engine import App
from plugins import character, collision, physics
from plugins.character import Character
from plugins.collision import Collider, Solid, Wall
from plugins.movement import Transform, Velocity

rates = pytest.mark.parametrize(
    "level",
    [(collision, 40), (physics, 60), (collision, 120)],
    ids=["40", "60 on pymunk", "120"],
    indirect=True,
)
"""Runs a test at several tick rates, and on both variants."""


def rise(degrees, run):
    return tan(radians(degrees)) * run


class Level(App):
    def __init__(self, variant=collision, rate=60):
        super().__init__(tick_rate=rate)
        self.use(variant, character)
        self.checking, self.rate = True, rate

    def walls(self, *points, **fields):
        return [self.world.spawn(Wall(*a, *b, **fields)) for a, b in pairwise(points)]

    def floor(self):
        return self.walls((-5000, 0), (5000, 0))[0]

    def block(self, left, top, width, height, velocity=(0, 0), **fields):
        at = Transform(left + width / 2, top + height / 2)
        return self.world.spawn(at, Velocity(*velocity), Solid.box(width, height, **fields))

    def spawn(self, x=0, feet=0, radius=0, settle=True, **fields):
        """A 10 by 18 box, or a circle. Once it has landed, unless `settle` is false."""
        self.half_height = radius or 9
        self.hero, self.at = Character(**fields), Transform(x, feet - self.half_height)
        self.by, shape = Velocity(), Collider(radius) if radius else Collider.box(10, 18)
        self.entity = self.world.spawn(self.hero, self.at, self.by, shape)
        if settle:
            self.until(lambda: self.hero.on_ground)
        return self.hero

    @property
    def feet(self):
        return self.at.y + self.half_height

    def ticks(self, seconds):
        """Run for this long, yielding after each tick."""
        for tick in range(round(seconds * self.rate)):
            self.step()
            yield tick

    def play(self, seconds, kind=None):
        """Run for this long, and return the events of a kind."""
        return [each for _ in self.ticks(seconds) if kind for each in self.world.events(kind)]

    def until(self, condition):
        assert any(condition() for _ in self.ticks(3))

    def leap(self):
        """Make a held jump, and return how far it rose."""
        start, heights, self.hero.jump = self.at.y, [], True
        self.until(lambda: heights.append(start - self.at.y) or self.hero.on_ground)
        self.hero.jump = False
        self.step()
        return max(heights)
