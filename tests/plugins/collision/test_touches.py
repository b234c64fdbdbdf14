"""Events when colliders meet, on both variants."""

from random import Random

import pytest

from engine import EngineError
from plugins.collision import Collider, Response, Touch, TouchEnded
from plugins.movement import Transform


def test_one_bullet_through_one_enemy_raises_exactly_one_event(arena):
    enemy = arena.circle((100, 0), radius=20, layer="enemy")
    bullet = arena.circle((0, 0), (5, 0), 2, touches="enemy")
    assert arena.collect(Touch, 40) == [Touch(bullet, enemy)]


def test_a_fast_bullet_cannot_skip_small_enemies_and_meets_them_in_order(arena):
    far, near = (arena.circle((x, 1), radius=1, layer="enemy") for x in (700, 300))
    bullet = arena.circle((0, 0), (1000, 0), 1, touches="enemy")
    assert arena.collect(Touch, 1) == [Touch(bullet, near), Touch(bullet, far)]
    assert len(arena.world.events(TouchEnded)) == 2


def test_paths_that_cross_at_different_moments_are_no_touch(arena):
    arena.circle((10, -90), (0, 100), 1, layer="enemy")
    arena.circle((0, 0), (100, 0), 1, touches="enemy")
    assert arena.collect(Touch, 2) == []


def test_nothing_touches_unless_it_asks_for_that_layer(arena):
    arena.circle((0, 0), touches="coin")
    arena.circle((0, 0), layer="enemy")
    arena.circle((0, 0))
    assert arena.collect(Touch, 2) == []


def test_two_that_ask_for_each_other_raise_one_event_with_the_older_first(arena):
    a, b = (arena.circle((x, 0), layer="ball", touches="ball") for x in (5, 0))
    assert arena.collect(Touch, 3) == [Touch(a, b)]


def test_a_collider_can_ask_for_several_layers(arena):
    ship = arena.circle((0, 0), touches=("coin", "enemy"))
    others = [arena.circle((0, 0), layer=layer) for layer in ("coin", "enemy", "cloud")]
    assert arena.collect(Touch, 1) == [Touch(ship, others[0]), Touch(ship, others[1])]


def test_a_wall_shields_an_enemy_from_a_fast_bullet(arena):
    arena.wall(100, -50, 100, 50)
    arena.circle((150, 0), layer="enemy")
    arena.circle((0, 0), (1000, 0), 2, touches="enemy")
    assert arena.collect(Touch, 2) == []


def test_a_bullet_meets_what_lies_on_its_way_to_a_bounce(arena):
    arena.wall(100, -500, 100, 500)
    enemy = arena.circle((80, 80), radius=2, layer="enemy")
    arena.circle((0, 100), radius=2, layer="enemy")  # on the straight line from start to end
    bullet = arena.circle((0, 0), (198, 198), 1, Response.BOUNCE, touches="enemy")
    assert arena.collect(Touch, 1) == [Touch(bullet, enemy)]


def test_a_refused_move_touches_nothing(arena):
    arena.wall(100, -50, 100, 50)
    arena.circle((50, 0), layer="coin")
    arena.circle((0, 0), (200, 0), response=Response.BLOCK, touches="coin")
    assert arena.collect(Touch, 1) == []


def test_a_teleport_touches_only_where_it_lands(arena):
    _, there = (arena.circle((x, 0), layer="coin") for x in (100, 200))
    ship = arena.circle((0, 0), touches="coin")
    arena.step()
    arena.world.get(ship, Transform).x = 200
    assert arena.collect(Touch, 1) == [Touch(ship, there)]


@pytest.mark.parametrize("how", ["parting", "despawn", "layer", "last asker despawned"])
def test_a_touch_ends_once(arena, how):
    ship, coin = arena.circle((0, 0), touches="coin"), arena.circle((0, 0), layer="coin")
    assert arena.collect(TouchEnded, 3) == []
    if how == "parting":
        arena.aim(ship, (15, 0))
    elif how == "layer":
        arena.world.get(coin, Collider).layer = "spent"
    else:
        arena.world.despawn(coin if how == "despawn" else ship)
    assert arena.collect(TouchEnded, 4) == [TouchEnded(ship, coin)]


def test_touches_in_a_crowd_are_those_that_brute_force_finds(arena):
    rng, crowd = Random(1), {}
    for _ in range(80):
        at, by = (complex(rng.uniform(-n, n), rng.uniform(-n, n)) for n in (200, 80))
        radius = rng.uniform(0, 10)
        place, move = (at.real, at.imag), (by.real, by.imag)
        crowd[arena.circle(place, move, radius, layer="x", touches="x")] = at, by, radius

    def meet(a, b):
        gap, closing = a[0] - b[0], a[1] - b[1]
        when = min(max(-(gap / closing).real, 0), 1)
        return abs(gap + when * closing) <= a[2] + b[2]

    expected = {Touch(a, b) for a in crowd for b in crowd if a < b and meet(crowd[a], crowd[b])}
    found = arena.collect(Touch, 1)
    assert len(found) == len(expected) > 20
    assert set(found) == expected


def test_touches_that_name_no_layer_are_refused(arena):
    arena.circle((0, 0), touches=True)
    with pytest.raises(EngineError, match="give a layer's name"):
        arena.step()


@pytest.mark.parametrize(
    ("shape", "y", "touches"),
    [("box", 9.9, True), ("box", 10.1, False), ("circle", 14.9, True), ("circle", 15.1, False)],
)
def test_a_fast_collider_touches_a_box_that_it_brushes(arena, shape, y, touches):
    box = arena.box((500, 0), layer="crate")
    other = getattr(arena, shape)((0, y), (1000, 0), touches="crate")
    assert arena.collect(Touch, 1) == [Touch(other, box)] * touches


@pytest.mark.parametrize(("gap", "touches"), [(7, True), (7.1, False)])
def test_a_circle_touches_the_corner_of_a_box_only_within_its_radius(arena, gap, touches):
    box = arena.box((0, 0), layer="crate")
    circle = arena.circle((10 + gap - 50, 5 + gap + 50), (100, -100), touches="crate")
    assert arena.collect(Touch, 1) == [Touch(circle, box)] * touches


def test_a_collider_touches_what_a_solid_pushes_it_past(arena):
    coin = arena.circle((300, 0), radius=1, layer="coin")
    box = arena.box((0, 8), size=(20, 20), touches="coin")
    arena.solid((-20, 15), (10, 10), (600, 0))
    assert arena.collect(Touch, 1) == [Touch(box, coin)]


def test_each_pair_of_a_heap_touches_once(arena):
    heap = [arena.circle((0, 0), layer="ball", touches="ball") for _ in range(30)]
    assert arena.collect(Touch, 2) == [Touch(a, b) for a in heap for b in heap if a < b]


def test_a_heap_past_the_limit_is_refused(arena, monkeypatch):
    monkeypatch.setattr("plugins.collision.touches.MAX_IMPACTS", 500)
    for _ in range(30):
        arena.circle((0, 0), layer="ball", touches="ball")
    with pytest.raises(EngineError, match=r"touches='ball' .* more than 500 touching pairs"):
        arena.step()
