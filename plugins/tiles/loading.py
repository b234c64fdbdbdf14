"""From `TileMap` components to maps in memory, with their edits applied."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np

from engine import (
    Assets,
    AutoResource,
    Cache,
    EngineError,
    Entity,
    LruCache,
    Transient,
    World,
    suggest,
)
from plugins.movement import Transform
from plugins.tiles.components import CellKey, Edits, TileMap
from plugins.tiles.grid import Point
from plugins.tiles.model import Gids, Layer, MapData, TileLayer
from plugins.tiles.reader.maps import read_map

_MAPS_KEPT = 8


class MapFiles(AutoResource, Transient):
    """The maps read lately, so that restarting a level or rolling back reads no file."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._maps: LruCache[tuple[str | Path, int], MapData] = LruCache(_MAPS_KEPT)

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world.resource(Assets))

    def get(self, file: str | Path) -> MapData:
        return self._maps.get((file, self._assets.version), lambda _: self._read(file))

    def _read(self, file: str | Path) -> MapData:
        path = self._assets.find(file)
        self._assets.watch(path)  # also if it turns out to be broken
        data = read_map(path)
        for each in data.files:
            self._assets.watch(each)
        return data


class Cells:
    """A tile layer as it is now."""

    def __init__(self, layer: TileLayer, key: str) -> None:
        self.layer, self.key = layer, key
        self.gids: Gids = layer.cells
        """Shared with the file's layer until the first edit."""
        self.used: set[int] = set(np.unique(layer.cells).tolist()) - {0}
        """At least each global tile id that it holds."""
        self.revision = 0
        """The number of changes so far."""
        self.writes = [np.zeros(count, np.int64) for count in layer.cells.shape]
        """The same for each row, and for each column."""

    def write(self, index: tuple[int, int], gid: int) -> None:
        if self.gids[index] != gid:
            if self.gids is self.layer.cells:
                self.gids = self.gids.copy()
            self.gids[index] = gid
            self.used |= {gid} - {0}
            self.revision += 1
            for counts, line in zip(self.writes, index, strict=True):
                counts[line] += 1


class LoadedMap:
    """The map of one entity."""

    def __init__(self, data: MapData, file: str | Path, version: int) -> None:
        self.data, self.file, self.version = data, file, version
        self.cells: dict[Layer, Cells] = {}
        namesakes: Counter[str] = Counter()
        for layer in data.layers:
            if isinstance(layer, TileLayer):
                namesakes[layer.name] += 1
                suffix = f"\n{namesakes[layer.name]}" * (namesakes[layer.name] > 1)
                self.cells[layer] = Cells(layer, layer.name + suffix)
        self._by_key = {cells.key: cells for cells in self.cells.values()}
        self._applied: dict[CellKey, int] = {}
        self._digest = 0

    def index(self, column: int, row: int) -> tuple[int, int] | None:
        """Where a cell is in the arrays, or None if it is outside the map."""
        left, top, right, bottom = self.data.extent
        return (
            (row - top, column - left) if left <= column < right and top <= row < bottom else None
        )

    def layers_called(self, names: Iterable[str]) -> list[Layer]:
        """The layers of these names, and those in groups of these names."""
        layers = self.data.layers
        known = dict.fromkeys(name for layer in layers for name in (*layer.groups, layer.name))
        for name in names:
            if name not in known:
                raise no_such_layer(f"the map {self.data.files[0]} has no layer", name, known)
        return [layer for layer in layers if any(map(layer.is_called, names))]

    def follow(self, edits: Edits) -> None:
        """Bring the cells up to date, as after restoring a snapshot."""
        if edits.digest != self._digest:
            for cell in {cell for cell, _ in self._applied.items() ^ edits.tiles.items()}:
                self._apply(cell, edits.tiles.get(cell))
            self._digest = edits.digest

    def edit(self, edits: Edits, cell: CellKey, gid: int) -> None:
        """Change a cell of the map. Changing it back leaves no edit behind."""
        original = self._by_key[cell[0]].layer.cells[self.index(*cell[1:])]
        change = None if gid == original else gid
        edits.put(cell, change)
        edits.properties.pop(cell, None)
        self._apply(cell, change)
        self._digest = edits.digest

    def _apply(self, cell: CellKey, gid: int | None) -> None:
        if gid is None:
            self._applied.pop(cell, None)
        else:
            self._applied[cell] = gid
        cells, index = self._by_key.get(cell[0]), self.index(*cell[1:])
        # The layer, the cell or the tile may have gone from a file that was saved since.
        if cells and index:
            if gid is None or (gid and self.data.tilesets.tile(gid) is None):
                gid = int(cells.layer.cells[index])
            cells.write(index, gid)


class LoadedMaps(Cache):
    """Each `TileMap` entity's `LoadedMap`."""

    def __init__(self, world: World) -> None:
        self._world, self._assets = world, world.resource(Assets)
        self._loaded: dict[Entity, LoadedMap] = {}

    @classmethod
    def create(cls, world: World) -> Self:
        return cls(world)

    def all(self) -> list[tuple[Entity, TileMap, LoadedMap]]:
        """The maps that exist now, oldest first."""
        found = [
            (entity, tile_map, self._load(entity, tile_map))
            for entity, tile_map in self._world.query(Entity, TileMap)
        ]
        if len(found) < len(self._loaded):
            self._loaded = {entity: loaded for entity, _, loaded in found}
        return found

    def _load(self, entity: Entity, tile_map: TileMap) -> LoadedMap:
        loaded, version = self._loaded.get(entity), self._assets.version
        if loaded is None or loaded.file != tile_map.file or loaded.version != version:
            data = self._world.resource(MapFiles).get(tile_map.file)
            loaded = self._loaded[entity] = LoadedMap(data, tile_map.file, version)
        loaded.follow(tile_map.edits)
        return loaded


def position_of(world: World, entity: Entity) -> Point:
    """Where a map's top left corner is."""
    if not world.has(entity, Transform):
        return 0, 0
    at = world.get(entity, Transform)
    return at.x, at.y


def no_such_layer(problem: str, name: str, known: Iterable[str]) -> EngineError:
    fix = suggest(str(name), known) or f"; give one of {list(known)}"
    return EngineError(f"{problem} {name!r}{fix}")
