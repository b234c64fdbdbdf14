"""Shorthand for the homing tests."""

from math import dist

from engine import App
from plugins import homing
from plugins.homing import Arrived, Homing
from plugins.movement import Transform, Velocity


class Chase:
    """One missile, at the origin unless told otherwise, after one target."""

    def __init__(self, *target, start=(0, 0, 0), tick_rate=60, **settings):
        self.app = App(tick_rate=tick_rate)
        self.app.use(homing)
        self.world = self.app.world
        self.target = self.world.spawn(*target)
        self.homing = Homing(self.target, **settings)
        self.at, self.velocity = Transform(*start), Velocity()
        self.missile = self.world.spawn(self.homing, self.at, self.velocity)
        self.goal = self.world.get(self.target, Transform)

    @property
    def position(self):
        return self.at.x, self.at.y

    @property
    def gap(self):
        return dist(self.position, (self.goal.x, self.goal.y))

    def arrivals(self, ticks):
        """Step, and list the ticks, counted from 1, in which `Arrived` was sent."""
        sent = []
        for tick in range(1, ticks + 1):
            self.app.step()
            sent += [tick for each in self.world.events(Arrived) if each.entity == self.missile]
        return sent
