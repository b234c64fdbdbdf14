"""An app with one collision variant, in which the CHECK system runs too."""

from itertools import pairwise

from engine import App
from plugins.collision import Collider, Response, Solid, Wall, WallHit
from plugins.movement import Transform, Velocity


class Arena(App):
    def __init__(self, *plugins):
        super().__init__()
        self.use(*plugins)
        self.checking = True

    def wall(self, *fields, one_way=False):
        return self.world.spawn(Wall(*fields, one_way=one_way))

    def fence(self, *points, width=0):
        return [self.wall(*a, *b, width) for a, b in pairwise(points)]

    def circle(self, at, move=(0, 0), radius=10, response=Response.SLIDE, **fields):
        """`move` is in pixels a tick."""
        velocity = Velocity(move[0] * 60, move[1] * 60)
        return self.world.spawn(Transform(*at), velocity, Collider(radius, response, **fields))

    def box(self, at, move=(0, 0), size=(20, 10), response=Response.SLIDE, **fields):
        velocity = Velocity(move[0] * 60, move[1] * 60)
        return self.world.spawn(Transform(*at), velocity, Collider.box(*size, response, **fields))

    def solid(self, at, size, move=(0, 0), turn=0, **fields):
        velocity = Velocity(move[0] * 60, move[1] * 60, turn * 60)
        return self.world.spawn(Transform(*at), velocity, Solid.box(*size, **fields))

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
