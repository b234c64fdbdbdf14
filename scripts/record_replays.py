"""Record replays of the bundled games at a release: `uv run -m scripts.record_replays`.

They go to tests/replays/VERSION/, and are never recorded again. The networked game is played on
the loopback address.
"""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from random import Random

from engine import App, Window, load
from engine.check.fuzzer import InputFuzzer
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup
from engine.testing import click, drag, tap
from games.xiangqi import Match
from games.xiangqi.geometry import spot_of
from games.xiangqi.rules import Side, point_named
from plugins.net import Network, Status
from scripts import ROOT

FOLDER = ROOT / "tests/replays"
MATE = ("h2e2", "h7e7", "e2e6", "e7e3", "b2b4", "a6a5", "b4e4")
"""Red wins with doubled cannons."""
PATIENCE = 60  # seconds


@contextmanager
def recording(path: Path, game: str, **options: object) -> Iterator[App]:
    """A bundled game, all of whose play goes to `path`."""
    setup = Setup(f"games/{game}", options, seed=1, tick_rate=60)
    with App(setup.seed) as app, closing(Recorder(app, setup, path)):
        setup.install(app)
        yield app


def play_maze(app: App, ticks: int = 900) -> None:
    """Wander by the arrow keys, and now and then draw a wall or take one back."""
    random = Random(0)
    while ticks > 0:
        arrows = random.sample(("left", "right", "right", "up", "down", "down"), k=2)
        tap(app, *arrows[: random.randint(1, 2)], ticks=(held := random.randint(5, 40)))
        ticks -= held + 1
        if random.random() < 0.2:
            start, end = ((random.randrange(500), random.randrange(500)) for _ in range(2))
            drag(app, start, end, ticks=20)
            ticks -= 22
        elif random.random() < 0.1:
            tap(app, "ctrl", "z")
            ticks -= 2


def play_missile(app: App) -> None:
    """Fly the pointer in a figure of eight, with a click now and then to start a new round."""
    width, height = app.world.resource(Window).size
    for tick in range(900):
        x, y = 0.5 + 0.4 * math.sin(tick / 50), 0.5 + 0.4 * math.sin(tick / 25)
        app.input.move_mouse(round(x * width), round(y * height))
        app.step()
        if tick % 200 == 199:
            tap(app, "mouse_left")


def make_move(app: App, move: str, near: Side) -> None:
    for point in (move[:2], move[2:]):
        click(app, *spot_of(point_named(point), near))
    app.step(15)


def record_local_xiangqi(path: Path) -> None:
    with recording(path, "xiangqi", local=True, clock="10+5") as app:
        for move in MATE:
            make_move(app, move, Side.RED)
        assert app.world.resource(Match).finished


def record_networked_xiangqi(path: Path) -> None:
    """Black's side of a game that Red hosts."""
    with load("xiangqi", host=0, bind="127.0.0.1", clock="10+5") as red:
        wait(lambda: red.world.resource(Network).status is Status.ONLINE, red)
        with recording(path, "xiangqi", join=red.world.resource(Network).address) as black:
            apps = {Side.RED: red, Side.BLACK: black}
            networks = [app.world.resource(Network) for app in apps.values()]
            wait(lambda: all([*n.seats.values()] == ["present"] * 2 for n in networks), red, black)
            matches = [app.world.resource(Match) for app in apps.values()]
            for move in MATE:
                side = matches[0].turn
                make_move(apps[side], move, side)
                wait(partial(all_have_seen, move, matches), red, black)
            black.step(30)
            assert matches[1].finished


def all_have_seen(move: str, matches: list[Match]) -> bool:
    return all(move in match.moves for match in matches)


def wait(condition: Callable[[], bool], *apps: App) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the networked game has stalled")
        for app in apps:
            app.step()
        time.sleep(1 / 60)


def play_at_random(app: App, ticks: int = 900) -> None:
    (fuzzer := InputFuzzer(1)).attach(app)
    for tick in range(ticks):
        fuzzer.act(tick)
        app.step()


def main() -> None:
    folder = FOLDER / version("engine2d")
    if folder.exists():
        raise SystemExit(f"{folder} exists; raise the version first")
    os.environ.pop("ENGINE_USER_FOLDER", None)  # no saved scores or seats
    with recording(folder / "maze-canvas.replay", "maze") as app:
        play_maze(app)
    with recording(folder / "missile-chase.replay", "missile") as app:
        play_missile(app)
    for variant in ("custom", "pymunk"):
        path = folder / f"maze-{variant}.replay"
        with recording(path, "maze", generate="8x8", collision=variant) as app:
            play_maze(app)
        path = folder / f"missile-{variant}.replay"
        with recording(path, "missile", survive=True, collision=variant) as app:
            play_missile(app)
    with recording(folder / "platformer.replay", "platformer", level=1) as app:
        play_at_random(app)
    with recording(folder / "topdown.replay", "topdown") as app:
        play_at_random(app)
    record_local_xiangqi(folder / "xiangqi-local.replay")
    record_networked_xiangqi(folder / "xiangqi-networked.replay")


if __name__ == "__main__":
    main()
