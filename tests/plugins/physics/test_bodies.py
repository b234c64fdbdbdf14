"""Rigid bodies, against the closed forms of mechanics."""

from math import degrees, dist, inf, nan
from random import Random

import pymunk
import pytest
from pytest import approx

from engine import EngineError, Query, Stage
from plugins import collision, physics
from plugins.collision import Collider, Response, Touch, TouchEnded, Wall
from plugins.movement import Transform, Velocity
from plugins.physics import Body, Gravity, apply_impulse, pymunk_body, step_bodies
from tests.plugins.collision.arena import Arena

SHAPES = {
    "circle": lambda **fields: Body.circle(10, **fields),
    "box": lambda **fields: Body.box(30, 20, **fields),
    "polygon": lambda **fields: Body.polygon([(40, 10), (100, 10), (70, -10)], **fields),
}
each_shape = pytest.mark.parametrize("make", SHAPES.values(), ids=SHAPES)


class Yard(Arena):
    def body(self, body, at=(0, 0), speed=(0, 0)):
        return self.world.spawn(body, Transform(*at), Velocity(*speed))

    def floor(self, y=100, gravity=900):
        self.insert(Gravity(0, gravity))
        return self.wall(-5000, y, 5000, y)

    def speed(self, entity):
        return self.world.get(entity, Velocity)

    @property
    def space(self):
        return self.world.resource(pymunk.Space)


@pytest.fixture
def yard():
    with Yard(physics) as fresh:
        yield fresh


@each_shape
def test_a_free_body_moves_once_by_its_velocity(yard, make):
    body = yard.body(make(), (100, 0), (30, -30))
    yard.step(60)
    assert yard.place(body) == approx((130, -30))


def test_a_body_falls_as_gravity_says_and_needs_no_velocity_to_start_with(yard):
    yard.insert(Gravity(0, 600))
    body = yard.world.spawn(Body.circle(5), Transform())
    yard.step(60)
    assert yard.speed(body).y == approx(600)
    assert yard.place(body)[1] == approx(300, abs=600 / 60)


def test_gravity_can_be_set_on_the_space_too(yard):
    body = yard.body(Body.circle(5))
    yard.space.gravity = 60, 0
    yard.step(60)
    assert (yard.speed(body).x, yard.world.resource(Gravity)) == (approx(60), Gravity(60, 0))


@each_shape
def test_a_body_comes_to_rest_on_a_wall_with_one_touch(yard, make):
    floor, body = yard.floor(), yard.body(make(touches=True), (0, 80))
    assert yard.collect(Touch, 120) == [Touch(body, floor)]
    assert yard.place(body) == approx((0, 90), abs=0.2)


def test_only_bodies_that_ask_raise_touches_and_the_older_of_two_comes_first(yard):
    yard.floor()
    _, b, c, d = (yard.body(Body.box(20, 20, touches=n > 1), (0, 89 - 21 * n)) for n in range(4))
    yard.step(120)
    yard.world.despawn(c)
    assert yard.collect(TouchEnded, 1) == [TouchEnded(c, d), TouchEnded(c, b)]
    assert yard.collect(Touch, 14) == [Touch(d, b)]


def test_boxes_stack(yard):
    yard.floor()
    boxes = [yard.body(Body.box(20, 20), (0, 89 - 21 * n)) for n in range(4)]
    yard.step(120)
    assert [yard.place(box)[1] for box in boxes] == approx([90, 70, 50, 30], abs=0.6)


@pytest.mark.parametrize("elasticity", [0, 0.5, 1])
@pytest.mark.parametrize("speed", [100, 100_000])
def test_a_bounce_keeps_the_share_of_speed_that_elasticity_says(yard, elasticity, speed):
    yard.wall(30, -50, 30, 50)
    body = yard.body(Body.circle(10, elasticity=elasticity), speed=(speed, 0))
    yard.step(30)
    assert yard.speed(body).x == approx(-elasticity * speed, abs=1e-6)


def test_friction_stops_a_box_in_the_distance_that_coulomb_gives(yard):
    yard.floor()
    box = yard.body(Body.box(40, 20, friction=0.25), (0, 90.05), (300, 0))
    yard.step(120)
    assert yard.place(box)[0] == approx(300**2 / (2 * 0.25 * 900), rel=0.03)


def test_an_elastic_collision_shares_momentum_by_mass(yard):
    light = yard.body(Body.circle(10, elasticity=1), speed=(100, 0))
    heavy = yard.body(Body.circle(10, elasticity=1, mass=3, touches=True), (50, 0))
    assert yard.collect(Touch, 60) == [Touch(heavy, light)]
    assert (yard.speed(light).x, yard.speed(heavy).x) == approx((-50, 50))


