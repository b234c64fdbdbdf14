"""Slopes, steps, seams and one-way walls."""

from math import hypot
from random import Random

import pytest
from pytest import approx

from plugins.character import Jumped, Landed
from plugins.collision import Collider, Touch
from plugins.movement import Transform
from tests.plugins.character.level import Level, rates, rise

shapes = pytest.mark.parametrize("radius", [0, 8], ids=["box", "circle"])


@shapes
@pytest.mark.parametrize("degrees", [20, 49, -50])
@rates
def test_it_does_not_creep_on_a_slope(level, degrees, radius):
    level.walls((-100, rise(degrees, 100)), (100, -rise(degrees, 100)))
    level.spawn(feet=-20, radius=radius)
    y = level.at.y
    assert level.play(0.3, Landed) == []
    assert (level.at.x, level.at.y) == approx((0, y), abs=1e-10)
    assert (level.by.x, level.by.y) == (0, 0)


def test_it_does_not_creep_in_a_whole_minute():
    level = Level()
    level.checking = False
    level.walls((-100, rise(49, 100)), (100, -rise(49, 100)))
    level.spawn(feet=-20)
    y = level.at.y
    level.play(60)
    assert (level.at.x, level.at.y, level.by.y) == approx((0, y, 0), abs=1e-9)


@shapes
@rates
def test_it_keeps_its_speed_and_the_ground_down_a_slope_and_up(level, radius):
    level.walls(*[(x, rise(40, x)) for x in range(-48, 480, 16)])
    hero = level.spawn(feet=-20, radius=radius, speed=350)
    for hero.move, end in ((1, 350), (-1, 0)):
        assert all(hero.on_ground and not level.world.events(Landed) for _ in level.ticks(1))
        assert level.at.x == approx(end, abs=1e-6)


@shapes
@pytest.mark.parametrize("width", [0, 6])
def test_it_keeps_its_speed_and_the_ground_over_peaks_and_valleys(level, radius, width):
    rng, points = Random(1), [(-50, 0), (20, 0)]
    while points[-1][0] < 700:
        (x, y), run = points[-1], rng.uniform(3, 50)
        points.append((x + run, y + rise(rng.choice([-45, -30, 0, 30, 45]), run)))
    level.walls(*points, width=width)
    hero = level.spawn(feet=-5, radius=radius, speed=600, move=0)
    hero.move = 1
    assert all(hero.on_ground and not hero.on_wall for _ in level.ticks(1))
    assert level.at.x == approx(600, abs=1e-6)


@pytest.mark.parametrize("piece", [500, 2])
@rates
def test_it_cannot_climb_a_steep_slope_by_walking_or_jumping(level, piece):
    floor = level.floor()
    level.walls(*[(30 + x, -rise(55, x)) for x in range(0, 501, piece)])
    hero = level.spawn()
    hero.move = 1
    for _ in range(2):
        hero.jump = True
        for tick in level.ticks(1):
            hero.jump = tick < level.rate / 2
            assert hero.ground in (None, floor) and level.feet > -64.01
    assert (level.at.x, level.feet, hero.on_wall) == (approx(25, abs=1e-3), approx(0), True)


@shapes
@pytest.mark.parametrize("move", [0.05, -1])
@pytest.mark.parametrize("ledge", [6, 7])
@rates
def test_it_walks_up_a_ledge_of_its_step_and_no_more_at_any_speed(level, ledge, move, radius):
    level.floor()
    block = level.block(8 if move > 0 else -508, -ledge, 500, ledge)
    hero = level.spawn(step=6, radius=radius)
    hero.move = move
    assert all(hero.on_ground for _ in level.ticks(1 if abs(move) < 1 else 0.2))
    if ledge == 6:
        assert (level.feet, hero.ground, hero.on_wall) == (approx(-6), block, False)
        assert abs(level.at.x) == approx(10 if abs(move) < 1 else 40, abs=0.5)
    else:
        assert (level.feet, hero.on_wall, level.by.x) == (approx(0), True, 0)


def test_it_climbs_several_stairs_in_one_tick_and_comes_down_them_on_the_ground(level):
    level.floor()
    for stair in range(10):
        level.block(10 + 4 * stair, -4 * (stair + 1), 500, 4)
    hero = level.spawn(speed=400)
    for hero.move, end in ((1, (100, -40)), (-1, (0, 0))):
        assert all(hero.on_ground for _ in level.ticks(0.25))
        assert (level.at.x, level.feet) == approx(end)


def test_it_does_not_step_into_a_gap_lower_than_itself(level):
    level.floor()
    level.block(10, -3, 100, 3)
    level.block(10, -40, 100, 20)
    level.spawn().move = 1
    level.play(0.2)
    assert (level.at.x, level.feet, level.hero.on_wall) == (approx(5), approx(0), True)


