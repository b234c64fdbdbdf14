"""Entities that find their own way, on both collision variants."""

from functools import partial
from itertools import combinations
from math import dist, hypot, nan

import pytest

from engine import App, EngineError
from engine.check.sync_test import find_desync
from plugins import collision, navigation, physics
from plugins.collision import Collider, Solid, Wall
from plugins.movement import Transform, Velocity
from plugins.navigation import Navigate, find_path, roadmap
from tests.plugins.navigation.scenes import clearance, length, picture, spawn_walls

HOUSE = picture(
    """
    ############
    #....#.....#
    #....#.##..#
    #....#..#..#
    #....##.#..#
    #.......#..#
    ############
    """,
    20,
)
FAR = 200, 100


@pytest.fixture(params=[collision, physics], ids=["custom", "pymunk"])
def game(request):
    with App() as app:
        app.use(request.param, navigation)
        yield app


def place(app, entity):
    at = app.world.get(entity, Transform)
    return at.x, at.y


@pytest.mark.parametrize("shape", [None, 6, 10, (18, 18)], ids=str)
def test_it_arrives_as_soon_as_the_shortest_path_allows(game, shape):
    spawn_walls(game.world, HOUSE)
    walker = game.world.spawn(Transform(40, 40), Navigate(FAR, 120))
    if shape:
        game.world.add(walker, Collider.box(*shape) if type(shape) is tuple else Collider(shape))
    trail = [place(game, walker)]
    for _ in range(int(1.15 * length(find_path(game.world, (40, 40), FAR, 9)) / 2)):
        game.step()
        trail.append(place(game, walker))
        assert dist(*trail[-2:]) <= 2 + 1e-9
    assert trail[-1] == pytest.approx(FAR) == trail[-2]
    assert clearance(trail, HOUSE) > 0


def test_it_follows_a_moving_entity_that_hugs_the_walls_and_stops_when_that_is_gone(game):
    spawn_walls(game.world, HOUSE)
    mouse = game.world.spawn(Transform(90, 30), Collider(1), Navigate((218, 118), 200))
    cat = game.world.spawn(Transform(30, 30), Collider(8), Navigate(mouse, 120))
    game.step(260)
    assert dist(place(game, cat), (212, 112)) < 0.1
    game.world.despawn(mouse)
    game.step()
    assert game.world.get(cat, Velocity) == Velocity(0, 0)


def test_it_waits_at_a_closed_door_and_goes_on_when_it_opens(game):
    spawn_walls(game.world, HOUSE)
    walker = game.world.spawn(Transform(40, 40), Collider(6), Navigate(FAR, 240))
    game.step(5)
    door, waiting = game.world.spawn(Wall(110, 100, 110, 120)), place(game, walker)
    game.step(30)
    assert place(game, walker) == waiting
    game.world.despawn(door)
    game.step(120)
    assert place(game, walker) == pytest.approx(FAR)


def test_a_new_target_takes_effect_at_once(game):
    walker = game.world.spawn(Transform(), Navigate((100, 0), 60))
    game.step(3)
    game.world.get(walker, Navigate).target = (3, 100)
    game.step()
    assert place(game, walker) == pytest.approx((3, 1))


def test_each_size_takes_the_gap_that_it_fits(game):
    spawn_walls(game.world, [(0, -100, 0, -6), (0, 6, 0, 100)])
    small, large = (
        game.world.spawn(Transform(-50, y), Collider(radius), Navigate((50, y), 120))
        for radius, y in ((5, 15), (7, -15))
    )
    game.step(60)
    assert place(game, small) == pytest.approx((50, 15))
    assert place(game, large)[1] < -90


def test_the_walls_of_the_target_and_its_own_are_not_in_the_way(game):
    spawn_walls(game.world, [(50, -30, 50, 30)])
    tower = game.world.spawn(Transform(200, 0), Solid.box(40, 40))
    soldier = game.world.spawn(Transform(), Collider(5), Navigate(tower, 240))
    lift = game.world.spawn(Transform(0, 200), Solid.box(20, 20), Navigate((100, 200), 240))
    game.step(90)
    assert place(game, soldier)[0] == pytest.approx(175, abs=0.1)
    assert place(game, lift) == pytest.approx((100, 200))


@pytest.mark.parametrize("radius", [None, 6])
def test_it_goes_round_a_solid_that_keeps_moving(game, radius):
    game.world.spawn(Transform(100, 0), Velocity(0, 2), Solid.box(20, 200))
    walker = game.world.spawn(Transform(), Navigate((200, 0), 240))
    if radius:
        game.world.add(walker, Collider(radius))
    highest = 0
    for _ in range(85):
        game.step()
        highest = min(highest, place(game, walker)[1])
    assert place(game, walker) == pytest.approx((200, 0)) and highest < -97


