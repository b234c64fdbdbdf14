"""The closest-point test, and ray casts on both variants."""

from math import nan

import pytest
from pytest import approx

from engine import EngineError
from plugins.collision import RayHit, Wall, closest_point, overlaps, raycast


@pytest.mark.parametrize(("x", "nearest"), [(-30, 0), (40, 40), (130, 100)])
def test_the_closest_point_is_clamped_to_the_ends(x, nearest):
    assert closest_point(x, 7, Wall(0, 0, 100, 0)) == (nearest, 0)


@pytest.mark.parametrize(
    ("x", "y", "wall"),
    [(50, 5, Wall(0, 0, 100, 0)), (103, 4, Wall(0, 0, 100, 0)), (6, 8, Wall(0, 0, 0, 0, 10))],
)
def test_touching_is_not_overlapping(x, y, wall):
    assert not overlaps(x, y, 5, wall)
    assert overlaps(x, y, 5.001, wall)


def test_a_ray_reports_the_nearest_walls_surface_even_before_the_first_tick(arena):
    arena.wall(200, -500, 200, 500)
    wall = arena.wall(62, -500, 62, 500, 4)
    hit = raycast(arena.world, (0, 0), (300, 400))
    assert hit == RayHit(wall, approx((60, 80)), approx((-1, 0)), approx(100))


@pytest.mark.parametrize("end", [(99, 0), (-200, 0), (200, 101), (0, 0)])
def test_a_ray_that_falls_short_or_wide_meets_nothing(arena, end):
    arena.wall(100, -50, 100, 50)
    assert raycast(arena.world, (0, 0), end) is None


def test_a_thick_ray_meets_an_end_that_a_thin_one_passes(arena):
    wall = arena.wall(100, 6, 100, 50)
    assert raycast(arena.world, (0, 0), (200, 0)) is None
    hit = raycast(arena.world, (0, 0), (200, 0), radius=10)
    assert hit == RayHit(wall, approx((100, 6)), approx((-0.8, -0.6)), approx(92))


def test_a_ray_cannot_slip_through_a_seam(arena):
    arena.fence((100, 0), (100, 100), (0, 100))
    assert raycast(arena.world, (0, 0), (200, 200)).point == approx((100, 100), abs=1e-3)


def test_a_ray_can_leave_the_surface_that_another_ray_met(arena):
    arena.wall(100, -50, 130, 50)
    point = raycast(arena.world, (0, 0), (200, 0)).point
    assert raycast(arena.world, point, (0, 0)) is None


def test_a_ray_finds_a_small_post_a_million_pixels_away(arena):
    arena.wall(1e6, 0, 1e6, 0, 0.2)
    assert raycast(arena.world, (0, 0), (1e12, 0)).distance == approx(1e6 - 0.1, abs=1e-6)


@pytest.mark.parametrize("ray", [((nan, 0), (1, 1)), ((0, 0), (1, nan)), ((0, 0), (0, 0), -1)])
def test_an_unsound_ray_is_refused(arena, ray):
    with pytest.raises(EngineError, match="cannot cast"):
        raycast(arena.world, *ray)
