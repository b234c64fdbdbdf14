"""Reading objects: what they inherit from templates and tiles, and where their centres are."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

from engine import EngineError
from plugins.tiles.grid import Grid, IsometricGrid, Point, Points, rectangle, rotated
from plugins.tiles.model import (
    ID_MASK,
    MapObject,
    Outline,
    PlacedObject,
    Properties,
    Tilesets,
    TileType,
)
from plugins.tiles.placement import fit, pose_of
from plugins.tiles.reader import schema
from plugins.tiles.reader.files import Files, relative, within
from plugins.tiles.reader.properties import merged, read_properties
from plugins.tiles.reader.shapes import SHAPES, local_outline, shape_of
from plugins.tiles.reader.tilesets import TilesetReader

_INHERITED = ("name", "width", "height", "rotation", "opacity", "visible", "gid")


class _Resolved(NamedTuple):
    """An object with its template applied and its tile looked up."""

    fields: schema.Object
    tile: TileType | None
    properties: Properties


class ObjectReader:
    """Reads the objects of one map."""

    def __init__(
        self, path: Path, files: Files, reader: TilesetReader, tilesets: Tilesets, grid: Grid
    ) -> None:
        self._path, self._files, self._reader = path, files, reader
        self._tilesets, self._grid = tilesets, grid
        self._templates: dict[str, _Resolved] = {}

    def read(self, raw: schema.Object, layer: str, origin: Point) -> PlacedObject:
        """`origin` is where the layer's (0, 0) is in the map."""
        with within(f"object {raw.id}"):
            fields, tile, properties = self._resolve(raw)
        obj = MapObject(
            raw.id,
            fields.name or "",
            fields.type or fields.class_ or (tile.kind if tile else ""),
            layer,
            width=fields.width or (tile.image.width if tile else 0),
            height=fields.height or (tile.image.height if tile else 0),
            angle=fields.rotation or 0,
            properties=merged(tile.properties if tile else {}, properties),
            shape=shape_of(fields),
            text=str((fields.text or {}).get("text", "")),
            visible=fields.visible is not False,
        )
        flags, image_size = (fields.gid or 0) & ~ID_MASK, (0.0, 0.0)
        if tile:
            image_size, offset = fit(tile, (obj.width, obj.height))
            center = (0.5 - self._alignment(tile)) * (obj.width, obj.height) + offset
            outlines = _tile_outlines(tile, flags, image_size)
        else:
            center, outlines = self._shape(fields, obj)
        position = self._grid.project(np.array([(raw.x, raw.y)], float))
        obj.x, obj.y = (position + rotated(center, obj.angle) + origin)[0].tolist()
        opacity = 1 if fields.opacity is None else min(max(fields.opacity, 0), 1)
        return PlacedObject(obj, outlines, position[0, 1], opacity, tile, flags, image_size)

    def _resolve(self, raw: schema.Object) -> _Resolved:
        own = _Resolved(raw, _tile_of(raw, self._tilesets), read_properties(raw))
        if not raw.template:
            return own
        base = self._template(raw.template)
        names = [name for name in _INHERITED if getattr(raw, name) is None]
        for group in (("type", "class_"), SHAPES):  # each is one setting, spelt in several ways
            if not any(getattr(raw, name) for name in group):
                names += group
        fields = structs.replace(raw, **{name: getattr(base.fields, name) for name in names})
        tile = base.tile if raw.gid is None else own.tile
        return _Resolved(fields, tile, merged(base.properties, own.properties))

    def _template(self, name: str) -> _Resolved:
        if name not in self._templates:
            path = self._files.find("template", name, self._path)
            with within(f"template {path}"):
                raw = self._files.read(path, schema.Template)
                tilesets = self._reader.read([raw.tileset] if raw.tileset else [], path)
                folder = relative(path.parent, self._files.folder)
                properties = read_properties(raw.object, folder)
                tile = _tile_of(raw.object, tilesets)
            self._templates[name] = _Resolved(raw.object, tile, properties)
        return self._templates[name]

    def _alignment(self, tile: TileType) -> Points:
        """The point by which a tile object hangs, as a fraction of its size."""
        name = tile.tileset.alignment
        if name == "unspecified":
            name = "bottom" if isinstance(self._grid, IsometricGrid) else "bottomleft"
        x = 0 if "left" in name else 1 if "right" in name else 0.5
        y = 0 if "top" in name else 1 if "bottom" in name else 0.5
        return np.array([(x, y)], float)

    def _shape(self, fields: schema.Object, obj: MapObject) -> tuple[Points, tuple[Outline, ...]]:
        """The centre from the object's position, and the outline from the centre."""
        outline = local_outline(fields, self._grid)
        if obj.shape in ("polygon", "polyline"):
            center = np.zeros((1, 2))
            obj.points = tuple(map(tuple, outline.points.tolist())) if outline else ()
        elif obj.shape == "text":  # which is never projected
            center = np.array([(obj.width / 2, obj.height / 2)])
        else:
            ends = self._grid.project(np.array([(0, 0), (obj.width / 2, obj.height / 2)]))
            center = ends[1:] - ends[0]
        return center, (Outline(outline.points - center, outline.closed),) if outline else ()


def _tile_of(raw: schema.Object, tilesets: Tilesets) -> TileType | None:
    tile = tilesets.tile(raw.gid) if raw.gid else None
    if raw.gid and tile is None:
        raise EngineError(f"no tileset has its tile {raw.gid & ID_MASK}; replace it in Tiled")
    return tile


def _tile_outlines(tile: TileType, flags: int, size: Point) -> tuple[Outline, ...]:
    whole = Outline(rectangle(tile.image.width, tile.image.height), True)
    pose = pose_of(flags, size)
    return tuple(Outline(pose.apply(each, tile), closed) for each, closed in tile.shapes or [whole])