def test_a_detour_takes_the_side_that_the_walls_leave_open(game):
    spawn_walls(game.world, [(-900, -24, 900, -24)])
    game.world.spawn(Transform(400, 0), Velocity(3, 0), Solid.box(20, 40))
    walker = game.world.spawn(Transform(0, -8), Collider(6), Navigate((800, -8), 600))
    game.step(86)
    assert place(game, walker) == pytest.approx((800, -8))


def test_a_moving_solid_has_only_the_walls_near_it_indexed_again(game, monkeypatch):
    spawn_walls(game.world, [(x, 900, x + 50, 900) for x in range(0, 1000, 100)])
    game.world.spawn(Transform(60, 0), Velocity(0, 2), Solid.box(20, 60))
    walker = game.world.spawn(Transform(), Collider(6), Navigate((120, 0), 240))
    game.step(2)
    sizes, index = set(), roadmap.index_walls
    monkeypatch.setattr(roadmap, "index_walls", lambda walls: sizes.add(len(walls)) or index(walls))
    game.step(45)
    assert place(game, walker) == pytest.approx((120, 0))
    assert sizes == {4 + 4}  # the solid, and the fence round it


def test_a_crowd_from_one_point_passes_a_door_and_keeps_apart(game):
    spawn_walls(game.world, [(100, -500, 100, -9), (100, 9, 100, 500)])
    crowd = [
        game.world.spawn(Transform(0, 30), Collider(6), Navigate((220, 40), 120)) for _ in range(30)
    ]
    game.step(400)
    places = [place(game, each) for each in crowd]
    assert max(dist(each, (220, 40)) for each in places) < 100  # single file would be 350
    assert min(dist(a, b) for a, b in combinations(places, 2)) > 11
    speeds = [hypot(each.x, each.y) for each in game.world.query(Velocity)]
    assert sum(speeds) / len(speeds) < 12  # it has settled, and does not shiver


def test_those_with_one_target_share_a_search(game, monkeypatch):
    searches = []
    search = roadmap.grow_tree
    monkeypatch.setattr(roadmap, "grow_tree", lambda *args: searches.append(1) or search(*args))
    spawn_walls(game.world, HOUSE)
    target = game.world.spawn(Transform(*FAR), Velocity(0, -20))
    for number in range(20):
        game.world.spawn(Transform(30 + 3 * number, 50), Collider(3), Navigate(target, 30))
    game.step(60)
    assert 2 <= len(searches) <= 5


def test_mistakes_are_named(game):
    for target, speed, message in [
        ("home", 1, "finite point"),
        (None, 1, "target is None; give an entity"),
        ((0, 0), nan, "speed is nan"),
    ]:
        with pytest.raises(EngineError, match=message):
            Navigate(target, speed)
    game.world.spawn(Transform(), Navigate(game.world.spawn(Wall(0, 0, 1, 1)), 5))
    with pytest.raises(EngineError, match="target of a Navigate but has no Transform"):
        game.step()


def chase_past_a_moving_solid(variant):
    app = App()
    app.use(variant, navigation)
    spawn_walls(app.world, HOUSE)
    target = app.world.spawn(Transform(*FAR), Velocity(0, -50), Collider(3))
    for number in range(8):
        start = Transform(30 + 9 * number, 50 + number)
        app.world.spawn(start, Collider(3 + number % 2), Navigate(target if number else FAR, 150))
    app.world.spawn(Transform(90, 90), Velocity(-5, 0), Solid.box(6, 6))
    return app


@pytest.mark.parametrize("variant", [collision, physics], ids=["custom", "pymunk"])
def test_rollbacks_and_dropped_caches_change_nothing(variant):
    assert find_desync(chase_past_a_moving_solid(variant), 8, lambda app, tick: None) is None


def test_a_snapshot_file_goes_on_exactly():
    first, second = chase_past_a_moving_solid(collision), chase_past_a_moving_solid(collision)
    first.step(5)
    second.restore(bytes(first.snapshot()))
    first.step(12)
    second.step(12)
    assert first.state() == second.state()


def only_look_up(app, key, make):
    trees = app.world.resource(roadmap.Roadmaps).trees
    return type(trees).get(trees, key, lambda key: pytest.fail("it searched again"))


def test_running_ticks_again_builds_no_roadmap_and_no_shared_search(monkeypatch):
    app = chase_past_a_moving_solid(collision)
    before = app.snapshot()
    app.step(8)
    app.restore(before)
    monkeypatch.setattr(
        app.world.resource(roadmap.Roadmaps).trees, "get", partial(only_look_up, app)
    )
    monkeypatch.delattr(roadmap, "index_walls")
    app.step(8)
    assert app.world.get(len(HOUSE) + 2, Velocity) != Velocity()


@pytest.mark.slow
def test_compiled_searches_give_the_same_bits(monkeypatch):
    results = []
    for form in ("plain", "compiled"):
        monkeypatch.setenv("ENGINE_KERNELS", form)
        app = chase_past_a_moving_solid(navigation)
        app.step(40)
        results.append((app.state(), find_path(app.world, (40, 40), FAR, 4)))
    assert results[0] == results[1]
