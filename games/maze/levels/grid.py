"""Fitting a maze of square cells to a window."""

from collections.abc import Iterable
from typing import TypeAlias

from .level import WALL_WIDTH, Level, Point

Cell: TypeAlias = tuple[int, int]
"""Column and row, from the top left. A post has the numbers of the cell below and right of it."""
Edge: TypeAlias = tuple[Cell, Cell]
"""A wall between two posts."""

_ROOM = (1200, 660)  # the most that a maze may take, so that its window fits a laptop's screen
_LARGEST_CELL = 80
_MARGIN = 32  # for a line of text
_SMALLEST_WINDOW = (704, 350)  # for the help line and the result


def lay_out(
    columns: int, rows: int, edges: Iterable[Edge], start: Cell, goals: Iterable[Cell]
) -> Level:
    """The level of a maze, with the token and the walls sized to its corridors."""
    cell = min(_ROOM[0] / columns, _ROOM[1] / rows, _LARGEST_CELL)
    if cell >= 2 * Level.step:
        cell -= cell % Level.step  # so that steps lead from the middle of one cell to the next
    elif cell >= 4:
        cell -= cell % 1  # so that all walls look alike
    width = max(round(columns * cell) + 2 * _MARGIN, _SMALLEST_WINDOW[0])
    height = max(round(rows * cell) + 2 * _MARGIN, _SMALLEST_WINDOW[1])
    left, top = (width - columns * cell) // 2, (height - rows * cell) // 2

    def at(column: float, row: float) -> Point:
        return left + column * cell, top + row * cell

    return Level(
        size=(width, height),
        start=at(start[0] + 0.5, start[1] + 0.5),
        radius=cell * 3 / 10,
        step=min(Level.step, cell / 2),
        movement="glide",
        goals=tuple((*at(*goal), cell, cell) for goal in goals),
        walls=tuple((*at(*a), *at(*b), min(cell / 10, WALL_WIDTH)) for a, b in edges),
    )
