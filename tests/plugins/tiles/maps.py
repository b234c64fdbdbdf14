"""Writing small maps, tilesets and images for tests."""

import base64
import gzip
import json
import zlib

import numpy as np
import pygame
import zstandard
from PIL import Image

from engine import Window
from plugins import tiles
from plugins.tiles import TileMap

H, V, D, HEX_120 = 0x80000000, 0x40000000, 0x20000000, 0x10000000
BACKGROUND = (1, 2, 3)


def color(id):
    """The colour of a tile of the sheet."""
    return (40 + id * 3, 250 - id * 3, 60 + id % 4 * 50)


def tileset(body="", first=1, image="sheet.png", size=16, **attributes):
    attributes = {
        "firstgid": first,
        "name": "sheet",
        "tilewidth": size,
        "tileheight": size,
    } | attributes
    return element("tileset", (f'<image source="{image}"/>' if image else "") + body, **attributes)


def layer(rows, name="Ground", body="", **attributes):
    csv = ",\n".join(",".join(map(str, row)) for row in rows)
    data = f'{body}<data encoding="csv">\n{csv}\n</data>'
    return element("layer", data, name=name, width=len(rows[0]), height=len(rows), **attributes)


def objects(*each, name="Things", **attributes):
    return element("objectgroup", "".join(each), name=name, **attributes)


def obj(body="", **attributes):
    return element("object", body, **attributes)


def shaped(id, *shapes):
    """A tile with collision shapes."""
    return element("tile", objects(*shapes), id=id)


def properties(**values):
    types = {int: "int", float: "float", str: "string"}
    listed = (element("property", name=k, type=types[type(v)], value=v) for k, v in values.items())
    return element("properties", "".join(listed))


def element(tag, body="", /, **attributes):
    written = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f"<{tag}{written}>{body}</{tag}>"


def packed(cells, compression):
    data = np.array(cells, "<u4").tobytes()
    compress = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
    return base64.b64encode(compress[compression](data)).decode()


class Folder:
    """A folder with `sheet.png`: 8 by 8 plain tiles of 16 pixels."""

    def __init__(self, path):
        self.path = path
        self.sheet("sheet.png")

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def image(self, name, pixels):
        path = self.write(name, b"")
        Image.fromarray(np.array(pixels, np.uint8)).save(path)
        return path

    def plain(self, name, fill, width=16, height=16):
        return self.image(name, np.full((height, width, len(fill)), fill))

    def sheet(self, name):
        colors = np.array([color(id) for id in range(64)]).reshape(8, 8, 3)
        return self.image(name, colors.repeat(16, 0).repeat(16, 1))

    def map(self, *parts, name="map.tmx", **attributes):
        """A TMX map, by default of 4 by 4 cells of 16 pixels."""
        attributes = {"width": 4, "height": 4, "tilewidth": 16, "tileheight": 16} | attributes
        head = '<?xml version="1.0" encoding="UTF-8"?>\n'
        return self.write(name, head + element("map", "\n".join(parts), **attributes))

    def level(self, rows, tiles="", *more, **attributes):
        """A map with the sheet and the tile layer `Ground`."""
        size = {"width": len(rows[0]), "height": len(rows)}
        return self.map(tileset(tiles), layer(rows), *more, **size | attributes)


def show(app, path, size=None, *components, **options):
    """Spawn a map in a window of this size, or of its own."""
    app.use(tiles)
    app.insert(Window(*size or tiles.read_map(path).size, background=BACKGROUND))
    return app.world.spawn(TileMap(path, **options), *components)


def pixels(app):
    """The screen as rows of colours."""
    return pygame.surfarray.array3d(app.screenshot()).swapaxes(0, 1).astype(int)


def seen(app, x, y):
    return tuple(app.screenshot().get_at((x, y)))[:3]
