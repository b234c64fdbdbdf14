from math import dist

import numpy as np
import pygame
import pytest
from PIL import ExifTags, Image
from pygame import Vector2

from engine import Assets, EngineError, Entity, Events, Query, Rng, Time, Window
from plugins import render
from plugins.movement import Transform, Velocity, teleport
from plugins.render import Animation, AnimationEnded, Camera, Sprite, animate, shake_camera
from plugins.render.scene import Renderer
from tests.plugins.render.pixels import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    WHITE,
    area,
    block,
    box,
    centre,
    color_at,
    go_live,
    on_both_renderers,
    shot,
    stripes,
)


def marked(size, x, y):
    """A blue image with a red 3x3 mark at a place given as a fraction, and the mark's middle."""
    image = block(size, BLUE)
    mark = pygame.Rect(round(x * (size[0] - 3)), round(y * (size[1] - 3)), 3, 3)
    image.fill(RED, mark)
    return image, Vector2(mark.topleft) + Vector2(1.5)


@on_both_renderers
@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("anchor", [(0.5, 0.5), (0, 0), (1, 0.5), (0.3, 1)])
@pytest.mark.parametrize("size", [(32, 10), (33, 11), (301, 7), (5, 90)])
def test_the_anchor_stays_on_the_position_at_every_angle(app, world, size, anchor, smooth):
    world.insert(Window(24, 24))
    image, mark = marked(size, *anchor)
    at = Transform(12.4, 11.6)
    world.spawn(Sprite(image, (mark.x / size[0], mark.y / size[1]), smooth=smooth), at)
    for at.angle in [*np.arange(-360, 0, 4.7), 0, 90, 180, 270, 1e6]:
        assert dist(centre(shot(app)), (at.x, at.y)) < 2, at.angle


def test_the_far_end_of_a_long_sprite_is_where_geometry_puts_it(app, world):
    image, mark = marked((90, 9), 1, 0.5)
    world.spawn(Sprite(image, (0, 0.5)), at := Transform(100, 100))
    for at.angle in np.arange(0, 360, 3.1):
        expected = Vector2(100, 100) + Vector2(mark.x, 0).rotate(at.angle)
        assert dist(centre(shot(app)), expected) < 2


@on_both_renderers
def test_a_sprite_anchored_at_its_left_edge_hangs_down_at_90_degrees(app, world):
    world.spawn(Sprite(block((40, 10)), anchor=(0, 0.5)), Transform(100, 100, 90))
    assert box(shot(app)) == (95, 100, 105, 140)


@on_both_renderers
def test_an_upright_sprite_is_what_pygame_would_blit(app, world):
    world.insert(Window(200, 200, background=(30, 90, 150)))
    expected = block((200, 200), (30, 90, 150))
    expected.blit(pygame.image.load(Assets().find("ship.png")), (80, 84))
    world.spawn(Sprite("ship.png"), Transform(100, 100))
    assert abs(shot(app) - pygame.surfarray.array3d(expected)).max() <= 2


@on_both_renderers
def test_turning_and_scaling_leave_no_dark_fringe(app, world):
    world.insert(Window(200, 200, background="white"))
    image = block((30, 30), (0, 0, 0, 0))
    image.fill(WHITE, (5, 5, 20, 20))
    world.spawn(Sprite(image, scale=2.3), Transform(100, 100, 33))
    assert shot(app).min() >= 252


@on_both_renderers
@pytest.mark.parametrize("smooth", [True, False])
def test_scale_enlarges_about_the_anchor(app, world, smooth):
    world.spawn(Sprite(stripes(RED, BLUE), (1, 0), scale=3, smooth=smooth), Transform(100, 100))
    assert box(shot(app)) == (40, 100, 100, 130)
    assert (color_at(app, 45, 110), color_at(app, 95, 110)) == (RED, BLUE)


@on_both_renderers
def test_pixel_art_keeps_hard_edges(app, world):
    world.spawn(Sprite(stripes(RED, BLUE), scale=4, smooth=False), Transform(100, 100, 20))
    assert set(map(tuple, shot(app).reshape(-1, 3))) == {RED, BLUE, BLACK}


@on_both_renderers
def test_a_flip_mirrors_the_image_about_its_anchor(app, world):
    world.spawn(Sprite(stripes(RED, BLUE), (0, 0), flip_x=True, flip_y=True), Transform(100, 100))
    assert box(shot(app)) == (80, 90, 100, 100)
    assert (color_at(app, 85, 95), color_at(app, 95, 95)) == (BLUE, RED)