def test_an_impulse_off_centre_moves_and_spins_a_disc(yard):
    disc = yard.body(Body.circle(10, mass=2), (100, 100))
    apply_impulse(yard.world, disc, (0, 50), at=(110, 100))
    yard.step(60)
    assert yard.place(disc) == approx((100, 125))
    assert yard.world.get(disc, Transform).angle == approx(degrees(10 * 50 / (2 * 10**2 / 2)))


def test_an_upright_body_is_not_turned(yard):
    box = yard.body(Body.box(10, 40, upright=True))
    apply_impulse(yard.world, box, (50, 0), at=(0, -20))
    yard.step(60)
    assert (yard.place(box), yard.world.get(box, Transform).angle) == (approx((50, 0)), 0)


def test_a_polygon_spins_about_its_centroid(yard):
    wedge = yard.body(Body.polygon([(0, 0), (30, 0), (0, 30)]))
    yard.speed(wedge).spin = 180
    yard.step(60)
    assert yard.place(wedge) == approx((20, 20))


@each_shape
@pytest.mark.parametrize("speed", [900, 1e6])
def test_no_fast_body_tunnels(yard, make, speed):
    yard.wall(-1e5, 100, 1e5, 100)
    bodies = [yard.body(make(), (200 * n, n * 0.5), (0, speed)) for n in range(30)]
    yard.step(40)
    assert max(yard.place(body)[1] for body in bodies) < 90.5
    assert max(yard.speed(body).y for body in bodies) < 1


@pytest.mark.parametrize("speed", [1500, 20_000])
def test_a_dart_does_not_stick_in_a_wall(yard, speed):
    yard.wall(200, -5000, 200, 5000)
    dart = [(0, -5), (60, 0), (0, 5)]
    darts = [
        yard.body(Body.polygon(dart, upright=True), (n, 50 * n), (speed, 0)) for n in range(25)
    ]
    yard.step(90)
    assert [yard.place(each)[0] for each in darts] == approx([140] * 25, abs=1)


@pytest.mark.parametrize("seed", range(3))
def test_no_body_leaves_a_crowded_pen_however_it_is_thrown_about(yard, seed):
    rng = Random(seed)
    yard.insert(Gravity(0, 20_000))
    yard.fence((-80, -80), (80, -80), (80, 80), (-80, 80), (-80, -80))
    shapes = [
        (0.5, ()),
        (20, ()),
        (0, Body.box(60, 10).points),
        (0, ((-9, -5), (18, -5), (-9, 10))),
    ]
    bodies = [
        yard.body(Body(*shape, mass=mass), (rng.uniform(-50, 50), rng.uniform(-50, 50)))
        for shape in shapes * 3
        for mass in (0.01, 1, 1000)
    ]
    for _ in range(60):
        yard.world.add(rng.choice(bodies), Velocity.along(rng.uniform(0, 360), 1e4, 900))
        yard.step()
        assert max(abs(value) for body in bodies for value in yard.place(body)) < 80


def test_a_body_whose_velocity_is_set_every_tick_does_not_sink_and_still_slides(yard):
    yard.wall(100, -50, 100, 500, 4)
    body = yard.body(Body.circle(12, friction=0))
    for _ in range(120):
        yard.world.add(body, Velocity(220, 60))
        yard.step()
    assert yard.place(body) == approx((86, 120), abs=0.2)


def test_a_crush_does_not_force_a_body_through_a_wall(yard):
    yard.wall(-500, 100, 500, 100)
    victim = yard.body(Body.box(40, 10), (0, 95))
    yard.body(Body.box(200, 200, kinematic=True), (0, -12), (0, 100))
    for _ in range(30):
        yard.step()
        assert yard.place(victim)[1] < 100


@pytest.mark.parametrize("shape", ["circle", "box"])
@pytest.mark.parametrize("stems", [False, True])
@pytest.mark.parametrize("way", [1, -1])
def test_seams_do_not_slow_a_sliding_body(yard, shape, stems, way):
    yard.insert(Gravity(0, 900))
    posts = range(-704, 705, 32)
    yard.fence(*((x, 12) for x in posts), width=4)
    for x in posts if stems else ():
        yard.wall(x, 12, x, 50, 4)
    body = yard.body(SHAPES[shape](friction=0), (0, 0), (200 * way, 0))
    yard.step(180)
    assert yard.speed(body).x == approx(200 * way, abs=0.5)


def test_a_kinematic_body_follows_its_velocity_and_carries_others(yard):
    yard.insert(Gravity(0, 900))
    lift = yard.body(Body.box(100, 20, kinematic=True), (0, 100), (0, -50))
    box = yard.body(Body.box(20, 20), (0, 80))
    yard.step(60)
    assert (yard.place(lift), yard.place(box)) == (approx((0, 50)), approx((0, 30), abs=0.3))


