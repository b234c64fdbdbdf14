"""`find_path` against closed forms, a flood fill and published benchmarks."""

from itertools import pairwise
from math import acos, cos, hypot, inf, nan, pi, sin
from random import Random

import numpy as np
import pytest

from benchmarks.paths import outline
from engine import App, EngineError
from plugins.collision import Solid, Wall, raycast
from plugins.movement import Transform
from plugins.navigation import find_path, roadmap
from tests.plugins.navigation.scenes import clearance, distances, length, spawn_walls

ROOM = [(0, 0, 200, 0), (200, 0, 200, 200), (200, 200, 0, 200), (0, 200, 0, 0)]


def test_a_clear_way_is_a_straight_line(world):
    assert find_path(world, (1, 2), (30, 40), 5) == [(1, 2), (30, 40)]
    spawn_walls(world, ROOM)
    assert find_path(world, [10, 20], np.array([30, 40]), 5) == [(10, 20), (30, 40)]
    assert find_path(world, (10, 20), (10, 20), 5) == [(10, 20), (10, 20)]


@pytest.mark.parametrize(("radius", "width"), [(0, 0), (20, 0), (0, 40), (12, 16), (29, 0)])
def test_the_way_round_the_end_of_a_wall_is_two_tangents_and_an_arc(world, radius, width):
    spawn_walls(world, walls := [(0, 0, 0, 1000, width)])
    path = find_path(world, (-30, 40), (30, 40), radius)
    reach = radius + width / 2
    arc = 2 * (pi - acos(4 / 5) - acos(reach / 50))
    shortest = 2 * (50**2 - reach**2) ** 0.5 + reach * arc
    assert shortest <= length(path) <= 1.01 * shortest
    assert clearance(path, walls) > radius


def test_a_wall_of_no_length_is_a_pillar(world):
    spawn_walls(world, walls := [(0, 0, 0, 0, 40)])
    for start, goal in [((-50, 0), (50, 0)), ((0, 50), (0, -50))]:
        path = find_path(world, start, goal, 10)
        assert length(path) == pytest.approx(80 + 30 * (pi - 2 * acos(3 / 5)), rel=0.01)
        assert clearance(path, walls) > 10


def test_there_is_no_path_out_of_a_room_or_from_inside_a_wall(world):
    spawn_walls(world, ROOM)
    assert find_path(world, (50, 50), (300, 50)) is None
    assert find_path(world, (300, 50), (50, 50)) is None
    assert find_path(world, (50, 50), (197, 50), 5) is None
    assert find_path(world, (197, 50), (50, 50), 5) is None
    assert find_path(world, (195, 50), (50, 50), 5) is not None  # touching is not overlapping


@pytest.mark.parametrize("angle", [0, 0.3, pi / 4, 1.2, pi / 2, 2.5])
@pytest.mark.parametrize("spare", [-0.001, 0, 0.001])
@pytest.mark.parametrize("gap", ["door", "staggered", "side", "corridor"])
def test_a_gap_is_found_if_the_circle_just_fits(world, gap, spare, angle):
    wide = 20 + spare
    divider = {
        "door": [(100, 0, 100, 50), (100, 50 + wide, 100, 200)],
        "staggered": [(100, 0, 100, 50), (100 + 0.6 * wide, 50 + 0.8 * wide, 130, 200)],
        "side": [(130, 200, 100, wide)],
        "corridor": [(90, 0, 90, 150), (90 + wide, 50, 90 + wide, 200)],
    }[gap]

    def turned(x, y):
        return x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)

    spawn_walls(world, walls := [(*turned(*w[:2]), *turned(*w[2:])) for w in ROOM + divider])
    path = find_path(world, turned(20, 180), turned(180, 180), 10)
    if spare < 0:
        assert path is None
    else:
        assert clearance(path, walls) >= 10 - 1e-6


