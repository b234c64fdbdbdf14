"""A snapshot and a restore, against `copy.deepcopy` of the same data as plain dataclasses."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, fields, make_dataclass
from functools import cache
from time import process_time
from typing import Any

from benchmarks.harness import Row, faster, in_turn
from engine import App
from plugins import homing, movement
from plugins.homing import Homing
from plugins.movement import Transform, Velocity
from plugins.render import Sprite


@dataclass
class Health:
    points: int = 10
    most: int = 10


@dataclass
class Inventory:
    gold: int = 0
    items: list[str] = field(default_factory=lambda: ["sword", "torch"])


def measure() -> Iterator[Row]:
    with App() as app:
        app.use(movement)
        for n in range(200):
            app.world.spawn(Transform(n, n), Velocity(1, 0), Health(), Inventory(n))
        yield _compare("200 entities with the game's own components", app, 10, rounds=50)
    with App() as app:
        app.use(homing)
        target = app.world.spawn(Transform(5000, 5000))
        for n in range(10_000):
            app.world.spawn(Transform(n, 0), Velocity(), Homing(target, 200), Sprite("ship.png"))
        yield _compare("10,000 homing sprites", app, 100, rounds=4)


def _compare(scene: str, app: App, target: float, rounds: int) -> Row:
    app.step()
    entities = {
        entity: {type(each).__name__: _as_plain(each) for each in own.values()}
        for entity, own in app.world.data.entities.items()
    }
    sides = lambda: app.restore(app.snapshot()), lambda: deepcopy(entities)
    times = in_turn(*sides, rounds=rounds, calls=3, clock=process_time)
    return faster(f"Snapshot and restore {scene}", times[0], times[1], target)


def _as_plain(component: Any) -> Any:
    values = [getattr(component, each.name) for each in fields(component)]
    return _plain_class(type(component))(*values)  # type: ignore[arg-type]


@cache
def _plain_class(kind: Any) -> Any:
    return make_dataclass(kind.__name__, [each.name for each in fields(kind)])
