"""Box colliders, one-way walls and the queries for nearby colliders, on both variants."""

from cmath import rect
from math import inf, nan, tau
from random import Random

import numpy as np
import pytest
from pytest import approx

from engine import EngineError
from plugins.collision import Collider, Response, WallHit, nearest, raycast, within
from plugins.movement import Transform


def gap(centre, size, walls):
    """The distance from a box to the nearest wall, by a ternary search along each wall."""
    x1, y1, x2, y2, width = np.array(walls).T

    def distance(share):
        across = abs(x1 + share * (x2 - x1) - centre.real) - size[0] / 2
        down = abs(y1 + share * (y2 - y1) - centre.imag) - size[1] / 2
        return np.hypot(across.clip(0), down.clip(0)) + np.maximum(across, down).clip(None, 0)

    shares = np.linspace(0, 1, 33)[:, None] + 0 * x1
    for narrowing in range(1, 8):
        best = np.take_along_axis(shares, distance(shares).argmin(axis=0)[None], axis=0)
        shares = (best + np.linspace(-1, 1, 33)[:, None] / 32 / 16 ** (narrowing - 1)).clip(0, 1)
    return (distance(shares).min(axis=0) - width / 2).min()


@pytest.mark.parametrize(
    ("response", "end"),
    [(Response.SLIDE, (88, 100)), (Response.STOP, (88, 8.8)), (Response.BLOCK, (0, 0))],
)
def test_a_box_meets_a_wall_with_its_side_whatever_its_angle(arena, response, end):
    wall, box = (
        arena.wall(100, -500, 100, 500, 4),
        arena.box((0, 0), (1000, 100), response=response),
    )
    arena.world.get(box, Transform).angle = 45
    arena.step()
    assert arena.place(box) == approx(end)
    assert arena.hits() == [WallHit(box, wall, approx((98, 8.8)), (-1, 0))]


def test_a_box_bounces_off_the_end_of_a_wall_with_its_own_face(arena):
    wall, box = arena.wall(100, 2, 200, 60), arena.box((0, 0), (120, 0), response=Response.BOUNCE)
    arena.step()
    assert (arena.place(box), arena.move(box)) == (approx((60, 0)), (-120, 0))
    assert arena.hits() == [WallHit(box, wall, (100, 2), (-1, 0))]


@pytest.mark.parametrize("move", [(5, 5), (5, 10), (10, 5), (1, 10), (-5, 5), (-10, -5)])
def test_a_box_slides_over_seams_that_it_meets_exactly(arena, move):
    for n in range(-12, 12):
        arena.solid((10 * n + 5, 10 if move[1] > 0 else -10), (10, 10))
    box = arena.box((0, 0), move)
    arena.step(10)
    assert arena.place(box) == approx((10 * move[0], 0))


def test_a_box_fits_a_corridor_of_its_own_width(arena):
    arena.fence((0, -5), (50, -5), (100, -5))
    arena.fence((0, 5), (50, 5), (100, 5))
    box = arena.box((-20, 0), (30, 0))
    arena.step(5)
    assert (arena.place(box), arena.hits()) == ((130, 0), [])


@pytest.mark.parametrize("x", [0, 3, 10])
def test_a_box_sunk_into_a_seam_is_pushed_up(arena, x):
    arena.fence((-50, 0), (0, 0), (50, 0))
    box = arena.box((x, -1), size=(10, 30))
    arena.step()
    assert arena.place(box) == approx((x, -15))


@pytest.mark.parametrize("seed", range(3))
def test_boxes_stop_at_the_first_wall_that_brute_force_finds(arena, seed):
    rng, walls = Random(seed), []
    for _ in range(10):
        a = complex(rng.uniform(-200, 200), rng.uniform(-200, 200))
        b = a + rect(rng.choice([0, 5, 200]), rng.choice([0, tau / 4, rng.uniform(0, tau)]))
        walls.append((a.real, a.imag, b.real, b.imag, rng.choice([0, 0, 8])))
        arena.wall(*walls[-1])
    boxes = {}
    while len(boxes) < 12:
        start, size = rect(rng.uniform(0, 200), rng.uniform(0, tau)), rng.sample([1, 12, 60], 2)
        if gap(start, size, walls) > 0:
            box = arena.box(
                (start.real, start.imag), (-2 * start.real, -2 * start.imag), size, Response.STOP
            )
            boxes[box] = start, size
    arena.step()
    assert arena.hits()
    for box, (start, size) in boxes.items():
        end = complex(*arena.place(box))
        assert end == approx(-start) or gap(end, size, walls) == approx(0, abs=1e-4)
        assert all(gap(start + (end - start) * n / 8, size, walls) > -1e-4 for n in range(8))