def test_it_walks_down_a_tunnel_that_only_just_fits_at_full_speed(level):
    level.walls((-100, -50), (400, 200))
    level.walls((-100, -73.2), (400, 176.8))
    level.spawn(feet=-2.6).move = 1
    level.play(0.5)
    assert level.at.x == approx(100)


@shapes
@rates
def test_it_does_not_catch_on_the_seams_of_a_column(level, radius):
    level.floor()
    for row in range(1, 7):
        level.block(radius or 5, -24 * row, 24, 24)
    hero = level.spawn(jump_height=80, radius=radius)
    hero.move, hero.jump, heights = 1, True, []
    for _ in level.ticks(0.8):
        heights.append(-level.feet)
        assert hero.on_wall and not hero.on_ceiling
        assert not hero.on_ground or level.feet == approx(0)
    assert max(heights) == approx(80, abs=0.2)
    assert (level.at.x, level.feet, hero.on_ground) == (approx(0), approx(0), True)


def test_it_does_not_catch_on_the_seams_of_a_floor(level):
    for column in range(-1, 12):
        level.block(5 + 10 * column, 0, 10, 10)
    level.spawn(step=0).move = 1
    assert all(level.hero.on_ground and not level.hero.on_wall for _ in level.ticks(0.5))
    assert level.at.x == approx(100)


@shapes
@rates
def test_a_jump_that_peaks_inside_a_one_way_wall_falls_back(level, radius):
    floor = level.floor()
    (ledge,) = level.walls((-50, -53), (50, -53), one_way=True)
    hero = level.spawn(jump_height=50, radius=radius)
    assert (level.leap(), hero.ground) == (approx(50, abs=0.2), floor)
    hero.jump_height = 54
    assert (level.leap(), hero.ground, level.feet) == (approx(54, abs=0.2), ledge, approx(-53))


@rates
def test_it_lands_on_the_very_end_of_a_one_way_wall_time_after_time(level):
    (ledge,) = level.walls((4.75, 0), (100, 0), one_way=True)
    hero = level.spawn(jump_height=4)
    for _ in range(20):
        assert (level.leap(), hero.ground, level.at.x) == (approx(4, abs=0.2), ledge, 0)


@shapes
def test_one_tick_of_drop_falls_through_one_ledge_and_no_floor(level, radius):
    floor = level.floor()
    lower = level.block(-50, -40, 100, 8, one_way=True)
    level.walls((-50, -80), (50, -80), one_way=True)
    hero = level.spawn(feet=-80, radius=radius)
    for ground in (lower, floor, floor):
        hero.drop = True
        level.step()
        hero.drop = False
        level.until(lambda: hero.on_ground)
        assert hero.ground == ground


def test_it_walks_up_a_one_way_slope_from_its_front_and_through_it_from_behind(level):
    level.floor()
    level.walls((20, 0), (220, -100), one_way=True)
    level.spawn().move = 1
    level.play(0.5)
    assert (level.at.x, level.feet) == approx((100, -42.5))
    level.at.x, level.at.y, level.hero.move = 100, -9, -1
    level.play(0.5)
    assert (level.at.x, level.feet) == approx((0, 0), abs=1e-6)


def test_wedged_between_two_steep_slopes_it_can_jump_out(level):
    level.walls((-50, -150), (0, 0), (50, -150))
    hero = level.spawn(feet=-30, settle=False)
    level.play(0.5)
    assert (level.feet, level.by.y, hero.on_ground) == (approx(-15), 0, False)
    hero.jump = True
    assert len(level.play(0.1, Jumped)) == 1 and level.feet < -40


def test_it_touches_what_lies_along_its_path(level):
    level.walls((-50, 0), (20, 0), (70, -40), (120, 0), (5000, 0))
    level.spawn(speed=150 * level.rate)
    level.world.get(level.entity, Collider).touches = "coin"
    coin = level.world.spawn(Transform(50, -35), Collider(1, layer="coin"))
    level.hero.move = 1
    level.step()
    assert (level.world.events(Touch), level.feet) == ([Touch(level.entity, coin)], approx(0))


@shapes
@pytest.mark.parametrize("seed", range(2))
def test_random_play_never_leaves_a_jagged_cave(seed, radius):
    rng, level = Random(seed), Level()
    floor = [(x, rng.uniform(0, 40)) for x in range(-150, 151, 25)]
    roof = [(x, rng.uniform(-90, -25)) for x in range(150, -151, -25)]
    level.walls(*floor, *roof, floor[0], width=2 * seed)
    hero = level.spawn(feet=-3, radius=radius, settle=False)
    for tick in level.ticks(4):
        if tick % 6 == 0:
            hero.move, hero.jump = rng.uniform(-1, 1), rng.random() < 0.5
            hero.speed = rng.choice([50, 400, 1e5])
        assert hypot(level.at.x, level.at.y) < 175
