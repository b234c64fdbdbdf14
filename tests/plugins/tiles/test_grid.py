"""Cells in the four orientations."""

from random import Random

import numpy as np
import pytest

from plugins.tiles.grid import Box, Grid, IsometricGrid, StaggeredGrid

GRIDS = [
    Grid(16, 12),
    IsometricGrid(32, 16, rows=5),
    *(
        StaggeredGrid(32, 20, side=side, columns_shift=columns, shifted=shifted)
        for side in (0, 8)
        for columns in (False, True)
        for shifted in (0, 1)
    ),
]


@pytest.mark.parametrize("grid", GRIDS, ids=repr)
def test_a_point_is_inside_the_outline_of_its_cell(grid):
    random = Random(0)
    for _ in range(200):
        point = random.uniform(-200, 200), random.uniform(-200, 200)
        corners = grid.outline() + grid.corner(*grid.cell_at(*point)) - point
        (x1, y1), (x2, y2) = corners.T, np.roll(corners, -1, axis=0).T
        assert (x1 * y2 - x2 * y1 >= 0).all()


@pytest.mark.parametrize("grid", GRIDS, ids=repr)
def test_the_cells_near_an_area_include_all_with_their_corner_in_it(grid):
    random = Random(0)
    columns, rows = np.mgrid[-40:40, -40:40].reshape(2, -1)
    x, y = grid.corner(columns, rows)
    for _ in range(50):
        left, top = random.randrange(-90, 0), random.randrange(-90, 0)
        inside = (x >= left) & (x <= left + 70) & (y >= top) & (y <= top + 70)
        near = grid.cells_near(Box(left, top, left + 70, top + 70))
        assert near.left <= columns[inside].min() <= columns[inside].max() < near.right
        assert near.top <= rows[inside].min() <= rows[inside].max() < near.bottom
