"""Moving solids and walls push colliders, and never through a wall that is still."""

from cmath import phase, rect
from math import degrees, nan, tau
from random import Random

import pytest
from pytest import approx

from engine import EngineError
from engine.testing import step_until
from plugins import tween
from plugins.collision import Collider, Crushed, Response, Solid, Touch, Wall, WallHit, raycast
from plugins.movement import Transform, Velocity
from plugins.tween import Tween


@pytest.fixture(params=["circle", "box"])
def spawn(request, arena):
    """Spawns a collider that reaches 10 pixels from its centre along both axes."""
    size = 10 if request.param == "circle" else (20, 20)
    return lambda at, move=(0, 0), **more: getattr(arena, request.param)(at, move, size, **more)


@pytest.mark.parametrize("by", ["velocity", "write", "tween"])
@pytest.mark.parametrize("distance", [30, 1e6])
def test_a_solid_pushes_at_any_speed_however_it_is_moved(arena, spawn, by, distance):
    arena.use(tween)
    solid, collider = arena.solid((0, 0), (2, 50)), spawn((20, 5))
    if by == "velocity":
        arena.aim(solid, (distance, 0))
    elif by == "tween":
        arena.world.add(solid, Tween(Transform, {"x": distance}, 0.001))
    else:
        arena.step()
        arena.world.get(solid, Transform).x = distance
    arena.step()
    assert arena.place(collider) == approx((distance + 11, 5))
    assert arena.hits() == [WallHit(collider, solid, approx((distance + 1, 5)), approx((1, 0)))]
    assert arena.world.events(Crushed) == []


def test_a_solid_that_is_replaced_jumps(arena, spawn):
    solid, collider = arena.solid((0, 0), (2, 50)), spawn((20, 0))
    arena.step()
    arena.world.add(solid, Transform(100, 0), Solid.box(2, 50))
    arena.step()
    assert arena.place(collider) == (20, 0)


@pytest.mark.parametrize("turn", [10, 90, 200])
def test_a_spinning_solid_sweeps_a_collider_round(arena, spawn, turn):
    paddle = Solid([(0, 0), (1e5, 0)])
    arena.world.spawn(Transform(), Velocity(spin=turn * 60), paddle)
    collider = spawn((200, 11))
    arena.step()
    assert turn < degrees(phase(complex(*arena.place(collider)))) % 360 < turn + 5


def test_an_angle_that_wraps_turns_the_short_way(arena, spawn):
    at = Transform(angle=359)
    arena.world.spawn(at, Solid([(0, 0), (300, 0)]))
    collider = spawn((-100, 0))
    arena.step()
    at.angle = 1
    arena.step()
    assert arena.place(collider) == (-100, 0)


@pytest.mark.parametrize("winding", [1, -1])
def test_a_one_way_solid_has_only_the_edges_that_now_face_up(arena, spawn, winding):
    at, corners = Transform(), [(-50, -10), (50, -10), (50, 10), (-50, 10)]
    arena.world.spawn(at, Solid(corners[::winding], one_way=True))
    for at.angle, top in ((0, -10), (90, -50), (180, -10)):
        assert raycast(arena.world, (0, -99), (0, 99)).point == approx((0, top))
        assert raycast(arena.world, (0, 99), (0, -99)) is None
        assert raycast(arena.world, (-99, 0), (99, 0)) is None


def test_a_one_way_solid_pushes_only_upwards(arena, spawn):
    for x, move in ((0, (0, -100)), (200, (0, 100)), (400, (100, 0))):
        arena.solid((x, 0), (40, 10), move, one_way=True)
    colliders = [spawn((0, -50)), spawn((200, 50)), spawn((450, 0))]
    arena.step()
    assert [arena.place(each) for each in colliders] == [approx((0, -115)), (200, 50), (450, 0)]


@pytest.mark.parametrize("speed", [3, 50, 1e5])
def test_a_crushed_collider_stays_against_the_still_wall(arena, spawn, speed):
    arena.wall(100, -50, 100, 50, 4)
    arena.solid((50, 0), (16, 80), (speed, 0))
    collider = spawn((80, 0))
    step_until(arena, lambda: arena.world.events(Crushed))
    assert (arena.world.events(Crushed), arena.place(collider)) == (
        [Crushed(collider)],
        approx((88, 0)),
    )
    for _ in range(20):
        arena.step()
        assert arena.place(collider)[0] < 88.00001


