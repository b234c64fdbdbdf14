from math import cos, hypot, inf, nan, radians, sin, sqrt
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine import App, EngineError, Stage
from plugins import homing
from plugins.homing import Arrived, Homing, steer_towards_targets
from plugins.movement import Transform, Velocity
from tests.plugins.homing.chase import Chase


def between(first, second):
    """The turn from one angle to another, from -180 to 180."""
    return (second - first + 180) % 360 - 180


def test_steering_runs_alone_and_writes_velocity_not_position(world):
    missile = world.spawn(Homing(world.spawn(Transform(30, 40)), 100), Transform(), Velocity())
    world.run(steer_towards_targets)
    velocity, at = world.get(missile, Velocity), world.get(missile, Transform)
    assert (velocity.x, velocity.y) == approx((60, 80))
    assert (at.x, at.y, at.angle) == approx((0, 0, 53.130102))


@pytest.mark.parametrize(
    ("x", "y", "angle"), [(1, 0, 0), (0, 1, 90), (-1, 0, 180), (0, -1, -90), (-1, -1, -135)]
)
def test_a_missile_heads_straight_for_its_target_in_every_quadrant(x, y, angle):
    chase = Chase(Transform(500 * x, 500 * y), speed=120)
    chase.app.step(30)
    assert chase.position == approx((60 * x / hypot(x, y), 60 * y / hypot(x, y)))
    assert chase.at.angle == approx(angle)


def test_pure_pursuit_aims_at_where_the_target_is_not_where_it_is_going():
    chase = Chase(Transform(100, 0), Velocity(0, 50), speed=60)
    chase.app.step()
    assert chase.position == approx((1, 0))


@pytest.mark.parametrize("tick_rate", [60, 1000])
@pytest.mark.parametrize("a", [0, 45, 90, 135, 180])
@pytest.mark.parametrize(("u", "v", "d"), [(800, 0, 333), (800, 300, 400), (300, 200, 90)])
def test_capture_time_is_within_two_ticks_of_the_closed_form(tick_rate, a, u, v, d):
    course = Velocity(v * cos(radians(a)), v * sin(radians(a)))
    chase = Chase(Transform(d, 0), course, speed=u, tick_rate=tick_rate)
    ticks = d * (u + v * cos(radians(a))) / (u * u - v * v) * tick_rate
    assert chase.arrivals(int(ticks) + 10) == [approx(ticks, abs=2)]


@pytest.mark.parametrize("tick_rate", [60, 1000])
def test_aiming_once_a_tick_costs_up_to_three_ticks_on_a_target_nearly_as_fast(tick_rate):
    u, v, d, a = 500, 400, 90, radians(135)
    chase = Chase(Transform(d, 0), Velocity(v * cos(a), v * sin(a)), speed=u, tick_rate=tick_rate)
    ticks = d * (u + v * cos(a)) / (u * u - v * v) * tick_rate
    assert chase.arrivals(int(ticks) + 10) == [approx(ticks, abs=3)]


@pytest.mark.parametrize(
    ("start", "bearing", "after"),
    [
        (0, 90, 3),
        (0, -90, -3),
        (170, -170, 173),
        (-170, 170, -173),
        (179, -90, -178),
        (710, 20, -7),
    ],
)
def test_a_limited_turn_goes_the_short_way_round(start, bearing, after):
    target = Transform(900 * cos(radians(bearing)), 900 * sin(radians(bearing)))
    chase = Chase(target, start=(0, 0, start), speed=60, turn_rate=180)
    chase.app.step()
    assert chase.at.angle == approx(after)
    assert chase.position == approx((cos(radians(after)), sin(radians(after))))


def test_a_missile_at_its_turn_limit_flies_a_circle_of_speed_over_turn_rate():
    radius = 100 / radians(90)
    chase = Chase(Transform(0, radius), speed=100, turn_rate=90, tick_rate=250)
    for _ in range(10):
        assert chase.arrivals(100) == []
        assert chase.gap == approx(radius, abs=0.5)


def test_a_turn_rate_of_zero_never_turns():
    chase = Chase(Transform(0, 500), speed=60, turn_rate=0)
    chase.app.step(60)
    assert (*chase.position, chase.at.angle) == approx((60, 0, 0))


