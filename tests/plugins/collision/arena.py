"""An app with one collision variant, in which the CHECK system runs too."""

from itertools import pairwise

from engine import App
from plugins.collision import Collider, Response, Wall, WallHit
from plugins.movement import Transform, Velocity


class Arena(App):
    def __init__(self, *plugins):
        super().__init__()
        self.use(*plugins)
        self.checking = True

    def wall(self, *fields):
        return self.world.spawn(Wall(*fields))

    def fence(self, *points, width=0):
        return [self.wall(*a, *b, width) for a, b in pairwise(points)]

    def circle(self, at, move=(0, 0), radius=10, response=Response.SLIDE, **fields):
        """`move` is in pixels a tick."""
        velocity = Velocity(move[0] * 60, move[1] * 60)
        return self.world.spawn(Transform(*at), velocity, Collider(radius, response, **fields))

    def place(self, entity):
        at = self.world.get(entity, Transform)
        return at.x, at.y

    def move(self, entity):
        by = self.world.get(entity, Velocity)
        return by.x / 60, by.y / 60

    def aim(self, entity, move):
        self.world.add(entity, Velocity(move[0] * 60, move[1] * 60))

    def hits(self):
        return self.world.events(WallHit)

    def collect(self, kind, ticks):
        """The events of this many ticks."""
        events = []
        for _ in range(ticks):
            self.step()
            events += self.world.events(kind)
        return events
