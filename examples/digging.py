"""Balls wear away the soil of a Tiled map, and its walls follow. Click to put soil back."""

from engine import App, Events, Input, Stage, Window, World
from plugins import tiles
from plugins.collision import Collider, Response, WallHit
from plugins.movement import Velocity
from plugins.render import Circle
from plugins.tiles import MapObject, Prefabs, TileMap, Tiles


def ball(obj: MapObject) -> list[object]:
    return [Velocity.along(obj.angle, 150), Collider(4, Response.BOUNCE), Circle(4, "gold")]


def setup(world: World) -> None:
    world.spawn(TileMap("cave.tmx", solid=("Soil", "Rock")))


def dig(hits: Events[WallHit], cave: Tiles) -> None:
    for hit in hits:
        x, y = hit.point[0] - hit.normal[0], hit.point[1] - hit.normal[1]  # just inside the wall
        if tile := cave.at(x, y, "Soil"):
            if tile.properties["hits"] > 1:
                cave.set_properties(x, y, "Soil", hits=tile.properties["hits"] - 1)
            else:
                cave.set(x, y, "Soil", None)


def fill(keys: Input, cave: Tiles) -> None:
    tile = cave.at(*keys.mouse)
    if keys.held("mouse_left") and tile and tile.layer == "Floor":
        cave.set(*keys.mouse, "Soil", "soil")


def plugin(app: App) -> None:
    app.use(tiles)
    app.insert(Window(320, 240, "Digging", pixel_art=True), Prefabs(ball=ball))
    app.add(Stage.START, setup)
    app.add(Stage.UPDATE, fill)
    app.add(Stage.REACT, dig)
