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
