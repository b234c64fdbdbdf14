"""Reading and changing tiles, and what of it is state."""

import json

import pytest

from engine import App, EngineError
from plugins import tiles as tiles_plugin
from plugins.collision import raycast
from plugins.movement import Transform
from plugins.tiles import Prefabs, TileMap, Tiles
from tests.plugins.tiles.maps import (
    BACKGROUND,
    H,
    color,
    element,
    layer,
    obj,
    objects,
    properties,
    seen,
    show,
    tileset,
)

KINDS = element("tile", properties(hp=3), id=1, type="brick") + '<tile id="2" type="lava"/>'


@pytest.fixture
def tiles(app, folder):
    path = folder.level([[1, H | 2], [0, 2]], KINDS, layer([[3, 0], [0, 0]], "Top"))
    show(app, path, (200, 40), Transform(100, 0), solid="Ground")
    return app.world.resource(Tiles)


def test_a_tile_is_read_at_a_point(tiles):
    brick = tiles.at(117, 0)
    assert (brick.kind, brick.properties, brick.id, brick.gid) == ("brick", {"hp": 3}, 1, H | 2)
    assert (brick.layer, brick.column, brick.row, brick.x, brick.y) == ("Ground", 1, 0, 124, 8)
    assert (tiles.at(100, 0).kind, tiles.at(100, 0, "Ground").id) == ("lava", 0)
    assert [tiles.at(*each) for each in ((99.9, 0), (100, 16), (float("nan"), 0))] == [None] * 3
    assert (tiles.bounds, tiles.center(0, 1)) == ((100, 0, 132, 32), (108, 24))


def test_tiles_are_found_by_layer_and_kind(tiles):
    assert [(each.column, each.row) for each in tiles.find(kind="brick")] == [(1, 0), (1, 1)]
    assert (len(tiles.find()), len(tiles.find("Top"))) == (4, 1)


def test_a_tile_is_set_by_kind_by_gid_or_from_another(tiles):
    for given, gid in (("lava", 3), (9, 9), (tiles.at(117, 0), H | 2)):
        tiles.set(100, 16, "Ground", given)
        assert tiles.at(100, 16).gid == gid
    tiles.set(100, 16, "Ground", None)
    assert tiles.at(100, 16) is None


def test_properties_change_in_one_cell_until_it_is_set_again(tiles):
    tiles.set_properties(117, 0, "Ground", hp=2, x=1)
    assert [each.properties for each in tiles.find(kind="brick")] == [{"hp": 2, "x": 1}, {"hp": 3}]
    with pytest.raises(EngineError, match="set_properties"):
        tiles.at(117, 0).properties["hp"] = 0
    tiles.set(117, 0, "Ground", "brick")
    assert tiles.at(117, 0).properties == {"hp": 3}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((0, 0, "Ground", 1), "outside the map"),
        ((100, 0, "Grund", 1), "did you mean 'Ground'"),
        ((100, 0, "Ground", "brik"), "did you mean 'brick'"),
        ((100, 0, "Ground", 65), "no tile with the gid 65"),
        ((100, 0, "Ground", 1.5), "not a tile"),
    ],
)
def test_a_wrong_edit_is_refused_and_changes_nothing(app, tiles, arguments, cause):
    before = app.state()
    with pytest.raises(EngineError, match=cause):
        tiles.set(*arguments)
    assert app.state() == before


def test_of_two_layers_with_one_name_the_tile_that_was_read_is_changed(app, folder):
    show(app, folder.level([[1, 1]], "", layer([[0, 2]])))
    tiles = app.world.resource(Tiles)
    for x in (8, 24):
        tiles.set(x, 8, "Ground", None)
    assert (tiles.at(8, 8), tiles.at(24, 8).gid) == (None, 1)


def test_a_tile_from_another_map_keeps_its_picture(app, folder, tiles):
    app.world.spawn(TileMap(folder.map(tileset(KINDS, first=11), layer([[0]]), name="other.tmx")))
    tiles.set(8, 8, "Ground", tiles.at(117, 0))
    assert (tiles.at(8, 8).kind, tiles.at(8, 8).gid) == ("brick", H | 12)


def test_two_maps_of_one_file_are_edited_apart(app, folder, tiles):
    app.world.spawn(TileMap(folder.path / "map.tmx"))
    tiles.set(24, 24, "Ground", None)
    assert (tiles.at(24, 24), tiles.at(124, 24).kind) == (None, "brick")


def test_an_edit_is_state_until_it_is_undone(app, tiles):
    before = app.state()
    tiles.set(100, 16, "Ground", 5)
    assert app.state() != before
    tiles.set(100, 16, "Ground", None)
    assert app.state() == before


def test_snapshots_take_back_tiles_properties_walls_and_pictures(app, tiles):
    def look():
        hit = raycast(app.world, (108, 60), (108, -9))
        return round(hit.point[1]), seen(app, 108, 24), tiles.at(117, 0).properties["hp"]

    start = app.snapshot()
    tiles.set(100, 16, "Ground", 5)
    tiles.set_properties(117, 0, "Ground", hp=1)
    edited = app.snapshot()
    assert look() == (32, color(4), 1)
    app.restore(start)
    assert look() == (16, BACKGROUND, 3)
    tiles.set(100, 16, "Ground", 6)  # as many edits as the snapshot has, but another
    assert look() == (32, color(5), 3)
    app.restore(edited)
    assert look() == (32, color(4), 1)


def test_a_snapshot_file_is_small_and_carries_edits_and_objects(folder):
    path = folder.level([[1] * 200] * 200, KINDS, objects(obj(gid=3, x=40, y=16)))

    def game():
        app = App()
        app.use(tiles_plugin)
        app.insert(Prefabs(lava=lambda obj: []))
        app.world.spawn(TileMap(path, solid="Ground"))
        return app

    with game() as first, game() as second:
        first.world.resource(Tiles).set(8, 8, "Ground", "brick")
        first.world.spawn(first.world.resource(Tiles).at(8, 8))  # a game may keep a Tile
        first.step()
        saved = bytes(first.snapshot())
        second.restore(saved)
        for app in (first, second):
            app.step()
        assert second.state() == first.state()
        assert (seen(second, 8, 8), seen(second, 44, 8)) == (color(1), color(2))
        assert len(json.dumps(first.state())) < 2000
        assert len(saved) < 20_000
