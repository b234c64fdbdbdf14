"""Objects become entities, which last as long as their map."""

from dataclasses import dataclass
from enum import Enum

import pytest

from engine import Assets, EngineError, Enter, Entity, Stage, World
from plugins import tiles, timers
from plugins.collision import raycast
from plugins.movement import Transform
from plugins.render import Sprite
from plugins.tiles import FromMap, Prefabs, TileMap, Tiles
from plugins.timers import During
from tests.plugins.tiles.maps import (
    BACKGROUND,
    color,
    layer,
    obj,
    objects,
    properties,
    seen,
    show,
    tileset,
)


@dataclass
class Coin:
    worth: int


COINS = Prefabs(coin=lambda obj: [Coin(obj.properties.pop("worth", 1))])


def coin(id, worth, **attributes):
    return obj(properties(worth=worth), id=id, type="coin", **attributes)


def worths(app):
    return [each.worth for each in app.world.query(Coin)]


def test_objects_are_spawned_by_kind_or_else_by_name(app, folder):
    things = objects(
        coin(1, 5, x=10, y=20, width=4, height=2),
        obj(id=2, name="coin", rotation=30),
        obj(id=3, name="coin", type="fake"),
    )
    app.insert(COINS)
    level = show(app, folder.map(things), None, Transform(100, 0))
    app.step(3)
    assert list(app.world.query(Coin, Transform, FromMap)) == [
        (Coin(5), Transform(112, 21), FromMap(level, 1)),
        (Coin(1), Transform(100, 0, 30), FromMap(level, 2)),
    ]
    assert [(each.x, each.properties) for each in app.world.resource(Tiles).objects("coin")] == [
        (112, {"worth": 5}),
        (100, {}),
    ]


def test_a_tile_object_brings_its_sprite_and_leaves_nothing_behind(app, folder):
    app.insert(COINS)
    things = objects(coin(1, 1, gid=2, y=16), coin(2, 1, gid=2, x=16, y=16))
    show(app, folder.level([[1, 1]], "", things, layer([[0, 3]], "Front")))
    assert (seen(app, 8, 8), seen(app, 24, 8)) == (color(1), color(2))
    assert str(folder.path) not in str(list(app.state()["entities"].values())[1:])
    app.world.despawn(next(iter(app.world.query(Entity, Coin)))[0])
    assert seen(app, 8, 8) == color(0)


def test_a_prefabs_own_sprite_and_transform_win(app, folder):
    app.insert(Prefabs({"big coin": lambda obj: (Sprite("coin.png"), Transform(1, 2))}))
    show(app, folder.map(tileset(), objects(obj(gid=1, type="big coin"))))
    app.step()
    assert list(app.world.query(Sprite, Transform)) == [(Sprite("coin.png"), Transform(1, 2))]


def test_despawning_a_map_takes_its_entities_and_no_others(app, folder):
    app.insert(COINS)
    first = show(app, folder.map(objects(coin(1, 5))))
    app.world.spawn(TileMap(folder.map(objects(coin(1, 7)), name="other.tmx")))
    app.world.spawn(Coin(9))
    app.step()
    app.world.despawn(first)
    app.step()
    assert sorted(worths(app)) == [7, 9]


def test_a_map_spawned_in_a_tick_has_its_objects_by_the_end_of_it(app, folder):
    def load(world: World) -> None:
        world.spawn(TileMap(folder.map(objects(coin(1, 5)))))

    app.use(tiles)
    app.insert(COINS)
    app.add(Stage.REACT, load)
    app.step()
    assert worths(app) == [5]


def test_levels_follow_states_with_no_overlap_and_no_gap(app, folder):
    level = Enum("Level", "ONE TWO")
    left_over = []

    def load(world: World) -> None:
        left_over.extend(worths(app))
        now = world.resource(level)
        path = folder.map(objects(coin(1, now.value)), name=f"{now.name}.tmx")
        world.spawn(TileMap(path), During(now))

    def advance(world: World) -> None:
        world.insert(level.TWO)

    app.use(tiles, timers)
    app.insert(COINS, level.ONE)
    app.add(Enter(), load)
    app.add(Stage.UPDATE, advance)
    app.step(0)
    assert worths(app) == [1]
    app.step()
    assert (worths(app), left_over) == ([2], [])


def test_another_file_is_another_map(app, folder):
    app.insert(COINS)
    level = show(app, folder.level([[1]], "", objects(coin(1, 5))))
    app.step()
    app.world.resource(Tiles).set(8, 8, "Ground", None)
    app.world.get(level, TileMap).file = folder.level([[2]], "", objects(coin(1, 7)), name="b.tmx")
    app.step()
    assert (worths(app), seen(app, 8, 8)) == ([7], color(1))


def test_a_saved_map_is_reloaded_and_only_changed_objects_start_again(app, folder):
    app.insert(COINS)
    things = objects(coin(1, 10), coin(2, 20), coin(3, 30))
    show(app, folder.level([[1, 0, 1]], "", things), solid="Ground")
    app.step()
    app.world.resource(Tiles).set(40, 8, "Ground", 4)
    for each in app.world.query(Coin):
        each.worth += 1
    assert seen(app, 8, 8) == color(0)

    folder.write("map.tmx", "<map")
    app.world.resource(Assets).version += 1
    with pytest.raises(EngineError, match="not valid XML"):
        app.step()

    folder.level([[0, 2, 1]], "", objects(coin(1, 10), coin(2, 25), coin(4, 40)))
    app.world.resource(Assets).version += 1
    app.step()
    assert worths(app) == [11, 25, 40]
    assert [seen(app, x, 8) for x in (8, 24, 40)] == [BACKGROUND, color(1), color(3)]
    assert raycast(app.world, (-9, 8), (99, 8)).point == pytest.approx((16, 8))


def test_a_map_is_found_like_any_asset(app, folder):
    folder.level([[1]])
    app.world.resource(Assets).folders.insert(0, folder.path)
    show(app, "map.tmx", (16, 16))
    assert seen(app, 8, 8) == color(0)


def test_a_prefab_that_fails_names_its_object(app, folder):
    app.insert(Prefabs(coin=lambda obj: Coin(1)))
    show(app, folder.map(objects(coin(12, 1))))
    with pytest.raises(EngineError, match="return a list of components") as caught:
        app.step()
    assert "object 12 in layer 'Things'" in caught.value.__notes__[0]
    with pytest.raises(EngineError, match="not a function"):
        Prefabs(coin=[Coin(1)])
