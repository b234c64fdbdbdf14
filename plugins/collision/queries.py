"""The custom variant's answers to a sweep's questions, from the grid."""

from math import inf

from plugins.collision.geometry import contact, separation
from plugins.collision.grid import Grid, shape_of
from plugins.collision.lookups import gather
from plugins.collision.responses import Contact, Neighbour


def neighbours(grid: Grid, x: float, y: float, within: float) -> list[Neighbour]:
    """The walls whose surface is within a distance of (x, y)."""
    near, shapes, entities = [], grid.shapes, grid.entities
    for wall in gather(grid, x, y, within, within):
        segment, half = shape_of(shapes, wall)
        distance, nx, ny = separation(x, y, segment)
        if distance - half < within:
            near.append((int(entities[wall]), distance, half, nx, ny))
    return near


def first_contact(
    grid: Grid, x: float, y: float, ux: float, uy: float, length: float, radius: float
) -> Contact:
    """The first wall in a circle's way. Of two met at once, the older."""
    shapes, entities = grid.shapes, grid.entities
    nearest, entity, chosen = inf, 0, 0
    stride, strides = 2 / float(grid.scales[0]), 0
    searched = 0.0
    while searched < length and searched <= nearest:
        strides += 1
        if 4 * strides > len(grid.rows):  # from here on it is quicker to try them all
            walls, searched = grid.rows, length
        else:
            step = min(stride, length - searched) / 2
            middle_x, middle_y = x + ux * (searched + step), y + uy * (searched + step)
            half_x, half_y = abs(ux) * step + radius, abs(uy) * step + radius
            walls = gather(grid, middle_x, middle_y, half_x, half_y)
            searched += stride
        for wall in walls:
            segment, half = shape_of(shapes, wall)
            travel = contact(x, y, ux, uy, length, radius + half, segment)
            if travel < nearest or (travel == nearest and entities[wall] < entity):
                nearest, entity, chosen = travel, int(entities[wall]), wall
    if not entity:
        return 0, length, 0.0, 0.0
    _, nx, ny = separation(x + ux * nearest, y + uy * nearest, shape_of(shapes, chosen)[0])
    return entity, nearest, nx, ny
