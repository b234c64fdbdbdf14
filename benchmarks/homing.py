"""Homing missiles with a turn limit: a whole `app.step()` against a plain esper loop."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from math import atan2, cos, degrees, hypot, radians, sin
from random import Random
from typing import NamedTuple

import esper

from benchmarks.harness import Row, faster, faster_when_cold, in_turn, scaling
from engine import App
from plugins import homing
from plugins.homing import Homing
from plugins.movement import Transform, Velocity

DT = 1 / 60
SPEED = 200
SIZE = 10_000
_worlds = count()


class Scene(NamedTuple):
    """Targets as (x, y, vx, vy), and missiles as (x, y, angle, index of the target)."""

    targets: list[tuple[float, float, float, float]]
    missiles: list[tuple[float, float, float, int]]
    turn_rate: float


def scene(missiles: int, targets: int = 1, turn_rate: float = 180) -> Scene:
    """Missiles that face every way, and are spread so wide that few arrive while they are timed."""
    spread = Random(1).uniform
    choose = Random(2).randrange
    return Scene(
        [
            (spread(0, 4000), spread(0, 4000), spread(-99, 99), spread(-99, 99))
            for _ in range(targets)
        ],
        [
            (spread(0, 4000), spread(0, 4000), spread(-180, 180), choose(targets))
            for _ in range(missiles)
        ],
        turn_rate,
    )


def ours(scene: Scene) -> Callable[[], object]:
    app = App()
    app.use(homing)
    spawn = app.world.spawn
    targets = [spawn(Transform(x, y), Velocity(vx, vy)) for x, y, vx, vy in scene.targets]
    for x, y, angle, index in scene.missiles:
        spawn(Homing(targets[index], SPEED, scene.turn_rate), Transform(x, y, angle), Velocity())
    return app.step


@dataclass(slots=True)
class Position:
    x: float
    y: float
    angle: float = 0


@dataclass(slots=True)
class Motion:
    x: float
    y: float


@dataclass(slots=True)
class Chase:
    target: int
    speed: float
    turn_rate: float


def baseline(scene: Scene) -> Callable[[], object]:
    """It steers and moves in one pass, and has no arrival events."""
    name = f"homing baseline {next(_worlds)}"
    esper.switch_world(name)
    targets = [
        esper.create_entity(Position(x, y), Motion(vx, vy)) for x, y, vx, vy in scene.targets
    ]
    for x, y, angle, index in scene.missiles:
        esper.create_entity(Position(x, y, angle), Chase(targets[index], SPEED, scene.turn_rate))

    def tick() -> None:
        esper.switch_world(name)
        for _, (at, chase) in esper.get_components(Position, Chase):
            goal = esper.component_for_entity(chase.target, Position)
            dx, dy = goal.x - at.x, goal.y - at.y
            turn = (degrees(atan2(dy, dx)) - at.angle + 180) % 360 - 180
            limit = chase.turn_rate * DT
            at.angle += max(-limit, min(limit, turn))
            step, heading = min(chase.speed * DT, hypot(dx, dy)), radians(at.angle)
            at.x += cos(heading) * step
            at.y += sin(heading) * step
        for _, (at, motion) in esper.get_components(Position, Motion):
            at.x += motion.x * DT
            at.y += motion.y * DT

    return tick


def compare(work: str, scene: Scene, target: float | None = None, calls: int = 20) -> Row:
    us, them = in_turn(ours(scene), baseline(scene), rounds=6, calls=calls)
    return faster(work, us, them, target)


def measure() -> Iterator[Row]:
    yield compare("10,000 homing missiles with a turn limit", scene(SIZE), 25)
    yield faster_when_cold("10,000 homing missiles", ours(scene(SIZE)), baseline(scene(SIZE)), 25)
    yield compare("The same, nearly all at their limit throughout", scene(SIZE, turn_rate=2))
    yield compare("The same, among 10,000 moving targets", scene(SIZE, targets=SIZE))
    yield compare("1,000 homing missiles", scene(SIZE // 10))
    yield compare("100,000 homing missiles", scene(SIZE * 10), calls=4)
    yield scaling("10,000 homing missiles", lambda size: ours(scene(size)), SIZE)
