from enum import Enum

import pytest
from pytest import approx

from engine import Stage
from plugins import homing, movement
from plugins.homing import Arrived, Homing, announce_arrivals
from plugins.movement import Transform, Velocity
from tests.plugins.homing.chase import Chase


def test_arrival_runs_alone(world):
    target = world.spawn(Transform(3, 4))
    near = world.spawn(Homing(target, 600, hit_radius=5), Transform(), Velocity())
    world.spawn(Homing(target, 600, hit_radius=4.9), Transform(), Velocity())
    world.run(announce_arrivals)
    assert world.events(Arrived) == [Arrived(near, target)]


@pytest.mark.parametrize(("distance", "tick"), [(95, 10), (100, 10), (100.01, 11), (0.001, 1)])
def test_a_missile_lands_exactly_on_its_target_and_rests_there(distance, tick):
    chase = Chase(Transform(0.6 * distance, 0.8 * distance), speed=600)
    assert chase.arrivals(tick) == [tick]
    landed = chase.position
    assert landed == approx((chase.goal.x, chase.goal.y), abs=1e-9)
    for _ in range(20):
        assert chase.arrivals(1) == []
        assert chase.position == approx(landed, abs=1e-9)
        assert chase.at.angle == approx(53.130102)
    assert (chase.velocity.x, chase.velocity.y) == (0, 0)


@pytest.mark.parametrize("speed", [0, 600])
def test_a_missile_spawned_on_its_target_arrives_at_once_and_keeps_its_angle(speed):
    chase = Chase(Transform(7, 7), start=(7, 7, 33), speed=speed, turn_rate=90, lead=True)
    assert chase.arrivals(5) == [1]
    assert (*chase.position, chase.at.angle) == (7, 7, 33)


def test_hit_radius_brings_the_arrival_forward_and_the_missile_stays_inside_it():
    chase = Chase(Transform(100, 0), speed=600, hit_radius=25)
    assert chase.arrivals(8) == [8]
    for _ in range(10):
        assert 75 <= chase.at.x <= 100
        assert chase.arrivals(1) == []


def test_a_missile_at_its_turn_limit_does_not_fly_past_a_target_within_reach():
    chase = Chase(Transform(0, 8), speed=600, turn_rate=60)
    assert chase.arrivals(1) == [1]
    assert (*chase.position, chase.at.angle) == approx((0, 8, 1))


@pytest.mark.parametrize("turn_rate", [None, 720])
@pytest.mark.parametrize("course", [(540, 0), (0, 300), (-300, 100)])
def test_a_missile_stays_with_a_target_that_moves_by_velocity(course, turn_rate):
    chase = Chase(Transform(50, 0), Velocity(*course), speed=600, turn_rate=turn_rate)
    assert len(chase.arrivals(70)) == 1
    for _ in range(20):
        chase.world.get(chase.target, Velocity).x *= -1
        assert chase.arrivals(1) == []
        assert chase.gap < 1e-9


@pytest.mark.parametrize("stage", [Stage.INPUT, Stage.UPDATE, Stage.MOVE, Stage.COLLIDE])
def test_a_missile_stays_with_a_target_whose_transform_is_written(stage):
    chase = Chase(Transform(30, 0), speed=600)

    def slide() -> None:
        chase.goal.x += 9

    chase.app.add(stage, slide)
    assert len(chase.arrivals(60)) == 1
    assert chase.gap < 1e-9


def test_a_missile_stays_with_another_missile():
    chase = Chase(Transform(40, 0), speed=600)
    chase.world.add(chase.target, Homing(chase.world.spawn(Transform(40, 400)), 300))
    assert len(chase.arrivals(20)) == 1
    for _ in range(80):
        assert chase.arrivals(1) == []
        assert chase.gap < 1e-9
    assert chase.position == approx((40, 400))


@pytest.mark.parametrize("distance", [4, 100, 105, 112, 119])
def test_two_missiles_that_chase_each_other_meet_and_rest(distance):
    chase = Chase(Transform(distance, 0), speed=600)
    chase.world.add(chase.target, Homing(chase.missile, 600))
    assert len(chase.arrivals(10)) == 1
    assert chase.arrivals(60) == []
    assert chase.gap < 1e-9
    assert chase.at.x == approx(distance / 2, abs=10)


@pytest.mark.parametrize("start", range(100, 150, 7))
def test_a_fast_target_cannot_pass_through_a_missile_between_two_ticks(start):
    chase = Chase(Transform(start, 0), Velocity(-3000, 0), speed=60)
    assert chase.arrivals(10) == [start // 51 + 1]


def test_a_fast_target_that_passes_wide_is_not_reached():
    chase = Chase(Transform(120, 20), Velocity(-3000, 0), speed=60, hit_radius=10)
    assert chase.arrivals(10) == []


@pytest.mark.parametrize(("jump", "again"), [(14.9, []), (15.1, [2]), (100, [10])])
def test_arrived_is_sent_again_only_after_parting_by_more_than_reach_and_radius(jump, again):
    chase = Chase(Transform(), speed=600, hit_radius=5)
    assert chase.arrivals(3) == [1]
    chase.goal.x += jump
    assert chase.arrivals(20) == again


def test_a_new_target_is_a_new_arrival_even_at_the_same_spot():
    chase = Chase(Transform(), speed=600)
    chase.app.step(2)
    chase.homing.target = other = chase.world.spawn(Transform())
    chase.app.step()
    assert chase.world.events(Arrived) == [Arrived(chase.missile, other)]
    chase.homing.target = chase.world.spawn(Transform(0, 30))
    assert chase.arrivals(9) == [3]


def test_a_target_despawned_in_the_tick_of_arrival_is_not_arrived_at():
    chase = Chase(Transform(5, 0), speed=600)

    def vanish() -> None:
        chase.world.despawn(chase.target)

    chase.app.add(Stage.COLLIDE, vanish)
    assert chase.arrivals(3) == []


def test_a_missile_in_a_reused_row_has_its_own_arrival():
    chase = Chase(Transform(), speed=600)
    chase.app.step()
    chase.world.despawn(chase.missile)
    chase.missile = chase.world.spawn(Homing(chase.target, 600), Transform())
    assert chase.arrivals(3) == [1]


def test_a_paused_missile_neither_moves_nor_arrives():
    phase = Enum("Phase", "PLAYING PAUSED")
    chase = Chase(Transform(5, 0), speed=600)
    chase.app.use(movement, homing, when=phase.PLAYING)
    chase.app.insert(phase.PAUSED)
    assert (chase.arrivals(5), chase.position) == ([], (0, 0))
    chase.app.insert(phase.PLAYING)
    assert chase.arrivals(5) == [1]


def test_a_target_that_jumps_over_a_missile_is_not_reached():
    chase = Chase(Transform(400, 0), Velocity(60, 0), speed=60)

    def wrap_round() -> None:
        chase.goal.x = -400

    chase.app.add(Stage.COLLIDE, wrap_round)
    assert chase.arrivals(3) == []
