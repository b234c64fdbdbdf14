"""The custom variant's answers to a sweep's questions, from the grid."""

from math import inf

from plugins.collision.geometry import contact, distance_squared, separation
from plugins.collision.grid import Grid, gather, gather_all, shape_of
from plugins.collision.responses import Contact, Neighbour


def is_clear(grid: Grid, x: float, y: float, radius: float) -> bool:
    """Whether a circle overlaps no wall."""
    for index in range(gather(grid, x, y, radius, radius)):
        segment, half = shape_of(grid, grid.found[index])
        if distance_squared(x, y, segment) < (radius + half) * (radius + half):
            return False
    return True


def neighbours(grid: Grid, x: float, y: float, within: float) -> list[Neighbour]:
    """The walls whose surface is within a distance of (x, y)."""
    near = []
    for index in range(gather(grid, x, y, within, within)):
        wall = grid.found[index]
        segment, half = shape_of(grid, wall)
        distance, nx, ny = separation(x, y, segment)
        if distance - half < within:
            near.append((int(grid.entities[wall]), distance, half, nx, ny))
    return near


def first_contact(
    grid: Grid, x: float, y: float, ux: float, uy: float, length: float, radius: float
) -> Contact:
    """The first wall in a circle's way. Of two met at once, the older."""
    nearest, entity, chosen = inf, 0, 0
    stride, strides = 2 / float(grid.scales[0]), 0
    searched = 0.0
    while searched < length and searched <= nearest:
        strides += 1
        if 4 * strides > len(grid.rows):  # from here on it is quicker to try them all
            count, searched = gather_all(grid), length
        else:
            step = min(stride, length - searched) / 2
            middle_x, middle_y = x + ux * (searched + step), y + uy * (searched + step)
            half_x, half_y = abs(ux) * step + radius, abs(uy) * step + radius
            count = gather(grid, middle_x, middle_y, half_x, half_y)
            searched += stride
        for index in range(count):
            wall = grid.found[index]
            segment, half = shape_of(grid, wall)
            travel = contact(x, y, ux, uy, length, radius + half, segment)
            if travel < nearest or (travel == nearest and grid.entities[wall] < entity):
                nearest, entity, chosen = travel, int(grid.entities[wall]), wall
    if not entity:
        return 0, length, 0.0, 0.0
    _, nx, ny = separation(x + ux * nearest, y + uy * nearest, shape_of(grid, chosen)[0])
    return entity, nearest, nx, ny