def test_a_kinematic_body_with_a_collider_pushes_bodies_and_is_stopped_by_walls(yard):
    yard.wall(100, 8, 100, 50)
    player = yard.circle((0, 0), (2, 0), response=Response.STOP)
    yard.world.add(player, Body.circle(10, kinematic=True))
    crate = yard.body(Body.circle(5), (30, 0))
    yard.step(90)
    assert yard.place(player) == approx((94, 0))
    assert yard.place(crate)[0] > 110


@pytest.mark.parametrize("stage", [Stage.UPDATE, Stage.MOVE, Stage.REACT])
def test_a_body_can_be_put_past_a_wall_from_any_stage(yard, stage):
    yard.wall(100, -500, 100, 500)
    body = yard.body(Body.circle(10), speed=(60, 0))
    yard.step()
    once = [(Transform(300, 300, 45), Velocity())]
    yard.add(stage, lambda: once and yard.world.add(body, *once.pop()))
    yard.step(3)
    assert yard.place(body) == approx((300, 300))
    assert yard.world.get(body, Transform).angle == approx(45)


def test_each_field_of_a_body_can_be_changed_in_play(yard):
    yard.floor()
    entity = yard.body(Body.circle(10), (0, 90))
    body = yard.world.get(entity, Body)
    for change, height in (
        ({"radius": 15}, 85),
        ({"radius": 0, "points": Body.box(40, 10).points}, 95),
        ({"points": Body.box(40, 16).points}, 92),
        ({"kinematic": True, "radius": 3}, 92),
        ({"kinematic": False, "mass": 5}, 89),
    ):
        for field, value in change.items():
            setattr(body, field, value)
        yard.step(90)
        assert yard.place(entity) == approx((0, height), abs=0.3)
    assert [(each.mass, len(each.shapes)) for each in yard.space.bodies if each.mass < inf] == [
        (5, 1)
    ]


@pytest.mark.parametrize("how", ["despawn twice", "remove"])
def test_a_body_goes_with_its_entity_and_takes_its_joints_and_touches_along(yard, how):
    floor = yard.floor()
    yard.step()
    before = list(yard.space.bodies), list(yard.space.shapes)
    ball = yard.body(Body.circle(10, touches=True), (0, 90.05))
    yard.space.add(pymunk.PinJoint(yard.space.static_body, pymunk_body(yard.world, ball)))
    yard.step(5)
    if how == "remove":
        yard.world.remove(ball, Body)
    else:
        yard.world.despawn(ball)
        yard.world.despawn(ball)
    assert yard.collect(TouchEnded, 2) == [TouchEnded(ball, floor)]
    bodies = [body for body in yard.space.bodies if body is not yard.space.static_body]
    assert (bodies, list(yard.space.shapes)) == before
    assert not yard.space.constraints


def test_a_body_asked_for_and_despawned_within_a_tick_leaves_nothing(yard):
    ghost = yard.body(Body.circle(10))
    pymunk_body(yard.world, ghost)
    yard.world.despawn(ghost)
    yard.body(Body.circle(10))
    yard.step()
    assert len(yard.space.shapes) == 1


def test_a_body_falls_when_its_wall_goes_and_a_moved_wall_is_no_new_touch(yard):
    floor, ball = yard.floor(), yard.body(Body.circle(10, touches=True), (0, 90))
    yard.step(30)
    yard.world.get(floor, Wall).x1 -= 1
    assert yard.collect(Touch, 5) == []
    yard.world.despawn(floor)
    assert yard.collect(TouchEnded, 30) == [TouchEnded(ball, floor)]
    assert yard.place(ball)[1] > 150


def test_falling_asleep_ends_no_touch_but_losing_the_wall_does(yard):
    yard.space.sleep_time_threshold = 0.2
    floor, box = yard.floor(), yard.body(Body.box(20, 20, touches=True), (0, 90))
    assert yard.collect(TouchEnded, 60) == []
    assert pymunk_body(yard.world, box).is_sleeping
    yard.world.despawn(floor)
    assert yard.collect(TouchEnded, 5) == [TouchEnded(box, floor)]


def test_a_joint_made_before_the_first_tick_holds_a_pendulum(yard):
    yard.insert(Gravity(0, 900))
    bob = yard.body(Body.circle(5), (100, 0))
    yard.space.add(pymunk.PinJoint(yard.space.static_body, pymunk_body(yard.world, bob)))
    yard.step(40)
    assert dist(yard.place(bob), (0, 0)) == approx(100, abs=2)
    assert yard.place(bob)[1] > 80


def test_what_a_game_does_through_pymunk_reaches_the_components(yard):
    yard.wall(100, -50, 100, 50)
    ball = yard.body(Body.circle(5))
    yard.step()
    pymunk_body(yard.world, ball).position = 300, 0
    pymunk_body(yard.world, ball).apply_impulse_at_local_point((60, 0))
    yard.step()
    assert (yard.place(ball), yard.speed(ball).x) == (approx((301, 0)), 60)


