import json
import math
from dataclasses import dataclass
from itertools import pairwise

import pytest

from engine import App, EngineError, Quit
from plugins import tween
from plugins.movement import Transform
from plugins.tween import Ease, Tween, TweenFinished


@dataclass
class Look:
    color: tuple[int, int, int] | str = (0, 0, 0)
    offset: tuple[float, float] = (0, 0)
    score: int = 0
    size: float = 0
    text: str = ""


@pytest.fixture
def app(app):
    app.use(tween)
    return app


def slide(x, seconds=1, **options):
    return Tween(Transform, {"x": x}, seconds, Ease.LINEAR, **options)


def xs(app, entity, *steps):
    """The entity's x after each number of ticks in turn."""
    return [app.step(ticks) or round(app.world.get(entity, Transform).x, 6) for ticks in steps]


@pytest.mark.parametrize("ease", Ease)
def test_each_curve_goes_from_0_to_1_without_a_jump(ease):
    values = [ease(step / 2000) for step in range(2001)]
    assert (values[0], values[-1], ease(-1), ease(2)) == (0, 1, 0, 1)
    assert max(abs(b - a) for a, b in pairwise(values)) < 0.01


@pytest.mark.parametrize(
    ("ease", "t", "expected"),
    [
        (Ease.LINEAR, 0.3, 0.3),
        (Ease.IN_QUAD, 0.5, 1 / 4),
        (Ease.OUT_CUBIC, 0.5, 7 / 8),
        (Ease.IN_OUT_CUBIC, 0.75, 15 / 16),
        (Ease.OUT_SINE, 1 / 3, 1 / 2),
        (Ease.OUT_BACK, 0.58, 1.1),
        (Ease.OUT_ELASTIC, 0.15, 1 + 2**-1.5),
        (Ease.OUT_BOUNCE, 4 / 11, 1),
        (Ease.OUT_BOUNCE, 6 / 11, 3 / 4),
    ],
)
def test_curves_have_their_usual_values(ease, t, expected):
    assert ease(t) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_a_tween_lands_exactly_and_on_time_and_is_then_removed(rate):
    with App(tick_rate=rate) as app:
        app.use(tween)
        box = app.world.spawn(Transform(0.1, 7), Tween(Transform, {"x": 0.3}, 0.5, then=Quit()))
        app.step(rate // 2 - 1)
        assert not app.world.events(TweenFinished)
        app.step()
        assert app.state()["entities"][str(box)]["Transform"] == {"x": 0.3, "y": 7, "angle": 0}
        assert app.world.events(TweenFinished) == [TweenFinished(box, Transform)]
        assert app.world.events(Quit) == [Quit()]
        assert not app.world.has(box, Tween)


def test_the_system_runs_alone_with_a_curve_of_your_own(world):
    box = world.spawn(Transform(), Tween(Transform, {"y": 10}, 4 / 60, math.sqrt))
    world.run(tween.run_tweens)
    assert world.get(box, Transform).y == pytest.approx(5)


def test_the_start_is_read_after_the_delay(app):
    box = app.world.spawn(Transform(), slide(160, delay=0.5))
    assert xs(app, box, 30) == [0]
    app.world.get(box, Transform).x = 100
    assert xs(app, box, 1, 59) == [101, 160]


def test_a_yoyo_comes_back_and_a_repeat_goes_on(app):
    once = app.world.spawn(Transform(), slide(60, yoyo=True))
    assert xs(app, once, 60, 15, 45, 10) == [60, 45, 0, 0]
    ever = app.world.spawn(Transform(), slide(60, yoyo=True, repeat=True))
    assert xs(app, ever, 120, 10, 1200) == [0, 10, 10]


def test_a_new_tween_takes_over_from_where_the_old_one_was(app):
    box = app.world.spawn(Transform(), slide(60))
    app.step(30)
    app.world.add(box, slide(-30))
    assert xs(app, box, 1, 59) == [29, -30]


def test_tweens_chain(app):
    box = app.world.spawn(Transform(), slide(60, then=slide(0, 0.5)))
    assert xs(app, box, 60, 15, 15) == [60, 30, 0]


def test_one_tween_given_to_two_entities_moves_each_from_its_own_place(app):
    shared = slide(60)
    near, far = (app.world.spawn(Transform(x), shared) for x in (0, 120))
    assert xs(app, near, 15) + xs(app, far, 0) == [15, 105]


def test_tweens_apart_act_together_and_go_at_their_end_or_with_their_target(app):
    box = app.world.spawn(Transform(), Look())
    short = app.world.spawn(slide(30, 0.5, on=box))
    long = app.world.spawn(Tween(Look, {"size": 1}, 1, Ease.LINEAR, on=box))
    assert xs(app, box, 30) == [30]
    assert app.world.get(box, Look).size == pytest.approx(0.5)
    assert (app.world.alive(short), app.world.alive(long)) == (False, True)
    app.world.despawn(box)
    app.step()
    assert not app.world.alive(long)


def test_colours_points_and_whole_numbers_keep_their_kinds(app):
    goal = {"color": "red", "offset": (1, 2), "score": 7}
    box = app.world.spawn(Look(), Tween(Look, goal, 1, Ease.LINEAR))
    app.step(12)
    assert app.world.get(box, Look) == Look((51, 0, 0), pytest.approx((0.2, 0.4)), 1)
    assert json.dumps(app.state())


def test_a_colour_does_not_overshoot(app):
    box = app.world.spawn(Look(), Tween(Look, {"color": (255, 255, 255)}, 1, Ease.OUT_BACK))
    app.step(35)
    assert app.world.get(box, Look).color == (255, 255, 255)


def test_a_tween_of_no_time_sets_its_fields_at_once(app):
    assert xs(app, app.world.spawn(Transform(), slide(5, 0)), 1) == [5]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Tween(Look, {"sise": 1}, 1), "did you mean 'size'"),
        (lambda: Tween(Look, {"text": "b"}, 1), "cannot tween Look.text"),
        (lambda: Tween(Look, {"offset": (1, 2, 3)}, 1), "as many numbers"),
        (lambda: Tween(Look, {"color": "rde"}, 1), "cannot tween Look.color"),
        (lambda: Tween(Look(), {"size": 1}, 1), "component type"),
        (lambda: Tween(Look, {"size": 1}, 1, "linear"), "Ease.OUT_CUBIC"),
        (lambda: slide(1, -1), "cannot last -1"),
        (lambda: slide(1), "has no Transform"),
    ],
)
def test_a_mistake_is_named(app, make, message):
    with pytest.raises(EngineError, match=message):
        app.world.spawn(Look(), make())
        app.step()
