"""Characters on and under moving solids."""

from cmath import rect
from math import radians

import pytest
from pytest import approx

from plugins.character import Landed
from plugins.collision import Crushed, Solid, Wall
from plugins.movement import Transform, Velocity
from tests.plugins.character.level import rates

shapes = pytest.mark.parametrize("radius", [0, 8], ids=["box", "circle"])


@shapes
@pytest.mark.parametrize("one_way", [True, False])
@rates
def test_its_feet_stay_on_a_lift(level, one_way, radius):
    lift = level.block(-30, 0, 60, 8, one_way=one_way)
    hero = level.spawn(radius=radius)
    for level.world.get(lift, Velocity).y in (-250, 1000, -100_000):
        for _ in level.ticks(0.5):
            assert level.feet == approx(level.world.get(lift, Transform).y - 4, abs=1e-6)
            assert hero.ground == lift and not level.world.events(Landed)


def test_it_rides_a_one_way_wall_that_is_moved(level):
    wall = level.world.get(level.walls((-30, 0), (30, 0), one_way=True)[0], Wall)
    level.spawn()
    for _ in range(10):
        wall.x1, wall.x2, wall.y1, wall.y2 = wall.x1 + 7, wall.x2 + 7, wall.y1 - 30, wall.y2 - 30
        level.step()
    assert (level.at.x, level.feet) == approx((70, -300))


@shapes
@rates
def test_astride_two_solids_it_is_carried_once(level, radius):
    level.block(-40, 0, 40, 10, (75, -40))
    level.block(0, 0, 40, 10, (75, -40))
    level.spawn(radius=radius, settle=False)
    level.play(2)
    assert (level.at.x, level.feet) == approx((150, -80))


def test_its_own_speed_adds_to_that_of_the_platform(level):
    level.block(-200, 0, 400, 10, (60, 30))
    level.spawn(settle=False, move=-1)
    level.play(0.5)
    assert (level.at.x, level.feet) == approx((-70, 15))


def test_a_wall_scrapes_it_off_a_platform_and_a_floor_takes_it_off_a_lift(level):
    floor = level.walls((-100, 50), (100, 50))[0]
    level.walls((20, -100), (20, 50))
    level.block(-200, 0, 400, 10, (100, 100))
    level.spawn(settle=False)
    assert level.play(1, Crushed) == []
    assert (level.at.x, level.feet, level.hero.ground) == (approx(15), approx(50), floor)


@shapes
@pytest.mark.parametrize("one_way", [True, False])
def test_it_turns_with_a_seesaw(level, one_way, radius):
    plank = Solid([(-100, 0), (100, 0), (100, 6), (-100, 6)], one_way=one_way)
    level.world.spawn(Transform(), Velocity(spin=-60), plank)
    level.spawn(50, radius=radius, settle=False)
    assert all(level.hero.on_ground for _ in level.ticks(0.5))
    assert level.at.x == approx(rect(50, radians(30)).real, abs=1.5)


@shapes
@pytest.mark.parametrize("one_way", [True, False], ids=["ledge", "floor"])
@rates
def test_a_solid_that_comes_down_crushes_it_and_leaves_it_above_the_floor(level, one_way, radius):
    level.walls((-500, 0), (500, 0), one_way=one_way)
    level.spawn(radius=radius)
    press = level.world.get(level.block(-50, -70, 100, 40, (0, 80)), Transform)
    for _ in level.ticks(1.2):
        gap, height = -(press.y + 20), 2 * level.half_height
        if gap > height / 2:
            crushed = [Crushed(level.entity)] if gap < height - 1e-5 else []
            assert level.world.events(Crushed) == crushed
        assert level.feet < 1e-5


def test_a_lift_crushes_it_against_the_ceiling(level):
    level.walls((-500, -40), (500, -40))
    level.block(-50, 0, 100, 40, (0, -100))
    level.spawn(settle=False)
    assert level.play(0.2, Crushed) == []
    assert set(level.play(0.1, Crushed)) == {Crushed(level.entity)}
    assert level.at.y == approx(-31)


def test_a_solid_pushes_it_up_a_ramp_without_crushing_it(level):
    level.walls((-100, 0), (20, 0), (420, -200))
    level.spawn()
    level.block(-45, -300, 40, 300, (200, 0))
    assert level.play(0.5, Crushed) == []
    assert (level.at.x, level.feet) == approx((100, -42.5))


def test_it_drops_through_a_rising_one_way_lift(level):
    level.block(-30, 0, 60, 8, (0, -50), one_way=True)
    level.spawn().drop = True
    level.play(0.2)
    assert level.feet > 10


@rates
def test_a_brief_drop_takes_it_through_a_sinking_one_way_lift(level):
    lift = level.world.get(level.block(-30, 0, 60, 8, (0, 150), one_way=True), Transform)
    level.spawn().drop = True
    level.play(0.1)
    level.hero.drop = False
    assert level.play(0.3, Landed) == [] and level.feet > lift.y + 50


def test_rounding_in_a_carry_does_not_take_it_off_the_ground(level):
    plank = level.block(-100, 0, 200, 10)
    level.spawn(50)
    level.world.add(plank, Velocity(spin=60))  # its centre passes y = 0, where floats are dense
    assert all(level.hero.on_ground for _ in level.ticks(0.5))


def test_a_character_can_be_a_solid_for_others(level):
    level.floor()
    carrier = level.spawn()
    level.world.add(level.entity, Solid.box(10, 18))
    below = level.entity
    rider = level.spawn(feet=-30)
    carrier.move = 0.5
    level.play(0.5)
    assert (rider.ground, level.at.x, level.feet) == (below, approx(50), approx(-18))
