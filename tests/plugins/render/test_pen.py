from math import pi

import numpy as np
import pytest

from engine import Canvas, EngineError, Stage
from plugins import render
from plugins.movement import Transform, Velocity
from plugins.render import Camera, Circle, Fonts, Line, Pen, Polygon, Rectangle, Sprite, Text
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
    go_live,
    on_both_renderers,
    shot,
    stripes,
)

TRIANGLE = [(20, 30), (90, 40), (50, 95)]


def sketch(app, draw, **order):
    def system(pen: Pen) -> None:
        draw(pen)

    app.add(Stage.DRAW, system, **order)


@on_both_renderers
@pytest.mark.parametrize("hud", [False, True])
def test_each_call_draws_what_the_same_component_does(app, world, hud):
    world.insert(Camera(90, 110, zoom=1.5, angle=20))
    style, pen = {"hud": hud, "opacity": 0.8}, world.resource(Pen)
    pen.rectangle(40, 50, 60, 30, RED, 3, corner=8, angle=10, **style)
    pen.circle(120, 120, 15, GREEN, **style)
    pen.line(10, 150, 150, 170, BLUE, 4, **style)
    pen.polygon(TRIANGLE, "gold", 2, **style)
    pen.text("Hi", 120, 60, size=30, angle=-30, **style)
    pen.image("ship.png", 60, 130, anchor=(0.5, 0.5), angle=45, tint="pink", **style)
    by_pen = shot(app)
    world.spawn(Rectangle(60, 30, RED, 3, corner=8, anchor=(0, 0), **style), Transform(40, 50, 10))
    world.spawn(Circle(15, GREEN, **style), Transform(120, 120))
    world.spawn(Line(10, 150, 150, 170, BLUE, 4, **style))
    relative = [(x - 20, y - 30) for x, y in TRIANGLE]
    world.spawn(Polygon(relative, "gold", 2, **style), Transform(20, 30))
    world.spawn(Text("Hi", size=30, anchor=(0, 0), **style), Transform(120, 60, -30))
    world.spawn(Sprite("ship.png", tint="pink", **style), Transform(60, 130, 45))
    assert area(by_pen) > 500
    assert abs(shot(app) - by_pen).max() <= 1


@on_both_renderers
def test_calls_of_any_kind_pile_up_in_their_order(app, world):
    calls = [
        lambda color: pen.rectangle(80, 80, 40, 40, color),
        lambda color: pen.image(block((40, 40), color), 80, 80),
        lambda color: pen.text("■", 100, 100, color=color, anchor=(0.5, 0.5)),
        lambda color: pen.paint(lambda screen: screen.fill(color)),
        lambda color: pen.images(block((40, 40), color), [80], [80]),
        lambda color: pen.path([(80, 100), (120, 100)], color, 9),
    ]
    pen = world.resource(Pen)
    for under in calls:
        for over in calls:
            under(RED)
            over(BLUE)
            assert color_at(app, 100, 100) == BLUE


@on_both_renderers
@pytest.mark.parametrize(("fraction", "filled"), [(0.25, 10), (7, 40), (-1, 0), (float("nan"), 0)])
def test_a_bar_is_filled_by_its_fraction(app, fraction, filled):
    sketch(app, lambda pen: pen.bar(10, 20, 40, 5, fraction, RED, BLUE))
    pixels = shot(app)
    assert (area(pixels, 0), area(pixels, 2)) == (5 * filled, 5 * (40 - filled))


def test_what_is_drawn_on_an_entity_moves_with_it_between_ticks_and_goes_with_it(app, world):
    go_live(app)
    ship = world.spawn(Transform(40, 100), Velocity(x=2400))
    sketch(app, lambda pen: pen.circle(0, -10, 4, on=ship))
    app.step()
    assert [centre(shot(app, alpha)) for alpha in (0, 0.5)] == [(40, 90), (60, 90)]
    world.despawn(ship)
    assert not shot(app).any()


