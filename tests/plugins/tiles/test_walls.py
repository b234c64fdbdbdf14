"""Walls made of tiles and shapes."""

from random import Random

import numpy as np
import pytest
from pytest import approx

from engine import App, EngineError
from plugins import collision, physics
from plugins.collision import Collider, WallHit, raycast, wall_segments
from plugins.movement import Transform, Velocity
from plugins.tiles import Tiles
from tests.plugins.tiles.maps import D, H, V, element, layer, obj, objects, shaped, show, tileset

SLOPE = shaped(1, obj('<polygon points="0,0 16,0 16,-16"/>', x=0, y=16))  # anticlockwise
POST = shaped(2, obj(width=4, height=16))
SLAB = shaped(3, obj(y=8, width=16, height=8))
WIRE = shaped(4, obj('<polyline points="16,0 0,0"/>', y=4))
SHAPES = SLOPE + POST + SLAB + WIRE


def walls(app):
    return sorted(map(tuple, wall_segments(app.world).ends.round(6).tolist()))


def around(*corners):
    return sorted((*a, *b) for a, b in zip(corners, [*corners[1:], corners[0]], strict=True))


@pytest.mark.parametrize(
    ("rows", "corners"),
    [
        ([[1, 1, 1], [1, 1, 1]], [(0, 0), (48, 0), (48, 32), (0, 32)]),
        ([[1, 0], [1, 1]], [(0, 0), (16, 0), (16, 16), (32, 16), (32, 32), (0, 32)]),
        ([[0, 2], [2, 1]], [(0, 32), (32, 0), (32, 32)]),
        ([[2, H | 2]], [(0, 16), (16, 0), (32, 16)]),
        ([[4, 1]], [(0, 8), (16, 8), (16, 0), (32, 0), (32, 16), (0, 16)]),
        ([[3]], [(0, 0), (4, 0), (4, 16), (0, 16)]),
        ([[H | 3]], [(12, 0), (16, 0), (16, 16), (12, 16)]),
        ([[D | H | 3]], [(0, 0), (16, 0), (16, 4), (0, 4)]),
        ([[D | V | 3]], [(0, 12), (16, 12), (16, 16), (0, 16)]),
    ],
)
def test_only_the_merged_boundary_becomes_walls(app, folder, rows, corners):
    show(app, folder.level(rows, SHAPES), solid="Ground")
    assert walls(app) == around(*corners)


def test_layers_groups_and_objects_merge_with_each_other_even_if_hidden(app, folder):
    more = element("group", layer([[1, 1]], "Rock", visible=0), name="Cliffs")
    things = objects(obj(x=32, width=10, height=16), obj("<point/>", x=5, y=40))
    show(app, folder.level([[1, 0]], "", more, things), solid=["Ground", "Cliffs", "Things"])
    assert walls(app) == around((0, 0), (42, 0), (42, 16), (0, 16))


def test_one_way_layers_give_only_their_tops(app, folder):
    line = objects(obj('<polyline points="0,0 -9,0"/>', x=9, y=50))
    show(app, folder.level([[1, 1, 2, 5, 5]], SHAPES, line), one_way=("Ground", "Things"))
    assert walls(app) == [(0, 0, 32, 0), (0, 50, 9, 50), (32, 16, 48, 0), (48, 4, 80, 4)]
    assert wall_segments(app.world).one_way.all()


def test_shapes_of_objects_turn_with_them(app, folder):
    things = objects(
        obj(x=32, y=0, width=20, height=10, rotation=90),
        obj(gid=H | 3, x=100, y=16, width=32, height=16),
    )
    show(app, folder.map(tileset(SHAPES), things), solid="Things")
    box, post = [(22, 0), (32, 0), (32, 20), (22, 20)], [(124, 0), (132, 0), (132, 16), (124, 16)]
    assert walls(app) == around(*box) + around(*post)


def test_an_ellipse_is_followed_within_a_quarter_pixel(app, folder):
    show(app, folder.map(objects(obj("<ellipse/>", width=200, height=200))), solid="Things")
    for turn in np.linspace(0, 6, 25):
        hit = raycast(app.world, (100, 100), (100 + 200 * np.cos(turn), 100 + 200 * np.sin(turn)))
        assert hit.distance == approx(99.875, abs=0.13)


