"""The walls of each map's solid and one-way layers, which `plugins.collision` reads."""

from collections.abc import Iterator

import numpy as np

from engine import Assets, Cache, Entity, World
from plugins.collision import Segments
from plugins.tiles.boundary import Boundary
from plugins.tiles.components import TileMap, layer_names
from plugins.tiles.edges import NO_EDGES
from plugins.tiles.grid import Point
from plugins.tiles.loading import LoadedMap, LoadedMaps, position_of


class _WallSet:
    """The walls of one map's solid or one-way layers, as a `Segments` for each strip."""

    def __init__(
        self, entity: Entity, loaded: LoadedMap, names: tuple[str, ...], one_way: bool
    ) -> None:
        self.loaded, self.names, self._entity, self._one_way = loaded, names, entity, one_way
        self._boundary = Boundary(loaded, loaded.layers_called(names))
        count = len(self._boundary.strips)
        self._revisions, self._edges = [-1] * count, [NO_EDGES] * count
        self._segments = [Segments(NO_EDGES, entity)] * count
        self._position: Point | None = None

    def segments(self, position: Point) -> list[Segments]:
        """A strip keeps its object until its walls change, so collision does not index it again."""
        for index, revision in enumerate(self._boundary.revisions()):
            if stale := revision != self._revisions[index]:
                edges = self._boundary.trace(self._boundary.strips[index])
                if self._one_way:  # clockwise, the sides that face up run to the right
                    edges = edges[edges[:, 2] - edges[:, 0] > 1e-6]
                self._edges[index], self._revisions[index] = edges, revision
            if stale or position != self._position:
                ends = self._edges[index] + np.tile(position, 2)
                if not np.array_equal(ends, self._segments[index].ends):
                    self._segments[index] = Segments(ends, self._entity, one_way=self._one_way)
        self._position = position
        return self._segments


class MapWalls(Cache):
    """The walls of every map."""

    def __init__(self) -> None:
        self._walls: dict[tuple[Entity, bool], _WallSet] = {}
        self._made_from: list[object] = []
        self._segments: list[Segments] = []

    def segments(self, world: World) -> list[Segments]:
        """Each ray cast asks, so the usual answer takes one comparison."""
        made_from: list[object] = [world.resource(Assets).version]
        for entity, each in world.query(Entity, TileMap):
            layers = layer_names(each.solid), layer_names(each.one_way)
            made_from += entity, each.file, each.edits.digest, layers, position_of(world, entity)
        if made_from != self._made_from:
            self._segments, self._made_from = self._update(world), made_from
        return self._segments

    def _update(self, world: World) -> list[Segments]:
        previous, self._walls = self._walls, {}
        found: list[Segments] = []
        for entity, tile_map, loaded in world.resource(LoadedMaps).all():
            for names, one_way in _wall_layers(tile_map):
                walls = previous.get((entity, one_way))
                if walls is None or walls.loaded is not loaded or walls.names != names:
                    walls = _WallSet(entity, loaded, names, one_way)
                self._walls[entity, one_way] = walls
                found += walls.segments(position_of(world, entity))
        return found


def _wall_layers(tile_map: TileMap) -> Iterator[tuple[tuple[str, ...], bool]]:
    for names, one_way in ((tile_map.solid, False), (tile_map.one_way, True)):
        if names:
            yield layer_names(names), one_way


def map_walls(world: World) -> list[Segments]:
    """The wall source that the plugin gives to `plugins.collision`."""
    return world.resource(MapWalls).segments(world)