def test_on_the_hud_it_follows_the_entity_but_keeps_its_size(app, world):
    world.insert(Camera(0, 0, zoom=3))
    ship = world.spawn(Transform(10, 20))
    sketch(app, lambda pen: pen.circle(0, -10, 4, on=ship, hud=True))
    assert centre(shot(app)) == (130, 150)
    assert area(shot(app)) == pytest.approx(16 * pi, rel=0.03)


@on_both_renderers
def test_many_images_take_their_areas_sizes_flips_and_tints_from_arrays(app):
    sheet = stripes(RED, GREEN, "white")
    areas, sizes = [(0, 0, 20, 10), (0, 0, 20, 10), (20, 0, 10, 10)], [(20, 10), (40, 10), (5, 5)]
    style = {"flip_x": [False, True, False], "tint": ["white", "white", BLUE], "smooth": False}
    sketch(app, lambda pen: pen.images(sheet, 10, [0, 20, 40], area=areas, size=sizes, **style))
    assert [color_at(app, x, 5) for x in (10, 29, 30)] == [RED, GREEN, BLACK]
    assert [color_at(app, x, 25) for x in (10, 49, 50)] == [GREEN, RED, BLACK]
    assert box(shot(app) * (0, 0, 1)) == (10, 40, 15, 45)


def test_a_parallax_layer_scrolls_at_its_own_pace_and_knows_what_shows(app, world):
    world.insert(camera := Camera(0, 0))
    sketch(app, lambda pen: pen.images(block((4, 4)), 0, 0, parallax=(0.25, 1)))
    assert box(shot(app))[:2] == (100, 100)
    camera.x, camera.y = 80, 80
    assert box(shot(app))[:2] == (80, 20)
    assert world.resource(Pen).bounds((0.25, 1)) == (-80, -20, 120, 180)


@on_both_renderers
def test_cropped_text_shows_only_that_part(app, world):
    world.resource(Pen).text("MMMMMM", 0, 0)
    whole = shot(app)
    world.resource(Pen).text("MMMMMM", 0, 0, crop=(0, 0, 50, 999))
    assert world.resource(Fonts).measure(Text("MMMMMM"))[0] > 100
    whole[50:] = 0
    assert (shot(app) == whole).all()


@on_both_renderers
def test_a_system_after_the_scene_can_flush_the_pen_and_then_paint_over_that(app, world):
    def late(pen: Pen, canvas: Canvas) -> None:
        pen.rectangle(0, 0, 120, 200, GREEN, layer=-5)
        pen.flush()
        canvas.surface.fill(BLUE, (0, 0, 50, 200))

    world.spawn(Rectangle(200, 200, RED, hud=True), Transform(100, 100))
    app.add(Stage.DRAW, late, place="last", after=render.draw)
    assert [color_at(app, x, 100) for x in (10, 100, 150)] == [BLUE, GREEN, RED]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda pen: pen.image("ship.png", 0, 0, area=(30, 0, 30, 9)), "an image that is 40x32"),
        (lambda pen: pen.image("ship.png", 0, 0, area=(1, 2)), "left, top, width, height"),
        (lambda pen: pen.image("ship.png", 0, 0, blend="screen"), "'normal', 'add' or 'multiply'"),
        (lambda pen: pen.images("ship.png", [1, 2], [1, 2, 3]), r"lengths \[2, 3\]"),
        (lambda pen: pen.images(["ship.png"] * 3, [1, 2], 0), "one for each image"),
        (lambda pen: pen.polygon([(0, 0), (1, 1)]), "three or more"),
        (lambda pen: pen.rectangle(0, 0, 5, 5, anchor="center"), "two fractions"),
    ],
)
def test_a_mistaken_call_is_explained(app, draw, message):
    sketch(app, draw)
    with pytest.raises(EngineError, match=message):
        app.screenshot()


def test_the_pen_keeps_no_array_of_the_caller(app, world):
    x = np.array([50.0])
    world.resource(Pen).dots(x, 50, 5)
    x += 70
    assert centre(shot(app)) == (50, 50)
