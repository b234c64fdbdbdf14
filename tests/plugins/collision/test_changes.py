"""Overlaps, teleports, walls that change, pausing and mistakes, on both variants."""

from enum import Enum
from math import inf, nan

import pytest
from pytest import approx

from engine import Batch, EngineError, Stage, Time
from plugins import collision, movement, physics
from plugins.collision import Collider, Response, Touch, Wall, WallHit, Walls, mark_moves, sweep
from plugins.movement import Transform, Velocity, move, teleport
from tests.plugins.collision.arena import Arena

Phase = Enum("Phase", "PLAYING PAUSED")


@pytest.mark.parametrize("response", Response)
def test_a_circle_that_starts_in_a_wall_is_pushed_out_on_its_own_side(arena, response):
    wall = arena.wall(100, -50, 100, 50, 4)
    circle = arena.circle((99, 0), response=response)
    arena.step()
    assert arena.place(circle) == approx((88, 0))
    assert arena.hits() == [WallHit(circle, wall, approx((98, 0)), (-1, 0))]


def test_a_collider_with_no_velocity_is_pushed_out_too(arena):
    arena.wall(100, -50, 100, 50)
    circle = arena.world.spawn(Transform(103, 0), Collider(10))
    arena.step()
    assert arena.place(circle) == approx((110, 0))


@pytest.mark.parametrize(
    ("wall", "place"), [((-50, 0, 50, 0), (0, -10)), ((0, 0, 0, 0), (0, 10))], ids=["line", "dot"]
)
def test_a_wall_drawn_through_the_very_centre_does_not_trap_a_circle(arena, wall, place):
    circle = arena.circle((0, 0), response=Response.BLOCK)
    arena.step()
    arena.wall(*wall)
    arena.step()
    assert arena.place(circle) == approx(place)


def test_a_circle_is_pushed_out_of_both_walls_of_a_corner(arena):
    arena.fence((100, 0), (100, 100), (0, 100))
    circle = arena.circle((97, 95))
    arena.step()
    assert arena.place(circle) == approx((90, 90))


def test_a_circle_with_no_room_keeps_to_the_middle_and_can_leave(arena):
    arena.wall(0, -6, 100, -6)
    arena.wall(0, 6, 100, 6)
    circle = arena.circle((50, 4))
    arena.step(3)
    assert arena.place(circle) == approx((50, 0))
    arena.aim(circle, (5, 0))
    arena.step(20)
    assert arena.place(circle) == approx((150, 0), abs=10)


@pytest.mark.parametrize("stage", [Stage.UPDATE, Stage.MOVE, Stage.COLLIDE, Stage.REACT])
@pytest.mark.parametrize("speed", [0, 5])
def test_a_position_that_is_set_stays_whatever_walls_lie_between(arena, stage, speed):
    arena.wall(12, -500, 12, 500)
    circle = arena.circle((0, 0), (speed, speed))

    def jump() -> None:
        teleport(arena.world.get(circle, Transform), 300, 300)
        arena.aim(circle, (0, 0))

    arena.add(stage, jump)
    for _ in range(2):
        arena.step()
        assert arena.place(circle) == (300, 300)


def test_walls_can_be_added_moved_replaced_and_removed(arena):
    circle = arena.circle((0, 0), (1000, 0))
    world = arena.world

    def reach():
        world.add(circle, Transform())
        arena.step()
        return arena.place(circle)[0]

    assert reach() == approx(1000)
    wall = arena.wall(100, -50, 100, 50)
    assert reach() == approx(90)
    world.get(wall, Wall).width = 20
    assert reach() == approx(80)
    world.batch(Wall)[Wall].x1 += 200
    world.batch(Wall)[Wall].x2 += 200
    assert reach() == approx(280)
    world.add(wall, Wall(500, -1e7, 500, 1e7))
    assert reach() == approx(490)
    world.despawn(wall)
    twin = arena.wall(500, -1e7, 500, 1e7)
    assert (reach(), arena.hits()[0].wall) == (approx(490), twin)
    world.remove(twin, Wall)
    assert reach() == approx(1000)


def test_a_wall_that_moves_less_than_the_radius_a_tick_pushes_a_circle_along(arena):
    wall = arena.world.get(arena.wall(-10, -50, -10, 50), Wall)
    circle = arena.circle((0, 0))
    for _ in range(10):
        wall.x1 = wall.x2 = wall.x1 + 8
        arena.step()
    assert arena.place(circle) == approx((80, 0))


