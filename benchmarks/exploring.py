"""How fast `engine check` explores, against the same game stepped with no window."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.harness import Row
from engine.check.fuzzer import InputFuzzer
from engine.check.jobs import Budget, Search, explore
from engine.replay.setup import Setup

CROWD = """
from engine import App, Rng, World, Stage
from plugins import input, render
from plugins.movement import Transform, Velocity

def fill(world: World, rng: Rng) -> None:
    world.spawn(Transform(400, 300), Velocity(), input.KeyMovement(200), render.Circle(8))
    for _ in range(5000):
        velocity = Velocity.along(rng.uniform(0, 360), 20)
        world.spawn(Transform(400, 300), velocity, render.Sprite("ship.png"))

def plugin(app: App) -> None:
    app.use(input, render)
    app.add(Stage.START, fill)
"""
SECONDS = 12


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        (crowd := Path(folder, "crowd.py")).write_text(CROWD)
        games: dict[str, tuple[str, dict[str, object]]] = {
            "a 12x12 maze": ("maze", {"generate": "12x12"}),
            "the platformer": ("platformer", {"level": 1}),
            "5,000 moving sprites": (str(crowd), {}),
        }
        for title, (game, options) in games.items():
            plain = _plain_rate(Setup(game, options, 0, 60))
            start, search = process_time(), Search(0, Budget(seconds=SECONDS), None, False)
            found = explore(Setup(game, options, 0, 60, checked=True), search, lambda ticks: None)
            rate = found.ticks / (process_time() - start)
            detail = f"{rate:,.0f} against {plain:,.0f} ticks a second"
            share = rate / plain
            yield Row(
                f"Explore {title}", f"{share:.2f}x its speed", "0.33x", share >= 1 / 3, detail
            )


def _plain_rate(setup: Setup, ticks: int = 1500) -> float:
    """Under random input, whose making is not timed."""
    with setup.sealed_app() as app:
        setup.install(app)
        app.step(2)
        app.screenshot()
        (fuzzer := InputFuzzer(0)).attach(app)
        seconds = 0.0
        for tick in range(ticks):
            fuzzer.act(tick)
            start = process_time()
            app.step()
            seconds += process_time() - start
    return ticks / seconds
