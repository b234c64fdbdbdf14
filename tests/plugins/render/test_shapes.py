from math import hypot, pi, radians, sin

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import App, Window
from plugins import render
from plugins.movement import Transform
from plugins.render import Camera, Circle, Line, Polygon, Rectangle
from tests.plugins.render.pixels import (
    BLACK,
    BLUE,
    RED,
    WHITE,
    area,
    box,
    centre,
    color_at,
    on_both_renderers,
    shot,
)


@on_both_renderers
@pytest.mark.parametrize("angle", [0, 17, 90])
@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: Circle(3), pi * 9),
        (lambda: Circle(80), pi * 6400),
        (lambda: Circle(80, outline=5), pi * (6400 - 75**2)),
        (lambda: Rectangle(50, 21), 1050),
        (lambda: Rectangle(150, 100, outline=2), 15000 - 146 * 96),
        (lambda: Rectangle(60, 40, corner=10), 2400 - (4 - pi) * 100),
        (lambda: Polygon.regular(5, 20), 2.5 * 400 * sin(radians(72))),
        (lambda: Polygon([(0, 0), (60, 0), (60, 20), (20, 20), (20, 60), (0, 60)]), 2000),
        (lambda: Line(-60, -30, 60, 20, width=5), 130 * 5 + pi * 2.5**2),
        (lambda: Line(-60, -30, 60, 20, width=0.5), 130 * 0.5),
    ],
)
def test_a_shape_covers_its_area_with_smooth_edges(app, world, make, expected, angle):
    world.spawn(make(), Transform(100.25, 100.25, angle))
    pixels = shot(app)
    assert area(pixels) == pytest.approx(expected, rel=0.03)
    if angle == 17:
        assert len(np.unique(pixels)) > 8


@on_both_renderers
def test_a_rectangle_on_whole_pixels_is_sharp(app, world):
    world.spawn(Rectangle(30, 20, RED, anchor=(0, 1)), Transform(50, 60))
    assert box(shot(app)) == (50, 40, 80, 60)
    assert area(shot(app)) == 600


@on_both_renderers
def test_a_line_of_odd_width_is_sharp(app, world):
    world.spawn(Line(105, 20, 105, 180, (200, 0, 200), 5))
    assert shot(app)[102:109, 100, 0].tolist() == [0, 200, 200, 200, 200, 200, 0]


@on_both_renderers
def test_a_line_with_a_transform_moves_and_turns_with_it(app, world):
    world.spawn(Line(0, 0, 40, 0, width=2), Transform(100, 100, 90))
    assert box(shot(app)) == (99, 99, 101, 141)


@on_both_renderers
def test_a_circle_moves_by_parts_of_a_pixel(app, world):
    world.spawn(Circle(6), at := Transform(0, 100))
    for at.x in np.arange(100, 101, 0.1):
        assert centre(shot(app)) == pytest.approx((at.x, 100), abs=0.15)


@on_both_renderers
def test_a_polygon_turns_clockwise_about_its_origin(app, world):
    world.spawn(Polygon([(0, -15), (90, 0), (0, 15)]), Transform(100, 100, 90))
    assert centre(shot(app)) == pytest.approx((100, 130), abs=0.3)


@on_both_renderers
def test_a_polygon_never_shows_the_picture_of_one_before_it(app, world):
    for x in (-1, -2):  # which Python hashes alike
        entity = world.spawn(Polygon([(x, 0), (5, 0), (5, 5), (x, 5)]), Transform(100, 100))
        assert box(shot(app)) == (100 + x, 100, 105, 105)
        world.despawn(entity)


@on_both_renderers
def test_alpha_and_opacity_multiply(app, world):
    world.spawn(Circle(9, (200, 0, 0, 128), opacity=0.5), Transform(100, 100))
    assert color_at(app, 100, 100) == pytest.approx((50, 0, 0), abs=1)


@on_both_renderers
def test_shapes_far_larger_than_the_screen_show_their_part_as_it_scrolls(app, world):
    world.spawn(Circle(1e6, BLUE), Transform(0, 1e6))
    world.spawn(Line(-1e6, -1e6, 1e6, 1e6, RED, 4))
    world.insert(camera := Camera())
    for offset in (0, 30, -60):
        camera.x = camera.y = offset
        pixels = shot(app)
        assert (
            tuple(pixels[100 - offset - 20, 99 - offset]),
            tuple(pixels[100 - offset - 20, 100 - offset]),
        ) == (BLACK, BLUE)
        assert area(pixels) == pytest.approx(4 * hypot(200, 200), rel=0.02)
    camera.x = camera.y = 5000
    assert (color_at(app, 199, 199), color_at(app, 0, 199)) == (RED, BLUE)


def lattice(world, count):
    return [
        world.spawn(Line(n % 100 * 2, n // 100 * 2, n % 100 * 2 + 3, n // 100 * 2 + n % 3, WHITE))
        for n in range(count)
    ]


@on_both_renderers
def test_many_still_lines_follow_each_edit_as_a_fresh_scene_would(app, world):
    def edits(world, lines):
        yield
        world.get(lines[5000], Line).color = RED
        yield
        world.get(lines[8500], Line).x2 = 20
        yield
        world.despawn(lines[8500])
        yield
        world.spawn(Line(10, 150, 190, 20, BLUE, 7))
        yield
        world.insert(Camera(103, 90))
        yield

    seen = [shot(app) for _ in edits(world, lattice(world, 9000))]
    with App() as other:
        other.use(render)
        other.insert(Window(200, 200))
        for pixels, _ in zip(seen, edits(other.world, lattice(other.world, 9000)), strict=True):
            other.insert(render.scene.Renderer(other.world))
            assert (shot(other) == pixels).all()
    assert len({pixels.tobytes() for pixels in seen}) == len(seen)


@on_both_renderers
def test_something_between_many_lines_keeps_its_place_among_them(app, world):
    lattice(world, 2500)
    world.spawn(Rectangle(200, 200, RED), Transform(100, 100))
    for _ in range(2500):
        world.spawn(Line(0, 10, 5, 10, BLUE))
    assert (color_at(app, 2, 10), color_at(app, 50, 10)) == (BLUE, RED)


@on_both_renderers
@settings(max_examples=40)
@given(st.tuples(*[st.integers(-100, 160)] * 4), st.sampled_from([2, 4, 10]))
def test_a_line_agrees_with_counting_samples_in_each_pixel(ends, width):
    with App() as app:
        app.use(render)
        app.insert(Window(60, 60))
        app.world.spawn(Line(*ends, width=width))
        cover = shot(app)[..., 0] / 255
    start, run = complex(*ends[:2]), complex(*ends[2:]) - complex(*ends[:2])
    steps = (np.arange(480) + 0.5) / 8
    points = steps[:, None] + 1j * steps - start
    along = (points / run).real.clip(0, 1) if run else 0
    inside = abs(points - along * run) <= width / 2
    assert abs(cover - inside.reshape(60, 8, 60, 8).mean(axis=(1, 3))).max() < 0.15


@on_both_renderers
@pytest.mark.parametrize("angle", range(7, 360, 29))
def test_a_turned_outline_loses_no_corner(app, world, angle):
    world.spawn(Polygon.regular(4, 60, outline=2), Transform(100, 100, angle))
    side = 60 * 2**0.5
    assert area(shot(app)) == pytest.approx(side**2 - (side - 4) ** 2, rel=0.02)
    assert centre(shot(app)) == pytest.approx((100, 100), abs=0.75)
