"""Maps are drawn as Tiled draws them."""

from enum import Enum

import numpy as np
import pytest
from pytest import approx

from engine import App
from plugins.movement import Transform
from plugins.render import Camera, Rectangle
from plugins.tiles import Prefabs, Tiles
from tests.plugins.tiles.maps import (
    BACKGROUND,
    HEX_120,
    D,
    H,
    V,
    color,
    element,
    layer,
    obj,
    objects,
    pixels,
    properties,
    seen,
    show,
    tileset,
)

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUARTERS = np.array([[RED, GREEN], [BLUE, WHITE]]).repeat(8, 0).repeat(8, 1)


def animation(id, *frames):
    listed = "".join(element("frame", tileid=tile, duration=ms) for tile, ms in frames)
    return element("tile", element("animation", listed), id=id)


def collection(first=1, **images):
    listed = "".join(
        f'<tile id="{id[1:]}"><image source="{f}"/></tile>' for id, f in images.items()
    )
    return tileset(listed, first, image="", tilecount=len(images))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (0, QUARTERS),
        (H, QUARTERS[:, ::-1]),
        (V, QUARTERS[::-1]),
        (D, QUARTERS.swapaxes(0, 1)),
        (D | H, np.rot90(QUARTERS, -1)),
        (H | V, np.rot90(QUARTERS, 2)),
        (D | V, np.rot90(QUARTERS, 1)),
        (HEX_120, QUARTERS),
    ],
)
def test_a_cell_is_flipped_and_turned(app, folder, flags, expected):
    folder.image("q.png", np.hstack([np.zeros((16, 64, 3)), QUARTERS]))
    show(app, folder.map(tileset(image="q.png"), layer([[flags | 5]]), width=1, height=1))
    assert (pixels(app) == expected).all()


@pytest.mark.parametrize(("flags", "degrees"), [(D, 60), (HEX_120, 120), (D | HEX_120, 180)])
def test_a_hexagon_turns_by_sixths(app, folder, flags, degrees):
    image = np.zeros((40, 40, 4))
    image[17:23, 31:37] = (*RED, 255)
    folder.image("dot.png", image)
    sizes = {"width": 1, "height": 1, "tilewidth": 40, "tileheight": 40, "hexsidelength": 20}
    parts = tileset(image="dot.png", size=40), layer([[flags | 1]])
    show(app, folder.map(*parts, orientation="hexagonal", **sizes))
    y, x = np.argwhere((pixels(app) == RED).all(axis=2)).mean(axis=0) - 19.5
    assert np.degrees(np.arctan2(y, x)) % 360 == approx(degrees, abs=4)


def test_a_gid_counts_in_the_last_tileset_that_begins_before_it(app, folder):
    second = tileset(animation(3, (7, 100)), first=50)
    show(app, folder.map(tileset(), second, layer([[52, 53, 49]])))
    assert [seen(app, x, 8) for x in (8, 24, 40)] == [color(2), color(7), color(48)]


def test_ids_of_a_collection_may_have_gaps(app, folder):
    for name, fill in (("r.png", RED), ("g.png", GREEN), ("b.png", BLUE)):
        folder.plain(name, fill)
    show(app, folder.map(collection(t0="r.png", t1="g.png", t7="b.png"), layer([[8]])))
    assert seen(app, 8, 8) == BLUE


def test_a_sheet_may_lack_its_far_margin(app, folder):
    image = np.zeros((35, 71, 3))
    image[19:35, 19:35] = QUARTERS
    folder.image("spaced.png", image)
    sheet = tileset(image="spaced.png", margin=1, spacing=2)
    show(app, folder.map(sheet, layer([[6]]), width=1, height=1))
    assert (pixels(app) == QUARTERS).all()


def test_a_transparent_colour_is_clear(app, folder):
    folder.image("q.png", QUARTERS)
    sheet = tileset('<image source="q.png" trans="00ff00"/>', image="")
    show(app, folder.map(sheet, layer([[1]])))
    assert (seen(app, 4, 4), seen(app, 12, 4)) == (RED, BACKGROUND)


@pytest.mark.parametrize(("order", "top"), [("right-down", GREEN), ("left-up", RED)])
def test_large_tiles_stand_on_their_cells_and_overlap_in_render_order(app, folder, order, top):
    folder.plain("r.png", RED, 32, 32)
    folder.plain("g.png", GREEN, 32, 32)
    rows = [[0] * 18, [0] * 15 + [1, 2, 0]]  # across the edge of a chunk
    parts = collection(t0="r.png", t1="g.png"), layer(rows)
    show(app, folder.map(*parts, width=18, height=2, renderorder=order))
    assert [seen(app, x, 0) for x in (239, 240, 260, 287)] == [BACKGROUND, RED, top, GREEN]


