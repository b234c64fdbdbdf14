from enum import Enum, auto

import pytest

from engine import EngineError
from engine.testing import tap
from plugins import input
from plugins.input import Actions, KeyMovement, drive_by_keys
from plugins.movement import Transform, Velocity


class Phase(Enum):
    PLAYING = auto()
    PAUSED = auto()


@pytest.mark.parametrize(
    ("keys", "velocity"),
    [
        ([], (0, 0)),
        (["right"], (100, 0)),
        (["w"], (0, -100)),
        (["pad_down"], (0, 100)),
        (["a", "left"], (-100, 0)),
        (["left", "right"], (0, 0)),
        (["down", "right"], (70.7107, 70.7107)),
    ],
)
def test_keys_set_the_velocity(app, world, keys, velocity):
    world.spawn(KeyMovement(100), moving := Velocity(7, 7))
    for key in keys:
        app.input.press(key)
    world.run(drive_by_keys)
    assert (moving.x, moving.y) == pytest.approx(velocity)


def test_half_a_lean_of_the_stick_gives_half_the_speed(app, world):
    world.spawn(KeyMovement(100), moving := Velocity())
    app.input.tilt("pad_left_y", -0.6)
    world.run(drive_by_keys)
    assert (moving.x, moving.y) == pytest.approx((0, -50))


def test_an_axis_with_no_keys_is_left_to_others(world):
    world.spawn(KeyMovement(up=(), down=()), moving := Velocity(7, 300))
    world.run(drive_by_keys)
    assert (moving.x, moving.y) == (0, 300)


def test_two_players_have_their_own_keys(app, world):
    app.use(input)
    world.spawn(KeyMovement(60, right="d"), Velocity(), one := Transform())
    world.spawn(KeyMovement(60, right="right"), Velocity(), two := Transform())
    tap(app, "d", ticks=30)
    assert (one.x, two.x) == pytest.approx((30, 0))


def test_a_pause_stops_the_driving_but_not_the_actions(app, world):
    app.use(input, when=Phase.PLAYING)
    app.insert(Phase.PAUSED, actions := Actions(resume="right"))
    world.spawn(KeyMovement(), moving := Velocity())
    app.input.press("right")
    app.step()
    assert (actions.pressed("resume"), moving.x) == (True, 0)
    app.input.release("right")
    app.step()
    app.insert(Phase.PLAYING)
    app.step()
    assert (actions.held("resume"), moving.x) == (False, 0)


def test_a_misspelt_key_is_refused_where_it_is_written():
    with pytest.raises(EngineError, match="did you mean 'left'"):
        KeyMovement(left="lfet")
