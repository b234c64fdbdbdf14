"""Movement, spawning and users' own loops, beside plain esper."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, make_dataclass
from typing import Any

import esper
import numpy as np

from benchmarks.harness import Row, at_most, faster, faster_when_cold, in_turn, scaling
from engine import App, Query, Stage, Time
from plugins import movement
from plugins.movement import Transform, Velocity
from plugins.render import Sprite

DT = 1 / 60
Tick = Callable[[], object]


@dataclass(slots=True)
class Position:
    x: float = 0
    y: float = 0
    angle: float = 0


@dataclass(slots=True)
class Speed:
    x: float = 0
    y: float = 0
    spin: float = 0


KINDS = [make_dataclass(f"Kind{number}", [], slots=True) for number in range(20)]


def parts(number: int, place: type, speed: type, mixed: bool) -> list[Any]:
    """In a mixed scene every other entity stands still, and each is one of twenty kinds."""
    at, by = place(float(number), 0.0), speed(30.0, 40.0, 50.0)
    if not mixed:
        return [at, by]
    return [at, KINDS[number // 2 % 20](), *([by] if number % 2 else [])]


def our_movers(count: int, churn: int = 0, mixed: bool = False) -> Tick:
    app = App()
    app.use(movement)
    world = app.world
    living = deque(world.spawn(*parts(n, Transform, Velocity, mixed)) for n in range(count))

    def replace_oldest() -> None:
        for _ in range(churn):
            world.despawn(living.popleft())
            living.append(world.spawn(Transform(1.0, 2.0), Velocity(30.0, 40.0, 50.0)))

    if churn:
        app.add(Stage.UPDATE, replace_oldest)
    return app.step


def esper_movers(count: int, churn: int = 0, mixed: bool = False) -> Tick:
    esper.clear_database()
    living = deque(esper.create_entity(*parts(n, Position, Speed, mixed)) for n in range(count))

    def tick(dt: float = DT) -> None:
        for _ in range(churn):
            esper.delete_entity(living.popleft(), immediate=True)
            living.append(esper.create_entity(Position(1.0, 2.0), Speed(30.0, 40.0, 50.0)))
        for _, (at, by) in esper.get_components(Position, Speed):
            at.x += by.x * dt
            at.y += by.y * dt
            at.angle += by.spin * dt

    return tick


def over_dataclasses(movers: Query[Position, Speed], time: Time) -> None:
    dt = time.dt
    for at, by in movers:
        at.x += by.x * dt
        at.y += by.y * dt
        at.angle += by.spin * dt


def over_handles(movers: Query[Transform, Velocity], time: Time) -> None:
    dt = time.dt
    for at, by in movers:
        at.x += by.x * dt
        at.y += by.y * dt
        at.angle += by.spin * dt


def users_loop(system: Callable[..., None], place: type, speed: type) -> Tick:
    app = App()
    app.add(Stage.UPDATE, system)
    for number in range(10_000):
        app.world.spawn(*parts(number, place, speed, mixed=False))
    return app.step


@dataclass(slots=True)
class Picture:
    image: str


def spawn_at_once(count: int = 20_000) -> None:
    with App() as app:
        at, *_ = app.world.spawn_many(count, Transform(), Velocity(30, 40), Sprite("ship.png"))
        at.x = np.arange(count)


def spawn_each(count: int = 20_000) -> None:
    with App() as app:
        for number in range(count):
            app.world.spawn(Transform(number), Velocity(30, 40), Sprite("ship.png"))


def esper_spawn(count: int = 20_000) -> None:
    esper.clear_database()
    for number in range(count):
        esper.create_entity(Position(number), Speed(30, 40), Picture("ship.png"))


def measure() -> Iterator[Row]:
    # First, since esper's loop slows in a heap that larger scenes have left in pieces.
    plain, handles, theirs = in_turn(
        users_loop(over_dataclasses, Position, Speed),
        users_loop(over_handles, Transform, Velocity),
        esper_movers(10_000),
        rounds=30,
    )
    yield at_most("A user's loop over 10,000 dataclass components", plain, theirs, 1.1)
    yield at_most("A user's loop over 10,000 `Transform` handles", handles, theirs, 5)
    for work, scene, target in (
        ("Move 100,000 entities", (100_000, 0, False), 50),
        ("Move 10,000 with 20 spawns and 20 despawns a tick", (10_000, 20, False), 20),
        ("Move 50,000 among 50,000 still, of 20 kinds in turn", (100_000, 0, True), None),
    ):
        ours, theirs = in_turn(our_movers(*scene), esper_movers(*scene), calls=20)
        yield faster(work, ours, theirs, target)
    yield faster_when_cold("Move 100,000 entities", our_movers(100_000), esper_movers(100_000), 50)
    at_once, one_by_one, theirs = in_turn(spawn_at_once, spawn_each, esper_spawn, rounds=5, calls=1)
    yield at_most("Spawn 20,000 sprites with `spawn_many`", at_once, theirs, 3)
    yield at_most("Spawn 20,000 sprites one by one", one_by_one, theirs)
    yield scaling("Move 100,000", our_movers, 100_000)
    yield scaling("Move 10,000 with spawns", lambda n: our_movers(n, churn=n // 500), 10_000)