def test_tiles_can_be_scaled_to_the_grid(app, folder):
    folder.plain("wide.png", RED, 64, 32)
    listed = '<tile id="0"><image source="wide.png"/></tile>'
    sheet = tileset(listed, image="", tilerendersize="grid", fillmode="preserve-aspect-fit")
    show(app, folder.map(sheet, layer([[1]])))
    rows, columns = np.nonzero((pixels(app) == RED).all(axis=2))
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (0, 15, 4, 11)


@pytest.mark.parametrize(
    ("attributes", "size", "corner"),
    [
        ({"orientation": "isometric"}, (40, 40), (8, 16)),
        ({"orientation": "staggered"}, (56, 24), (24, 8)),
        ({"orientation": "staggered", "staggerindex": "even"}, (56, 24), (16, 8)),
        ({"orientation": "hexagonal", "hexsidelength": 8}, (56, 28), (24, 12)),
        ({"orientation": "hexagonal", "hexsidelength": 8, "staggeraxis": "x"}, (40, 40), (12, 24)),
    ],
)
def test_each_orientation_puts_a_cell_where_tiled_does(app, folder, attributes, size, corner):
    show(app, folder.level([[0, 0, 0], [0, 1, 0]], **attributes))
    screen = pixels(app)
    rows, columns = np.nonzero((screen == color(0)).all(axis=2))
    assert (screen.shape[1::-1], (columns.min(), rows.min())) == (size, corner)
    tile = app.world.resource(Tiles).at(corner[0] + 8, corner[1] + 8)
    assert (tile.column, tile.row, tile.x - 8, tile.y - 8) == (1, 1, *corner)


def test_an_infinite_isometric_map_shows_all_of_its_chunks(app, folder):
    cells = np.zeros((16, 16), int)
    cells[0, 0], cells[0, 15], cells[15, 15], cells[15, 0] = 1, 2, 3, 4
    chunk = element("chunk", ",".join(map(str, cells.flat)), x=16, y=-32, width=16, height=16)
    ground = element("layer", element("data", chunk, encoding="csv"))
    show(app, folder.map(tileset(), ground, orientation="isometric", infinite=1))
    screen = pixels(app)
    tips = [tuple(screen[y, x]) for x, y in ((128, 0), (255, 128), (128, 255), (0, 128))]
    assert (screen.shape[:2], tips) == ((256, 256), [color(id) for id in range(4)])


def test_offsets_opacity_and_tint_apply_and_hidden_layers_do_not_show(app, folder):
    folder.plain("w.png", WHITE)
    faint = layer([[1]], offsetx=4, opacity=0.5, tintcolor="#ff0000")
    parts = element("group", faint, offsetx=10, opacity=0.5), element("group", faint, visible=0)
    show(app, folder.map(tileset(image="w.png"), *parts))
    assert seen(app, 13, 8) == BACKGROUND
    assert seen(app, 14, 8) == approx((64, 1.5, 2), abs=2)


def test_two_translucent_layers_blend_as_if_drawn_in_turn(app, folder):
    folder.image("q.png", QUARTERS)
    parts = layer([[1]], opacity=0.25), layer([[H | 1]], opacity=0.5)
    show(app, folder.map(tileset(image="q.png"), *parts))
    assert seen(app, 4, 4) == approx((32, 128, 1), abs=3)


def test_the_map_is_at_its_transform_and_goes_with_its_entity(app, folder):
    entity = show(app, folder.level([[1]]), (64, 64), Transform(20, 30))
    assert (seen(app, 19, 30), seen(app, 20, 30)) == (BACKGROUND, color(0))
    app.world.despawn(entity)
    assert seen(app, 20, 30) == BACKGROUND


def test_sprites_are_over_the_map_but_for_layers_from_one_with_a_sprite_layer(app, folder):
    roof = layer([[0, 2, 0]], "Roof", properties(sprite_layer=1))
    show(app, folder.level([[1, 1, 1]], "", roof, layer([[0, 0, 3]], "Birds")))
    app.world.spawn(Rectangle(99, 99, RED), Transform())
    assert [seen(app, x, 8) for x in (8, 24, 40)] == [RED, color(1), color(2)]


def test_parallax_is_measured_from_the_parallax_origin(app, folder):
    far = layer([[0, 0, 1, 0]], parallaxx=0.5)
    show(app, folder.map(tileset(), far, parallaxoriginx=32), (64, 64), Transform(100, 0))
    for camera_x, left in ((132, 32), (152, 22), (92, 52)):
        app.insert(Camera(camera_x, 32))
        assert np.flatnonzero((pixels(app)[0] == color(0)).all(axis=1))[0] == left


