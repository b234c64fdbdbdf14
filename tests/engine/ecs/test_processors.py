from dataclasses import dataclass

import esper
import pytest

from engine import Entity, Stage
from plugins import movement
from plugins.movement import Transform, Velocity


@dataclass
class Age:
    seconds: float = 0


class Once(esper.Processor):
    def __init__(self, action):
        self.actions = [action]

    def process(self, dt):
        while self.actions:
            self.actions.pop()()


def test_a_processor_runs_unchanged_and_gets_dt(app):
    class Ageing(esper.Processor):
        def process(self, dt):
            for _, (age, at) in esper.get_components(Age, Transform):
                age.seconds += dt
                at.x += 1

    thing = app.world.spawn(Age(), Transform())
    app.add(Stage.UPDATE, Ageing())
    app.step(30)
    assert app.world.get(thing, Age).seconds == pytest.approx(0.5)
    assert app.world.get(thing, Transform).x == 30


def test_an_entity_made_through_esper_moves_in_the_same_tick(app):
    def create():
        esper.create_entity(Transform(), Velocity(60))
        esper.get_component(Transform)  # which clears esper's own note of the change

    app.use(movement)
    app.add(Stage.UPDATE, Once(create))
    app.step()
    assert list(app.world.query(Entity, Transform)) == [(1, Transform(1))]


def test_components_swapped_and_removed_through_esper_are_noticed(app):
    old = Velocity(60)
    swapped, stopped = app.world.spawn(Transform(), old), app.world.spawn(Transform(), Velocity(60))

    def edit():
        esper.add_component(swapped, Velocity(120))
        esper.remove_component(stopped, Velocity)

    app.use(movement)
    app.add(Stage.UPDATE, Once(edit))
    app.step()
    old.x = 999
    app.step()
    assert [at.x for at in app.world.query(Transform)] == [4, 0]


@pytest.mark.parametrize("immediate", [True, False])
def test_an_entity_deleted_through_esper_is_gone_after_the_tick(app, immediate):
    doomed = app.world.spawn(Transform(), Velocity(60))
    app.use(movement)
    app.add(Stage.UPDATE, Once(lambda: esper.delete_entity(doomed, immediate)))
    app.add(Stage.REACT, Once(lambda: esper.delete_entity(99)))  # which esper itself never forgives
    app.step(2)
    assert not app.world.alive(doomed)
    assert not len(app.world.batch(Transform))


def test_a_raw_call_in_a_plain_function_is_noticed_too(world):
    ages = world.query(Age)

    def create():
        world.spawn(Age(1))
        esper.create_entity(Age(2))

    world.run(create)
    assert list(ages) == [Age(1), Age(2)]


@pytest.mark.parametrize("as_system", [Once, lambda action: action])
def test_calls_to_esper_and_to_the_world_mix_in_any_order(world, as_system):
    moving = world.batch(Transform, Velocity)
    first, second = world.spawn(Transform(1)), world.spawn(Transform(2))

    def half_ported():
        world.despawn(esper.create_entity(Transform(3), Velocity()))
        world.add(esper.create_entity(Transform(4)), Velocity())
        esper.add_component(first, Velocity())
        world.remove(first, Transform)
        esper.create_entity(Age(5))
        assert list(world.query(Age)) == [Age(5)]
        world.spawn(Age(6))
        assert len(esper.get_component(Age)) == 2
        world.spawn(Age(7))
        assert len(esper.get_component(Age)) == 3
        esper.add_component(second, Velocity())

    world.run(as_system(half_ported))
    assert sorted(moving[Transform].x) == [2, 4]


def test_a_processor_that_spawns_through_the_world_has_no_query_rebuilt(world):
    world.spawn(Transform())
    rows = world.batch(Transform).rows
    world.run(Once(lambda: world.spawn(Age())))
    assert world.batch(Transform).rows is rows


def test_a_processor_made_in_a_plugin_sets_itself_up_in_that_world(app):
    class Bell(esper.Processor):
        def __init__(self):
            self.age = esper.component_for_entity(esper.create_entity(Age()), Age)
            esper.set_handler("ring", self.hear)

        def hear(self):
            self.age.seconds += 1

        def process(self, dt):
            esper.dispatch_event("ring")

    ages = app.world.query(Age)
    app.use(lambda app: app.add(Stage.UPDATE, Bell()))
    assert list(ages) == [Age(0)]
    app.step(3)
    assert list(ages) == [Age(3)]


def test_the_world_reuses_no_number_after_a_processor_clears_the_database(world):
    old = [world.spawn(Transform()) for _ in range(3)]
    world.run(Once(esper.clear_database))
    assert not len(world.batch(Transform))
    assert world.spawn(Transform()) > max(old)
