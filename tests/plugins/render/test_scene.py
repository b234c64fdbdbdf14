from enum import Enum
from itertools import permutations
from math import inf, nan, pi

import numpy as np
import pytest

from engine import EngineError, Stage
from plugins import render
from plugins.movement import Transform
from plugins.render import Animation, Camera, Circle, Line, Pen, Polygon, Rectangle, Sprite, Text
from tests.plugins.render.pixels import (
    BLUE,
    GREEN,
    RED,
    area,
    block,
    centre,
    color_at,
    on_both_renderers,
    shot,
)

LOOKS = {
    "sprite": lambda color, **style: Sprite(block((400, 400), color), **style),
    "circle": lambda color, **style: Circle(20, color, **style),
    "rectangle": lambda color, **style: Rectangle(20, 20, color, **style),
    "polygon": lambda color, **style: Polygon.regular(3, 20, color=color, **style),
    "line": lambda color, **style: Line(-9, 0, 9, 0, color, 9, **style),
    "text": lambda color, **style: Text("■", color=color, **style),
}
STRANGE = [nan, inf, -inf, 1e300, 2.0**31, -(2.0**31) + 50, -1, 0]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(("first", "second"), list(permutations(LOOKS, 2)))
def test_the_newer_entity_is_on_top_unless_layers_or_the_hud_say_otherwise(
    app, world, first, second
):
    world.spawn(older := LOOKS[first](RED), Transform(100, 100))
    world.spawn(newer := LOOKS[second](BLUE), Transform(100, 100))
    assert color_at(app, 100, 100) == BLUE
    older.layer = 0.5
    assert color_at(app, 100, 100) == RED
    newer.hud, newer.layer = True, -1000
    assert color_at(app, 100, 100) == BLUE


@on_both_renderers
def test_an_entity_in_a_reused_row_is_still_on_top(app, world):
    gone = world.spawn(Circle(9, GREEN), Transform(100, 100))
    world.spawn(Circle(9, RED), Transform(100, 100))
    world.despawn(gone)
    world.spawn(Circle(9, BLUE), Transform(100, 100))
    assert color_at(app, 100, 100) == BLUE


@on_both_renderers
@pytest.mark.parametrize("kind", LOOKS)
def test_what_is_far_away_or_at_no_number_is_left_out(app, world, kind):
    world.spawn(LOOKS[kind](RED), at := Transform())
    for value in STRANGE[:-2]:
        for at.x, at.y in [(value, 100), (100, value)]:
            assert not shot(app).any()
    at.x, at.y, at.angle = 100, 100, nan
    assert kind == "circle" or not shot(app).any()


@on_both_renderers
@pytest.mark.parametrize("kind", LOOKS)
def test_no_number_in_any_field_gives_worse_than_a_clear_error(app, world, kind):
    world.spawn(look := LOOKS[kind](RED), Transform(100, 100, 30))
    names = "scale radius width height outline corner x1 y2 size wrap opacity layer anchor at"
    for name in filter(lambda name: hasattr(look, name), names.split()):
        usual = getattr(look, name)
        for value in STRANGE:
            setattr(look, name, (value, 0) if name in ("anchor", "at") else value)
            try:
                shot(app)
            except EngineError as error:
                assert "lower its" in str(error)
        setattr(look, name, usual)
    assert color_at(app, 100, 100) == RED


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Circle(5, "gren"), "did you mean 'green'"),
        (lambda: Circle(5, (300, 0, 0)), "from 0 to 255"),
        (lambda: Rectangle(10, 20, 30, 40), "30 is not a colour"),
        (lambda: Sprite("ship.png", anchor="center"), "give two fractions"),
        (lambda: Sprite("ship.png", grid=(0, 1)), r"\(columns, rows\)"),
        (lambda: Polygon([(0, 0), (1, 1)]), "three or more"),
        (lambda: Text("Hi", 24), r"at=\(x, y\)"),
        (lambda: Animation([]), "no frames"),
        (lambda: Animation(fps=-1), "reverse its frames"),
    ],
)
def test_a_slip_is_explained_where_it_is_made(make, message):
    with pytest.raises(EngineError, match=message):
        make()


@on_both_renderers
def test_the_pen_paints_above_its_layer_and_below_the_next(app, world):
    def paint(pen: Pen) -> None:
        pen.paint(lambda screen: screen.fill(GREEN), layer=1)

    app.add(Stage.DRAW, paint)
    world.spawn(Circle(9, RED, layer=1), Transform(50, 50))
    world.spawn(Circle(9, BLUE, layer=2), Transform(100, 100))
    assert (color_at(app, 50, 50), color_at(app, 100, 100)) == (GREEN, BLUE)


@on_both_renderers
def test_the_pens_dots_and_paths_go_through_the_camera_and_last_one_frame(app, world):
    def sketch(pen: Pen) -> None:
        pen.dots([10, nan, 20], 0, 5, [RED, RED, BLUE])
        pen.dots(np.zeros(0), np.zeros(0), 5)
        pen.path([(-30, 20), (30, 20), (inf, 0)], GREEN, 2)

    world.insert(Camera(0, 0, zoom=2))
    world.run(sketch)
    pixels = shot(app)
    assert centre(pixels) == pytest.approx((120, 100))
    assert area(pixels, channel=2) == pytest.approx(100 * pi, rel=0.01)
    assert centre(pixels, channel=1) == pytest.approx((100, 140), abs=1)
    assert not shot(app).any()


@on_both_renderers
def test_drawing_changes_no_state(app, world):
    for look in LOOKS.values():
        world.spawn(look(RED), Transform(100, 100, 10))
    before = app.state()
    app.screenshot()
    assert app.state() == before


def test_a_paused_game_is_drawn_but_not_animated(app, world):
    phase = Enum("Phase", "PLAYING PAUSED")
    app.use(render, when=phase.PLAYING)
    app.insert(phase.PAUSED)
    world.spawn(sprite := Sprite("coin_spin.png", grid=(8, 1)), Animation(), Transform(100, 100))
    app.step(30)
    assert sprite.frame == 0
    assert shot(app).any()
