"""Movement, spawning and users' own loops, beside plain esper."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, make_dataclass
from typing import Any

import esper

from benchmarks.harness import Row, at_most, faster, in_turn, scaling
from engine import App, Query, Stage, Time
from plugins import movement
from plugins.movement import Transform, Velocity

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
        ("Move 100,000 entities", (100_000, 0, False), 30),
        ("Move 10,000 with 20 spawns and 20 despawns a tick", (10_000, 20, False), 20),
        ("Move 50,000 among 50,000 still, of 20 kinds in turn", (100_000, 0, True), None),
    ):
        ours, theirs = in_turn(our_movers(*scene), esper_movers(*scene), calls=20)
        yield faster(work, ours, theirs, target)
    yield scaling("Move 100,000", our_movers, 100_000)
    yield scaling("Move 10,000 with spawns", lambda n: our_movers(n, churn=n // 500), 10_000)
