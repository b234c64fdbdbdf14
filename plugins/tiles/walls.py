"""The walls of a map's solid and one-way layers, which `plugins.collision` reads."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine import Cache, EngineError, Entity, World
from plugins.collision import Segments
from plugins.tiles.components import TileMap, layer_names
from plugins.tiles.edges import NO_EDGES, Edges, edges_of, left_to_right, merge
from plugins.tiles.grid import Point, Points, rotated
from plugins.tiles.loading import Cells, LoadedMap, LoadedMaps, position_of
from plugins.tiles.model import ID_MASK, Layer, MapData, ObjectLayer, Outline
from plugins.tiles.placement import place_in_cell

MAX_EDGES = 4_000_000
"""Of a map's solid or of its one-way layers, before they are merged."""


class _Outlines:
    """Collects outlines, and gives the walls around them."""

    def __init__(self, data: MapData) -> None:
        self._data, self._count = data, 0
        self._sides, self._lines = [NO_EDGES], [NO_EDGES]

    def add(self, outline: Outline, positions: Points) -> None:
        """An outline at each of many positions."""
        sides, lines = edges_of(*outline)
        self.add_sides(sides, positions)
        self._lines.append(self._repeated(lines, positions))

    def add_sides(self, sides: Edges, positions: Points) -> None:
        self._sides.append(self._repeated(sides, positions))

    def walls(self) -> Edges:
        lines = left_to_right(np.vstack(self._lines))
        return np.vstack([merge(np.vstack(self._sides)), merge(lines)])

    def _repeated(self, edges: Edges, positions: Points) -> Edges:
        self._count += len(edges) * len(positions)
        if self._count > MAX_EDGES:
            raise EngineError(
                f"the walls of the map {self._data.files[0]} have over {MAX_EDGES:,} edges; "
                "use fewer or simpler collision shapes, or split the map"
            )
        return (np.tile(positions, 2)[:, None] + edges).reshape(-1, 4)


def walls_of(loaded: LoadedMap, layers: list[Layer]) -> Edges:
    """The boundary of these layers' tiles and shapes, from the map's top left corner."""
    data, outlines = loaded.data, _Outlines(loaded.data)
    whole_cells: dict[Point, list[NDArray[np.bool_]]] = defaultdict(list)
    for layer in layers:
        if isinstance(layer, ObjectLayer):
            for placed in layer.placed:
                obj = placed.object
                for points, closed in placed.outlines:
                    outline = Outline(rotated(points, obj.angle), closed)
                    outlines.add(outline, np.array([(obj.x, obj.y)]))
        elif layer in loaded.cells:
            whole = _add_shaped_tiles(outlines, data, loaded.cells[layer])
            whole_cells[data.layer_origin(layer)].append(whole)
    for origin, masks in whole_cells.items():
        _add_whole_cells(outlines, data, np.logical_or.reduce(masks), origin)
    return outlines.walls()


def _add_shaped_tiles(outlines: _Outlines, data: MapData, cells: Cells) -> NDArray[np.bool_]:
    """Add the tiles that have collision shapes. Returns the other cells, which are solid whole."""
    whole: NDArray[np.bool_] = cells.gids != 0
    for gid in sorted(cells.used):
        if (tile := data.tilesets.tile(gid)) and tile.shapes:
            pose, center = place_in_cell(data, tile, gid & ~ID_MASK)
            shapes = [
                Outline(pose.apply(each, tile) + center, closed) for each, closed in tile.shapes
            ]
            if not _is_whole_cell(shapes, data):
                holds = cells.gids == gid
                whole &= ~holds
                corners = _corners(data, holds, data.layer_origin(cells.layer))
                for shape in shapes:
                    outlines.add(shape, corners)
    return whole


def _is_whole_cell(shapes: list[Outline], data: MapData) -> bool:
    cell = data.grid.outline()
    points, closed = shapes[0]
    return len(shapes) == 1 and closed and np.array_equal(points, cell)


def _add_whole_cells(
    outlines: _Outlines, data: MapData, filled: NDArray[np.bool_], origin: Point
) -> None:
    outline = data.grid.outline()
    if data.orientation not in ("orthogonal", "isometric"):
        outlines.add(Outline(outline, True), _corners(data, filled, origin))
        return
    # Leaving out the shared sides here keeps `merge` from sorting a million that would cancel.
    padded = np.pad(filled, 1)
    neighbours = padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]
    for side, covered in zip(edges_of(outline, True)[0], neighbours, strict=True):
        outlines.add_sides(side[None], _corners(data, filled & ~covered, origin))


def _corners(data: MapData, chosen: NDArray[np.bool_], origin: Point) -> Points:
    rows, columns = np.nonzero(chosen)
    corners = data.grid.corner(columns + data.extent.left, rows + data.extent.top)
    return np.add(np.column_stack(corners), origin, dtype=np.float64)


@dataclass
class _MapWalls:
    """The walls of one map's solid or one-way layers, rebuilt when a tile of those changes."""

    loaded: LoadedMap
    names: tuple[str, ...]
    one_way: bool
    _revisions: list[int] | None = None
    _edges: Edges = field(default_factory=NO_EDGES.copy)
    _placed: tuple[Point, Segments] | None = None

    def __post_init__(self) -> None:
        self._layers = self.loaded.layers_called(self.names)
        self._cells = [cells for layer, cells in self.loaded.cells.items() if layer in self._layers]

    def segments(self, entity: Entity, position: Point) -> Segments:
        if (revisions := [cells.revision for cells in self._cells]) != self._revisions:
            edges = walls_of(self.loaded, self._layers)
            if self.one_way:  # clockwise, the sides that face up run to the right
                edges = edges[edges[:, 2] - edges[:, 0] > 1e-6]
            if not np.array_equal(edges, self._edges):
                self._edges, self._placed = edges, None
            self._revisions = revisions
        if self._placed is None or self._placed[0] != position:
            ends = self._edges + np.tile(position, 2)
            self._placed = position, Segments(ends, entity, one_way=self.one_way)
        return self._placed[1]


class MapWalls(Cache):
    """The walls of every map."""

    def __init__(self) -> None:
        self._walls: dict[tuple[Entity, bool], _MapWalls] = {}

    def segments(self, world: World) -> list[Segments]:
        previous, self._walls = self._walls, {}
        found = []
        for entity, tile_map, loaded in world.resource(LoadedMaps).all():
            for names, one_way in _wall_layers(tile_map):
                walls = previous.get((entity, one_way))
                if walls is None or walls.loaded is not loaded or walls.names != names:
                    walls = _MapWalls(loaded, names, one_way)
                self._walls[entity, one_way] = walls
                found.append(walls.segments(entity, position_of(world, entity)))
        return found


def _wall_layers(tile_map: TileMap) -> Iterator[tuple[tuple[str, ...], bool]]:
    for names, one_way in ((tile_map.solid, False), (tile_map.one_way, True)):
        if names:
            yield layer_names(names), one_way


def map_walls(world: World) -> list[Segments]:
    """The wall source that the plugin gives to `plugins.collision`."""
    return world.resource(MapWalls).segments(world)
