"""Finding paths: one across a large map, and a crowd after a moving target."""

import os
from collections.abc import Callable, Iterator
from itertools import cycle
from math import cos, sin
from random import Random
from time import process_time

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import Row, Times, at_most, faster, in_turn
from engine import App, Entity
from plugins import collision, homing, navigation
from plugins.collision import Collider, Wall
from plugins.homing import Homing
from plugins.movement import Transform, Velocity
from plugins.navigation import Navigate, find_path

Cells = NDArray[np.bool_]
TILE = 32


def outline(blocked: Cells, size: float) -> list[tuple[float, float, float, float]]:
    """The walls round the blocked cells, in straight runs, as a tile map has them."""
    walls = []
    for turned, cells in enumerate((np.pad(blocked, 1), np.pad(blocked, 1).T)):
        changes = np.diff((cells[1:] != cells[:-1]).astype(int), axis=1)
        for (line, begins), (_, ends) in zip(
            (np.argwhere(changes > 0) * size).tolist(),
            (np.argwhere(changes < 0) * size).tolist(),
            strict=True,
        ):
            walls.append((line, begins, line, ends) if turned else (begins, line, ends, line))
    return walls


def maze() -> Cells:
    """512 x 512 cells, with corridors 31 wide, carved by depth-first search."""
    blocked, dice = np.zeros((512, 512), bool), Random(1)
    blocked[::32] = blocked[:, ::32] = blocked[-1] = blocked[:, -1] = True
    trail, seen = [(0, 0)], {(0, 0)}
    while trail:
        x, y = trail[-1]
        around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
        if fresh := [
            each for each in around if each not in seen and 0 <= min(each) <= max(each) < 16
        ]:
            u, v = dice.choice(fresh)
            rows, columns = (slice(32 * min(p) + 1, 32 * max(p) + 31) for p in ((y, v), (x, u)))
            blocked[rows, columns] = False
            seen.add((u, v))
            trail.append((u, v))
        else:
            trail.pop()
    return blocked


def scattered(side: int, blocks: int) -> Cells:
    """A walled field with blocks of up to 3 x 3 cells."""
    blocked, dice = np.pad(np.zeros((side - 2, side - 2), bool), 1, constant_values=True), Random(1)
    for _ in range(blocks):
        x, y = dice.randrange(side), dice.randrange(side)
        blocked[y : y + dice.randint(1, 3), x : x + dice.randint(1, 3)] = True
    return blocked


def with_walls(blocked: Cells) -> App:
    app = App()
    for wall in outline(blocked, TILE):
        app.world.spawn(Wall(*wall))
    return app


def free_cells(blocked: Cells, count: int) -> list[tuple[int, int]]:
    return [(x, y) for y, x in Random(2).choices(np.argwhere(~blocked).tolist(), k=count)]


def centre(cell: tuple[int, int]) -> tuple[float, float]:
    return (cell[0] + 0.5) * TILE, (cell[1] + 0.5) * TILE


def one_path(work: str, blocked: Cells) -> Iterator[Row]:
    from pathfinding.core.diagonal_movement import DiagonalMovement
    from pathfinding.core.grid import Grid
    from pathfinding.finder.a_star import AStarFinder

    cells, world = free_cells(blocked, 120), with_walls(blocked).world
    problems = list(zip(cells[::2], cells[1::2], strict=True))
    grid = Grid(matrix=(~blocked).tolist())
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)

    def seconds_for(start: tuple[int, int], goal: tuple[int, int]) -> float:
        began = process_time()
        find_path(world, centre(start), centre(goal), 8)
        return process_time() - began

    for problem in problems[7:]:  # other paths than the timed ones, as in a game under way
        seconds_for(*problem)
    theirs, ours, first = Times([]), Times([]), Times([])
    for start, goal in problems[:7]:
        grid.cleanup()  # not timed, although the package needs it between two searches
        grid.dirty, began = False, process_time()
        finder.find_path(grid.node(*start), grid.node(*goal), grid)
        theirs.samples.append(process_time() - began)
        ours.samples.append(seconds_for(start, goal))
    for number, problem in enumerate(problems[:7]):
        world.spawn(Wall(-TILE, number, -TILE, number))
        first.samples.append(seconds_for(*problem))
    yield faster(f"{work}, against A* from pathfinding", ours, theirs, 20)
    yield faster(f"{work}, the first after the walls change", first, theirs)


def chase(follower: Callable[[Entity, float], object], count: int, side: int) -> Callable[[], None]:
    """A tick of a crowd after a target that circles the map, too fast to be caught."""
    blocked = scattered(side, side * side // 32)
    app = with_walls(blocked)
    app.use(collision, homing if follower is Homing else navigation)
    target, ticks = app.world.spawn(Transform()), cycle(range(1257))
    for cell in free_cells(blocked, count):
        app.world.spawn(Transform(*centre(cell)), Velocity(), Collider(6), follower(target, 80))

    def tick() -> None:
        at, angle = app.world.get(target, Transform), next(ticks) / 200
        at.x, at.y = (TILE * side * (0.5 + 0.35 * each(angle)) for each in (cos, sin))
        app.step()

    def quarter_second() -> None:
        for _ in range(15):
            tick()

    return quarter_second


def measure() -> Iterator[Row]:
    os.environ.setdefault("ENGINE_KERNELS", "compiled")  # wait for the compiler before timing
    yield from one_path("A path through a 512x512 maze", maze())
    yield from one_path("A path among 8,000 blocks on 512x512", scattered(512, 8000))
    ours, theirs = in_turn(chase(Navigate, 2000, 64), chase(Homing, 2000, 64), rounds=8, calls=4)
    yield at_most("15 ticks of 2,000 Navigate entities, against Homing colliders", ours, theirs, 4)
    os.environ["ENGINE_KERNELS"] = "plain"
    ours, theirs = in_turn(chase(Navigate, 200, 32), chase(Homing, 200, 32), rounds=3, calls=3)
    yield at_most("The same for 200 on a 32x32 map, with nothing compiled", ours, theirs)
