import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import App, EngineError, Input, Stage
from engine.resources.keys import is_key


def watch(app, read):
    seen = []

    def look(keys: Input):
        seen.append(read(keys))

    app.add(Stage.UPDATE, look)
    return seen


def edges(keys):
    return keys.pressed("a"), keys.held("a"), keys.released("a")


def test_a_key_is_pressed_for_one_tick_held_and_then_released(app):
    seen = watch(app, edges)
    app.input.press("a")
    app.step(2)
    app.input.release("a")
    app.step(2)
    assert seen == [(1, 1, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)]


def test_a_tap_between_two_ticks_counts(app):
    seen = watch(app, lambda keys: (*edges(keys), keys.axis("a", "d")))
    app.input.press("a")
    app.input.release("a")
    app.step(2)
    assert seen == [(1, 0, 1, -1), (0, 0, 0, 0)]


@given(st.lists(st.sampled_from(["a", "mouse_left", "tick"]), max_size=30), st.booleans())
def test_each_press_is_seen_by_one_tick_however_ticks_interleave(script, from_device):
    app, down, presses = App(), set(), 0
    seen = watch(app, lambda keys: keys.pressed("a") + keys.pressed("mouse_left"))
    for name in script:
        if name == "tick":
            app.step()
            continue
        down ^= {name}
        presses += name in down
        edge = "press" if name in down else "release"
        app.input.feed.queue((edge, name)) if from_device else getattr(app.input, edge)(name)
    app.step(len(script))
    assert sum(seen) == presses
    assert {name for name in ("a", "mouse_left") if app.input.held(name)} == down


def test_clicks_and_chords_within_one_frame_are_each_seen_whole(app):
    seen = watch(
        app,
        lambda keys: (
            (keys.pressed("mouse_left") and keys.mouse) or (keys.pressed("z") and keys.held("ctrl"))
        ),
    )
    click = [("press", "mouse_left"), ("release", "mouse_left")]
    chord = [("press", "right ctrl"), ("press", "z"), ("release", "z"), ("release", "right ctrl")]
    for change in [("mouse", 1, 1), *click, ("mouse", 2, 2), *click, ("mouse", 3, 3), *chord]:
        app.input.feed.queue(change)
    app.step(9)
    assert [each for each in seen if each] == [(1, 1), (2, 2), True]


def test_text_and_wheel_last_one_tick_and_a_stick_stays(app):
    seen = watch(app, lambda keys: (keys.text, keys.wheel, keys.analog("pad_left_x")))
    app.input.write("將")
    app.input.scroll(-2)
    app.input.tilt("pad_left_x", 0.5)
    app.step(2)
    assert seen == [("將", -2, 0.5), ("", 0, 0.5)]


@pytest.mark.parametrize(
    ("use", "name", "meant"),
    [
        (Input.held, "rigth", "right"),
        (Input.press, "SPACE", "space"),
        (Input.pressed, "mouse_lft", "mouse_left"),
        (Input.analog, "left_x", "pad_left_x"),
    ],
)
def test_a_misspelt_name_gets_the_nearest(use, name, meant):
    with pytest.raises(EngineError, match=f"did you mean '{meant}'"):
        use(Input(), name)


def test_every_name_that_pygame_gives_a_key_is_known():
    names = {pygame.key.name(code) for key, code in vars(pygame).items() if key.startswith("K_")}
    assert len(names) > 100
    assert [name for name in names - {""} if not is_key(name)] == []


@pytest.mark.parametrize("key", ["return", "enter"])
def test_enter_means_the_main_key_too(app, key):
    seen = watch(app, lambda keys: (keys.pressed("enter"), keys.pressed("return")))
    app.input.feed.queue(("press", key))
    app.step()
    assert seen == [(True, key == "return")]
