"""The fields of Tiled's JSON format that are used, with their types, ranges and defaults.

TMX is converted to the same shape, so both formats are validated here. See
https://doc.mapeditor.org/en/stable/reference/json-map-format/.
"""

from __future__ import annotations

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from plugins.tiles.reader.limits import MAX_COORDINATE, MAX_TILE_SIZE

Number = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Integer = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Count = Annotated[int, Meta(ge=0, le=MAX_COORDINATE)]
Pixels = Annotated[int, Meta(ge=0, le=MAX_TILE_SIZE)]
TileSize = Annotated[int, Meta(ge=1, le=MAX_TILE_SIZE)]
Gid = Annotated[int, Meta(ge=0, lt=2**32)]
Alignment = Literal[
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
]


class Property(Struct):
    name: str = ""
    type: str = ""
    value: Any = ""


class Element(Struct, kw_only=True):
    """Anything that has custom properties. Before Tiled 1.2, JSON kept them in two objects."""

    properties: list[Property] | dict[str, Any] = []
    propertytypes: dict[str, str] = {}


class Point(Struct):
    x: Number = 0
    y: Number = 0


class Object(Element):
    """A field that is None comes from the template, if there is one."""

    id: Gid = 0
    x: Number = 0
    y: Number = 0
    template: str = ""
    name: str | None = None
    type: str | None = None
    class_: str | None = field(default=None, name="class")
    width: Number | None = None
    height: Number | None = None
    rotation: Number | None = None
    opacity: Number | None = None
    visible: bool | None = None
    gid: Gid | None = None
    ellipse: bool | None = None
    capsule: bool | None = None
    point: bool | None = None
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: dict[str, Any] | None = None


class Chunk(Struct):
    x: Integer
    y: Integer
    width: Count
    height: Count
    data: str | list[Gid]


class Layer(Element):
    type: str = "objectgroup"
    name: str = ""
    visible: bool = True
    opacity: Number = 1
    tintcolor: str = ""
    x: Number = 0
    y: Number = 0
    offsetx: Number | None = None
    offsety: Number | None = None
    parallaxx: Number = 1
    parallaxy: Number = 1
    # Tile layers
    width: Count | None = None
    height: Count | None = None
    encoding: Literal["csv", "base64"] = "csv"
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    data: str | list[Gid] | None = None
    chunks: list[Chunk] = []
    # Object layers
    objects: list[Object] = []
    draworder: str = "topdown"
    # Image layers
    image: str = ""
    transparentcolor: str = ""
    repeatx: bool = False
    repeaty: bool = False
    # Groups
    layers: list[Layer] = []


class Frame(Struct):
    tileid: Gid
    duration: Count


class Tile(Element):
    id: Gid = 0
    type: str = ""
    class_: str = field(default="", name="class")
    image: str = ""
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0
    height: Pixels = 0
    objectgroup: Layer | None = None
    animation: list[Frame] = []


class TilesetGrid(Struct):
    orientation: str = "orthogonal"
    width: Pixels = 1
    height: Pixels = 1


class Tileset(Element):
    """A tileset, or with `source` a reference to the file of one."""

    firstgid: Annotated[int, Meta(ge=1, lt=2**28)] = 1
    source: str = ""
    name: str = ""
    tilewidth: Pixels = 0
    tileheight: Pixels = 0
    margin: Pixels = 0
    spacing: Pixels = 0
    image: str = ""
    transparentcolor: str = ""
    tileoffset: Point = field(default_factory=Point)
    grid: TilesetGrid = field(default_factory=TilesetGrid)
    objectalignment: Alignment = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[Tile] | dict[Gid, Tile] = []
    # Before Tiled 1.2, by tile id.
    tileproperties: dict[Gid, dict[str, Any]] = {}
    tilepropertytypes: dict[Gid, dict[str, str]] = {}


class Template(Struct):
    object: Object
    tileset: Tileset | None = None


class Map(Element):
    tilewidth: TileSize
    tileheight: TileSize
    width: Count = 0
    height: Count = 0
    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal"] = "orthogonal"
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    hexsidelength: Pixels = 0
    infinite: bool = False
    parallaxoriginx: Number = 0
    parallaxoriginy: Number = 0
    backgroundcolor: str = ""
    tilesets: list[Tileset] = []
    layers: list[Layer] = []