def test_a_collider_can_be_despawned_twice_and_its_row_reused(arena):
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((85, 0), (10, 0))
    arena.step()
    arena.world.despawn(circle)
    arena.world.despawn(circle)
    heir = arena.circle((200, 0))
    arena.step()
    assert (arena.place(heir), arena.hits()) == ((200, 0), [])


def test_pausing_the_variant_pauses_moves_pushes_and_touches(variant):
    arena = Arena()
    arena.use(movement, variant, when=Phase.PLAYING)
    arena.insert(Phase.PAUSED)
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((95, 0), (5, 0), touches="coin")
    arena.circle((80, 0), layer="coin")
    assert (arena.collect(Touch, 3), arena.place(circle)) == ([], (95, 0))
    arena.insert(Phase.PLAYING)
    assert (len(arena.collect(Touch, 3)), arena.place(circle)) == (1, approx((90, 0)))


@pytest.mark.parametrize("how", ["when", "pause"])
def test_walls_hold_when_collision_is_paused_and_movement_is_not(variant, how):
    arena = Arena()
    if how == "when":
        arena.use(variant, when=Phase.PLAYING)
    else:
        arena.use(variant)
        arena.use(movement, when=list(Phase))
        arena.pause(Phase.PAUSED)
    arena.insert(Phase.PAUSED)
    arena.wall(100, -50, 100, 50)
    circle, box = (
        arena.circle((0, 0), (30, 0), touches="box"),
        arena.box((0, 0), (30, 0), layer="box"),
    )
    assert arena.collect(Touch, 5) == []
    assert (arena.place(circle), arena.place(box)) == (approx((90, 0)), approx((90, 0)))


@pytest.mark.parametrize("order", [(collision, physics), (physics, collision)])
def test_pymunk_takes_over_in_either_order(order, monkeypatch):
    monkeypatch.delattr("plugins.collision.casting.cast_circle")
    arena = Arena(*order)
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((0, 0), (150, 0), response=Response.BOUNCE)
    arena.step()
    assert (arena.place(circle), len(arena.hits())) == (approx((30, 0)), 1)


def test_pymunk_can_take_over_walls_that_are_already_in_play():
    arena = Arena(collision)
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((0, 0), (50, 0))
    arena.step()
    arena.use(physics)
    arena.step(2)
    assert arena.place(circle) == approx((90, 0))


def mark_by_a_call(moving: Batch[Transform, Velocity, Collider], walls: Walls, time: Time):
    mark_moves(moving, walls=walls, time=time)


@pytest.mark.parametrize("mark", [mark_moves, mark_by_a_call])
def test_the_systems_run_alone(world, mark):
    world.spawn(Wall(100, -50, 100, 50))
    circle = world.spawn(Transform(), Velocity(60_000), Collider(10))
    for system in (mark, move, sweep):
        world.run(system)
    assert world.get(circle, Transform).x == approx(90)


@pytest.mark.parametrize(
    "fields", [(nan, 0, 1, 1), (0, 0, inf, 1), (0, 1e9, 1, 1), (0, 0, 1, 1, -1)]
)
def test_an_unsound_wall_is_refused_by_name_until_it_is_mended(arena, fields):
    wall = arena.wall(*fields)
    circle = arena.circle((0, 0))
    for _ in range(2):
        with pytest.raises(EngineError, match=f"entity {wall} has Wall"):
            arena.step()
    arena.world.add(wall, Wall(5, -50, 5, 50))
    arena.step()
    assert arena.place(circle) == approx((-5, 0))


@pytest.mark.parametrize("radius", [-1, nan, inf])
def test_an_unsound_radius_is_refused_when_given_and_when_written(arena, radius):
    with pytest.raises(EngineError, match="radius"):
        Collider(radius)
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((0, 0))
    arena.world.get(circle, Collider).radius = radius
    with pytest.raises(EngineError, match=f"entity {circle} has radius"):
        arena.step()


def test_a_nan_velocity_is_refused_by_name(arena):
    arena.wall(100, -50, 100, 50)
    circle = arena.circle((0, 0), (nan, 0))
    with pytest.raises(EngineError, match=f"entity {circle} is NaN"):
        arena.step()
