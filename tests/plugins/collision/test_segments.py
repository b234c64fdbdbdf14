"""Walls in bulk: wall sources, `wall_segments`, and the grid under many changes."""

from math import nan
from random import Random

import numpy as np
import pytest
from pytest import approx

from engine import EngineError
from plugins.collision import Segments, Wall, Walls, add_wall_source, raycast, wall_segments
from plugins.movement import Transform


def test_a_source_s_walls_hold_name_their_owner_and_can_be_replaced(arena):
    owner = arena.world.spawn(Transform())
    given = [Segments([(100, -50, 100, 50), (50, -50, 50, 50)], owner, one_way=[False, True])]
    add_wall_source(arena.world, lambda world: given)
    circle = arena.circle((0, 0), (500, 0))
    arena.step()
    assert (arena.place(circle), arena.hits()[0].wall) == (approx((90, 0)), owner)
    given[0] = Segments([(200, -50, 200, 50)], owner, widths=4)
    arena.step()
    assert arena.place(circle) == approx((188, 0))
    given.clear()
    arena.step()
    assert arena.place(circle) == approx((688, 0))


def test_a_source_adds_nothing_to_the_state_or_to_a_snapshot(arena):
    owner, given = arena.world.spawn(Transform()), []
    add_wall_source(arena.world, lambda world: given)
    arena.step()
    state, size = arena.state(), len(bytes(arena.snapshot()))
    given.append(Segments([(x, 9, x + 1, 9) for x in range(5000)], owner))
    assert raycast(arena.world, (77.5, 0), (77.5, 20)).wall == owner
    assert (arena.state(), len(bytes(arena.snapshot()))) == (state, size)


def test_wall_segments_lists_every_wall_and_is_the_same_object_until_one_changes(arena):
    world, wall, solid = (
        arena.world,
        arena.wall(0, 1, 2, 3, 4),
        arena.solid((0, 0), (2, 2), one_way=True),
    )
    bulk = Segments([(5, 6, 7, 8)], 99)
    add_wall_source(world, lambda world: [bulk])
    everything, still = wall_segments(world), wall_segments(world, solids=False)
    assert everything.ends.tolist() == [[0, 1, 2, 3], [-1, -1, 1, -1], [5, 6, 7, 8]]
    assert everything.owners.tolist() == [wall, solid, 99]
    assert (everything.widths.tolist(), everything.one_way.tolist()) == ([4, 0, 0], [0, 1, 0])
    assert wall_segments(world, walls=False).owners.tolist() == [solid]
    arena.circle((50, 50))
    arena.restore(arena.snapshot())
    arena.step()
    assert wall_segments(world) is everything
    world.get(solid, Transform).x = 1
    assert wall_segments(world) is not everything and wall_segments(world, solids=False) is still
    world.get(wall, Wall).one_way = True
    assert wall_segments(world, solids=False).one_way.tolist() == [True, False]


@pytest.mark.parametrize("seed", range(3))
def test_rays_find_what_brute_force_does_as_a_few_of_many_walls_change(arena, seed):
    rng, world = Random(seed), arena.world

    def level_line():
        x, y = rng.uniform(0, 500), rng.uniform(0, 500)
        return x, y, x + rng.choice([10, 40, 9000]), y

    def chunk():
        return Segments([level_line() for _ in range(rng.randrange(30))], 999)

    chunks, walls = [chunk() for _ in range(8)], [arena.wall(*level_line()) for _ in range(50)]
    add_wall_source(world, lambda world: chunks)
    for _ in range(25):
        change = rng.randrange(5)
        if change == 0:
            chunks[rng.randrange(len(chunks))] = chunk()
        elif change == 1:
            chunks.append(chunk()) if rng.random() < 0.5 else chunks.pop()
        elif change == 2:
            world.despawn(walls.pop(rng.randrange(len(walls))))
        else:
            world.add(rng.choice(walls), Wall(*level_line()))
        lines = [(w.x1, w.y1, w.x2, w.y2) for w in world.query(Wall)]
        x1, y, x2, _ = np.vstack([lines, *(each.ends for each in chunks)]).T
        for x, top in ((rng.uniform(0, 500), rng.uniform(0, 500)) for _ in range(8)):
            hit = raycast(world, (x, top), (x, 600))
            expected = y[(x1 < x) & (x < x2) & (y > top)].min(initial=600)
            assert (hit.point[1] if hit else 600) == approx(expected)


def test_a_wall_that_shifts_the_rest_of_its_source_is_the_only_one_indexed_again(world):
    steps = [(x, x % 7, x + 1, x % 7) for x in range(1000)]
    given = [Segments(steps, 1)]
    add_wall_source(world, lambda world: given)
    assert raycast(world, (3.5, -9), (3.5, 9)).point == approx((3.5, 3))
    given[0] = Segments([(2, -5, 3, -5), *steps[:3], *steps[5:]], 1)
    hits = [raycast(world, (x + 0.5, -9), (x + 0.5, 9)) for x in range(1, 7)]
    assert [hit and round(hit.point[1]) for hit in hits] == [1, -5, None, None, 5, 6]
    assert len(world.resource(Walls).grid.walls) == 1001


def test_long_walls_among_short_ones_take_a_bounded_number_of_grid_entries(world, monkeypatch):
    monkeypatch.setattr("plugins.collision.grid._ITEM_BUDGET", 0)
    n = np.arange(5000)
    x, y, reach = n % 70 * 60, n // 70 * 60, np.where(n % 5 < 2, 4000, 10)
    walls = Segments(np.column_stack((x, y, x + reach, y + reach)), n + 1, widths=60)
    add_wall_source(world, lambda world: [walls])
    assert raycast(world, (-100, 0), (0, 0)).distance == approx(70)
    assert len(world.resource(Walls).grid.items) < 20 * len(walls)


@pytest.mark.parametrize(
    "arguments",
    [
        ([(0, 0, 1)], 1),
        ([(0, 0, 1, nan)], 1),
        ([(0, 0, 1, 1)], 0),
        ([(0, 0, 1, 1)], [1, 2]),
        (7, 1),
    ],
)
def test_bad_segments_are_refused(arguments):
    with pytest.raises(EngineError, match=r"(?i)segment"):
        Segments(*arguments)
