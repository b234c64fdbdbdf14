"""Reading a map: its layers, its grid and the bounds of its picture."""

import os
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np

from engine import EngineError
from plugins.tiles.grid import Box, Grid, IsometricGrid, StaggeredGrid
from plugins.tiles.model import (
    ID_MASK,
    Gids,
    ImageLayer,
    Layer,
    MapData,
    ObjectLayer,
    TileLayer,
    Tilesets,
)
from plugins.tiles.reader import schema
from plugins.tiles.reader.cells import decode_cells
from plugins.tiles.reader.files import Files, within
from plugins.tiles.reader.limits import (
    MAX_CELLS,
    MAX_COORDINATE,
    MAX_DEPTH,
    MAX_LAYERS,
    MAX_OBJECTS,
)
from plugins.tiles.reader.objects import ObjectReader
from plugins.tiles.reader.properties import read_color, read_properties
from plugins.tiles.reader.tilesets import TilesetReader, read_region

_BLOCK = 16
"""Tiled bounds an infinite map by the blocks of this many cells a side that hold a tile."""

_Piece = tuple[int, int, Gids]
"""Decoded cells, after the column and row of the first."""


def read_map(path: str | Path) -> MapData:
    """Read a Tiled map, TMX or JSON, with its tilesets and templates. It needs no window."""
    path = Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100 (it also drops "..")
    if not os.path.isfile(path):  # noqa: PTH113
        raise EngineError(f"there is no map {path}; give the path of a TMX or JSON file")
    with within(f"the map {path}"):
        return _read(path)


def _read(path: Path) -> MapData:
    files = Files(path)
    raw = files.read(path, schema.Map)
    flat = list(_flatten(raw.layers, Layer()))
    _check_size(raw, [layer for layer, _ in flat])
    grid, reader = _grid_of(raw), TilesetReader(files)
    tilesets = reader.read(raw.tilesets, path)
    pieces = [_decode(layer, raw, tilesets) for layer, _ in flat]
    extent = _used_extent(pieces) if raw.infinite else Box(0, 0, raw.width, raw.height)
    _check_cells(sum(layer.type == "tilelayer" for layer, _ in flat) * _area(extent))
    bounds = _widened(grid.bounds(extent), [common for _, common in flat])

    objects = ObjectReader(path, files, reader, tilesets, grid)
    layers: list[Layer] = []
    for (layer, common), own in zip(flat, pieces, strict=True):
        with within(f"layer {layer.name!r}"):
            if layer.type == "tilelayer":
                layers.append(TileLayer(**vars(common), cells=_assemble(own, extent)))
            elif layer.type == "objectgroup":
                origin = common.offset[0] - bounds.left, common.offset[1] - bounds.top
                placed = [objects.read(each, layer.name, origin) for each in layer.objects]
                by_y = layer.draworder == "topdown"
                layers.append(ObjectLayer(**vars(common), placed=placed, sorted_by_y=by_y))
            else:
                key, repeat = layer.transparentcolor, (layer.repeatx, layer.repeaty)
                image = read_region(files, layer.image, key, path) if layer.image else None
                layers.append(ImageLayer(**vars(common), image=image, repeat=repeat))
    return MapData(
        size=bounds.size,
        origin=(-bounds.left, -bounds.top),
        orientation=raw.orientation,
        tile_size=(raw.tilewidth, raw.tileheight),
        background=read_color(raw.backgroundcolor),
        properties=read_properties(raw),
        objects=[p.object for each in layers if isinstance(each, ObjectLayer) for p in each.placed],
        layers=layers,
        files=list(files.paths),
        extent=extent,
        grid=grid,
        tilesets=tilesets,
        parallax_origin=(raw.parallaxoriginx, raw.parallaxoriginy),
    )


def _grid_of(raw: schema.Map) -> Grid:
    if raw.orientation == "orthogonal":
        return Grid(raw.tilewidth, raw.tileheight, raw.renderorder)
    if min(raw.tilewidth, raw.tileheight) < 2:
        raise EngineError(f"its {raw.orientation} cells are under 2 pixels across")
    if raw.orientation == "isometric":
        return IsometricGrid(raw.tilewidth, raw.tileheight, rows=raw.height)
    return StaggeredGrid(
        raw.tilewidth & ~1,
        raw.tileheight & ~1,
        side=raw.hexsidelength if raw.orientation == "hexagonal" else 0,
        columns_shift=raw.staggeraxis == "x",
        shifted=int(raw.staggerindex == "odd"),
    )


def _flatten(layers: list[schema.Layer], group: Layer) -> Iterator[tuple[schema.Layer, Layer]]:
    """Each layer that is not a group, with its settings and those of its groups combined."""
    if len(group.groups) > MAX_DEPTH:
        raise EngineError(f"it is nested over {MAX_DEPTH} deep; use fewer groups")
    for raw in layers:
        with within(f"layer {raw.name!r}"):
            common = _combine(raw, group)
        if raw.type == "group":
            yield from _flatten(raw.layers, replace(common, groups=(*group.groups, raw.name)))
        elif raw.type in ("tilelayer", "objectgroup", "imagelayer"):
            yield raw, common


