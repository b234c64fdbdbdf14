"""Maps made in Tiled: drawn, turned into walls, and spawning their objects."""

from engine import App, Enter, Exit, Stage
from plugins import collision, render
from plugins.collision import add_wall_source
from plugins.tiles.access import Tile, Tiles
from plugins.tiles.components import FromMap, TileMap
from plugins.tiles.drawing import animate_tiles, draw_maps
from plugins.tiles.model import MapData, MapObject
from plugins.tiles.prefabs import Prefabs, despawn_objects, spawn_objects
from plugins.tiles.reader.maps import read_map
from plugins.tiles.walls import map_walls

__all__ = [
    "FromMap",
    "MapData",
    "MapObject",
    "Prefabs",
    "Tile",
    "TileMap",
    "Tiles",
    "plugin",
    "read_map",
    "spawn_objects",
]


def plugin(app: App) -> None:
    """Draw each `TileMap`, give it walls, and spawn its objects before they are needed."""
    app.use(collision, render)
    add_wall_source(app.world, map_walls)
    app.add(Stage.START, spawn_objects, place="last")
    app.add(Enter(), spawn_objects, place="last")
    app.add(Exit(), despawn_objects, place="last")
    app.add(Stage.INPUT, spawn_objects, place="first", always=True)
    app.add(Stage.UPDATE, animate_tiles)
    app.add(Stage.REACT, spawn_objects, place="last", always=True)
    app.add(Stage.DRAW, draw_maps)
