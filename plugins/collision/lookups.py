"""Reading the grid.

numba counts references to each array of a tuple whenever the tuple is passed on. So these loops
unpack the grid once and hand only numbers to what they call, at the price of some repetition.
"""

from math import inf

import numpy as np

from plugins.collision.geometry import MIN_RADIUS, distance_squared
from plugins.collision.grid import END, Floats, Grid, Ints, bucket_of, cells, shape_of

_MAX_SURVEYED = 4  # cells across a move; a longer one is quicker to sweep than to rule out


def near_walls(grid: Grid, ends: Floats, radii: Floats) -> Ints:
    """The numbers of at least those circles that touch a wall between their two ends.

    All the cells' chains are walked side by side, a link at a time. Walking one to its end costs
    a mispredicted branch for each circle, which is much of the time.
    """
    shapes, _, rows, scales, heads, links, _ = grid
    near = np.zeros(len(ends), np.bool_)
    walks = np.empty((len(ends) * _MAX_SURVEYED**2, 2), np.int32)  # a circle, and its next link
    for level in range(len(scales) if len(rows) else 0):
        scale, count = float(scales[level]), 0
        for number in range(len(ends)):
            x, y, radius = _around(ends, number, float(radii[number]))
            if radii[number] >= 0 and abs(x) + abs(y) + radius < inf:
                (left, right), (top, bottom) = cells(x, radius, scale), cells(y, radius, scale)
                if max(right - left, bottom - top) >= _MAX_SURVEYED:
                    near[number] = True
                    continue
                for column in range(left, right + 1):
                    for line in range(top, bottom + 1):
                        link = heads[bucket_of(len(heads), level, column, line)]
                        walks[count, 0], walks[count, 1] = number, link
                        count += int(link != END)
        while count:
            going, count = count, 0
            for walk in range(going):
                number, link = walks[walk, 0], walks[walk, 1]
                x, y, radius = _around(ends, number, float(radii[number]))
                segment, half = shape_of(shapes, links[link, 0])
                near[number] |= distance_squared(x, y, segment) < (radius + half) * (radius + half)
                walks[count, 0], walks[count, 1] = number, links[link, 1]
                count += int(links[link, 1] != END)
    return near.nonzero()[0]


def _around(ends: Floats, number: int, radius: float) -> tuple[float, float, float]:
    """A circle that holds all of a moving one's way."""
    x, y = float(ends[number, 0]), float(ends[number, 1])
    dx, dy = (float(ends[number, 2]) - x) / 2, (float(ends[number, 3]) - y) / 2
    return x + dx, y + dy, max(radius, MIN_RADIUS) + abs(dx) + abs(dy)


def gather(grid: Grid, x: float, y: float, half_x: float, half_y: float) -> Ints:
    """The rows of at least the walls that enter a box round (x, y), until the next call."""
    _, _, rows, scales, heads, links, found = grid
    count = 0
    for level in range(len(scales)):
        left, right = cells(x, half_x, float(scales[level]))
        top, bottom = cells(y, half_y, float(scales[level]))
        if (right - left + 1) * (bottom - top + 1) > len(rows):
            return rows
        for column in range(left, right + 1):
            for line in range(top, bottom + 1):
                link = heads[bucket_of(len(heads), level, column, line)]
                while link != END:
                    if count == len(found):
                        return rows
                    found[count], link = links[link, 0], links[link, 1]
                    count += 1
    return found[:count]
