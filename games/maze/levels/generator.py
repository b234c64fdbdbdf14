"""Generating a perfect maze: one with exactly one path between any two cells."""

import re
from random import Random

from engine import EngineError

from .grid import Cell, Edge, lay_out
from .level import MAX_WALLS, Level

_SIZE = re.compile(r"\s*0*([1-9]\d{0,8})\s*[xX×]\s*0*([1-9]\d{0,8})\s*")


def generate(size: str, rng: Random) -> Level:
    """A maze of a size such as `16x16`, to be run from the bottom left to the top right."""
    if not (match := _SIZE.fullmatch(size)):
        raise EngineError(f"--generate cannot be {size!r}; give columns and rows, such as 16x16")
    columns, rows = map(int, match.groups())
    if (walls := (columns + 1) * (rows + 1)) > MAX_WALLS:
        raise EngineError(
            f"a {size} maze has {walls:,} walls, over the limit of {MAX_WALLS:,}; "
            "give a smaller size, such as 300x300"
        )
    start, goal = (0, rows - 1), (columns - 1, 0)
    across = {((x, y), (x + 1, y)) for x in range(columns) for y in range(rows + 1)}
    down = {((x, y), (x, y + 1)) for x in range(columns + 1) for y in range(rows)}
    edges = (across | down) - _doors(columns, rows, start, rng)
    return lay_out(columns, rows, sorted(edges), start, [goal])


def _doors(columns: int, rows: int, start: Cell, rng: Random) -> set[Edge]:
    """A randomised depth-first search. Returns the walls that it passed through."""
    unvisited = {(x, y) for x in range(columns) for y in range(rows)} - {start}
    trail, doors = [start], set()
    while trail:
        here = x, y = trail[-1]
        around = (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)
        if ways := [cell for cell in around if cell in unvisited]:
            there = rng.choice(ways)
            doors.add(_between(here, there))
            unvisited.remove(there)
            trail.append(there)
        else:
            trail.pop()
    return doors


def _between(a: Cell, b: Cell) -> Edge:
    x, y = max(a, b)
    return (x, y), ((x + 1, y) if a[0] == b[0] else (x, y + 1))
