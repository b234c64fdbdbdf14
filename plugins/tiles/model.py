"""A map as plain data, with groups, templates and tilesets resolved."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from plugins.tiles.grid import Box, Grid, Point, Points

Properties: TypeAlias = dict[str, Any]
Rgba: TypeAlias = tuple[int, int, int, int]
Gids: TypeAlias = NDArray[np.uint32]
"""Global tile ids: a tile's number among all of a map's tilesets, under four bits of flags."""

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
ID_MASK = TURN_120 - 1


class Outline(NamedTuple):
    """A polygon, or if not closed a polyline."""

    points: Points
    closed: bool


class Region(NamedTuple):
    """A rectangle of an image file."""

    file: Path
    x: int
    y: int
    width: int
    height: int
    transparent: Rgba | None = None
    """A colour that is drawn clear."""


@dataclass(frozen=True, eq=False)
class TileType:
    """One tile of a tileset."""

    tileset: Tileset
    id: int
    image: Region
    kind: str = ""
    properties: Properties = field(default_factory=dict)
    shapes: tuple[Outline, ...] = ()
    """Its collision shapes, from the top left corner of its image."""
    frames: tuple[tuple[int, int], ...] = ()
    """Its animation: tile ids, each with its milliseconds."""


@dataclass(frozen=True, eq=False)
class Tileset:
    """Tiles cut from one sheet, or each with an image of its own."""

    name: str
    offset: Point
    """How far its tiles are drawn from their places."""
    alignment: str
    """The point by which its tile objects hang."""
    fits_grid: bool
    """Whether tiles in layers are scaled to the map's cells."""
    keeps_aspect: bool
    first: Region | None = None
    """A sheet's first tile."""
    spacing: int = 0
    columns: int = 0
    rows: int = 0
    tiles: dict[int, TileType] = field(default_factory=dict, repr=False)
    """The tiles that the file lists. A sheet lists only those that have more than an image."""

    def tile(self, id: int) -> TileType | None:
        if id in self.tiles:
            return self.tiles[id]
        if self.first is None or not 0 <= id < self.columns * self.rows:
            return None
        row, column = divmod(id, self.columns)
        x = self.first.x + column * (self.first.width + self.spacing)
        y = self.first.y + row * (self.first.height + self.spacing)
        return TileType(self, id, self.first._replace(x=x, y=y))


@dataclass(frozen=True)
class Tilesets:
    """The tilesets that a map or a template lists, by their first global tile ids, ascending."""

    firsts: list[int]
    tilesets: list[Tileset]

    def tile(self, gid: int) -> TileType | None:
        index = bisect_right(self.firsts, gid & ID_MASK) - 1
        return (
            None if index < 0 else self.tilesets[index].tile((gid & ID_MASK) - self.firsts[index])
        )


@dataclass
class MapObject:
    """An object of a Tiled map, with what it inherits from its template and its tile."""

    id: int = 0
    name: str = ""
    kind: str = ""
    """Tiled's class, or type."""
    layer: str = ""
    x: float = 0
    y: float = 0
    """Its centre, from the map's top left corner. For a polygon or polyline, its origin."""
    width: float = 0
    height: float = 0
    angle: float = 0
    points: tuple[Point, ...] = ()
    """The corners of a polygon or polyline, relative to `x` and `y`, before turning by `angle`."""
    properties: Properties = field(default_factory=dict)
    _: KW_ONLY
    shape: str = "rectangle"
    """Or "ellipse", "capsule", "point", "polygon", "polyline", "text" or "tile"."""
    text: str = ""
    visible: bool = True


@dataclass(frozen=True, eq=False)
class PlacedObject:
    """A `MapObject`, and what drawing it and making walls of it need."""

    object: MapObject
    outlines: tuple[Outline, ...]
    """Relative to the object's `x` and `y`, before turning by its `angle`."""
    sort_y: float
    opacity: float
    tile: TileType | None = None
    flags: int = 0
    image_size: Point = (0, 0)
    """The size at which its tile is drawn."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Layer:
    """What every layer has, with the effect of the groups around it."""

    name: str = ""
    groups: tuple[str, ...] = ()
    properties: Properties = field(default_factory=dict)
    visible: bool = True
    opacity: float = 1
    tint: Rgba = (255, 255, 255, 255)
    offset: Point = (0, 0)
    parallax: Point = (1, 1)

    def is_called(self, name: str) -> bool:
        """Whether this is its name, or that of a group around it."""
        return name == self.name or name in self.groups


@dataclass(frozen=True, eq=False, kw_only=True)
class TileLayer(Layer):
    cells: Gids
    """Read-only rows of global tile ids that cover the map's `extent`. 0 is an empty cell."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ObjectLayer(Layer):
    placed: list[PlacedObject]
    sorted_by_y: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class ImageLayer(Layer):
    image: Region | None
    repeat: tuple[bool, bool]


@dataclass(frozen=True, eq=False, kw_only=True)
class MapData:
    """A Tiled map, as `read_map` gives it."""

    size: tuple[int, int]
    """In pixels, as Tiled exports it to an image."""
    origin: tuple[int, int]
    """Where Tiled's (0, 0) is, from the top left corner."""
    orientation: str
    tile_size: tuple[int, int]
    background: Rgba | None
    properties: Properties
    objects: list[MapObject] = field(repr=False)
    layers: list[Layer] = field(repr=False)
    """From the bottom up, without the groups."""
    files: list[Path]
    """The map's file, and then each file that it needs."""
    extent: Box
    """The columns and rows that tile layers cover."""
    grid: Grid
    tilesets: Tilesets = field(repr=False)
    parallax_origin: Point

    def layer_origin(self, layer: Layer) -> Point:
        """Where a layer's (0, 0) is, from the map's top left corner."""
        return self.origin[0] + layer.offset[0], self.origin[1] + layer.offset[1]
