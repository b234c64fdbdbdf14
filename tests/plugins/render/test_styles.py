"""Blend modes, flashes, sheets with gaps, sorting by y, pixel art and a turned camera."""

import pytest

from engine import EngineError, Window
from plugins.movement import Transform
from plugins.render import Camera, Circle, Line, Polygon, Rectangle, Sprite, Text, View, YSort
from tests.plugins.render.pixels import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    area,
    block,
    box,
    centre,
    color_at,
    on_both_renderers,
    shot,
    stripes,
)

pytestmark = on_both_renderers


@pytest.mark.parametrize(
    ("blend", "opacity", "expected"),
    [
        ("add", 1, (200, 255, 100)),
        ("add", 0.5, (150, 250, 75)),
        ("multiply", 1, (39, 78, 10)),
        ("multiply", 0.5, (70, 139, 30)),
    ],
)
def test_a_blend_mode_gives_its_formula_and_spares_the_rest(app, world, blend, opacity, expected):
    world.insert(Window(200, 200, background=(100, 200, 50)))
    sprite = Sprite(block((40, 40), (100, 100, 50)), blend=blend, opacity=opacity)
    world.spawn(sprite, Transform(100, 100, 45))
    world.spawn(Sprite(block((4, 4), RED)), Transform(110, 100))
    assert color_at(app, 100, 100) == pytest.approx(expected, abs=2)
    assert (color_at(app, 78, 78), color_at(app, 110, 100)) == ((100, 200, 50), RED)


def test_a_flash_mixes_towards_white_and_keeps_the_outline(app, world):
    image = stripes((200, 0, 100), (0, 0, 0, 0))
    world.spawn(Sprite(image, flash=0.5), Transform(100, 100))
    assert color_at(app, 95, 100) == pytest.approx((227, 127, 177), abs=2)
    assert box(shot(app)) == (90, 95, 100, 105)


def test_stretching_is_along_the_sprites_own_axes_and_a_negative_one_mirrors(app, world):
    sprite = Sprite(stripes(RED, BLUE), (0, 0), scale=2, scale_x=-1.5, scale_y=0.5, smooth=False)
    world.spawn(sprite, Transform(100, 100, 90))
    assert box(shot(app)) == (90, 40, 100, 100)
    assert (color_at(app, 95, 45), color_at(app, 95, 95)) == (BLUE, RED)


def test_frames_are_cut_from_an_area_with_a_margin_and_spacing_and_never_bleed(app, world):
    sheet = block((50, 30), GREEN)
    sheet.blits([(block((8, 8), RED), (12, 7)), (block((8, 8), BLUE), (23, 7))])
    sprite = Sprite(sheet, area=(10, 5, 23, 12), grid=(2, 1), margin=2, spacing=3, scale=3.3)
    world.spawn(sprite, Transform(100, 100, 10))
    for sprite.frame, color in enumerate([RED, BLUE]):
        assert color_at(app, 100, 100) == color
        assert area(shot(app), channel=1) == 0


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ({"area": (0, 0, 41, 5)}, "its image is 40x32"),
        ({"margin": 16}, "leave room for its frames"),
        ({"grid": (2, 1), "spacing": -1}, "pixels from 0 up"),
        ({"blend": "additive"}, "'normal', 'add' or 'multiply'"),
    ],
)
def test_a_sprite_that_cannot_be_drawn_is_explained(app, world, style, message):
    with pytest.raises(EngineError, match=message):
        world.spawn(Sprite("ship.png", **style), Transform())
        shot(app)


def test_in_a_y_sorted_layer_the_lower_entity_is_in_front(app, world):
    world.spawn(Sprite(block((40, 40), RED)), older := Transform(100, 105))
    world.spawn(newer := Circle(20, BLUE), Transform(100, 100))
    assert color_at(app, 100, 100) == BLUE
    world.insert(YSort(0))
    assert color_at(app, 100, 100) == RED
    older.y = 100
    assert color_at(app, 100, 100) == BLUE
    world.spawn(Text("■", color=GREEN), Transform(100, 99.5))
    assert color_at(app, 100, 100) == BLUE
    older.y, newer.layer = 110, 1
    assert color_at(app, 100, 100) == BLUE


def test_pixel_art_gives_every_image_hard_edges(app, world):
    world.insert(Window(200, 200, pixel_art=True))
    world.spawn(Sprite(stripes(RED, BLUE), scale=3.7), Transform(100.3, 100, 20))
    assert set(map(tuple, shot(app).reshape(-1, 3))) == {RED, BLUE, BLACK}


@pytest.mark.parametrize(
    "make",
    [
        lambda **style: Sprite(block((40, 4)), **style),
        lambda **style: Rectangle(40, 4, **style),
        lambda **style: Polygon([(-20, -2), (20, -2), (20, 2), (-20, 2)], **style),
        lambda **style: Line(-18, 0, 18, 0, width=4, **style),
    ],
)
def test_a_camera_turned_clockwise_turns_the_world_back_but_not_the_hud(app, world, make):
    world.insert(Camera(100, 100, angle=90))
    world.spawn(look := make(), Transform(150, 100))
    assert box(shot(app)) == (98, 30, 102, 70)
    look.hud = True
    assert box(shot(app)) == (130, 98, 170, 102)


def test_the_view_agrees_with_the_picture_under_a_turned_camera(app, world):
    world.insert(Camera(500, -300, zoom=2, angle=33))
    app.input.move_mouse(150, 60)
    world.spawn(Circle(4), Transform(*world.resource(View).mouse))
    assert centre(shot(app)) == pytest.approx((150, 60), abs=0.3)