def test_an_image_layer_repeats_along_the_chosen_axis(app, folder):
    folder.image("q.png", QUARTERS)
    sky = element("imagelayer", '<image source="q.png"/>', repeatx=1, offsety=16)
    show(app, folder.map(sky), (640, 48))
    app.insert(Camera(-1600, 24))
    screen = pixels(app)
    assert (screen[16:32] == np.tile(QUARTERS, (1, 40, 1))).all()
    assert (screen[:16] == BACKGROUND).all() and (screen[32:] == BACKGROUND).all()


@pytest.mark.parametrize("prefabs", [Prefabs(), Prefabs(sign=lambda obj: [])])
def test_a_tile_object_is_scaled_flipped_and_turned_as_scenery_or_entity(app, folder, prefabs):
    folder.image("q.png", QUARTERS)
    sign = obj(type="sign", gid=H | 1, x=16, y=16, width=16, height=32, rotation=90)
    app.insert(prefabs)
    show(app, folder.map(tileset(image="q.png"), objects(sign, obj(gid=1, y=64, visible=0))))
    expected = np.full((64, 64, 3), BACKGROUND)
    expected[16:32, 16:48] = np.rot90(QUARTERS[:, ::-1].repeat(2, 0), -1)
    assert (pixels(app) == expected).all()


@pytest.mark.parametrize(("order", "top"), [("topdown", 0), ("index", 1)])
def test_tile_objects_overlap_in_their_layers_order(app, folder, order, top):
    things = objects(obj(gid=1, y=20), obj(gid=2, y=16), draworder=order)
    show(app, folder.map(tileset(), things))
    assert seen(app, 8, 8) == color(top)


def test_animated_tiles_keep_their_durations_and_stop_in_a_pause(app, folder):
    pause = Enum("Pause", "OFF ON")
    things = objects(obj(gid=1, x=16, y=16), obj(gid=1, x=32, y=16, type="torch"))
    app.insert(pause.OFF, Prefabs(torch=lambda obj: []))
    app.pause(pause.ON)
    show(app, folder.level([[1, 0, 0]], animation(0, (4, 100), (5, 200)), things))
    frames = []
    for _ in range(20):
        frames.append({seen(app, x, 8) for x in (8, 24, 40)})
        app.step()
    assert frames == [{color(4)}] * 6 + [{color(5)}] * 12 + [{color(4)}] * 2
    app.insert(pause.ON)
    app.step(6)
    assert {seen(app, x, 8) for x in (8, 24, 40)} == {color(4)}


@pytest.mark.parametrize("zoom", [0.11, 0.37, 0.5, 0.77, 1, 1.3, 2.5, 7.77, 40])
def test_there_are_no_seams_at_any_zoom(folder, zoom):
    folder.plain("r.png", RED, 48, 24)
    path = folder.map(
        tileset(animation(1, (0, 50)), image="r.png", size=24),
        layer([[1 + (column == row) for column in range(80)] for row in range(80)]),
        width=80,
        height=80,
        tilewidth=24,
        tileheight=24,
    )
    with App() as app:
        show(app, path, (150, 150), Transform(0.3, 0.6))
        for x in (1024.5, 1020.17):
            app.insert(Camera(x, x, zoom))
            assert abs(pixels(app) - RED).max() <= 4


def test_an_edit_shows_at_once(app, folder):
    folder.plain("tall.png", RED, 16, 300)
    show(app, folder.level([[1]] * 20, "", collection(100, t0="tall.png")))
    assert seen(app, 8, 30) == color(0)
    app.world.resource(Tiles).set(8, 310, "Ground", 100)
    assert (seen(app, 8, 19), seen(app, 8, 20)) == (color(0), RED)


def test_animated_tiles_that_overlap_others_are_drawn_as_still_ones_are(folder):
    random = np.random.default_rng(0)
    folder.image("big.png", random.integers(0, 256, (40, 120, 4)))
    cells = random.integers(0, 3, (20, 20))

    def picture(tiles, rows, ticks):
        path = folder.map(
            tileset(tiles, image="big.png", size=40), layer(rows), width=20, height=20
        )
        with App() as app:
            show(app, path)
            app.screenshot()
            app.step(ticks)
            return pixels(app)

    animated = picture(animation(1, (1, 50), (2, 50)), cells.tolist(), 4)
    assert abs(animated - picture("", (cells + (cells == 2)).tolist(), 0)).max() <= 1
