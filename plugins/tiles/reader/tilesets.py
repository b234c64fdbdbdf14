"""Reading tilesets, whether embedded or in files of their own."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import structs

from engine import EngineError
from plugins.tiles.grid import Grid, IsometricGrid
from plugins.tiles.model import Outline, Region, Tileset, Tilesets, TileType
from plugins.tiles.reader import schema
from plugins.tiles.reader.files import Files, relative, within
from plugins.tiles.reader.properties import read_color, read_properties
from plugins.tiles.reader.shapes import placed_outline


class TilesetReader:
    """Reads each tileset file of a map once, however many templates name it too."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._external: dict[Path, Tileset] = {}

    def read(self, entries: list[schema.Tileset], referrer: Path) -> Tilesets:
        """The tilesets that a map or a template lists."""
        entries = sorted(entries, key=lambda entry: entry.firstgid)
        tilesets = [self._entry(entry, referrer) for entry in entries]
        return Tilesets([entry.firstgid for entry in entries], tilesets)

    def _entry(self, entry: schema.Tileset, referrer: Path) -> Tileset:
        if not entry.source:
            with within(f"tileset {entry.name!r}"):
                return self._build(entry, referrer)
        path = self._files.find("tileset", entry.source, referrer)
        if path not in self._external:
            with within(f"tileset {path}"):
                self._external[path] = self._build(self._files.read(path, schema.Tileset), path)
        return self._external[path]

    def _build(self, raw: schema.Tileset, path: Path) -> Tileset:
        tileset = Tileset(
            raw.name,
            (raw.tileoffset.x, raw.tileoffset.y),
            raw.objectalignment,
            fits_grid=raw.tilerendersize == "grid",
            keeps_aspect=raw.fillmode == "preserve-aspect-fit",
        )
        if raw.image:
            sheet = read_region(self._files, raw.image, raw.transparentcolor, path)
            tileset = _cut(tileset, sheet, raw)
        folder = relative(path.parent, self._files.folder)
        for listed in _listed_tiles(raw):
            with within(f"tile {listed.id}"):
                if (image := self._image_of(listed, tileset, path)) is not None:
                    tileset.tiles[listed.id] = TileType(
                        tileset,
                        listed.id,
                        image,
                        listed.type or listed.class_,
                        read_properties(listed, folder),
                        _collision_shapes(listed, image, raw.grid),
                        tuple((frame.tileid, frame.duration) for frame in listed.animation),
                    )
        for tile in tileset.tiles.values():
            if absent := [id for id, _ in tile.frames if tileset.tile(id) is None]:
                raise EngineError(
                    f"the animation of tile {tile.id} shows tile {absent[0]}, which does not "
                    "exist; correct it in Tiled's animation editor"
                )
        return tileset

    def _image_of(self, listed: schema.Tile, tileset: Tileset, path: Path) -> Region | None:
        """None for a tile that is still listed though its sheet has shrunk."""
        if not listed.image:
            tile = tileset.tile(listed.id)
            return tile.image if tile else None
        whole = read_region(self._files, listed.image, "", path)
        width, height = listed.width or whole.width, listed.height or whole.height
        return Region(whole.file, listed.x, listed.y, width, height)


def read_region(files: Files, name: str, transparent: str, referrer: Path) -> Region:
    """The whole of an image file."""
    path = files.find("image", name, referrer)
    return Region(path, 0, 0, *files.image_size(path), read_color(transparent))


def _cut(tileset: Tileset, sheet: Region, raw: schema.Tileset) -> Tileset:
    """A sheet needs no margin on its right or at its bottom."""
    if not (raw.tilewidth and raw.tileheight):
        raise EngineError("it has no tile size; give it a tilewidth and a tileheight")
    return replace(
        tileset,
        first=sheet._replace(
            x=raw.margin, y=raw.margin, width=raw.tilewidth, height=raw.tileheight
        ),
        spacing=raw.spacing,
        columns=max(sheet.width - raw.margin + raw.spacing, 0) // (raw.tilewidth + raw.spacing),
        rows=max(sheet.height - raw.margin + raw.spacing, 0) // (raw.tileheight + raw.spacing),
    )


def _listed_tiles(raw: schema.Tileset) -> list[schema.Tile]:
    """Before Tiled 1.2, JSON kept tiles and their properties apart, in objects keyed by id."""
    if isinstance(raw.tiles, list) and not raw.tileproperties:
        return raw.tiles
    tiles = raw.tiles if isinstance(raw.tiles, dict) else {tile.id: tile for tile in raw.tiles}
    return [
        structs.replace(
            tiles.get(id, schema.Tile()),
            id=id,
            properties=raw.tileproperties.get(id, {}),
            propertytypes=raw.tilepropertytypes.get(id, {}),
        )
        for id in sorted({*tiles, *raw.tileproperties})
    ]


def _collision_shapes(
    listed: schema.Tile, image: Region, editor: schema.TilesetGrid
) -> tuple[Outline, ...]:
    """In an isometric tileset, they are drawn on one diamond at the bottom left of the image."""
    grid, top = Grid(1, 1), 0
    if editor.orientation == "isometric" and editor.height:
        grid, top = IsometricGrid(editor.width, editor.height, rows=1), image.height - editor.height
    objects = listed.objectgroup.objects if listed.objectgroup else []
    outlines = filter(None, (placed_outline(obj, grid) for obj in objects))
    return tuple(Outline(points + np.array([0, top]), closed) for points, closed in outlines)
