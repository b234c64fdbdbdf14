"""The input fuzzer, and the shrinking and describing of its scripts."""

from dataclasses import dataclass

import pytest

from engine import App, Input, Query, Stage, World
from engine.check.fuzzer import InputFuzzer
from engine.check.leaks import LeakDetector
from engine.check.script import Script, in_words
from engine.check.shrinking import shrink
from engine.testing import click


@dataclass
class Thing:
    x: int = 0


def play(system, seed, ticks):
    player = InputFuzzer(seed)
    with App() as app:
        app.add(Stage.UPDATE, system)
        player.attach(app)
        for tick in range(ticks):
            player.act(tick)
            app.step()
    return player


@pytest.mark.parametrize("seed", range(5))
def test_keys_read_only_behind_others_are_learnt_and_used(seed):
    reached = set()

    def read(keys: Input):
        for name in ("left", "right", "up", "down", "space", "escape"):
            keys.held(name)
        if keys.held("ctrl") and keys.held("alt") and keys.held("k") and keys.pressed("f7"):
            reached.add("chord")
        if keys.held("shift") and keys.pressed("mouse_middle"):
            reached.add("click")
        if keys.analog("pad_left_x") < -0.5:
            reached.add("stick")

    play(read, seed, 1800)
    assert reached == {"chord", "click", "stick"}


def test_a_seed_gives_the_same_input_and_the_pointer_stays_in_the_window():
    def seen_with(seed):
        seen = []

        def read(keys: Input):
            seen.append((keys.held("a"), keys.held("mouse_left"), *keys.mouse))

        play(read, seed, 600)
        return seen

    assert seen_with(1) == seen_with(1) != seen_with(2)
    assert all(0 <= x < 800 and 0 <= y < 600 for *_, x, y in seen_with(1))


def test_shrinking_keeps_only_the_steps_and_the_wait_that_the_fault_needs():
    def b_long_after_a(script):
        a = next((tick for tick, change in script.events if change == ("press", "a")), 10**6)
        late = (t for t, change in script.events if change == ("press", "b") and t >= a + 37)
        return next((script.up_to(tick + 1) for tick in late), None)

    events = [
        event
        for n in range(100)
        for event in [
            (10 * n, ("press", "xyabz"[n % 5])),
            (10 * n + 4, ("release", "xyabz"[n % 5])),
        ]
    ]
    short = shrink(b_long_after_a(Script(1000, tuple(events))), b_long_after_a)
    assert [(t, change[1]) for t, change in short.events if change[0] == "press"] == [
        (0, "a"),
        (37, "b"),
    ]
    assert short.ticks == 38


def test_a_fault_that_comes_by_chance_is_tried_several_times_with_no_input():
    luck = iter([False] * 4 + [True] + [False] * 100)
    script = Script(50, ((3, ("press", "a")),))
    assert shrink(script, lambda each: each.up_to(90) if next(luck) else None) == Script(90)


def test_steps_are_told_in_words():
    events = (
        (0, ("press", "left ctrl")),
        (0, ("press", "z")),
        (3, ("release", "left ctrl")),
        (3, ("release", "z")),
        (5, ("mouse", 10, 20.5)),
        (5, ("press", "mouse_left")),
        (6, ("release", "mouse_left")),
        (7, ("press", "mouse_left")),
        (9, ("mouse", 30, 40)),
        (9, ("release", "mouse_left")),
        (10, ("mouse", 1, 2)),
        (11, ("text", "mouse_é")),
        (11, ("wheel", -1)),
        (11, ("tilt", "pad_left_x", 0.5)),
    )
    assert list(in_words(Script(12, events))) == [
        (0, "hold left ctrl and z for 3 ticks"),
        (5, "click at (10, 20.5)"),
        (7, "drag from (10, 20.5) to (30, 40) for 2 ticks"),
        (10, "move the mouse to (1, 2)"),
        (11, "type 'mouse_é'"),
        (11, "turn the wheel by -1"),
        (11, "tilt pad_left_x to 0.5"),
    ]


@pytest.mark.parametrize(("speed", "each", "piles"), [(0, 1, False), (1, 1, True), (0, 3, True)])
def test_what_the_player_places_one_a_click_is_no_pile_unless_it_moves(speed, each, piles):
    def place(world: World, keys: Input, things: Query[Thing]):
        for _ in range(each * keys.pressed("mouse_left")):
            world.spawn(Thing())
        for thing in things:
            thing.x += speed

    with App() as app:
        app.add(Stage.UPDATE, place)
        census = LeakDetector(app)
        for _ in range(150):
            click(app, 1, 1)
    assert (census.leak() is not None) == piles
