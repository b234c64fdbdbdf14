"""How a tile is scaled, flipped and turned in a cell. Its image and its shapes go the same way."""

from typing import NamedTuple

import numpy as np

from plugins.tiles.grid import Point, Points, rotated
from plugins.tiles.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_120, MapData, TileType


class Pose(NamedTuple):
    """Applied in the order of the fields, about the centre of the image."""

    size: Point
    transposed: bool = False
    flip_x: bool = False
    flip_y: bool = False
    angle: float = 0

    def apply(self, points: Points, tile: TileType) -> Points:
        """From the top left corner of the tile's image to the centre of the posed one."""
        scale = np.divide(self.size, (tile.image.width, tile.image.height))
        points = points * scale - np.divide(self.size, 2)
        if self.transposed:
            points = points[:, ::-1]
        return rotated(points * (1 - 2 * self.flip_x, 1 - 2 * self.flip_y), self.angle)


def pose_of(flags: int, size: Point, *, hexagonal: bool = False) -> Pose:
    """The pose that the top bits of a global tile id ask for."""
    flips = bool(flags & FLIP_X), bool(flags & FLIP_Y)
    if hexagonal:
        angle = 60 * bool(flags & FLIP_DIAGONAL) + 120 * bool(flags & TURN_120)
        return Pose(size, False, *flips, angle)
    return Pose(size, bool(flags & FLIP_DIAGONAL), *flips)


def fit(tile: TileType, box: Point) -> tuple[Point, Point]:
    """The size at which a tile fills a box, and its tileset's drawing offset at that size."""
    scale_x, scale_y = box[0] / tile.image.width, box[1] / tile.image.height
    size = box
    if tile.tileset.keeps_aspect:
        scale_x = scale_y = min(scale_x, scale_y)
        size = tile.image.width * scale_x, tile.image.height * scale_y
    return size, (tile.tileset.offset[0] * scale_x, tile.tileset.offset[1] * scale_y)


def place_in_cell(data: MapData, tile: TileType, flags: int) -> tuple[Pose, Point]:
    """A tile's pose, and its centre from the cell's corner. It stands on the bottom left."""
    box = data.tile_size if tile.tileset.fits_grid else (tile.image.width, tile.image.height)
    size, (offset_x, offset_y) = fit(tile, box)
    pose = pose_of(flags, size, hexagonal=data.orientation == "hexagonal")
    width, height = box[::-1] if pose.transposed else box
    return pose, (offset_x + width / 2, offset_y + data.grid.height - height / 2)
