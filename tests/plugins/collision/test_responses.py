"""What a moving circle does at walls, on both variants."""

from math import cos, dist, hypot, radians, sin, sqrt

import pytest
from pytest import approx

from engine import App
from plugins.collision import Collider, Response, Wall, WallHit
from plugins.movement import Transform, Velocity

each_response = pytest.mark.parametrize("response", Response, ids=lambda each: each.name)


def near(*values):
    return approx(values, abs=1e-5)


@each_response
def test_no_small_fast_circle_crosses_a_thin_wall(arena, response):
    arena.wall(100, -50, 100, 50, 4)
    circles = [arena.circle((50 + 0.15 * n, 0), (15, 0), 3, response) for n in range(100)]
    arena.step(6)
    assert max(arena.place(circle)[0] for circle in circles) <= 95 + 1e-6


@each_response
@pytest.mark.parametrize("speed", [1e3, 1e9, 1e300])
@pytest.mark.parametrize("radius", [0, 5])
def test_no_speed_is_enough_to_cross_a_wall_of_no_width(arena, response, speed, radius):
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((0, 0), (speed, 0), radius, response)
    arena.step()
    assert arena.place(circle)[0] < 100


def test_a_circle_driven_at_a_wall_rests_against_its_surface(arena):
    arena.wall(100, -50, 100, 50, 4)
    circle = arena.circle((0, 0), radius=12)
    for _ in range(120):
        arena.aim(circle, (220 / 60, 0))
        arena.step()
    assert arena.place(circle) == near(86, 0)


@pytest.mark.parametrize("angle", [0, 90, 17, 225])
@pytest.mark.parametrize("origin", [0, 1e6])
def test_seams_do_not_slow_a_sliding_circle(arena, angle, origin):
    c, s = cos(radians(angle)), sin(radians(angle))

    def turned(x, y, origin=origin):
        return origin + x * c - y * s, origin + x * s + y * c

    arena.fence(*(turned(x, 10) for x in range(-32, 700, 32)))
    circle = arena.circle(turned(0, 0), turned(200 / 60, 1, origin=0))
    arena.step(180)
    assert dist(arena.place(circle), turned(600, 0)) < 1e-3


def test_a_circle_pushed_into_a_slope_slides_along_it(arena):
    arena.wall(-500, -500, 500, 500)
    circle = arena.circle((-10 * sqrt(2), 0), (3, 0))
    arena.step(20)
    assert arena.place(circle) == near(30 - 10 * sqrt(2), 30)


@pytest.mark.parametrize(
    ("response", "place", "move"),
    [
        (Response.SLIDE, (90, 40), (40, 40)),
        (Response.STOP, (90, 10), (40, 40)),
        (Response.BLOCK, (80, 0), (40, 40)),
        (Response.BOUNCE, (60, 40), (-40, 40)),
    ],
)
def test_each_response_to_a_wall_met_a_quarter_of_the_way(arena, response, place, move):
    wall = arena.wall(102, -100, 102, 100, 4)
    circle = arena.circle((80, 0), (40, 40), response=response)
    arena.step()
    assert (arena.place(circle), arena.move(circle)) == (near(*place), near(*move))
    assert arena.hits() == [WallHit(circle, wall, near(100, 10), near(-1, 0))]


@each_response
def test_a_move_that_ends_just_touching_is_made_whole(arena, response):
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((80, 0), (10, 0), response=response)
    arena.step()
    assert (arena.place(circle), arena.hits()) == ((90, 0), [])


@each_response
@pytest.mark.parametrize("move", [(-5, 0), (0, 5)], ids=["away", "along"])
def test_a_touching_circle_is_free_to_leave(arena, response, move):
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((90, 0), move, response=response)
    arena.step()
    assert (arena.place(circle), arena.hits()) == (near(90 + move[0], move[1]), [])


@each_response
def test_a_corridor_of_just_the_width_lets_a_circle_through(arena, response):
    for y in (-12, 12):
        arena.fence(*((x, y) for x in range(0, 321, 32)), width=4)
    circle = arena.circle((-40, 0), (7, 0), response=response)
    assert arena.collect(WallHit, 60) == []
    assert arena.place(circle) == near(380, 0)


@pytest.mark.parametrize("response", [Response.SLIDE, Response.BOUNCE])
def test_a_circle_aimed_aslant_goes_on_down_such_a_corridor(arena, response):
    for y in (-10, 10):
        arena.fence(*((x, y) for x in range(0, 321, 32)))
    circle = arena.circle((0, 0), (5, 3), response=response)
    arena.step(40)
    assert arena.place(circle) == near(200, 0)


