import pytest

from engine import App, EngineError, Stage
from plugins import input
from plugins.input import Actions, read_actions


def bound(app, **bindings):
    app.use(input)
    app.insert(actions := Actions(**bindings))
    return actions


def edges(actions, name):
    return actions.pressed(name), actions.held(name), actions.released(name)


def test_the_system_runs_alone(app, world):
    world.insert(actions := Actions(jump="space"))
    app.input.press("space")
    world.run(read_actions)
    assert actions.pressed("jump")


@pytest.mark.parametrize("key", ["space", "mouse_left", "pad_a", "+", "[+]"])
def test_any_binding_presses_holds_and_releases_the_action(app, key):
    actions = bound(app, jump=["space", "mouse_left", "pad_a", "+", "[+]"])
    seen = []
    for change in (app.input.press, str, app.input.release, str):
        change(key)
        app.step()
        seen.append(edges(actions, "jump"))
    assert seen == [(1, 1, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)]


def test_an_action_is_released_with_the_last_of_its_bindings(app):
    actions = bound(app, jump=["space", "w"])
    app.input.press("space")
    app.input.press("w")
    app.step()
    app.input.release("space")
    app.step()
    assert edges(actions, "jump") == (0, 1, 0)


def test_a_tap_within_one_tick_counts(app):
    actions = bound(app, jump="space")
    app.input.press("space")
    app.input.release("space")
    app.step()
    assert (edges(actions, "jump"), actions.strength("jump")) == ((1, 0, 1), 1)


@pytest.mark.parametrize(
    ("keys", "meant"),
    [
        (["s"], ["down"]),
        (["ctrl"], []),
        (["left ctrl", "s"], ["save"]),
        (["right ctrl", "s"], ["save"]),
        (["ctrl", "shift", "s"], ["save_as"]),
        (["shift", "s"], ["down"]),
    ],
)
def test_the_longest_chord_that_is_down_wins(app, keys, meant):
    actions = bound(app, down="s", save="ctrl+s", save_as="ctrl+shift+s")
    for key in keys:
        app.input.press(key)
    app.step()
    assert [name for name in actions.bindings if actions.pressed(name)] == meant


def test_a_modifier_that_comes_after_the_key_makes_no_chord(app):
    actions = bound(app, save="ctrl+s")
    for key in ("s", "ctrl"):
        app.input.press(key)
        app.step()
        assert edges(actions, "save") == (0, 0, 0)


@pytest.mark.parametrize("tick_rate", [20, 60, 1000])
def test_repeats_come_at_the_same_times_at_any_tick_rate(tick_rate):
    app = App(tick_rate=tick_rate)
    actions, times = bound(app, next="tab"), []
    app.input.press("tab")
    for tick in range(tick_rate // 2):
        app.step()
        times += [tick / tick_rate] * actions.repeated("next")
    assert times == pytest.approx([0, 0.3, 0.35, 0.4, 0.45])


@pytest.mark.parametrize(("lean", "axis"), [(0.15, 0), (0.6, 0.5), (-0.6, -0.5), (1, 1)])
def test_a_stick_gives_an_axis_beyond_its_dead_zone(app, lean, axis):
    actions = bound(app, left="pad_left_x-", right="pad_left_x+")
    app.input.tilt("pad_left_x", lean)
    app.step()
    assert actions.axis("left", "right") == pytest.approx(axis)


def test_a_trigger_is_pressed_once_when_pulled_firmly(app):
    actions, seen = bound(app, fire="pad_right_trigger"), []
    for pull in (0.3, 0.8, 1, 0):
        app.input.tilt("pad_right_trigger", pull)
        app.step()
        seen.append(edges(actions, "fire"))
    assert seen == [(0, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1)]


def test_binding_again_replaces_the_keys(app):
    actions = bound(app, jump="space")
    actions.bind(jump="w")
    for key, held in (("space", False), ("w", True)):
        app.input.press(key)
        app.step()
        assert actions.held("jump") is held
    assert app.state()["resources"]["Actions"]["bindings"] == {"jump": ["w"]}


def test_a_system_added_before_the_plugin_sees_this_ticks_actions(app):
    seen = []

    def watch(actions: Actions):
        seen.append(actions.pressed("jump"))

    app.add(Stage.INPUT, watch)
    bound(app, jump="space")
    app.input.press("space")
    app.step()
    assert seen == [True]


@pytest.mark.parametrize(
    ("binding", "advice"),
    [("spcae", "'space'"), ("ctlr+s", "'ctrl'"), ("pad_lft_x+", "'pad_left_x'")],
)
def test_a_misspelt_binding_is_refused_with_the_nearest_name_and_changes_nothing(binding, advice):
    actions = Actions(jump="w")
    with pytest.raises(EngineError, match=f"did you mean {advice}"):
        actions.bind(jump="x", other=binding)
    assert actions.bindings == {"jump": ("w",)}


def test_a_stick_without_a_way_is_refused_with_the_advice():
    with pytest.raises(EngineError, match=r"'pad_left_x-' or 'pad_left_x\+'"):
        Actions(steer="pad_left_x")


def test_an_unknown_action_is_refused():
    with pytest.raises(EngineError, match="did you mean 'jump'"):
        Actions(jump="space").held("jmup")
    with pytest.raises(EngineError, match="bind it"):
        Actions().held("fire")