def _combine(raw: schema.Layer, group: Layer) -> Layer:
    x, y = raw.offsetx or 0, raw.offsety or 0
    if raw.type == "imagelayer" and raw.offsetx is None and raw.offsety is None:
        x, y = raw.x, raw.y  # as saved before Tiled 0.15
    tint = read_color(raw.tintcolor) or (255, 255, 255, 255)
    red, green, blue, alpha = (round(a * b / 255) for a, b in zip(tint, group.tint, strict=True))
    parallax = group.parallax[0] * raw.parallaxx, group.parallax[1] * raw.parallaxy
    if max(map(abs, parallax)) > MAX_COORDINATE:
        raise EngineError(f"its parallax factor is over {MAX_COORDINATE:,}")
    return Layer(
        name=raw.name,
        groups=group.groups,
        properties=group.properties | read_properties(raw),
        visible=group.visible and raw.visible,
        opacity=group.opacity * min(max(raw.opacity, 0), 1),
        tint=(red, green, blue, alpha),
        offset=(group.offset[0] + x, group.offset[1] + y),
        parallax=parallax,
    )


def _check_size(raw: schema.Map, layers: list[schema.Layer]) -> None:
    """Refuse too large a map before any of it is decompressed."""
    if len(layers) > MAX_LAYERS:
        raise EngineError(f"it has over {MAX_LAYERS:,} layers; merge some")
    if sum(len(layer.objects) for layer in layers) > MAX_OBJECTS:
        raise EngineError(f"it has over {MAX_OBJECTS:,} objects; split the map")
    _check_cells(sum(each.width * each.height for layer in layers for each in _chunks(layer, raw)))


def _check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise EngineError(
            f"its tile layers span {count:,} cells, and the limit is {MAX_CELLS:,}; split the map"
        )


def _area(box: Box) -> int:
    return box.size[0] * box.size[1]


def _chunks(layer: schema.Layer, raw: schema.Map) -> list[schema.Chunk]:
    """A finite layer is one chunk."""
    if layer.type != "tilelayer":
        return []
    blank = not layer.data or (isinstance(layer.data, str) and layer.data.isspace())
    if layer.chunks or (raw.infinite and blank):
        return layer.chunks
    width = raw.width if layer.width is None else layer.width
    height = raw.height if layer.height is None else layer.height
    return [schema.Chunk(int(layer.x), int(layer.y), width, height, layer.data or [])]


def _decode(layer: schema.Layer, raw: schema.Map, tilesets: Tilesets) -> list[_Piece]:
    pieces = []
    known = {0}
    with within(f"layer {layer.name!r}"):
        for chunk in _chunks(layer, raw):
            cells = decode_cells(chunk, layer)
            for gid in sorted(set(np.unique(cells & ID_MASK).tolist()) - known):
                if tilesets.tile(gid) is None:
                    row, column = np.argwhere(cells & ID_MASK == gid)[0].tolist()
                    raise EngineError(
                        f"no tileset has the tile {gid} at column {chunk.x + column}, "
                        f"row {chunk.y + row}; erase or replace it in Tiled"
                    )
                known.add(gid)
            pieces.append((chunk.x, chunk.y, cells))
    return pieces


def _used_extent(layers: list[list[_Piece]]) -> Box:
    columns, rows = [], []
    for x, y, cells in (piece for pieces in layers for piece in pieces):
        if (used := cells & ID_MASK != 0).any():
            columns += (x + np.flatnonzero(used.any(axis=0))[[0, -1]]).tolist()
            rows += (y + np.flatnonzero(used.any(axis=1))[[0, -1]]).tolist()
    if not columns:
        return Box(0, 0, 1, 1)
    left, top = (min(each) // _BLOCK * _BLOCK for each in (columns, rows))
    right, bottom = ((max(each) // _BLOCK + 1) * _BLOCK for each in (columns, rows))
    return Box(left, top, right, bottom)


def _widened(bounds: Box, layers: list[Layer]) -> Box:
    """Tiled adds room for the layers' offsets."""
    xs, ys = ([0, *(layer.offset[axis] for layer in layers)] for axis in (0, 1))
    left, top = bounds.left - ceil(-min(xs)), bounds.top - ceil(-min(ys))
    return Box(left, top, bounds.right + ceil(max(xs)), bounds.bottom + ceil(max(ys)))


def _assemble(pieces: list[_Piece], extent: Box) -> Gids:
    """One array over the extent. A cell with flags and no tile becomes empty."""
    whole = np.zeros(extent.size[::-1], np.uint32)
    for x, y, cells in pieces:
        left, top = x - extent.left, y - extent.top
        inside = cells[max(-top, 0) :, max(-left, 0) :]
        target = whole[max(top, 0) :, max(left, 0) :][: inside.shape[0], : inside.shape[1]]
        inside = inside[: target.shape[0], : target.shape[1]]
        np.copyto(target, inside, where=inside & ID_MASK != 0)
    whole.flags.writeable = False
    return whole
