from math import inf, nan
from random import Random

import pytest

from engine import App, Canvas, EngineError, Stage
from plugins import movement
from plugins.movement import Transform, Velocity, drawn, move, teleport


def test_move_runs_alone(world):
    world.spawn(at := Transform(1, 2, 3), Velocity(60, -120, 180))
    world.run(move)
    assert at == Transform(2, 0, 6)


@pytest.mark.parametrize("rate", [7, 60, 1000])
def test_a_second_covers_the_same_distance_either_way_at_any_tick_rate(rate):
    app = App(tick_rate=rate)
    app.use(movement)
    for speed in (30, -30):
        app.world.spawn(Transform(100), Velocity(speed))
    app.step(rate)
    assert [at.x for at in app.world.query(Transform)] == pytest.approx([130, 70])


def test_plain_and_compiled_give_the_same_bits(monkeypatch):
    def run(path):
        monkeypatch.setenv("ENGINE_KERNELS", path)
        app, random = App(), Random(1).random
        app.use(movement)
        for number in range(60):
            velocity = [Velocity(random() * 99, random(), random())] * (number % 3 > 0)
            app.world.spawn(Transform(random(), random()), *velocity)
        app.step(50)
        return app.state()

    assert run("plain") == run("compiled")


@pytest.mark.parametrize(
    "broken",
    [
        lambda: [Transform(nan)],
        lambda: [Transform(angle=inf)],
        lambda: [Transform(), Velocity(0, nan)],
    ],
)
def test_a_position_that_is_no_number_is_refused_by_entity(world, broken):
    world.spawn(Transform(), Velocity())
    world.spawn(*broken())
    with pytest.raises(EngineError, match=r"entity 2 is NaN or infinite: Transform\(.*by zero"):
        world.run(move)


def test_a_frame_shows_moves_and_writes_in_between_but_not_jumps_or_newcomers(app):
    moved, written, jumped = Transform(0, 0, 350), Transform(), Transform()

    def act():
        moved.angle, written.x = 10, 8
        teleport(jumped, 8, 8)
        app.world.spawn(Transform(8))

    app.world.spawn(moved, Velocity(240))
    app.world.spawn(written)
    app.world.spawn(jumped)
    app.use(movement)
    app.add(Stage.INPUT, act)
    canvas = app.world.resource(Canvas)
    canvas.live, canvas.alpha = True, 0.25
    app.step()
    x, _, angle = drawn(app.world.batch(Transform), canvas)
    assert x.tolist() == [1, 2, 8, 8]
    assert angle[0] % 360 == 355


@pytest.mark.parametrize(("x", "y", "angle"), [(5, 0, 0), (0, 5, 90), (-5, 0, 180), (0, -5, -90)])
def test_angles_grow_clockwise_from_the_right(x, y, angle):
    assert Transform(10, 20).angle_to(10 + x, 20 + y) == angle
    velocity = Velocity.along(angle, 5)
    assert (velocity.x, velocity.y) == pytest.approx((x, y))
