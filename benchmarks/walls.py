"""Circles bouncing among walls, and rigid bodies, beside `pymunk.Space.step`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle
from math import cos, isqrt, sin, sqrt, tau
from random import Random

import pymunk

from benchmarks.harness import Row, at_most, faster, faster_when_cold, in_turn, scaling
from engine import App, Events, Stage
from plugins import collision, physics
from plugins.collision import Collider, Response, Touch, Wall, WallHit
from plugins.movement import Transform, Velocity
from plugins.physics import Body, Gravity

DT = 1 / 60
RADIUS, SPEED, WIDTH = 4, 200, 2  # a step is under the radius, so that pymunk does not tunnel
Tick = Callable[[], object]
Four = tuple[float, float, float, float]


@dataclass(frozen=True)
class Scene:
    walls: list[Four]
    circles: list[Four]
    """The place and velocity of each."""
    edited: bool = False
    """Whether one wall is moved in every tick."""


def border(side: float) -> list[Four]:
    return [(0, 0, side, 0), (side, 0, side, side), (side, side, 0, side), (0, side, 0, 0)]


def scatter(circles: int, walls: int | None = None, side: float | None = None) -> Scene:
    """Walls of 20 to 60 pixels in a closed square, by default one for every five circles."""
    rng, walls = Random(1), circles // 5 if walls is None else walls
    side = side or 40 * sqrt(circles)

    def arrow(length: float) -> Four:
        x, y, turn = rng.uniform(20, side - 20), rng.uniform(20, side - 20), rng.uniform(0, tau)
        return x, y, length * cos(turn), length * sin(turn)

    strokes = (arrow(rng.uniform(20, 60)) for _ in range(walls - 4))
    inside = [(x, y, x + dx, y + dy) for x, y, dx, dy in strokes]
    return Scene(inside + border(side), [arrow(SPEED) for _ in range(circles)])


def awkward_scenes() -> Iterator[tuple[str, Scene]]:
    usual = scatter(10_000)
    long = [(-5e5, 400.0 * n - 3e5, 5e5, 400.0 * n + 3e5) for n in range(10)]
    yield "with ten walls of a million pixels", replace(usual, walls=usual.walls[10:] + long)
    yield "in a world a million pixels wide", scatter(10_000, side=1e6)
    yield "with a wall moved every tick", replace(usual, edited=True)


def huddle(usual: Scene) -> Scene:
    """All the circles start at one point, in a pen of 100 pixels that keeps them together."""
    circles = [(50.0, 50.0, vx, vy) for _, _, vx, vy in usual.circles]
    return Scene(usual.walls[4:] + border(100), circles)


def our_circles(scene: Scene, reading: bool = False) -> Tick:
    app = App()
    app.use(collision)
    walls = [Wall(*ends, WIDTH) for ends in scene.walls]
    for wall in walls:
        app.world.spawn(wall)
    for x, y, vx, vy in scene.circles:
        app.world.spawn(Transform(x, y), Velocity(vx, vy), Collider(RADIUS, Response.BOUNCE))
    shifts = cycle((1, -1))

    def edit() -> None:
        walls[0].x1 += next(shifts)

    def read(hits: Events[WallHit]) -> int:
        return len(hits)

    if scene.edited:
        app.add(Stage.UPDATE, edit)
    if reading:
        app.add(Stage.REACT, read)
    return app.step


def walled_space(walls: list[Four]) -> tuple[pymunk.Space, list[pymunk.Segment]]:
    space = pymunk.Space()
    segments = [pymunk.Segment(space.static_body, w[:2], w[2:], WIDTH / 2) for w in walls]
    for segment in segments:
        segment.elasticity = segment.friction = 1
    space.add(*segments)
    return space, segments


def pymunk_circles(scene: Scene) -> Tick:
    space, segments = walled_space(scene.walls)
    for x, y, vx, vy in scene.circles:
        body = pymunk.Body(1, float("inf"))
        body.position, body.velocity = (x, y), (vx, vy)
        circle = pymunk.Circle(body, RADIUS)
        circle.elasticity, circle.filter = 1, pymunk.ShapeFilter(group=1)  # they never meet
        space.add(body, circle)
    shifts = cycle((1, -1))

    def tick() -> None:
        if scene.edited:
            wall = segments[0]
            wall.unsafe_set_endpoints(wall.a + pymunk.Vec2d(next(shifts), 0), wall.b)
            space.reindex_shape(wall)
        space.step(DT)

    return tick


def rigid_scene(count: int, piled: bool) -> tuple[list[Four], list[tuple[Four, Body]]]:
    """Circles and boxes in turn: either stacked up under gravity, or flying about."""
    if not piled:
        scene = scatter(count)
        return scene.walls, [
            (circle, Body.box(12, 12, elasticity=0.9) if n % 2 else Body.circle(6, elasticity=0.9))
            for n, circle in enumerate(scene.circles)
        ]
    across, rng = 3 * isqrt(count), Random(1)
    side = 14 * (across + 1)
    places = (
        (14 * (n % across + 1) + rng.uniform(-1, 1), side - 14 * (n // across + 1), 0.0, 0.0)
        for n in range(count)
    )
    return border(side), [
        (place, Body.box(12, 12) if n % 2 else Body.circle(6)) for n, place in enumerate(places)
    ]


def our_bodies(count: int, piled: bool, reading: bool = False) -> Tick:
    walls, bodies = rigid_scene(count, piled)
    app = App()
    app.use(physics)
    app.insert(Gravity(0, 300 * piled))
    for ends in walls:
        app.world.spawn(Wall(*ends, WIDTH))
    for (x, y, vx, vy), body in bodies:
        body.touches = reading
        app.world.spawn(Transform(x, y), Velocity(vx, vy), body)

    def read(touches: Events[Touch]) -> int:
        return len(touches)

    if reading:
        app.add(Stage.REACT, read)
    app.step(60)
    return app.step


def pymunk_bodies(count: int, piled: bool) -> Tick:
    walls, bodies = rigid_scene(count, piled)
    space, _ = walled_space(walls)
    space.gravity = (0, 300 * piled)
    for (x, y, vx, vy), like in bodies:
        body = pymunk.Body()
        body.position, body.velocity = (x, y), (vx, vy)
        shape = pymunk.Poly(body, like.points) if like.points else pymunk.Circle(body, like.radius)
        shape.mass, shape.friction, shape.elasticity = like.mass, like.friction, like.elasticity
        space.add(body, shape)
    for _ in range(60):
        space.step(DT)
    return lambda: space.step(DT)


def measure() -> Iterator[Row]:
    usual, work = scatter(10_000), "10,000 bouncing circles"
    ours, read, theirs = in_turn(
        our_circles(usual), our_circles(usual, reading=True), pymunk_circles(usual), rounds=30
    )
    yield faster(f"{work}, 2,000 walls", ours, theirs, 5)
    yield faster_when_cold(f"{work}, 2,000 walls", our_circles(usual), pymunk_circles(usual), 5)
    yield faster(f"{work}, with every `WallHit` read", read, theirs)
    for name, scene in awkward_scenes():
        ours, theirs = in_turn(our_circles(scene), pymunk_circles(scene))
        yield faster(f"{work}, {name}", ours, theirs)
    # pymunk would keep fifty million pairs for this one, so it is held to our own usual scene.
    ours, spread = in_turn(our_circles(huddle(usual)), our_circles(usual))
    ratio = f"{ours.median / spread.median:.1f}x the time"
    yield Row(f"{work}, all in one spot", ratio, detail=f"{ours} against {spread} spread out")
    yield scaling(work, lambda count: our_circles(scatter(count)), 10_000)
    yield scaling("The same on bare pymunk", lambda count: pymunk_circles(scatter(count)), 10_000)
    for name, piled in (("in a pile", True), ("flying among 400 walls", False)):
        sides = our_bodies(2000, piled), our_bodies(2000, piled, True), pymunk_bodies(2000, piled)
        ours, read, theirs = in_turn(*sides, rounds=20)
        yield at_most(f"2,000 rigid bodies {name}", ours, theirs, 1.5 if piled else 1.8)
        yield at_most(f"2,000 rigid bodies {name}, with every `Touch` read", read, theirs)
    yield scaling("2,000 rigid bodies", lambda count: our_bodies(count, piled=False), 2000)
    yield scaling("The same on bare pymunk", lambda count: pymunk_bodies(count, piled=False), 2000)
