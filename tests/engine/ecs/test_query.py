from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from engine import Entity, Without, World
from plugins.movement import Transform, Velocity


@dataclass
class Tag:
    mark: float = 0


def test_rows_are_in_entity_order_however_they_came_to_match(world):
    query = world.query(Entity, Tag)
    entities = [world.spawn() for _ in range(4)]
    for entity in reversed(entities):
        world.add(entity, Tag(entity))
    assert list(query) == [(entity, Tag(entity)) for entity in entities]


def test_a_loop_visits_neither_the_despawned_nor_the_newly_spawned(world):
    for _ in range(5):
        world.spawn(Tag())
    visited = []
    for entity, _ in world.query(Entity, Tag):
        visited.append(entity)
        world.despawn(entity + 1)
        world.spawn(Tag())
        assert entity + 1 not in [inner for inner, _ in world.query(Entity, Tag)]
    assert visited == [1, 3, 5]


def test_a_loop_sees_a_component_that_was_replaced_ahead_of_it(world):
    world.spawn(Tag(1))
    second = world.spawn(Tag(2))
    marks = []
    for tag in world.query(Tag):
        marks.append(tag.mark)
        world.add(second, Tag(9))
    assert marks == [1, 9]


KINDS = st.sampled_from([Tag, Transform, Velocity])
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["spawn", "spawn", "despawn", "add", "remove"]),
        st.integers(0, 9),
        KINDS,
        KINDS,
    ),
    max_size=40,
)


@given(STEPS)
def test_queries_and_batches_match_a_dictionary_after_any_changes(steps):
    world, model = World(), {}
    query = world.query(Entity, Transform, Without[Tag])
    batch = world.batch(Transform, Velocity, Without[Tag])
    for mark, (action, pick, kind, other) in enumerate(steps):
        entity = sorted(model)[pick % len(model)] if model else None
        if action == "spawn" or entity is None:
            kinds = dict.fromkeys([kind, other], mark)
            model[world.spawn(*(each(mark) for each in kinds))] = kinds
        elif action == "despawn":
            world.despawn(entity)
            del model[entity]
        elif action == "add":
            world.add(entity, kind(mark))
            model[entity][kind] = mark
        elif model[entity].pop(kind, None) is not None:
            world.remove(entity, kind)
        placed = {
            e: own[Transform] for e, own in model.items() if Transform in own and Tag not in own
        }
        moving = {e: x for e, x in placed.items() if Velocity in model[e]}
        assert [(e, at.x) for e, at in query] == sorted(placed.items())
        assert dict(zip(batch.entities, batch[Transform].x, strict=True)) == moving
        found = batch.find(range(12))
        assert [e for e in range(12) if found[e] >= 0] == sorted(e for e in moving if e < 12)
