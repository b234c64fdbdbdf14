"""The walls of a map's solid and one-way layers, which `plugins.collision` reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from engine import Assets, Cache, EngineError, Entity, World
from plugins.collision import Segments
from plugins.tiles.components import TileMap, layer_names
from plugins.tiles.edges import NO_EDGES, Edges, edges_of, left_to_right, merge
from plugins.tiles.grid import Ints, Point, Points, rotated
from plugins.tiles.loading import Cells, LoadedMap, LoadedMaps, position_of
from plugins.tiles.model import ID_MASK, Layer, MapData, ObjectLayer, Outline
from plugins.tiles.placement import place_in_cell

MAX_EDGES = 4_000_000
"""Of a map's solid or of its one-way layers, before they are merged."""
_BAND_ROWS = 64
_MAX_BANDS = 8


class _Outlines:
    """Collects outlines, and gives the walls around them."""

    def __init__(self, data: MapData) -> None:
        self._data, self._count = data, 0
        self._sides: list[Edges] = []
        self._lines: list[Edges] = []
        self._boundaries: list[Edges] = []

    def add(self, outline: Outline, positions: Points) -> None:
        """An outline at each of many positions."""
        for edges, collected in zip(edges_of(*outline), (self._sides, self._lines), strict=True):
            if count := len(edges) * len(positions):
                self.reserve(count)
                collected.append((np.tile(positions, 2)[:, None] + edges).reshape(-1, 4))

    def add_boundary(self, edges: Edges) -> None:
        """Edges that are already merged with each other."""
        self._boundaries.append(edges)

    def reserve(self, count: int) -> None:
        """Count edges against the limit before they are made."""
        self._count += count
        if self._count > MAX_EDGES:
            raise EngineError(
                f"the walls of the map {self._data.files[0]} have over {MAX_EDGES:,} edges; "
                "use fewer or simpler collision shapes, or split the map"
            )

    def walls(self) -> Edges:
        sides = np.vstack([NO_EDGES, *self._boundaries, *self._sides])
        if self._sides or len(self._boundaries) > 1:
            sides = merge(sides)
        return np.vstack([sides, merge(left_to_right(np.vstack([NO_EDGES, *self._lines])))])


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
                corners = _corners(data, holds.nonzero(), data.layer_origin(cells.layer))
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
        outlines.add(Outline(outline, True), _corners(data, filled.nonzero(), origin))
        return
    # On a regular grid, exposed sides are joined by comparing neighbours, with no sorting.
    padded, runs = np.pad(filled, 1), []
    neighbours = padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]
    for side, covered in enumerate(neighbours):  # top, right, bottom, left
        exposed = filled & ~covered
        steps = np.diff(np.pad(exposed.T if side % 2 else exposed, ((0, 0), (1, 1))).view(np.int8))
        outlines.reserve(int(np.count_nonzero(steps)) // 2)
        lines, places = np.nonzero(steps)
        ends = []
        for along in (places[::2], places[1::2] - 1):  # each run's first and last cell
            cell = (along, lines[::2]) if side % 2 else (lines[::2], along)
            ends.append(_corners(data, cell, origin))
        first, last = ends if side < 2 else ends[::-1]
        runs.append(np.hstack([first + outline[side], last + outline[(side + 1) % 4]]))
    outlines.add_boundary(np.vstack(runs))


def _corners(data: MapData, cells: tuple[Ints, ...], origin: Point) -> Points:
    """Of the cells at these rows and columns of a layer's array."""
    rows, columns = cells
    corners = data.grid.corner(columns + data.extent.left, rows + data.extent.top)
    return np.add(np.column_stack(corners), origin, dtype=np.float64)


class _WallSet:
    """The walls of one map's solid or one-way layers, rebuilt when a tile of those changes.

    They are given out in horizontal bands, so that collision indexes only a changed band again.
    """

    def __init__(self, loaded: LoadedMap, names: tuple[str, ...], one_way: bool) -> None:
        self.loaded, self.names, self._one_way = loaded, names, one_way
        self._layers = loaded.layers_called(names)
        self._cells = [cells for layer, cells in loaded.cells.items() if layer in self._layers]
        self._revisions: list[int] | None = None
        self._bands: dict[int, Edges] = {}
        self._position: Point | None = None
        self._segments: dict[int, Segments] = {}

    def segments(self, entity: Entity, position: Point) -> Iterable[Segments]:
        if (revisions := [cells.revision for cells in self._cells]) != self._revisions:
            self._bands, self._revisions, self._position = self._build(), revisions, None
        if position != self._position:
            segments = {}
            for band, edges in self._bands.items():
                ends, old = edges + np.tile(position, 2), self._segments.get(band)
                same = old is not None and np.array_equal(old.ends, ends)
                segments[band] = (
                    old if old and same else Segments(ends, entity, one_way=self._one_way)
                )
            self._segments, self._position = segments, position
        return self._segments.values()

    def _build(self) -> dict[int, Edges]:
        edges = walls_of(self.loaded, self._layers)
        if self._one_way:  # clockwise, the sides that face up run to the right
            edges = edges[edges[:, 2] - edges[:, 0] > 1e-6]
        height = max(self.loaded.data.size[1], 1)
        count = min(self.loaded.data.extent.size[1] // _BAND_ROWS + 1, _MAX_BANDS)
        bands = (edges[:, 1] * (count / height)).clip(0, count - 1).astype(np.int8)
        return {band: edges[bands == band] for band in np.unique(bands).tolist()}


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
                    walls = _WallSet(loaded, names, one_way)
                self._walls[entity, one_way] = walls
                found += walls.segments(entity, position_of(world, entity))
        return found


def _wall_layers(tile_map: TileMap) -> Iterator[tuple[tuple[str, ...], bool]]:
    for names, one_way in ((tile_map.solid, False), (tile_map.one_way, True)):
        if names:
            yield layer_names(names), one_way


def map_walls(world: World) -> list[Segments]:
    """The wall source that the plugin gives to `plugins.collision`."""
    return world.resource(MapWalls).segments(world)
