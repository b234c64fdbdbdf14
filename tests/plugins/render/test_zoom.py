"""Seams, jitter, and images and texts far larger than the screen."""

import numpy as np
import pygame
import pytest

from engine import Window
from plugins.movement import Transform, Velocity
from plugins.render import Camera, Circle, Fonts, Pen, Rectangle, Sprite, Text
from plugins.render.cpu.resampling import scaled_window
from tests.plugins.render.pixels import (
    BLUE,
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

GLASS = (255, 255, 255, 128)
SIDES = [32, 15, 33, 16] * 8
EDGES = np.cumsum([-384, *SIDES])
CELLS = [(EDGES[i], EDGES[j], SIDES[i], SIDES[j]) for i in range(32) for j in range(32)]
WORDS = "All work and no play makes a dull day. "


def tile_with_sprites(world):
    images = {(width, height): block((width, height), GLASS) for _, _, width, height in CELLS}
    for n, (x, y, width, height) in enumerate(CELLS):
        image, angle = (images[height, width], 90) if n % 3 else (images[width, height], 0)
        world.spawn(Sprite(image), Transform(x + width / 2, y + height / 2, angle))


def tile_with_rectangles(world):
    for x, y, width, height in CELLS:
        world.spawn(Rectangle(width, height, GLASS), Transform(x + width / 2, y + height / 2))


@on_both_renderers
@pytest.mark.parametrize("tile", [tile_with_sprites, tile_with_rectangles])
def test_see_through_tiles_neither_part_nor_overlap_at_any_zoom(app, world, tile):
    tile(world)
    world.insert(camera := Camera())
    for camera.zoom, camera.x, camera.y in [(0.3, 0, 0), (0.5, 1, 3), (0.7, 9.3, 2), (2.37, 5, 5)]:
        assert np.unique(shot(app)).tolist() == [128], camera.zoom


@on_both_renderers
@pytest.mark.parametrize("angle", [0, 7, 45, 90, 200])
def test_the_pens_tiles_leave_no_gap_under_a_turned_camera(app, world, angle):
    world.insert(Camera(3.3, 1.2, zoom=0.83, angle=angle))
    x, y, *size = np.transpose(CELLS)
    world.resource(Pen).images(block((8, 8)), x, y, size=np.transpose(size))
    assert shot(app).min() == 255


@on_both_renderers
@pytest.mark.parametrize(("zoom", "pixel_art"), [(1, False), (1, True), (0.7, False)])
def test_all_that_travels_with_a_lagging_camera_holds_still(app, world, zoom, pixel_art):
    go_live(app)
    world.insert(Window(200, 200, pixel_art=pixel_art))
    looks = [Sprite(block((5, 7))), Circle(4), Text("x"), Rectangle(9, 9)]
    party = [
        world.spawn(look, Transform(n * 10.3, n * -20.6), Velocity(103, -37))
        for n, look in enumerate(looks)
    ]
    world.insert(Camera(zoom=zoom, follow=party[0], lag=0.05))
    app.step(60)
    first = shot(app)
    for alpha in (0.1, 0.9, 0.4, 1, 0.6):
        app.step()
        assert abs(shot(app, alpha) - first).max() <= 1


@on_both_renderers
def test_still_things_keep_their_distance_while_the_camera_pans(app, world):
    world.spawn(Sprite(block((4, 4))), Transform(0.2, 0))
    world.spawn(Sprite(block((4, 4))), Transform(30.7, 0))
    world.insert(camera := Camera(0, 0))
    spans = {np.ptp(box(shot(app))[::2]) for camera.x in np.arange(0, 2, 0.3)}
    assert len(spans) == 1


@on_both_renderers
@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("angle", [0, 30, 180])
def test_any_zoom_shows_the_pixel_under_the_camera(app, world, smooth, angle):
    world.spawn(
        Sprite(stripes(RED, BLUE, side=8), smooth=smooth, flip_x=True), Transform(0, 0, angle)
    )
    world.insert(camera := Camera(*pygame.Vector2(-4.5, 0.5).rotate(angle)))
    for camera.zoom in (12, 70, 5000, 1e6):
        assert color_at(app, 100, 100) == BLUE, camera.zoom


@on_both_renderers
@pytest.mark.parametrize("zoom", [0.13, 0.6, 1, 1.7])
@pytest.mark.parametrize(("angle", "flip"), [(0, False), (0, True), (90, True), (25, False)])
def test_a_mark_on_a_large_image_is_where_geometry_puts_it(app, world, zoom, angle, flip):
    image = block((1100, 700), BLUE)
    image.fill(RED, (800, 150, 40, 40))
    world.spawn(Sprite(image, flip_x=flip, flip_y=flip), Transform(0, 0, angle))
    x, y = pygame.Vector2(270, -180).rotate(angle + 180 * flip)
    world.insert(Camera(x + 10 / zoom, y, zoom=zoom))
    pixels = shot(app)
    assert centre(pixels) == pytest.approx((90, 100), abs=1.5)
    assert area(pixels) == pytest.approx(1600 * zoom**2, rel=0.06)


@pytest.mark.parametrize("scale", [0.4, 1.5, 9, 300])
@pytest.mark.parametrize("smooth", [True, False])
def test_scaling_a_window_covers_it_and_makes_little_more(scale, smooth):
    size = (round(500 * scale),) * 2
    for window in (pygame.Rect(0, 0, 90, 70), pygame.Rect(size[0] - 90, 33, 90, 70)):
        surface, left, top = scaled_window(block((500, 500)), size, window, smooth)
        made = surface.get_rect(topleft=(left, top))
        assert made.contains(window)
        assert window.inflate(40, 40).clip((0, 0), size).contains(made)


@pytest.fixture
def pixels_set(monkeypatch):
    """The size of each text that is rasterised."""
    sizes, original = [], Fonts.cached_surface

    def surface(fonts, setting):
        made = original(fonts, setting)
        sizes.append(made.width * made.height)
        return made

    monkeypatch.setattr(Fonts, "cached_surface", surface)
    return sizes


@on_both_renderers
@pytest.mark.parametrize(("size", "zoom"), [(24, 50), (24, 3000), (5000, 1)])
def test_a_huge_text_is_set_small_and_enlarged(app, world, pixels_set, size, zoom):
    world.spawn(Text("■" * 79, size=size), Transform(0, 0, 30))
    world.insert(Camera(0, 0, zoom=zoom))
    assert color_at(app, 100, 100) == pytest.approx(WHITE, abs=1)
    assert max(pixels_set) < 2**20


def test_a_paragraph_is_set_only_once_it_comes_near(app, world, pixels_set):
    world.spawn(Text(WORDS * 25, wrap=600), at := Transform(100, 1200))
    assert not shot(app).any()
    assert not pixels_set
    at.y = 200 + world.resource(Fonts).measure(Text(WORDS * 25, wrap=600))[1] / 2 - 30
    assert shot(app).any()
