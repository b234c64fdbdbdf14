"""Rigid bodies: a ball on a joint swings into a tower of crates. A click kicks it."""

from dataclasses import dataclass

import pymunk

from engine import App, Entity, Input, Query, Stage, Window, World
from plugins import physics, render
from plugins.collision import Wall
from plugins.movement import Transform
from plugins.physics import Body, Gravity, apply_impulse, pymunk_body
from plugins.render import Circle, Line, Rectangle, Text

HOOK = (380, 70)
ROOM = [(0, 570, 800, 570), (0, -600, 0, 570), (800, -600, 800, 570)]


@dataclass
class Ball:
    pass


@dataclass
class Chain:
    ball: Entity


def setup(world: World, space: pymunk.Space) -> None:
    world.spawn(Text("Click to kick the ball towards the pointer", at=(16, 12), size=18))
    for ends in ROOM:
        world.spawn(Wall(*ends, width=20), Line(*ends, "slategray", width=20))
    for row in range(8):
        for column in range(3):
            look = Rectangle(36, 36, "peru" if (row + column) % 2 else "burlywood", corner=3)
            world.spawn(Body.box(36, 36), Transform(480 + 37 * column, 542 - 36 * row), look)
    steel = Body.circle(34, mass=25)
    ball = world.spawn(Ball(), steel, Transform(60, 300), Circle(34, "lightsteelblue", layer=1))
    space.add(pymunk.PinJoint(space.static_body, pymunk_body(world, ball), HOOK))
    world.spawn(Chain(ball), Line(*HOOK, 60, 300, "gray", width=3))


def kick(balls: Query[Entity, Transform, Ball], keys: Input, world: World) -> None:
    if keys.pressed("mouse_left"):
        ball, at, _ = balls.single()
        x, y = keys.mouse
        apply_impulse(world, ball, (40 * (x - at.x), 40 * (y - at.y)))


def follow_ball(chains: Query[Chain, Line], world: World) -> None:
    for chain, line in chains:
        at = world.get(chain.ball, Transform)
        line.x2, line.y2 = at.x, at.y


def plugin(app: App) -> None:
    app.use(physics, render)
    app.insert(Window(title="Wrecking ball", background=(16, 18, 32)), Gravity(0, 900))
    app.add(Stage.START, setup)
    app.add(Stage.INPUT, kick)
    app.add(Stage.REACT, follow_ball)