@on_both_renderers
def test_tint_multiplies_and_opacity_blends(app, world):
    world.insert(Window(200, 200, background=(0, 0, 200)))
    world.spawn(sprite := Sprite(block((9, 9), (200, 100, 50))), Transform(100, 100))
    assert color_at(app, 100, 100) == (200, 100, 50)
    sprite.tint = (255, 128, 0)
    assert color_at(app, 100, 100) == pytest.approx((200, 50, 0), abs=1)
    sprite.opacity = 0.5
    assert color_at(app, 100, 100) == pytest.approx((100, 25, 100), abs=2)
    sprite.opacity = 0
    assert color_at(app, 100, 100) == (0, 0, 200)


@on_both_renderers
def test_frames_of_a_sheet_count_row_by_row(app, world):
    sheet = block((20, 20))
    sheet.blits([(stripes(RED, GREEN), (0, 0)), (stripes(BLUE, WHITE), (0, 10))])
    world.spawn(sprite := Sprite(sheet, grid=(2, 2)), Transform(100, 100))
    for sprite.frame, color in enumerate([RED, GREEN, BLUE, WHITE]):
        assert color_at(app, 100, 100) == color
        assert box(shot(app)) == (95, 95, 105, 105)
    sprite.frame = 4
    with pytest.raises(EngineError, match="shows frame 4, but its grid has frames 0 to 3"):
        app.screenshot()


def test_an_animation_loops_over_the_whole_sheet(world):
    world.spawn(sprite := Sprite("coin_spin.png", grid=(8, 1)), Animation(fps=12))
    for tick in range(1, 100):
        world.run(animate)
        assert sprite.frame == tick // 5 % 8


def test_an_animation_that_does_not_loop_rests_and_ends_once(app, world):
    sprite = Sprite("explosion.png", grid=(8, 1))
    entity = world.spawn(sprite, Animation([5, 3], fps=6, loop=False))
    ends = []
    for tick in range(1, 60):
        app.step()
        ends += [(tick, event.entity) for event in world.events(AnimationEnded)]
    assert (ends, sprite.frame) == ([(20, entity)], 3)


@on_both_renderers
def test_a_frame_between_ticks_shows_the_way_between_unless_teleported(app, world):
    go_live(app)
    world.spawn(Sprite(block((4, 4))), at := Transform(40, 100), Velocity(x=2400))
    app.step()
    assert [centre(shot(app, alpha))[0] for alpha in (0, 0.25, 1)] == [40, 50, 80]
    teleport(at, 150, 100)
    assert centre(shot(app, 0.25))[0] == 150


@on_both_renderers
def test_a_greatly_enlarged_sprite_shows_the_right_part(app, world):
    image = stripes(RED, BLUE, side=500)
    world.spawn(Sprite(image, smooth=False), at := Transform(0, 0))
    world.insert(camera := Camera(1, 0, zoom=40))
    assert (color_at(app, 57, 100), color_at(app, 63, 100)) == (RED, BLUE)
    camera.x, camera.y, at.angle = 0, 1, 90
    assert (color_at(app, 100, 57), color_at(app, 100, 63)) == (RED, BLUE)
    camera.y = 700
    assert not shot(app).any()


@on_both_renderers
def test_a_crowd_is_drawn_as_pygame_would_draw_it_one_by_one(app, world):
    world.insert(Window(600, 500))
    images = [block((7, 9 + n), (n * 12, 250 - n * 12, 99)) for n in range(20)]
    expected, rng = block((600, 500), BLACK), np.random.default_rng(0)
    scene = rng.integers([-20, -20, 0, 0], [620, 520, 20, 3], (4000, 4)).tolist()
    for x, y, image, layer in scene:
        world.spawn(Sprite(images[image], (0, 0), layer=layer), Transform(x, y))
    for x, y, image, _ in sorted(scene, key=lambda row: row[3]):
        expected.blit(images[image], (x, y))
    assert (shot(app) == pygame.surfarray.array3d(expected)).all()


def test_the_rotation_cache_stays_within_its_bytes(app, world):
    cache = world.resource(Renderer).cpu.sprites.pictures
    cache.limit = 200_000
    world.spawn(Sprite(block((60, 60))), at := Transform(100, 100))
    for at.angle in range(0, 720, 7):
        assert area(shot(app)) == pytest.approx(3600, rel=0.02)
        assert cache.size <= 200_000
    assert cache.size > 100_000


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("RGBA", "a.png"),
        ("RGB", "a.PNG"),
        ("P", "a.png"),
        ("P", "a.gif"),
        ("RGB", "a.bmp"),
        ("RGB", "a.jpg"),
        ("CMYK", "a.jpg"),
        ("RGBA", "a.tga"),
        ("RGBA", "船 1.png"),
    ],
)
def test_images_read_alike_however_they_were_saved(app, world, assets, mode, name):
    Image.new("RGB", (20, 20), RED).convert(mode).save(assets / name)
    world.spawn(Sprite(name), Transform(100, 100, 45))
    assert color_at(app, 100, 100) == pytest.approx(RED, abs=3)
    assert color_at(app, 88, 88) == BLACK