@pytest.mark.parametrize(("origin", "width"), [(0, 0), (0, 3), (9e7, 0)])
def test_no_box_leaves_a_jagged_pen_or_sinks_into_its_walls(arena, origin, width):
    rng = Random(1)
    corners = [origin + rect(rng.uniform(60, 200), tau * n / 9) for n in range(9)]
    lines = list(zip(corners, np.roll(corners, -1).tolist(), strict=True))
    walls = [(a.real, a.imag, b.real, b.imag, width) for a, b in lines]
    for wall in walls:
        arena.wall(*wall)
    sizes = [(0.01, 0.01), (40, 3), (5, 30), (20, 20)] * 2
    responses = [Response.SLIDE] * 4 + [Response.BOUNCE] * 4
    boxes = [arena.box((origin, 0), (0, 0), *each) for each in zip(sizes, responses, strict=True)]
    for _ in range(10):
        for box in boxes:
            move = rect(rng.choice([1e-7, 3, 100, 600]), rng.uniform(0, tau))
            arena.aim(box, (move.real, move.imag))
        arena.step()
        places = np.array([complex(*arena.place(box)) for box in boxes])
        assert sum(np.angle((b - places) / (a - places)) for a, b in lines) == approx(tau)
    assert all(gap(*each, walls) > -1e-4 for each in zip(places, sizes, strict=True))


@pytest.mark.parametrize("shape", ["circle", "box"])
@pytest.mark.parametrize("front", [-1j, 1j, 1, -1], ids=["up", "down", "right", "left"])
def test_a_one_way_wall_stops_only_what_comes_from_its_front(arena, shape, front):
    def pair(point):
        return point.real, point.imag

    arena.wall(*pair(-50j * front), *pair(50j * front), one_way=True)
    spawn, sizes = getattr(arena, shape), 10 if shape == "circle" else (20, 20)
    stopped = spawn(pair(30 * front), pair(-1e6 * front), sizes)
    from_behind = spawn(pair(-30 * front), pair(60 * front), sizes)
    overlapping, resting = (
        spawn(pair(9 * front), pair(-30 * front), sizes),
        spawn(pair(front), (0, 0), sizes),
    )
    arena.step()
    ends = [
        complex(*arena.place(each)) / front for each in (stopped, from_behind, overlapping, resting)
    ]
    assert ends == approx([10, 30, -21, 1])
    assert raycast(arena.world, pair(30 * front), pair(-30 * front)).distance == approx(30)
    assert raycast(arena.world, pair(-30 * front), pair(30 * front)) is None


def test_within_and_nearest_measure_to_the_outline(arena):
    far = arena.circle((30, 0), radius=1, layer="coin")
    big = arena.circle((0, 100), radius=90)
    box, twin = (arena.box((-22, -21), size=(20, 10), layer="coin") for _ in range(2))
    world = arena.world
    assert within(world, (0, 0), inf) == [big, box, twin, far]
    assert within(world, (0, 0), 20, "coin") == [box, twin]
    assert within(world, (0, 0), 19.9, "coin") == within(world, (0, 0), 99, "gem") == []
    assert within(world, (0, 100), 0) == [big]
    assert [nearest(world, (0, 0), layer) for layer in ("", "coin", "gem")] == [big, box, None]


@pytest.mark.parametrize(
    "arguments", [((nan, 0), 1), ((0, 0), -1), ((0, 0), nan), (5, 1), ((0, 0), 1, ("a", "b"))]
)
def test_a_bad_search_is_refused(world, arguments):
    with pytest.raises(EngineError, match="cannot look"):
        within(world, *arguments)


@pytest.mark.parametrize("width", [0, -1, nan, inf])
def test_a_bad_box_is_refused_when_given_and_when_written(arena, width):
    with pytest.raises(EngineError, match=f"box is {width} by 5"):
        Collider.box(width, 5)
    box = arena.box((0, 0))
    arena.world.get(box, Collider).width = width
    with pytest.raises(EngineError, match=f"entity {box} has radius 0.0, width"):
        arena.step()
