from math import cos, dist, pi, radians, sin

import pygame
import pytest
from pytest import approx

from engine import EngineError, Quit, Window, load
from games.missile import Missile
from games.missile.trail import Trail
from plugins.movement import Transform

RED, BLACK = (250, 0, 0), (0, 0, 0)


def aimed_at(x, y, **options):
    app = load("games/missile", **options)
    app.input.move_mouse(x, y)
    app.step(0)
    return app


def places(app):
    return [(at.x, at.y) for _, at in app.world.query(Missile, Transform)]


def brightness(picture, x, y):
    """Of the brightest pixel within two of a point."""
    return pygame.surfarray.array3d(picture)[x - 2 : x + 3, y - 2 : y + 3].sum(axis=2).max()


def test_one_missile_starts_at_100_600_in_a_black_window_with_no_cursor():
    app = aimed_at(400, 200)
    assert places(app) == [(100, 600)]
    assert not app.world.resource(Window).cursor
    picture = app.screenshot()
    assert (picture.size, picture.get_at((700, 100))[:3]) == ((800, 700), BLACK)


@pytest.mark.parametrize("collision", ["custom", "pymunk"])
@pytest.mark.parametrize(
    ("options", "flown"), [({}, 400), ({"speed": 200}, 100), ({"speed": 0}, 0)]
)
def test_it_flies_at_the_mouse_at_its_speed(options, flown, collision):
    app = aimed_at(400, 200, collision=collision, **options)  # along a 3-4-5 triangle
    app.step(30)
    assert places(app) == [approx((100 + 0.6 * flown, 600 - 0.8 * flown))]


def test_its_tip_rests_on_the_pointer_under_a_red_asterisk():
    app = aimed_at(500, 600)
    app.step(200)
    picture = app.screenshot()
    assert places(app) == [approx((500, 600))]
    assert picture.get_at((500, 600))[:3] == RED
    assert brightness(picture, 475, 600) > 600  # the white body, behind the nose
    assert brightness(picture, 518, 600) == 0


def test_the_turn_rate_limits_its_turn():
    app = aimed_at(100, 0, turn_rate=60)
    app.step(15)
    assert app.world.query(Missile, Transform).single()[1].angle == approx(-15)


def test_with_lead_it_heads_off_a_moving_pointer():
    app = aimed_at(700, 650, speed=400, lead=True)
    for tick in range(30):
        app.input.move_mouse(700, 650 - 4 * tick)
        app.step()
    _, at = app.world.query(Missile, Transform).single()
    assert at.angle < at.angle_to(*app.input.mouse) - 25


@pytest.mark.parametrize("options", [{}, {"turn_rate": 240}, {"lead": True}])
def test_slices_of_a_millisecond_give_the_same_flight(options):
    def flight(tick_rate):
        app, seen = aimed_at(0, 0, tick_rate=tick_rate, **options), []
        for tick in range(round(0.6 * tick_rate)):
            turn = pi * tick / tick_rate / 2
            app.input.move_mouse(500 + 250 * sin(turn), 300 - 250 * cos(turn))
            app.step()
            if (tick + 1) % (tick_rate // 10) == 0:
                seen += places(app)
        return seen

    gaps = [dist(*pair) for pair in zip(flight(60), flight(1000), strict=True)]
    assert len(gaps) == 6
    assert max(gaps) < 800 / 60


@pytest.mark.parametrize("tick_rate", [60, 1000])
def test_the_trail_shows_the_curve_flown_and_fades_away(tick_rate):
    # At its limit the missile flies a circle of speed / turn rate, here round (100, 400).
    app = aimed_at(100, 400, speed=200 * radians(120), turn_rate=120, tick_rate=tick_rate)
    app.step(tick_rate)
    picture = app.screenshot()
    along = [
        brightness(picture, round(98 + 200 * sin(radians(a))), round(400 + 200 * cos(radians(a))))
        for a in (10, 50, 90)
    ]
    assert 0 < along[0] < along[1] < along[2]
    assert len(app.world.query(Trail).single().marks) == approx(60, abs=2)


def test_the_trail_is_gone_once_the_missile_has_rested():
    app = aimed_at(500, 600)
    app.step(40)
    assert brightness(app.screenshot(), 300, 600) > 0
    app.step(120)
    assert brightness(app.screenshot(), 300, 600) == 0


def test_a_swarm_gathers_on_the_pointer_and_a_click_scatters_it():
    app = aimed_at(400, 300, count=40)
    assert len(set(places(app))) == 40
    app.step(90)
    assert places(app) == [approx((400, 300))] * 40
    app.input.press("mouse_left")
    app.step()
    assert sum(dist(place, (400, 300)) > 50 for place in places(app)) > 30


def test_a_swarm_strings_out_when_the_pointer_moves():
    app = aimed_at(50, 300, count=40)
    app.step(120)
    app.input.move_mouse(750, 300)
    app.step(30)
    flown = sorted(x - 50 for x, _ in places(app))
    assert 240 <= flown[0] < 280
    assert flown[-1] == approx(400)


def test_escape_quits():
    app = aimed_at(0, 0)
    app.input.press("escape")
    app.step()
    assert app.world.events(Quit)


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"speed": -1}, "--speed"),
        ({"speed": "nan"}, "--speed"),
        ({"turn_rate": "inf"}, "--turn-rate"),
        ({"count": 0}, "--count"),
        ({"count": 10**9}, "--count"),
        ({"count": 101, "survive": True}, "--count"),
        ({"collision": "box2d"}, "--collision"),
    ],
)
def test_an_impossible_option_is_refused_by_its_flag(options, flag):
    with pytest.raises(EngineError, match=f"{flag} cannot be"):
        load("games/missile", **options)