@pytest.mark.parametrize("step", [0.7, 1, 6])
@pytest.mark.parametrize("widths", [(0, 0), (4, 16), (0, 60)])
def test_a_moving_wall_never_pushes_a_collider_through_a_still_one(arena, spawn, step, widths):
    arena.fence((100, -50), (100, 0), (100, 50), width=widths[0])
    piston = arena.world.get(arena.wall(40, -50, 40, 50, widths[1]), Wall)
    collider, crushes = spawn((85, 0)), set()
    piston.x1 = piston.x2 = 74 - widths[1] / 2
    while piston.x1 < 125:
        crushes.update(arena.collect(Crushed, 1))
        assert arena.place(collider)[0] < 100
        piston.x1 = piston.x2 = piston.x1 + step
    assert crushes == {Crushed(collider)}


def test_two_solids_that_close_in_crush_what_is_between(arena, spawn):
    arena.solid((-30, 0), (10, 80), (25, 0))
    arena.solid((30, 0), (10, 80), (-25, 0))
    collider = spawn((3, 0))
    assert arena.collect(Crushed, 1) == [Crushed(collider)]


def test_a_narrow_gap_between_still_walls_crushes_nothing(arena, spawn):
    arena.solid((-12, 0), (10, 80))
    arena.wall(6, -50, 6, 50)
    arena.solid((500, 0), (10, 10), (1, 0))
    spawn((0, 0))
    assert arena.collect(Crushed, 3) == []


def test_balls_stay_inside_a_spinning_drum(arena, spawn):
    corners = [rect(100, tau * n / 6) for n in range(6)]
    arena.world.spawn(Transform(), Velocity(spin=400), Solid([(c.real, c.imag) for c in corners]))
    balls = [spawn((0, 0), (40 * n, 17), response=Response.BOUNCE) for n in range(3)]
    assert arena.collect(Crushed, 25) == []
    assert all(abs(complex(*arena.place(ball))) < 100 for ball in balls)


@pytest.mark.parametrize("seed", range(3))
def test_no_storm_of_solids_and_walls_pushes_a_collider_out_of_a_pen(arena, spawn, seed):
    rng = Random(seed)
    arena.fence((-60, 0), (0, -60), (60, 0), (0, 60), (-60, 0), width=seed)
    colliders = [spawn((rng.uniform(-20, 20), rng.uniform(-20, 20))) for _ in range(4)]
    poses = [arena.world.get(arena.solid((200, 0), (70, 30)), Transform) for _ in range(2)]
    wall = arena.world.get(arena.wall(200, 0, 200, 1, 20), Wall)
    for _ in range(15):
        for at in poses:
            at.x, at.y, at.angle = rng.uniform(-90, 90), rng.uniform(-90, 90), rng.uniform(0, 9)
        wall.x1, wall.y1, wall.x2, wall.y2 = (rng.uniform(-90, 90) for _ in range(4))
        arena.step()
        assert all(sum(map(abs, arena.place(each))) < 60 for each in colliders)


@pytest.mark.parametrize("points", [[], [(1, 1), (1, 1)], [(0, 0), (nan, 1)], [1, 2], None])
def test_a_bad_outline_is_refused(points):
    with pytest.raises(EngineError, match="a Solid has the points"):
        Solid(points)


def test_a_solid_that_is_written_badly_is_refused_by_name(arena):
    solid = arena.solid((2e8, 0), (10, 10))
    with pytest.raises(EngineError, match=f"the Solid of entity {solid} is at Transform"):
        arena.step()
    arena.world.get(solid, Solid).points = ((0, 0),)
    with pytest.raises(EngineError, match=f"the Solid of entity {solid} has the points"):
        arena.step()


def test_a_sensor_ignores_walls_and_solids_and_still_touches(arena, spawn):
    arena.wall(100, -50, 100, 50)
    arena.solid((0, 0), (10, 80), (150, 0))
    coin = arena.world.spawn(Transform(98, 0), Collider.box(10, 10, layer="coin", sensor=True))
    ghost = spawn((50, 0), (200, 0), sensor=True, touches="coin")
    assert (arena.collect(Touch, 1), arena.hits()) == ([Touch(ghost, coin)], [])
    assert (arena.place(coin), arena.place(ghost)) == ((98, 0), (250, 0))


def test_a_collider_with_no_velocity_wakes_for_every_kind_of_change(arena):
    world, at, shape = arena.world, Transform(), Collider(10)
    other = world.spawn(Transform(500, 500), Collider(1))
    world.spawn(at, shape)
    wall = world.get(arena.wall(-20, -50, -20, 50), Wall)

    def settled():
        arena.step(2)
        return at.x

    assert settled() == 0
    wall.x1 = wall.x2 = -5
    assert settled() == approx(5)
    shape.radius = 20
    assert settled() == approx(15)
    at.x = 0
    world.despawn(other)
    assert settled() == approx(15)
    solid = arena.solid((-5, 0), (10, 10))
    assert settled() == approx(20)
    world.get(solid, Transform).x = 1000
    assert settled() == approx(1025)