def test_a_gap_a_little_too_narrow_stops_a_circle(arena):
    arena.wall(100, 9.99, 100, 50)
    arena.wall(100, -9.99, 100, -50)
    circle = arena.circle((0, 0), (50, 0))
    arena.step(10)
    assert arena.place(circle) == near(100 - sqrt(100 - 9.99**2), 0)


@pytest.mark.parametrize("half_angle", [0.5, 10, 45, 80])
def test_a_wedge_holds_a_circle_still_and_lets_it_out_again(arena, half_angle):
    c, s = cos(radians(half_angle)), sin(radians(half_angle))
    arena.fence((-3000 * c, 3000 * s), (0, 0), (-3000 * c, -3000 * s))
    circle = arena.circle((-10 / s - 60, 0.3), (25, 0.1))
    arena.step(200)
    assert dist(arena.place(circle), (-10 / s, 0)) < 1e-3
    arena.aim(circle, (-5, 0))
    arena.step()
    assert dist(arena.place(circle), (-10 / s - 5, 0)) < 1e-3


@pytest.mark.parametrize("ends", [(100, 0, 200, 0), (200, 0, 100, 0), (100, 0, 100, 0)])
def test_a_round_end_or_a_wall_of_no_length_is_met_as_a_disc(arena, ends):
    arena.wall(*ends, 4)
    circle = arena.circle((0, 6), (500, 0), 8, Response.STOP)
    arena.step()
    assert arena.place(circle) == near(92, 6)
    assert arena.hits()[0].normal == near(-0.8, 0.6)


def test_the_end_that_pymunks_own_query_misses_is_met(arena):
    arena.wall(0, 0, 100, 0)
    circle = arena.circle((-12.7, 0.2), (17.7, 2.1), response=Response.STOP)
    arena.step()
    assert hypot(*arena.place(circle)) == approx(10)


def test_a_sliding_circle_rounds_a_post(arena):
    arena.wall(100, 0, 100, 0, 10)
    circle = arena.circle((50, 2), (3, 0))
    arena.step(60)
    x, y = arena.place(circle)
    assert x > 150
    assert y == approx(15, abs=0.5)


def test_a_bounce_goes_to_and_fro_within_one_tick_and_tells_of_each(arena):
    right, left = arena.wall(60, -50, 60, 50), arena.wall(-60, -50, -60, 50)
    circle = arena.circle((0, 0), (420, 0), response=Response.BOUNCE)
    arena.step()
    assert (arena.place(circle), arena.move(circle)) == (near(20, 0), near(420, 0))
    assert [hit.wall for hit in arena.hits()] == [right, left, right, left]


def test_a_bounce_into_a_square_corner_comes_straight_back(arena):
    arena.fence((100, 0), (100, 100), (0, 100))
    circle = arena.circle((80, 80), (30, 30), response=Response.BOUNCE)
    arena.step()
    assert (arena.place(circle), arena.move(circle)) == (near(70, 70), near(-30, -30))


def test_a_seam_bounces_a_circle_once(arena):
    arena.fence((100, -50), (100, 0), (100, 50))
    circle = arena.circle((80, -10), (30, 30), response=Response.BOUNCE)
    arena.step()
    assert (arena.place(circle), len(arena.hits())) == (near(70, 20), 1)


def test_a_bouncing_circle_with_no_room_tells_of_each_wall_once(arena):
    corners = [(20 * cos(radians(turn)), 20 * sin(radians(turn))) for turn in (0, 120, 240, 0)]
    walls = arena.fence(*corners)
    circle = arena.circle((0, 0), (3, 1), response=Response.BOUNCE)
    arena.step()
    assert arena.place(circle) == near(0, 0)
    assert sorted(hit.wall for hit in arena.hits()) == walls


def test_colliders_pass_through_each_other(arena):
    a, b = arena.circle((0, 0), (5, 0)), arena.circle((50, 0), (-5, 0))
    arena.step(10)
    assert (arena.place(a), arena.place(b)) == (near(50, 0), near(0, 0))


@pytest.mark.parametrize("rate", [30, 60, 144, 1000])
def test_a_free_move_is_not_rounded_at_any_tick_rate(variant, rate):
    app, places = App(tick_rate=rate), [Transform(100), Transform(100)]
    app.use(variant)
    app.world.spawn(Wall(0, 5, 200, 5))
    for place, speed in zip(places, (30, -30), strict=True):
        app.world.spawn(place, Velocity(speed), Collider(5))
    app.step(rate)
    assert [place.x for place in places] == approx([130, 70])
