"""Characters that run and jump on a tile level, beside Arcade's `PhysicsEnginePlatformer`.

Ours is a whole tick. Arcade's is one `update` for each character, with a spatial hash on its
walls. Both are in processor time. Arcade pins an older pymunk, so uv gives it an environment.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from math import sqrt
from pathlib import Path
from random import Random
from subprocess import PIPE, Popen
from time import process_time

from benchmarks.harness import Row, Times, at_most, faster
from engine import App, Query, Stage, Time
from plugins import character
from plugins.character import Character
from plugins.collision import Collider, Segments, add_wall_source
from plugins.movement import Transform, Velocity

TILE, COLUMNS, LINES, SIZE = 16, 200, 30, (10, 18)
TURN_TICKS, JUMP_TICKS = 120, 60
Tiles = set[tuple[int, int]]


def make_tiles() -> Tiles:
    """A floor between two walls, with steps on it and ledges above."""
    rng = Random(1)
    tiles = {(column, LINES) for column in range(COLUMNS)}
    tiles |= {(column, line) for column in (0, COLUMNS - 1) for line in range(LINES)}
    tiles |= {(rng.randrange(COLUMNS), LINES - 1) for _ in range(COLUMNS // 10)}
    for _ in range(COLUMNS // 3):
        column, line = rng.randrange(COLUMNS - 5), rng.randrange(5, LINES - 4)
        tiles |= {(column + n, line) for n in range(5)}
    return tiles


def outline(tiles: Tiles) -> list[tuple[int, int, int, int]]:
    """Each side of a tile that has no tile beyond it."""
    sides = {
        (0, -1): (0, 0, 1, 0),
        (1, 0): (1, 0, 1, 1),
        (0, 1): (1, 1, 0, 1),
        (-1, 0): (0, 1, 0, 0),
    }
    return [
        ((x + x1) * TILE, (y + y1) * TILE, (x + x2) * TILE, (y + y2) * TILE)
        for x, y in sorted(tiles)
        for (dx, dy), (x1, y1, x2, y2) in sides.items()
        if (x + dx, y + dy) not in tiles
    ]


def run_and_jump(characters: Query[Character], time: Time) -> None:
    for number, each in enumerate(characters):
        phase = time.tick + 7 * number
        each.move = 1 if phase // TURN_TICKS % 2 else -1
        each.jump = phase % JUMP_TICKS < JUMP_TICKS // 2


def our_level(tiles: Tiles, places: list[tuple[float, float]]) -> App:
    app = App()
    app.use(character)
    walls = [Segments(outline(tiles), app.world.spawn(Transform()))]
    add_wall_source(app.world, lambda world: walls)
    for place in places:
        app.world.spawn(Transform(*place), Velocity(), Collider.box(*SIZE), Character())
    app.add(Stage.UPDATE, run_and_jump)
    return app


def compare(count: int, rounds: int, ticks: int) -> tuple[Times, Times]:
    """Our times and Arcade's, taking turns of `ticks` ticks. The first turn is not counted."""
    tiles, rng, hero = make_tiles(), Random(1), Character()
    places = [(rng.uniform(2, COLUMNS - 2) * TILE, (LINES - 2.0) * TILE) for _ in range(count)]
    level = {"tile": TILE, "tiles": sorted(tiles), "places": places, "size": SIZE, "rate": 60}
    level |= {"turn": TURN_TICKS, "jump": JUMP_TICKS, "speed": hero.speed, "gravity": hero.gravity}
    level["jump_speed"] = sqrt(2 * hero.gravity * hero.jump_height)
    command = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", sys.executable]
    command += ["--with", "arcade>=3,<4", str(Path(__file__).with_name("arcade_platformer.py"))]
    ours, theirs = [], []
    with (
        our_level(tiles, places) as app,
        Popen(command, stdin=PIPE, stdout=PIPE, text=True) as arcade,
    ):

        def ask(request: object) -> str:
            assert arcade.stdin and arcade.stdout
            print(json.dumps(request), file=arcade.stdin, flush=True)
            return arcade.stdout.readline()

        ask(level)
        for _ in range(rounds + 1):
            theirs += json.loads(ask(ticks))
            for _ in range(ticks):
                start = process_time()
                app.step()
                ours.append(process_time() - start)
    return Times(ours[ticks:]), Times(theirs[ticks:])


def measure() -> Iterator[Row]:
    if not shutil.which("uv"):
        yield Row("Characters", "skipped", detail="needs uv, to make Arcade's environment")
        return
    yield at_most("One character on a tile level", *compare(1, rounds=20, ticks=60), 3)
    yield faster("1,000 characters", *compare(1000, rounds=5, ticks=6), 10)
