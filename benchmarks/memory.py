"""Memory over a long, restless run, and for each entity."""

import gc
import resource
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import esper

from benchmarks.ecs import Position, Speed
from benchmarks.harness import Row
from engine import App, Events, Rng, Stage, Window, World
from plugins import collision, render, timers
from plugins.collision import Collider, Response, Wall, WallHit
from plugins.movement import Transform, Velocity
from plugins.render import Sprite
from plugins.timers import Lifetime

TICKS, WARM_UP, TICKS_A_FRAME = 100_000, 10_000, 10


@dataclass(frozen=True)
class Unread:
    """An event that no system reads."""

    entity: int


def fire(world: World, rng: Rng) -> None:
    velocity = Velocity.along(rng.uniform(0, 360), 600, spin=rng.uniform(-720, 720))
    bouncing = Collider(4, Response.BOUNCE)
    world.spawn(Transform(160, 120), velocity, bouncing, Sprite("missile.png"), Lifetime(0.5))


def echo(hits: Events[WallHit], world: World) -> None:
    for hit in hits:
        world.send(Unread(hit.entity))


def long_run() -> Row:
    app = App()
    app.use(collision, render, timers)
    app.insert(Window(320, 240))
    for ends in ((0, 0, 320, 0), (320, 0, 320, 240), (320, 240, 0, 240), (0, 240, 0, 0)):
        app.world.spawn(Wall(*ends))
    app.add(Stage.UPDATE, fire)
    app.add(Stage.REACT, echo)

    def peak_after(ticks: int) -> float:
        for _ in range(ticks // TICKS_A_FRAME):
            app.step(TICKS_A_FRAME)
            app.screenshot()
        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20

    before = peak_after(WARM_UP)
    after = peak_after(TICKS)
    return Row(
        f"Memory over {TICKS:,} ticks of spawning, despawning, events and rotation",
        f"{after - before:+.1f} MB",
        "flat (under 1 MB)",
        after - before < 1,
        f"peak {before:.1f} MB after {WARM_UP:,} ticks to warm up, and {after:.1f} MB at the end",
    )


def bytes_each(spawn: Callable[[float], object], settle: Callable[[], object]) -> float:
    count = 100_000
    tracemalloc.start()
    for number in range(count):
        spawn(float(number))
    settle()
    gc.collect()
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size / count


def measure() -> Iterator[Row]:
    yield long_run()
    world = World()
    ours = bytes_each(
        lambda n: world.spawn(Transform(n, n + 1), Velocity(n + 2, n + 3)),
        lambda: len(world.batch(Transform, Velocity)),
    )
    theirs = bytes_each(
        lambda n: esper.create_entity(Position(n, n + 1), Speed(n + 2, n + 3)),
        lambda: esper.get_components(Position, Speed),
    )
    detail = f"against {theirs:,.0f} on plain esper with slotted dataclasses"
    yield Row("An entity with a `Transform` and a `Velocity`", f"{ours:,.0f} bytes", detail=detail)