@pytest.mark.parametrize(("mode", "name"), [("P", "a.png"), ("RGBA", "a.gif"), ("LA", "a.png")])
def test_clear_pixels_of_any_format_stay_clear(app, world, assets, mode, name):
    image = Image.new("RGBA", (20, 20), (255, 255, 255, 0))
    image.paste((255, 255, 255, 255), (0, 0, 10, 20))
    image.convert(mode).save(assets / name)
    world.spawn(Sprite(name), Transform(100, 100))
    assert box(shot(app)) == (90, 90, 100, 110)


def test_a_photo_stands_as_its_orientation_tag_says(app, world, assets):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (40, 10), RED).save(assets / "photo.jpg", exif=exif)
    world.spawn(Sprite("photo.jpg", (0, 0)), Transform())
    assert box(shot(app)) == (0, 0, 10, 40)


def test_sixteen_bit_grey_keeps_its_shade(app, world, assets):
    Image.new("I;16", (9, 9), 0x8080).save(assets / "grey.png")
    world.spawn(Sprite("grey.png"), Transform())
    assert color_at(app, 0, 0) == (128, 128, 128)


def test_an_image_past_the_limit_is_refused(app, world, assets):
    Image.new("1", (8193, 8192)).save(assets / "vast.png")
    world.spawn(Sprite("vast.png"), Transform())
    with pytest.raises(EngineError, match="over 67,108,864 pixels"):
        app.step()


@on_both_renderers
def test_a_games_own_image_wins_and_is_read_again_when_assets_change(app, world, assets):
    world.spawn(Sprite("ship.png"), Transform(100, 100))
    for color in (RED, GREEN):
        pygame.image.save(block((8, 8), color), assets / "ship.png")
        world.resource(Assets).version += 1
        assert color_at(app, 100, 100) == color


def test_an_image_can_be_a_path(app, world, tmp_path):
    pygame.image.save(block((8, 8), RED), tmp_path / "far.png")
    world.spawn(Sprite(tmp_path / "far.png"), Transform(100, 100))
    assert color_at(app, 100, 100) == RED


def test_a_misspelt_image_suggests_the_nearest_without_any_drawing(app, world):
    world.spawn(Sprite("shp.png"), Transform())
    with pytest.raises(EngineError, match=r"no asset 'shp\.png'.*ship\.png"):
        app.step()


@pytest.mark.parametrize("length", [0, 40])
def test_a_broken_image_is_named(app, world, assets, length):
    (assets / "bad.png").write_bytes(Assets().find("ship.png").read_bytes()[:length])
    world.spawn(Sprite("bad.png"), Transform())
    with pytest.raises(EngineError, match=r"cannot read the image .*bad\.png"):
        app.step()


def test_animate_and_shake_camera_can_be_called_by_a_games_own_system(world):
    def twice(
        animated: Query[Entity, Animation, Sprite],
        time: Time,
        ended: Events[AnimationEnded],
        camera: Camera,
        rng: Rng,
    ):
        for _ in range(2):
            animate(animated, time, ended)
            shake_camera(camera, time, rng)

    world.spawn(coin := Sprite("coin_spin.png", grid=(8, 1)), Animation(fps=60))
    still = world.spawn(Sprite("coin.png"), Animation(fps=60, loop=False))
    world.resource(Camera).shake(60, seconds=1)
    world.run(twice)
    assert (coin.frame, world.resource(Camera).tremor) == (2, 58)
    assert world.events(AnimationEnded) == [AnimationEnded(still)]


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: Animation(8), "a list of numbers"),
        (lambda: Animation(render.Clip([1, 2])), "clips="),
        (lambda: Animation(clips=[[1]]), "name them"),
        (lambda: render.Flash("red"), "give seconds"),
    ],
)
def test_an_animation_given_the_wrong_kind_of_value_says_what_to_give(mistake, advice):
    with pytest.raises(EngineError, match=advice):
        mistake()


@pytest.mark.parametrize("bounds", [(320, 180), 320])
def test_a_cameras_bounds_need_four_sides(world, bounds):
    world.insert(Camera(bounds=bounds))
    with pytest.raises(EngineError, match="left, top, right, bottom"):
        world.run(render.move_camera)
