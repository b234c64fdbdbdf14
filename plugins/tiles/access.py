"""Reading and changing tiles while the game runs."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from math import isfinite
from operator import add, index
from typing import Any, NamedTuple, Self, SupportsIndex

import numpy as np

from engine import AutoResource, EngineError, Entity, Transient, World, suggest
from plugins.tiles.components import CellKey, TileMap
from plugins.tiles.grid import Point
from plugins.tiles.loading import Cells, LoadedMap, LoadedMaps, no_such_layer, position_of
from plugins.tiles.model import ID_MASK, MapData, MapObject, TileType


@dataclass(frozen=True, eq=False, repr=False)
class TileProperties(Mapping[str, Any]):
    """A tile's properties. Unlike a `MappingProxyType`, it can be kept in a snapshot."""

    _values: dict[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __setitem__(self, name: str, value: object) -> None:
        raise EngineError(
            f"a Tile is read-only; call tiles.set_properties(x, y, layer, {name}=...)"
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

    def __state__(self) -> dict[str, Any]:
        return self._values


@dataclass(frozen=True)
class Tile:
    """What a cell held when it was read."""

    kind: str
    """The tile's class, or type, in Tiled."""
    properties: Mapping[str, Any]
    id: int
    """Its number in its tileset, as Tiled shows it."""
    tileset: str
    gid: int
    """Its number among all of the map's tilesets, with its flips in the top four bits."""
    map: Entity
    layer: str
    column: int
    row: int
    x: float
    y: float
    """The centre of the cell, in the world."""


class _Layer(NamedTuple):
    """A tile layer of a map in the world."""

    entity: Entity
    tile_map: TileMap
    loaded: LoadedMap
    cells: Cells
    origin: Point

    def cell_at(self, x: float, y: float) -> CellKey | None:
        if not (isfinite(x) and isfinite(y)):
            return None
        cell = self.loaded.data.grid.cell_at(x - self.origin[0], y - self.origin[1])
        return (self.cells.key, *cell) if self.loaded.index(*cell) else None

    def center(self, column: int, row: int) -> Point:
        x, y = self.loaded.data.grid.center(column, row)
        return x + self.origin[0], y + self.origin[1]

    def tile(self, cell: CellKey) -> Tile | None:
        _, column, row = cell
        gid = int(self.cells.gids[self.loaded.index(column, row)])
        if (tile := self.loaded.data.tilesets.tile(gid)) is None:
            return None
        properties = tile.properties | self.tile_map.edits.properties.get(cell, {})
        return Tile(
            tile.kind,
            TileProperties(deepcopy(properties) if properties else properties),
            tile.id,
            tile.tileset.name,
            gid,
            self.entity,
            self.cells.layer.name,
            column,
            row,
            *self.center(column, row),
        )


class Tiles(AutoResource, Transient):
    """Reads and changes the tiles of every `TileMap`. Points are in the world."""

    def __init__(self, world: World) -> None:
        self._world = world

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of all maps' cells, as `Camera.bounds` takes them."""
        corners = []
        for entity, _, loaded in self._maps():
            x, y = map(add, position_of(self._world, entity), loaded.data.origin)
            left, top, right, bottom = loaded.data.grid.bounds(loaded.data.extent)
            corners += [(x + left, y + top), (x + right, y + bottom)]
        if not corners:
            raise EngineError("there is no map to have bounds; spawn a TileMap first")
        xs, ys = zip(*corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def data(self, entity: Entity) -> MapData:
        """What `read_map` gives for the file of a `TileMap` entity. Do not change it."""
        self._world.get(entity, TileMap)  # for its error
        return next(loaded.data for each, _, loaded in self._maps() if each == entity)

    def objects(self, kind: str | None = None) -> list[MapObject]:
        """Copies of the maps' objects, or of those of one kind, with `x` and `y` in the world."""
        found = []
        for entity, _, loaded in self._maps():
            x, y = position_of(self._world, entity)
            for obj in loaded.data.objects:
                if kind in (None, obj.kind or obj.name):
                    found.append(copy := deepcopy(obj))
                    copy.x, copy.y = obj.x + x, obj.y + y
        return found

    def at(self, x: float, y: float, layer: str | None = None) -> Tile | None:
        """The tile whose cell holds a point: in the layer or group of this name, or the topmost."""
        return next(
            filter(None, (each.tile(cell) for each, cell in self._under(x, y, layer))), None
        )

    def find(self, layer: str | None = None, kind: str | None = None) -> list[Tile]:
        """All tiles, or those of one layer or kind. Each layer's come row by row."""
        found = []
        for each in self._layers(layer):
            data = each.loaded.data
            tiles = {gid: data.tilesets.tile(gid) for gid in each.cells.used}
            wanted = [gid for gid, tile in tiles.items() if tile and kind in (None, tile.kind)]
            for row, column in np.argwhere(np.isin(each.cells.gids, wanted)).tolist():
                cell = each.cells.key, column + data.extent.left, row + data.extent.top
                found.append(each.tile(cell))
        return list(filter(None, found))

    def center(self, column: int, row: int, layer: str | None = None) -> Point:
        """The centre of a cell, which may be empty. Columns and rows count as in Tiled."""
        if not (layers := self._layers(layer)):
            raise EngineError("there is no tile layer to have cells; spawn a TileMap first")
        return layers[0].center(column, row)

    def set(self, x: float, y: float, layer: str, tile: Tile | str | int | None) -> None:
        """Put a tile in the cell that holds a point, or with None empty it.

        The tile is one that was read, or the kind or the `gid` of a tile in the map's tilesets.
        """
        target, cell = self._target(x, y, layer)
        target.loaded.edit(target.tile_map.edits, cell, _gid_of(tile, target.loaded.data))

    def set_properties(self, x: float, y: float, layer: str, /, **properties: Any) -> None:
        """Override properties of the one tile at a point, until it is replaced."""
        target, cell = self._target(x, y, layer)
        if target.tile(cell) is None:
            raise EngineError(f"the layer {layer!r} has no tile at ({x}, {y}); set one first")
        target.tile_map.edits.properties.setdefault(cell, {}).update(properties)

    def _maps(self) -> list[tuple[Entity, TileMap, LoadedMap]]:
        return self._world.resource(LoadedMaps).all()

    def _layers(self, name: str | None) -> list[_Layer]:
        """From the bottom up."""
        maps, found = self._maps(), []
        for entity, tile_map, loaded in maps:
            x, y = position_of(self._world, entity)
            for layer, cells in loaded.cells.items():
                if name is None or layer.is_called(name):
                    left, top = loaded.data.layer_origin(layer)
                    found.append(_Layer(entity, tile_map, loaded, cells, (x + left, y + top)))
        if maps and not found and name is not None:
            known = dict.fromkeys(layer.name for *_, loaded in maps for layer in loaded.cells)
            raise no_such_layer("no map has a tile layer", name, known)
        return found

    def _under(self, x: float, y: float, name: str | None) -> Iterator[tuple[_Layer, CellKey]]:
        """The cells that hold a point, from the top down."""
        for layer in reversed(self._layers(name)):
            if cell := layer.cell_at(x, y):
                yield layer, cell

    def _target(self, x: float, y: float, name: str) -> tuple[_Layer, CellKey]:
        """The cell that `at` reads, or if all of that name are empty the topmost."""
        if not (cells := list(self._under(x, y, name))):
            raise EngineError(f"({x}, {y}) is outside the map; only its own cells can be changed")
        filled = (each for each in cells if each[0].tile(each[1]))
        return cells[0] if len(cells) == 1 else next(filled, cells[0])


def _gid_of(tile: Tile | str | int | None, data: MapData) -> int:
    if tile is None:
        return 0
    if isinstance(tile, Tile):
        same = (
            first + tile.id
            for first, tileset in zip(data.tilesets.firsts, data.tilesets.tilesets, strict=True)
            if tileset.name == tile.tileset
        )
        own = data.tilesets.tile(tile.gid)
        if own and (own.tileset.name, own.id) == (tile.tileset, tile.id):
            return tile.gid
        if (gid := next(same, None)) is None:  # it was read from another map
            raise EngineError(f"the map {data.files[0]} has no tileset {tile.tileset!r}; add it")
        tile = gid | (tile.gid & ~ID_MASK)
    if isinstance(tile, str):
        kinds = {each.kind: gid for gid, each in reversed(_listed(data)) if each.kind}
        if tile not in kinds:
            fix = suggest(tile, kinds) or "; give a tile that class in Tiled's tileset editor"
            raise EngineError(f"the map {data.files[0]} has no tile of kind {tile!r}{fix}")
        return kinds[tile]
    if not isinstance(tile, SupportsIndex):
        raise EngineError(f"{tile!r} is not a tile; give a Tile, a kind, a gid or None")
    if tile != 0 and not (0 < tile < 2**32 and data.tilesets.tile(index(tile))):
        raise EngineError(f"the map {data.files[0]} has no tile with the gid {tile}")
    return index(tile)


def _listed(data: MapData) -> list[tuple[int, TileType]]:
    """The tiles that can have a kind, after their global tile ids."""
    tilesets = zip(data.tilesets.firsts, data.tilesets.tilesets, strict=True)
    listed = [(first + id, tile) for first, each in tilesets for id, tile in each.tiles.items()]
    return [(gid, tile) for gid, tile in listed if data.tilesets.tile(gid) is tile]
