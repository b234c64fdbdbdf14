import copy
import gc
import pickle
from dataclasses import KW_ONLY, asdict, replace
from enum import Enum, Flag

import numpy as np
import pytest

from engine import Batch, EngineError, Entity, World, columnar
from plugins.movement import Transform, Velocity


class Mood(Enum):
    CALM = "calm"
    CROSS = "cross"


@columnar
class Beast:
    """One field of each kind."""

    weight: float
    legs: int = 4
    tame: bool = False
    leash: float | None = None
    mood: Mood = Mood.CALM
    name: str = "rex"
    _naps: int = 3

    def __post_init__(self):
        if self.weight < 0:
            raise ValueError("negative weight")

    def load(self):
        return self.weight / self.legs


VALUES = {"weight": 8, "legs": 2, "tame": True, "leash": 1.5, "mood": Mood.CROSS, "name": "tom"}


def test_it_behaves_as_a_dataclass_before_on_and_after_an_entity(world):
    beast = Beast(**VALUES)
    for change in (lambda: None, lambda: world.spawn(beast), lambda: world.despawn(1)):
        change()
        assert asdict(beast) == VALUES
        assert beast.load() == 4
        assert (
            beast == copy.copy(beast) == copy.deepcopy(beast) == pickle.loads(pickle.dumps(beast))
        )
        assert replace(beast, leash=None).leash is None
    with pytest.raises(ValueError, match="negative"):
        Beast(-1)


def test_the_spawned_instance_is_the_one_in_the_columns(world):
    beast = Beast(1)
    assert world.get(world.spawn(beast), Beast) is beast
    for name, value in VALUES.items():
        setattr(beast, name, value)
    (columns,) = world.batch(Beast)
    assert [columns.weight[0], columns.legs[0], columns.leash[0], columns.mood[0]] == [8, 2, 1.5, 1]
    assert columns.name.values[columns.name[0]] == "tom"


def test_a_handle_kept_after_its_entity_died_touches_no_reused_row(world):
    kept = Beast(1)
    world.despawn(world.spawn(kept))
    heir = Beast(2)
    world.spawn(heir)
    kept.weight, kept.name, kept._naps = 99, "ghost", 0
    assert (heir, heir._naps) == (Beast(2), 3)
    assert world.batch(Beast)[Beast].name.values == ["rex"]


def test_handles_and_columns_survive_growth_and_their_world():
    world, first = World(), Transform(1)
    world.spawn(first)
    (at,) = world.batch(Transform)
    x = at.x
    for _ in range(3000):
        world.spawn(Transform(2))
    x += 10
    first.y = 5
    assert (first.x, at.y[0], x.sum()) == (11, 5, 11 + 3000 * 12)
    del world, at, x
    gc.collect()
    np.full(1_000_000, 7.0)
    assert first == Transform(11, 5)


def test_codes_of_values_no_longer_used_are_reused(world):
    beast = Beast(1)
    world.spawn(beast)
    for number in range(1000):
        beast.name = str(number)
    assert world.batch(Beast)[Beast].name.values == ["999"]


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        ("at.x += by.x", [11, 22, 33]),
        ("at.x = 7", [7, 7, 7]),
        ("at.x = np.where(by.x > 15, by.x, at.x)", [1, 20, 30]),
        ("at.x[at.x > 1] *= -1", [1, -2, -3]),
        ("at.x[0] = 9", [9, 2, 3]),
        ("x = at.x; x += 1", [2, 3, 4]),
        ("part = at.x[1:]; part -= 1", [1, 1, 2]),
        ("at.x[1:][0] = 0", [1, 0, 3]),
        ("np.multiply(by.x, 2, out=at.x)", [20, 40, 60]),
        ("np.clip(at.x, 2, 2.5, out=at.x)", [2, 2, 2.5]),
        ("np.add.at(at.x, [0, 0], 1)", [3, 2, 3]),
    ],
)
@pytest.mark.parametrize("mixed", [False, True])
def test_every_way_of_writing_to_a_batch_reaches_the_entities(world, write, expected, mixed):
    for x in (1, 2, 3):
        world.spawn(Transform(x), Velocity(10 * x))
        if mixed:
            world.spawn(Transform(-5))
    at, by = world.batch(Transform, Velocity)
    exec(write, {"np": np, "at": at, "by": by})
    assert [at.x for at, _ in world.query(Transform, Velocity)] == expected
    assert sum(at.x == -5 for at in world.query(Transform)) == 3 * mixed


@pytest.mark.parametrize(
    "write",
    [
        "it.weight.fill(0)",
        "it.weight.sort()",
        "np.asarray(it.weight)[0] = 0",
        "np.copyto(it.weight, 0)",
        "it.weight[:, None][0] = 0",
        "it.wieght = 0",
        "it.name = 0",
        "part = it.weight[:1]; world.despawn(1); world.spawn(Beast(5)); part += 1",
    ],
)
def test_a_write_that_could_not_reach_the_entities_raises(world, write):
    world.spawn(Beast(1))
    (it,) = world.batch(Beast)
    with pytest.raises((ValueError, TypeError, AttributeError)):
        exec(write, {"np": np, "it": it, "world": world, "Beast": Beast})


def test_mistakes_with_columnar_components_are_named(world):
    def batch_of_plain(moods: Batch[Mood]): ...

    shared = Transform()
    world.spawn(shared)
    for mistake, message in [
        (lambda: world.spawn(shared), "already on an entity"),
        (lambda: world.add(world.spawn(), shared), "already on an entity"),
        (lambda: Beast(1, mood="calm"), "use Mood.CALM, Mood.CROSS"),
        (lambda: Beast(1, name=["a"]), "use a tuple"),
        (lambda: world.run(batch_of_plain), r"use Query\[Mood\]"),
    ]:
        with pytest.raises(EngineError, match=message):
            mistake()
    with pytest.raises(AttributeError):
        shared.z = 1


def test_fields_can_be_keyword_only_as_in_a_dataclass(world):
    @columnar
    class Lamp:
        watts: float
        _: KW_ONLY
        lit: bool = False

    assert world.get(world.spawn(Lamp(40, lit=True)), Lamp).lit
    with pytest.raises(TypeError, match="positional"):
        Lamp(40, True)


def test_a_flag_field_holds_any_combination(world):
    class Side(Flag):
        LEFT = 1
        RIGHT = 2

    @columnar
    class Door:
        opens: Side

    world.spawn(door := Door(Side.LEFT | Side.RIGHT))
    door.opens &= ~Side.LEFT
    assert door.opens is Side.RIGHT


def test_a_batch_used_like_a_query_says_how_to_use_it(world):
    with pytest.raises(EngineError, match="unpack it"):
        for _at, _by in world.batch(Transform, Velocity):
            pass
    with pytest.raises(EngineError, match=r"batch\.entities"):
        world.batch(Entity, Transform)
    with pytest.raises(EngineError, match="Transform only"):
        world.batch(Transform)[Velocity]