def flood(walls, radius, start):
    """The steps from `start` on a lattice of 2 pixels, by moves that certainly clear the walls."""
    points = [(x, y) for x in range(0, 201, 2) for y in range(0, 201, 2)]
    free = (distances(points, walls) > hypot(radius, 1) + 0.05).reshape(101, 101)
    steps = np.full(free.shape, inf)
    reached = np.zeros_like(free)
    reached[start[0] // 2, start[1] // 2] = True
    step = 0
    while (reached := reached & free & (steps == inf)).any():
        steps[reached], step = step, step + 1
        reached = np.any([np.roll(reached, by, axis) for by in (1, -1) for axis in (0, 1)], axis=0)
    return steps


@pytest.mark.parametrize("seed", range(12))
def test_among_random_walls_a_path_is_clear_and_no_worse_than_a_flood_fill(world, seed):
    dice, walls = Random(seed), list(ROOM)
    for _ in range(dice.randrange(5, 40)):
        x, y = dice.choice([walls[-1][2:4], (dice.uniform(0, 200), dice.uniform(0, 200))])
        end = x + dice.uniform(-40, 40), y + dice.uniform(-40, 40)
        walls.append((x, y, *end, dice.choice([0, 0, 3, 12])))
    spawn_walls(world, walls)
    radius = dice.choice([0, 2, 5, 9])
    points = [(2 * dice.randrange(1, 100), 2 * dice.randrange(1, 100)) for _ in range(30)]
    start, *goals = [p for p in points if distances([p], walls)[0] > radius + 1.1]
    steps = flood(walls, radius, start)
    for goal in goals:
        path, limit = find_path(world, start, goal, radius), 2 * steps[goal[0] // 2, goal[1] // 2]
        if path is None:
            assert limit == inf
        else:
            assert (path[0], path[-1]) == (start, goal)
            assert clearance(path, walls) >= radius - 1e-6
            assert length(path) <= 1.02 * limit


def test_a_one_way_wall_is_in_the_way_from_its_front_only(world):
    world.spawn(Wall(-100, 0, 100, 0, one_way=True))
    assert find_path(world, (0, 50), (0, -50), 5) == [(0, 50), (0, -50)]
    assert length(find_path(world, (0, -50), (0, 50), 5)) > 2 * hypot(100, 50)


def test_paths_follow_walls_and_solids_as_they_change(world):
    def detour():
        return length(find_path(world, (-100, 0), (100, 0))) - 200

    wall = world.spawn(Wall(0, -75, 0, 500))
    assert detour() == pytest.approx(50, abs=0.1)
    world.get(wall, Wall).y1 = -240
    assert detour() == pytest.approx(320, abs=0.1)
    world.despawn(wall)
    assert detour() == 0
    crate = world.spawn(Solid.box(120, 60), Transform())
    assert detour() == pytest.approx(20, abs=0.1)
    world.get(crate, Transform).y = 31
    assert detour() == 0


def test_a_path_depends_neither_on_earlier_searches_nor_on_the_order_of_the_walls():
    blocked = np.random.default_rng(1).random((14, 14)) < 0.2
    cells = [(10 * x + 5, 10 * y + 5) for y, x in np.argwhere(~blocked).tolist()]
    pairs = list(zip(cells[:8], cells[::-3], strict=False))
    found = []
    for order in (1, -1):
        with App() as app:
            spawn_walls(app.world, outline(blocked, 10)[::order])
            found.append([find_path(app.world, *pair, 3) for pair in pairs[::order]][::order])
    assert found[0] == found[1] and any(found[0])


@pytest.mark.parametrize(
    ("start", "radius"),
    [((nan, 0), 0), ((0, inf), 0), (5, 0), ("ab", 0), ((0, 0), -1), ((0, 0), nan)],
)
def test_what_is_no_point_or_radius_is_refused(world, start, radius):
    with pytest.raises(EngineError, match="cannot find a path"):
        find_path(world, start, (1, 1), radius)


@pytest.mark.parametrize("radius", [0, 6, 8])
@pytest.mark.parametrize("name", ["arena", pytest.param("maze512-32-9", marks=pytest.mark.slow)])
def test_paths_on_the_moving_ai_maps_are_within_two_percent(world, shared, name, radius):
    file = shared / "maps" / "paths" / f"{name}.map"
    rows = file.read_text().splitlines()[4:]
    walls = outline(np.array([[each != "." for each in row] for row in rows]), 16)
    spawn_walls(world, walls)
    for problem in file.with_suffix(".map.scen").read_text().splitlines()[1:]:
        *ends, optimum = map(float, problem.split()[-5:])
        x1, y1, x2, y2 = (16 * each + 8 for each in ends)
        path = find_path(world, (x1, y1), (x2, y2), radius)
        assert length(path) <= 1.02 * 16 * optimum
        assert clearance(path, walls) > (radius if radius < 8 else 8 - 1e-6)
        assert not any(raycast(world, *leg, radius) for leg in pairwise(path[:5]))


def test_only_a_long_search_asks_for_compiled_code(world, monkeypatch):
    monkeypatch.setenv("ENGINE_KERNELS", "plain")
    monkeypatch.setattr(roadmap, "_FIRST_BUDGET", 10)
    spawn_walls(world, [(50 * n, -100 + n % 2 * 90, 50 * n, 10 + n % 2 * 90) for n in range(1, 21)])
    loads = []
    for x in (75, 1025):
        assert find_path(world, (0, 0), (x, 0), 2)
        loads.append(len(world.resource(roadmap.Roadmaps).load))
    assert loads[0] < 1000 <= loads[1]
