import pytest
from pytest import approx

from plugins import collision, physics
from plugins.collision import Collider, Response, Wall
from plugins.movement import Transform, Velocity
from tests.plugins.homing.chase import Chase


@pytest.fixture(params=[collision, physics], ids=["custom", "pymunk"])
def walled(request):
    """Makes a chase with a 4 px wall along x = 100, and a missile of radius 3."""

    def make(*target, response=Response.SLIDE, **settings):
        chase = Chase(*target, **settings)
        chase.app.use(request.param)
        chase.wall = chase.world.spawn(Wall(100, -900, 100, 900, width=4))
        chase.world.add(chase.missile, Collider(3, response))
        return chase

    return make


@pytest.mark.parametrize("response", list(Response))
@pytest.mark.parametrize("hit_radius", [0, 30])
@pytest.mark.parametrize("speed", [600, 60_000])
def test_a_missile_never_arrives_through_a_wall(walled, speed, hit_radius, response):
    chase = walled(Transform(104, 0), speed=speed, hit_radius=hit_radius, response=response)
    assert chase.arrivals(20) == []
    assert chase.at.x <= 95.01


def test_a_target_that_flies_by_behind_a_wall_is_not_reached(walled):
    chase = walled(Transform(104, -100), Velocity(0, 3000), start=(94, 0, 0), speed=1200)
    assert chase.arrivals(10) == []
    assert chase.at.x <= 95.01


def test_a_missile_held_by_a_wall_arrives_once_the_wall_is_gone(walled):
    chase = walled(Transform(104, 0), speed=600)
    chase.app.step(20)
    assert chase.at.x == approx(95, abs=0.02)
    chase.world.despawn(chase.wall)
    assert chase.arrivals(5) == [1]
    assert chase.gap < 1e-6


def test_a_wall_just_behind_the_target_does_not_prevent_arrival(walled):
    chase = walled(Transform(97, 0), start=(88, 0, 0), speed=600, hit_radius=3)
    assert chase.arrivals(5) == [1]


def test_a_missile_with_a_collider_lands_on_a_target_in_the_open(walled):
    chase = walled(Transform(33, 44), speed=600)
    assert chase.arrivals(12) == [6]
    assert chase.gap < 1e-6
