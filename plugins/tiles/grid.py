"""Where cells lie in each of Tiled's four orientations.

Points are in Tiled's own pixels, whose origin is not always the top left corner of the picture.
"""

from dataclasses import dataclass
from math import floor
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Points: TypeAlias = NDArray[np.float64]
"""Rows of x and y."""
Point: TypeAlias = tuple[float, float]
Index = TypeVar("Index", int, Ints)


class Box(NamedTuple):
    """A rectangle of cells or of pixels. `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top


@dataclass(frozen=True)
class Grid:
    """The orthogonal grid, and the base of the others."""

    width: int
    height: int
    """The size of a cell's bounding box."""
    render_order: str = "right-down"

    def corner(self, column: Index, row: Index) -> tuple[Index, Index]:
        """The top left corner of a cell's bounding box."""
        return column * self.width, row * self.height

    def center(self, column: int, row: int) -> Point:
        x, y = self.corner(column, row)
        return x + self.width / 2, y + self.height / 2

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        return floor(x / self.width), floor(y / self.height)

    def outline(self) -> Points:
        """A cell's corners, clockwise, relative to `corner`."""
        return rectangle(self.width, self.height)

    def steps(self) -> Points | None:
        """The vectors to the next row and the next column, if they are the same for every cell."""
        return np.array([(0, self.height), (self.width, 0)], float)

    def bounds(self, cells: Box) -> Box:
        """The pixels that Tiled exports for these cells."""
        return Box(*self.corner(cells.left, cells.top), *self.corner(cells.right, cells.bottom))

    def cells_near(self, area: Box) -> Box:
        """A range that includes each cell whose `corner` is in the area."""
        corners = [self.cell_at(x, y) for x in area[::2] for y in area[1::2]]
        columns, rows = zip(*corners, strict=True)
        return Box(min(columns) - 1, min(rows) - 1, max(columns) + 2, max(rows) + 2)

    def draw_order(self, columns: Ints, rows: Ints) -> NDArray[Any]:
        """The indices that sort these cells as Tiled draws them."""
        across, down = self.render_order.split("-")
        return np.lexsort(
            (columns if across == "right" else -columns, rows if down == "down" else -rows)
        )

    def project(self, points: Points) -> Points:
        """From the coordinates in which objects are saved."""
        return points


@dataclass(frozen=True, kw_only=True)
class IsometricGrid(Grid):
    """Diamonds, with columns going down to the right and rows down to the left."""

    rows: int
    """The map's stated height, which moves the first cell to the right."""

    def corner(self, column: Index, row: Index) -> tuple[Index, Index]:
        return (column - row + self.rows - 1) * self.width // 2, (column + row) * self.height // 2

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        across, down = x / self.width - self.rows / 2, y / self.height
        return floor(down + across), floor(down - across)

    def outline(self) -> Points:
        w, h = self.width, self.height
        return np.array([(w / 2, 0), (w, h / 2), (w / 2, h), (0, h / 2)])

    def steps(self) -> Points | None:
        across, down = self.width / 2, self.height / 2
        return np.array([(-across, down), (across, down)])

    def bounds(self, cells: Box) -> Box:
        left, top = self.corner(cells.left, cells.bottom - 1)[0], self.corner(*cells[:2])[1]
        side = sum(cells.size)
        return Box(left, top, left + side * self.width // 2, top + side * self.height // 2)

    def draw_order(self, columns: Ints, rows: Ints) -> NDArray[Any]:
        return np.lexsort(self.corner(columns, rows))

    def project(self, points: Points) -> Points:
        """Objects are saved along the grid's axes, in units of which a cell has `height`."""
        column, row = points.T / self.height
        x, y = (column - row + self.rows) * self.width / 2, (column + row) * self.height / 2
        return np.column_stack([x, y])


@dataclass(frozen=True, kw_only=True)
class StaggeredGrid(Grid):
    """Hexagons, with every other row or column shifted by half a cell. Sizes are even.

    With a `side` of 0 they are diamonds, which is Tiled's staggered orientation.
    """

    side: int
    columns_shift: bool
    """Whether columns are shifted down; if not, rows are shifted to the right."""
    shifted: int
    """1 if the odd ones are shifted, and 0 if the even ones are."""

    @property
    def _step(self) -> int:
        """The distance between the rows or columns that interlock."""
        return ((self.width if self.columns_shift else self.height) + self.side) // 2

    def corner(self, column: Index, row: Index) -> tuple[Index, Index]:
        if self.columns_shift:
            shift = (column + self.shifted + 1) % 2
            return column * self._step, (2 * row + shift) * self.height // 2
        shift = (row + self.shifted + 1) % 2
        return (2 * column + shift) * self.width // 2, row * self._step

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        if self.columns_shift:
            column, row = floor(x / self._step), floor(y / self.height)
        else:
            column, row = floor(x / self.width), floor(y / self._step)
        candidates = [(column - left, row - up) for up in (0, 1) for left in (0, 1)]
        return min(candidates, key=lambda cell: self._distance(cell, x, y))

    def _distance(self, cell: tuple[int, int], x: float, y: float) -> float:
        """From a cell's centre to a point, on a scale where the cell's outline is at 1."""
        center_x, center_y = self.center(*cell)
        along, across = abs(y - center_y) * 2, abs(x - center_x) * 2
        length, breadth = self.height, self.width
        if self.columns_shift:
            along, across, length, breadth = across, along, breadth, length
        return max(across / breadth, (along + across / breadth * (length - self.side)) / length)

    def outline(self) -> Points:
        w, h, step = self.width, self.height, self._step
        corners: list[Point]
        if self.columns_shift:
            corners = [(w - step, 0), (step, 0), (w, h / 2), (step, h), (w - step, h), (0, h / 2)]
        else:
            corners = [(w / 2, 0), (w, h - step), (w, step), (w / 2, h), (0, step), (0, h - step)]
        return np.array(corners, float)

    def steps(self) -> Points | None:
        return None

    def bounds(self, cells: Box) -> Box:
        columns, rows = cells.size
        if self.columns_shift:
            left, top = cells.left * self._step, cells.top * self.height
            width = (columns + 1) * self._step - self.side
            height = rows * self.height + (columns > 1) * self.height // 2
        else:
            left, top = cells.left * self.width, cells.top * self._step
            width = columns * self.width + (rows > 1) * self.width // 2
            height = (rows + 1) * self._step - self.side
        return Box(left, top, left + width, top + height)

    def draw_order(self, columns: Ints, rows: Ints) -> NDArray[Any]:
        return np.lexsort(self.corner(columns, rows))


def rectangle(width: float, height: float) -> Points:
    """Its corners, clockwise from the origin."""
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], float)


def rotated(points: Points, degrees: float) -> Points:
    """Turned clockwise about the origin. Quarter turns are exact."""
    if not degrees:
        return points
    cos, sin = np.round([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], 15)
    x, y = points.T
    return np.column_stack([x * cos - y * sin, x * sin + y * cos])