def test_an_angle_written_by_the_game_is_the_new_heading():
    chase = Chase(Transform(900, 0), speed=60, turn_rate=60)
    chase.app.step(5)
    chase.at.angle = 91
    chase.app.step()
    assert (chase.velocity.x, chase.velocity.y, chase.at.angle) == approx((0, 60, 90))


point = st.floats(-60, 60)


@given(point, point, point, point, st.floats(0, 900), st.floats(0, 20_000), st.booleans())
def test_no_flight_breaks_its_speed_or_turn_limit(x, y, vx, vy, speed, turn_rate, lead):
    chase = Chase(Transform(x, y), Velocity(vx, vy), speed=speed, turn_rate=turn_rate, lead=lead)
    for _ in range(15):
        (old_x, old_y), old_angle = chase.position, chase.at.angle
        chase.app.step()
        assert hypot(chase.at.x - old_x, chase.at.y - old_y) <= speed / 60 + 1e-6
        assert abs(between(old_angle, chase.at.angle)) <= turn_rate / 60 + 1e-5


def test_the_angle_still_matches_the_velocity_after_a_long_twisting_flight():
    chase = Chase(Transform(), speed=100, turn_rate=200)
    dice = Random(1)
    for _ in range(50):
        chase.goal.x, chase.goal.y = dice.uniform(-9e3, 9e3), dice.uniform(-9e3, 9e3)
        chase.app.step(60)
    heading = radians(chase.at.angle)
    expected = 100 * cos(heading), 100 * sin(heading)
    assert (chase.velocity.x, chase.velocity.y) == approx(expected, abs=1e-8)


def test_lead_flies_straight_to_the_intercept_point():
    # A 3-4-5 triangle: in one second the target goes 300 px and the missile 500.
    chase = Chase(Transform(400, 0), Velocity(0, 300), speed=500, lead=True)
    chase.app.step(30)
    assert chase.position == approx((200, 150))
    assert chase.arrivals(40) == [30]


def test_lead_learns_the_motion_of_a_target_that_has_no_velocity():
    chase = Chase(Transform(1200, 0), speed=500, lead=True)

    def slide() -> None:
        chase.goal.y += 5

    chase.app.add(Stage.UPDATE, slide)
    # Straight to the intercept takes 180 ticks, and pure pursuit 225.
    assert chase.arrivals(230) == [approx(180, abs=4)]


def test_lead_takes_no_jump_of_the_target_for_motion():
    chase = Chase(Transform(400, 300), speed=60, lead=True)
    chase.app.step()
    chase.goal.x, chase.goal.y = 900, chase.at.y
    for _ in range(40):
        chase.app.step()
        assert chase.at.angle == approx(0)


@pytest.mark.parametrize("course", [(0, 200), (200, 0)])
def test_lead_falls_back_on_pursuit_when_the_target_cannot_be_caught(course):
    chase = Chase(Transform(100, 0), Velocity(*course), speed=60, lead=True)
    chase.app.step()
    assert chase.position == approx((1, 0))


def test_lead_catches_a_faster_target_that_comes_its_way():
    chase = Chase(Transform(400, 0), Velocity(-300, 60), speed=100, lead=True)
    # Meeting at time t means |(400 - 300 t, 60 t)| = 100 t.
    seconds = (240_000 - sqrt(240_000**2 - 4 * 83_600 * 160_000)) / (2 * 83_600)
    assert chase.arrivals(90) == [approx(seconds * 60, abs=1)]


@pytest.mark.parametrize("turn_rate", [None, 90])
def test_a_missile_flies_on_straight_when_its_target_is_despawned(turn_rate):
    chase = Chase(Transform(0, 500), start=(0, 0, 90), speed=60, turn_rate=turn_rate)
    chase.app.step(10)
    chase.world.despawn(chase.target)
    chase.world.spawn(Transform(20, 20))  # takes the target's row
    assert chase.arrivals(600) == []
    assert (*chase.position, chase.at.angle) == approx((0, 610, 90))


def test_a_missile_resting_on_its_target_flies_on_when_that_is_despawned():
    chase = Chase(Transform(5, 0), speed=60)
    chase.app.step(10)
    chase.world.despawn(chase.target)
    chase.app.step(10)
    assert chase.position == approx((15, 0))


def test_a_missile_launched_at_a_dead_target_flies_along_its_angle():
    chase = Chase(Transform(500, 0), start=(0, 0, 90), speed=60)
    chase.world.despawn(chase.target)
    chase.app.step(10)
    assert chase.position == approx((0, 10))


