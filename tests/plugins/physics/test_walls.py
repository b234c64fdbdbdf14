"""Rigid bodies on one-way walls, solids and wall sources, and across snapshots."""

from enum import Enum

import pymunk
import pytest
from pytest import approx

from plugins import physics
from plugins.collision import Segments, Solid, Touch, TouchEnded, add_wall_source
from plugins.movement import Transform, Velocity
from plugins.physics import Body, Gravity, pymunk_body
from tests.plugins.collision.arena import Arena


@pytest.fixture
def arena():
    with Arena(physics) as fresh:
        fresh.insert(Gravity(0, 900))
        yield fresh


def crate(arena, at, speed=(0, 0), **fields):
    return arena.world.spawn(Body.box(20, 20, **fields), Transform(*at), Velocity(*speed))


def add_source(arena, ends, **fields):
    given = [Segments(ends, owner := arena.world.spawn(Transform()), **fields)]
    add_wall_source(arena.world, lambda world: given)
    return owner, given


@pytest.mark.parametrize("kind", ["wall", "solid", "source"])
@pytest.mark.parametrize(("y", "speed", "end"), [(-50, 5000, -10), (40, -400, -10), (40, -250, 90)])
def test_a_body_passes_a_one_way_wall_upwards_and_lands_on_it(arena, kind, y, speed, end):
    arena.wall(-100, 100, 100, 100)
    if kind == "wall":
        arena.wall(-100, 0, 100, 0, one_way=True)
    elif kind == "solid":
        arena.solid((0, 10), (200, 20), one_way=True)
    else:
        add_source(arena, [(-100, 0, 100, 0)], one_way=True)
    body = crate(arena, (0, y), (0, speed), upright=True)
    arena.step(90)
    assert arena.place(body) == approx((0, end), abs=0.3)


def test_a_moving_solid_lifts_a_body_and_carries_it_by_friction(arena):
    solid, body = arena.solid((0, 10), (200, 20), (1, -1)), crate(arena, (0, -10), touches=True)
    assert arena.collect(Touch, 60) == [Touch(body, solid)]
    assert (arena.place(body)[1], arena.move(body)) == (approx(-70, abs=0.3), approx((1, -1)))
    arena.world.despawn(solid)
    assert arena.collect(TouchEnded, 1) == [TouchEnded(body, solid)]


def test_a_body_is_not_stopped_by_its_own_solid(arena):
    body = crate(arena, (0, 0), (3000, 0))
    arena.world.add(body, Solid.box(20, 20))
    arena.step(6)
    assert arena.place(body)[0] == approx(300)


def test_a_body_slides_over_a_long_source_of_which_only_the_near_part_is_in_the_space(arena):
    owner, given = add_source(arena, [(x, 0, x + 16, 0) for x in range(-160, 160_000, 16)])
    body = crate(arena, (0, -10), (600, 0), friction=0, touches=True)
    assert arena.collect(Touch, 60) == [Touch(body, owner)]
    assert arena.place(body) == approx((600, -10), abs=1)
    assert len(arena.world.resource(pymunk.Space).shapes) < 100
    given.clear()
    arena.step(20)
    assert arena.place(body)[1] > 30
    assert len(arena.world.resource(pymunk.Space).shapes) == 1


def test_a_game_s_own_pymunk_body_rests_on_a_source(arena):
    add_source(arena, [(900, 0, 1100, 0)])
    body = pymunk.Body(1, 10)
    body.position = 1000, -30
    arena.world.resource(pymunk.Space).add(body, pymunk.Circle(body, 10))
    arena.step(60)
    assert body.position.y == approx(-10, abs=0.3)


@pytest.mark.parametrize("form", [lambda snapshot: snapshot, bytes], ids=["memory", "file"])
def test_a_restored_body_has_its_place_velocity_and_contacts_in_the_same_space(arena, form):
    arena.wall(-500, 0, 500, 0)
    resting, flying = crate(arena, (0, -10), touches=True), crate(arena, (100, -300), (50, 0))
    arena.step(10)
    space, snapshot = arena.world.resource(pymunk.Space), form(arena.snapshot())
    arena.step(10)
    expected = arena.place(flying), arena.move(flying)
    arena.world.despawn(resting)
    crate(arena, (300, -100))
    arena.step(5)
    arena.restore(snapshot)
    assert arena.collect(Touch, 10) == []
    assert (arena.place(flying), arena.move(flying)) == expected
    assert arena.place(resting) == approx((0, -10), abs=0.3)
    assert arena.world.resource(pymunk.Space) is space and len(space.shapes) == 3


def test_walls_hold_bodies_when_physics_is_paused_and_movement_is_not():
    arena, phase = Arena(), Enum("Phase", "PLAYING PAUSED")
    arena.use(physics, when=phase.PLAYING)
    arena.insert(phase.PAUSED)
    arena.wall(100, -50, 100, 50)
    body = crate(arena, (0, 0), (1800, 0))
    arena.step(2)
    assert arena.place(body) == (60, 0)
    arena.step(5)
    assert 60 < arena.place(body)[0] < 100


@pytest.mark.parametrize("how", ["position", "impulse", "step"])
def test_what_a_game_does_to_pymunk_between_ticks_is_noticed(arena, how):
    arena.insert(Gravity())
    arena.wall(100, -50, 100, 50)
    entity = crate(arena, (0, 0), (0, 60))
    arena.step()
    body = pymunk_body(arena.world, entity)
    if how == "position":
        body.position = 300, 0
    elif how == "impulse":
        body.apply_impulse_at_local_point((60_000, 0))
    else:
        arena.wall(-50, 100, 50, 100)
        arena.world.resource(pymunk.Space).step(5)
    arena.step()
    x, y = arena.place(entity)
    assert (x, y > 100) == {"position": (300, 0), "impulse": (approx(95), 0), "step": (0, 1)}[how]