def test_shapes_of_an_isometric_tileset_lie_on_its_diamond(app, folder):
    grid = '<grid orientation="isometric" width="16" height="8"/>'
    sheet = tileset(grid + shaped(0, obj(width=8, height=8)))
    sizes = {"width": 1, "height": 1, "tileheight": 8}
    show(app, folder.map(sheet, layer([[1]]), orientation="isometric", **sizes), solid="Ground")
    assert walls(app) == around((8, 0), (16, 4), (8, 8), (0, 4))


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_walls_wind_once_round_each_tile_and_round_nothing_else(app, folder, orientation):
    random = Random(1)
    rows = [[int(random.random() < 0.6) for _ in range(9)] for _ in range(9)]
    path = folder.level(rows, orientation=orientation, hexsidelength=8)
    show(app, path, None, Transform(3, 5), solid="Ground")
    ends, tiles = np.array(walls(app)), app.world.resource(Tiles)
    for _ in range(300):
        x, y = random.uniform(0, 160), random.uniform(0, 160)
        x1, y1, x2, y2 = (ends - (x, y, x, y)).T
        turns = np.arctan2(x1 * y2 - x2 * y1, x1 * x2 + y1 * y2).sum() / (2 * np.pi)
        assert turns == approx(0 if tiles.at(x, y) is None else 1, abs=1e-6)
    for x1, y1, x2, y2 in ends:
        outside = (
            (x1 * 0.99 + x2 * 0.01 + (y2 - y1) / 1e4),
            (y1 * 0.99 + y2 * 0.01 - (x2 - x1) / 1e4),
        )
        assert tiles.at(*outside) is None


@pytest.mark.parametrize("variant", [collision, physics])
def test_a_collider_meets_the_walls_as_they_change(app, folder, variant):
    app.use(variant)
    level = show(app, folder.level([[0], [1], [0], [1]]), solid="Ground")
    ball = app.world.spawn(at := Transform(8, 0), Velocity(0, 60_000), Collider(4))
    app.step()
    assert at.y == approx(12, abs=0.05)
    assert [(hit.entity, hit.wall) for hit in app.world.events(WallHit)] == [(ball, level)]

    app.world.resource(Tiles).set(8, 24, "Ground", None)
    app.step()
    assert at.y == approx(44, abs=0.05)

    app.world.add(level, Transform(0, 100))
    assert raycast(app.world, (8, 0), (8, 999)).point == approx((8, 148), abs=0.05)
    app.world.despawn(level)
    assert raycast(app.world, (8, 0), (8, 999)) is None


def test_an_edit_that_changes_no_wall_keeps_the_same_walls(app, folder):
    show(app, folder.level([[1, 1]], "", layer([[0, 0]], "Decor")), solid="Ground")
    before = wall_segments(app.world)
    app.world.resource(Tiles).set(8, 8, "Decor", 1)
    app.world.resource(Tiles).set(8, 8, "Ground", 9)
    assert wall_segments(app.world) is before


def test_a_misspelt_layer_is_an_error(app, folder):
    show(app, folder.level([[1]]), solid="ground")
    with pytest.raises(EngineError, match=r"map\.tmx has no layer 'ground'; did you mean 'Ground'"):
        app.step()


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_edits_give_the_walls_of_a_map_that_was_saved_so(folder, monkeypatch, orientation):
    """The edited map is traced in many strips, and the saved one in a single strip."""
    random, gids = Random(2), [0, 0, 1, 1, 1, 2, 4, 5, H | 3]
    far = shaped(5, obj(x=-80, y=-48, width=16, height=16))
    rows = [[random.choice(gids) for _ in range(14)] for _ in range(11)]
    more = (
        layer([[1, 0] * 7] * 11, "Rock", offsetx=48, offsety=-32),
        objects(obj(width=64, height=64)),
    )

    def level(app, lines):
        monkeypatch.setattr("plugins.tiles.boundary._STRIP_LINES", lines)
        path = folder.level(rows, SHAPES + far, *more, orientation=orientation)
        show(app, path, solid=("Ground", "Rock", "Things"))
        return walls(app)

    with App() as edited, App() as saved:
        first, tiles = level(edited, 3), edited.world.resource(Tiles)
        for gid in [*gids, 6, 6, *gids]:
            column, row = random.randrange(14), random.randrange(11)
            rows[row][column] = gid
            tiles.set(*tiles.center(column, row, "Ground"), "Ground", gid)
            walls(edited)
        assert first != walls(edited) == level(saved, 100)


def test_a_long_floor_is_one_wall_until_it_is_dug(app, folder):
    show(app, folder.level([[1] * 200]), one_way="Ground")
    assert walls(app) == [(0, 0, 3200, 0)]
    app.world.resource(Tiles).set(1608, 8, "Ground", None)
    assert walls(app) == [(0, 0, 1600, 0), (1616, 0, 3200, 0)]


def test_isometric_cells_of_odd_sizes_leave_no_gap_between_walls(app, folder):
    path = folder.level([[1, 1], [1, 0]], orientation="isometric", tilewidth=15, tileheight=7)
    show(app, path, solid="Ground")
    assert sorted(wall[:2] for wall in walls(app)) == sorted(wall[2:] for wall in walls(app))


@pytest.mark.parametrize("rows", [[[1, 0] * 40], [[2] * 40]], ids=["whole cells", "shapes"])
def test_too_many_edges_are_refused(app, folder, monkeypatch, rows):
    monkeypatch.setattr("plugins.tiles.boundary.MAX_EDGES", 100)
    show(app, folder.level(rows, SHAPES), solid="Ground")
    with pytest.raises(EngineError, match=r"map\.tmx have over 100 edges"):
        walls(app)
