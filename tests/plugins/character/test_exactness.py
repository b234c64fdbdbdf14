"""A scene with every kind of collider and wall repeats to the bit."""

from random import Random

import pytest

from engine import Events, Stage, World
from engine.check.sync_test import find_desync
from plugins import collision, physics
from plugins.character import CharacterKeys, Jumped, Landed
from plugins.collision import (
    Collider,
    Crushed,
    Response,
    Segments,
    Solid,
    Touch,
    TouchEnded,
    Wall,
    WallHit,
    add_wall_source,
)
from plugins.movement import Transform, Velocity
from tests.plugins.character.level import Level


class Log:
    def __init__(self):
        self.lines = []


def log_events(
    a: Events[Touch],
    b: Events[TouchEnded],
    c: Events[WallHit],
    d: Events[Crushed],
    e: Events[Jumped],
    f: Events[Landed],
    log: Log,
) -> None:
    log.lines = [repr(each) for events in (a, b, c, d, e, f) for each in events]


def creep(world: World) -> None:
    wall = world.get(1, Wall)
    wall.x1 = wall.x2 = min(wall.x1 + 3, -20)


def busy_level(variant):
    rng, level = Random(1), Level(variant)
    level.walls((-90, -100), (-90, 0), width=8)
    level.walls((-100, -150), (100, -150), (100, 0))
    level.walls((-100, -30), (100, -30), one_way=True)
    hills = Segments(
        [(x, abs(x) % 20 / 4, x + 10, abs(x + 10) % 20 / 4) for x in range(-100, 100, 10)], 2
    )
    add_wall_source(level.world, lambda world: [hills])
    level.block(-50, -130, 140, 20, (10, 120))
    level.world.spawn(Transform(-20, -80), Velocity(spin=200), Solid.box(60, 6))
    for n in range(4):
        level.spawn(30 * n - 60, -5, radius=n % 2 * 6, settle=False, acceleration=2000)
        level.world.add(level.entity, CharacterKeys())
        level.world.get(level.entity, Collider).touches = "ball"
        ball = Collider(5, Response.BOUNCE) if n % 2 else Collider.box(8, 6, Response.BOUNCE)
        ball.layer = "ball"
        level.world.spawn(
            Transform(30 * n - 60, -20), Velocity.along(rng.uniform(0, 360), 400), ball
        )
    level.insert(Log())
    level.add(Stage.UPDATE, creep)
    level.add(Stage.REACT, log_events)
    return level


def press_keys(app, tick):
    if tick % 5 == 0:
        keys = Random(tick).sample(["left", "right", "space", "down"], 4)
        for down, up in (keys[:2], keys[2:]):
            app.input.press(down)
            app.input.release(up)


def play(level, ticks):
    states = []
    for tick in range(ticks):
        press_keys(level, tick)
        level.step()
        states.append(level.state())
    return states


@pytest.mark.parametrize("variant", [collision, physics], ids=["custom", "pymunk"])
def test_rolling_back_and_dropping_caches_changes_nothing(variant):
    assert find_desync(busy_level(variant), 40, press_keys) is None


@pytest.mark.parametrize("variant", [collision, physics], ids=["custom", "pymunk"])
def test_it_goes_on_the_same_from_a_file(variant):
    first, second = busy_level(variant), busy_level(variant)
    play(first, 15)
    second.restore(bytes(first.snapshot()))
    states = play(first, 45)
    assert states == play(second, 45)
    log = str([state["resources"]["Log"] for state in states])
    assert all(f"{kind}(" in log for kind in ("Touch", "TouchEnded", "Crushed", "Jumped", "Landed"))


@pytest.mark.slow
def test_the_plain_and_the_compiled_path_agree_to_the_bit(monkeypatch):
    monkeypatch.setenv("ENGINE_KERNELS", "plain")
    plain = play(busy_level(collision), 120)
    monkeypatch.setenv("ENGINE_KERNELS", "compiled")
    assert play(busy_level(collision), 120) == plain