def test_a_games_own_pymunk_shapes_hold_bodies_and_raise_no_touch(yard):
    yard.insert(Gravity(0, 900))
    yard.space.add(pymunk.Segment(yard.space.static_body, (-50, 100), (50, 100), 0))
    ball = yard.body(Body.circle(10, touches=True), (0, 80))
    assert yard.collect(Touch, 60) == []
    assert yard.place(ball)[1] == approx(90, abs=0.2)


def test_the_step_runs_alone(world):
    ball = world.spawn(Body.circle(5), Transform(), Velocity(60))
    world.run(step_bodies)
    world.get(ball, Velocity).x = 120
    world.run(step_bodies)
    assert world.get(ball, Transform).x == approx(3)


@pytest.mark.slow
def test_a_busy_scene_repeats_exactly_whether_plain_or_compiled(monkeypatch):
    def play(kernels):
        monkeypatch.setenv("ENGINE_KERNELS", kernels)
        rng, yard, bodies, log = Random(1), Yard(physics), [], []
        yard.insert(Gravity(0, 900))
        yard.fence((-200, -900), (-100, 100), (100, 100), (200, -900))
        for tick in range(90):
            body = rng.choice([SHAPES["circle"], SHAPES["box"]])(elasticity=0.5, touches=True)
            bodies.append(yard.body(body, (rng.uniform(-80, 80), -100), (0, rng.uniform(0, 900))))
            if tick % 3 == 0:
                yard.world.despawn(rng.choice(bodies))
            log += yard.collect(Touch, 1) + yard.world.events(TouchEnded)
        assert len(log) > 100
        return yard.state(), log

    assert play("plain") == play("compiled")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("mass", value) for value in (0, -1, nan, inf)),
        *(("radius", value) for value in (0, -1, nan)),
        ("friction", -1),
        ("elasticity", nan),
    ],
)
def test_a_bad_number_is_refused_before_pymunk_sees_it(yard, field, value):
    with pytest.raises(EngineError, match=f"a Body has {field}"):
        Body(**{"radius": 5, field: value})
    ball = yard.body(Body.circle(5))
    yard.step()
    setattr(yard.world.get(ball, Body), field, value)
    with pytest.raises(EngineError, match=f"entity {ball} has {field}"):
        yard.step()
    setattr(yard.world.get(ball, Body), field, 2)
    yard.step()


@pytest.mark.parametrize(
    "points",
    [
        [],
        [1, 2, 3],
        [(0, 0), (1, 1)],
        [(0, 0), (1, 1), (2, 2)],
        [(0, 0), (10, 0), (nan, 5)],
        [(0, 0), (10, 0), (2, 2), (0, 10)],
        [(0, 0), (10, 10), (10, 0), (0, 12)],
        [(n, n * n) for n in range(300)],
    ],
)
def test_what_is_no_convex_polygon_is_refused(points):
    with pytest.raises(EngineError, match="points"):
        Body.polygon(points)


@pytest.mark.parametrize("motion", [Transform(nan), Velocity(0, inf), Velocity(spin=nan)], ids=str)
def test_a_nan_place_or_speed_is_refused_before_pymunk_sees_it(yard, motion):
    ball = yard.body(Body.circle(5))
    yard.step()
    yard.world.add(ball, motion)
    with pytest.raises(EngineError, match=f"body of entity {ball}"):
        yard.step()
    assert pymunk_body(yard.world, ball).position == (0, 0)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda world, ball: world.add(ball, Collider(5)), "a Body and a Collider"),
        (lambda world, ball: world.remove(ball, Transform), "has no Transform"),
        (lambda world, ball: world.insert(Gravity(0, nan)), "Gravity"),
        (lambda world, ball: world.insert(pymunk.Space()), "Space of its own"),
        (lambda world, ball: apply_impulse(world, ball, (nan, 0)), "impulse"),
        (lambda world, ball: Body.box(0, 5), "a box is 0 by 5"),
        (lambda world, ball: setattr(pymunk_body(world, ball), "force", (nan, 0)), "joints and f"),
    ],
)
def test_other_mistakes_are_named(yard, mistake, message):
    ball = yard.body(Body.circle(5))
    yard.step()
    with pytest.raises(EngineError, match=message):
        mistake(yard.world, ball)
        yard.step()


@pytest.mark.parametrize("order", [{"after": collision.mark_moves}, {"before": step_bodies}])
def test_a_system_ordered_by_those_around_move_runs_after_move(app, order):
    seen = []

    def look(places: Query[Transform]):
        seen.append(places.single().x)

    app.use(physics)
    app.add(Stage.MOVE, look, **order)
    app.world.spawn(Transform(), Velocity(60), Collider(1))
    app.step()
    assert seen == [1]
