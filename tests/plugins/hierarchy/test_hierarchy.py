from enum import Enum, auto

import pytest

from engine import Canvas, EngineError, Enter, Stage, World
from plugins import hierarchy, timers
from plugins.hierarchy import Child, children, follow_parents
from plugins.movement import Transform, Velocity, drawn, teleport
from plugins.timers import During, Lifetime


class Phase(Enum):
    ONE = auto()
    TWO = auto()


def pose(world, entity):
    at = world.get(entity, Transform)
    return pytest.approx((at.x, at.y, at.angle))


def test_an_offset_turns_clockwise_with_the_parent_unless_told_not_to(world):
    tank = world.spawn(Transform(100, 50, 90))
    turret, tag = world.spawn(Child(tank, 10, 2, 5)), world.spawn(Child(tank, 10, 2, turns=False))
    world.run(follow_parents)
    assert pose(world, turret) == (98, 60, 95)
    assert pose(world, tag) == (110, 52, 0)
    assert children(world, tank) == [turret, tag]


def test_no_generation_lags_even_if_it_was_spawned_before_its_parent(app):
    app.use(hierarchy)
    links = [app.world.spawn() for _ in range(2000)]
    head = app.world.spawn(Transform(), Velocity(60, 0))
    for link, parent in zip(links, [*links[1:], head], strict=True):
        app.world.add(link, Child(parent, 0, 1))
    app.step(3)
    assert pose(app.world, links[0]) == (3, 2000, 0)


def test_descendants_go_in_the_tick_that_their_ancestor_does(app):
    app.use(hierarchy, timers)
    parent = app.world.spawn(Lifetime(0.5))
    app.world.spawn(Child(app.world.spawn(Child(parent))))
    app.step(29)
    assert len(app.state()["entities"]) == 3
    app.step()
    assert app.state()["entities"] == {}


def test_children_are_settled_before_the_first_frame_of_each_state(app):
    def build(world: World):
        world.spawn(Child(world.spawn(Transform(7, 8), During(Phase.ONE)), 1, 1))

    def leave(world: World):
        world.insert(Phase.TWO)

    app.use(hierarchy)
    app.insert(Phase.ONE)
    app.add(Enter(Phase.ONE), build)
    app.add(Stage.UPDATE, leave)
    assert app.state()["entities"]["2"]["Transform"] == {"x": 8, "y": 9, "angle": 0}
    app.step()
    assert app.state()["entities"] == {}


def test_a_child_that_is_let_go_stays_where_it_was_and_outlives_its_parent(world):
    ship = world.spawn(Transform(5, 5))
    bomb = world.spawn(Child(ship, 0, 10))
    world.run(follow_parents)
    world.remove(bomb, Child)
    world.despawn(ship)
    world.run(follow_parents)
    assert pose(world, bomb) == (5, 15, 0)


def test_a_child_is_drawn_beside_its_parent_whether_that_moves_or_jumps(app):
    def jump(world: World):
        teleport(world.get(ship, Transform), 500, 0)

    app.use(hierarchy)
    canvas = app.world.resource(Canvas)
    canvas.live, canvas.alpha = True, 0.5
    ship = app.world.spawn(Transform(), Velocity(600, 0))
    app.world.spawn(Child(ship, 3, 0))
    app.step(2)
    assert drawn(app.world.batch(Transform), canvas)[0].tolist() == [15, 18]
    app.add(Stage.REACT, jump)
    app.step()
    assert drawn(app.world.batch(Transform), canvas)[0].tolist() == [500, 503]


def test_a_ring_of_parents_is_refused(world):
    one = world.spawn(Transform())
    world.add(one, Child(world.spawn(Child(one))))
    with pytest.raises(EngineError, match="entity 1 is its own ancestor"):
        world.run(follow_parents)


def test_a_component_is_no_parent():
    with pytest.raises(EngineError, match="what world"):
        Child(Transform())