def test_a_target_that_loses_its_transform_is_followed_again_when_it_has_one():
    chase = Chase(Transform(500, 0), speed=60)
    chase.app.step()
    chase.world.remove(chase.target, Transform)
    chase.app.step(9)
    chase.world.add(chase.target, Transform(10, 500))
    chase.app.step(10)
    assert chase.position == approx((10, 10))


def test_a_missile_of_no_speed_stays_put_and_faces_its_target():
    chase = Chase(Transform(0, 50), speed=0, lead=True)
    assert chase.arrivals(5) == []
    assert (*chase.position, chase.at.angle) == approx((0, 0, 90))


def test_a_missile_without_a_velocity_is_given_one(app):
    app.use(homing)
    missile = app.world.spawn(Homing(app.world.spawn(Transform(50, 0)), 60), Transform())
    app.step()
    assert app.world.get(missile, Transform).x == approx(1)


def test_a_missile_without_a_transform_is_refused(world):
    world.spawn(Homing(world.spawn(Transform()), 60))
    with pytest.raises(EngineError, match="entity 2 has a Homing but no Transform"):
        world.run(steer_towards_targets)


def test_a_target_without_a_transform_is_refused(world):
    world.spawn(Homing(world.spawn(Velocity()), 60), Transform())
    with pytest.raises(
        EngineError, match="entity 1 is the target of a Homing but has no Transform"
    ):
        world.run(steer_towards_targets)


@pytest.mark.parametrize("target", [Transform(), (10, 20), None])
def test_a_target_that_is_no_entity_is_refused(target):
    with pytest.raises(EngineError, match="is not an entity"):
        Homing(target, 60)


@pytest.mark.parametrize(
    ("name", "value"),
    [("speed", -1), ("speed", nan), ("speed", inf), ("turn_rate", -1), ("hit_radius", -1)],
)
def test_an_impossible_setting_is_refused_whether_given_or_written_later(name, value):
    with pytest.raises(EngineError, match=f"Homing.{name} is"):
        Homing(1, **{"speed": 60, name: value})
    chase = Chase(Transform(50, 0), speed=60)
    setattr(chase.homing, name, value)
    with pytest.raises(EngineError, match=f"Homing.{name} is"):
        chase.app.step()


def test_each_of_many_missiles_keeps_its_own_target_while_others_come_and_go(app):
    app.use(homing)
    world, pairs = app.world, {}
    for lane in range(400):  # more than the columns hold at first
        target = world.spawn(Transform(900, lane))
        pairs[lane] = target, world.spawn(Homing(target, 60), Transform(0, lane))
        if lane % 10 == 9:
            app.step()
            for gone in range(lane - 9, lane - 1):
                for entity in pairs.pop(gone):
                    world.despawn(entity)
            for _ in range(20):
                world.spawn(Transform(-5, -5))
    for lane, (_, missile) in pairs.items():
        at = world.get(missile, Transform)
        assert (at.x, at.y) == approx((40 - lane // 10, lane))


def brawl():
    """The state and events of a scene with every kind of missile and target."""
    app, dice, events = App(), Random(3), []
    app.use(homing)
    span = lambda: dice.uniform(-150, 150)  # noqa: E731
    things = [app.world.spawn(Transform(span(), span()), Velocity(span(), 0)) for _ in range(3)]
    things += [app.world.spawn(Transform(span(), span())) for _ in range(3)]
    for _ in range(40):
        limits = dice.choice([None, 200, 4000]), dice.choice([0, 9])
        lead = dice.random() < 0.5
        chase = Homing(dice.choice(things), dice.uniform(0, 400), *limits, lead=lead)
        things.append(app.world.spawn(chase, Transform(span(), span(), span())))
    for tick in range(90):
        app.world.get(things[3], Transform).x += 2
        if tick == 40:
            app.world.despawn(things[4])
        app.step()
        events += app.world.events(Arrived)
    return app.state(), events


@pytest.mark.slow
def test_compiled_kernels_give_the_same_bits_as_plain_ones(monkeypatch):
    monkeypatch.setenv("ENGINE_KERNELS", "plain")
    plain = brawl()
    monkeypatch.setenv("ENGINE_KERNELS", "compiled")
    assert brawl() == plain
    assert len(plain[1]) > 10
