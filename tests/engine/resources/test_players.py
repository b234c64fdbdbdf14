import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import App, EngineError, Input, KeyMap, Players, Stage
from engine.resources.feed import parse_change
from engine.testing import click, tap
from engine.window.devices import Devices
from plugins import input
from plugins.input import Actions, KeyMovement, binding_label
from plugins.movement import Transform, Velocity


@pytest.fixture
def players(app):
    return app.world.resource(Players)


@pytest.fixture
def devices(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield Devices(None)
    pygame.display.quit()


def key(kind, letter, place, mod=0):
    scancode = getattr(pygame, f"KSCAN_{place}")
    return pygame.Event(kind, key=ord(letter), scancode=scancode, unicode=letter, mod=mod)


def button(instance, down=True):
    kind = pygame.CONTROLLERBUTTONDOWN if down else pygame.CONTROLLERBUTTONUP
    return pygame.Event(kind, instance_id=instance, button=pygame.CONTROLLER_BUTTON_A)


def walker(app, **settings):
    app.use(input)
    app.world.spawn(KeyMovement(100, **settings), velocity := Velocity(), Transform())
    return velocity


def test_each_player_has_their_own_keys_and_input_is_all_of_them(app, players):
    players[0].press("a")
    players[2].press("a")
    players[2].tilt("pad_left_x", -0.9)
    players[1].tilt("pad_left_x", 0.1)
    assert [each.held("a") for each in players] == [True, False, True, False]
    assert app.input.analog("pad_left_x") == -0.9
    app.step()
    players[0].release("a")
    assert (players[0].released("a"), app.input.released("a")) == (True, False)
    players[2].release("a")
    assert (app.input.held("a"), app.input.released("a")) == (False, True)


def test_a_player_joins_with_a_first_press(app, players):
    players[3].press("space")
    assert (players.present, players.joined) == ((0, 3), (3,))
    app.step()
    app.input.feed.queue(("player", 3, ("leave",)))
    assert (players.present, players.joined, players.left) == ((0,), (), (3,))
    assert not app.input.held("space")


CHANGES = st.tuples(
    st.integers(0, 3),
    st.sampled_from(
        [(edge, name) for edge in ("press", "release") for name in ("w", "mouse_left", "pad_a")]
        + [("mouse", 1, 2), ("mouse", 3, 4), ("tilt", "pad_left_x", 1), ("join",), ("leave",)]
    ),
)


@given(st.lists(st.lists(CHANGES, max_size=5), max_size=8))
def test_the_one_stream_of_changes_reproduces_every_player(ticks):
    live, replayed = Input().feed, Input().feed
    for changes in ticks:
        for player, change in changes:
            live.queue(("player", player, change))
        for change in live.applied:
            replayed.apply(parse_change(change))
        assert replayed.present == live.present
        assert replayed.merged == live.merged
        assert [*map(replayed.controls_of, range(4))] == [*map(live.controls_of, range(4))]
        live.end_tick()
        replayed.end_tick()


@pytest.mark.parametrize(
    "data",
    [
        *([], "press", ["press"], ["press", "no such key"], ["press", ["a"]], ["text", 1]),
        *(["mouse", 1], ["mouse", float("nan"), 0], ["wheel", 10**400], ["tilt", "a", 1]),
        *(["player", 4, ["join"]], ["player", 1, ["player", 2, ["join"]]], ["join", 1]),
    ],
)
def test_what_is_not_a_change_is_refused(data):
    with pytest.raises(ValueError, match="unknown input"):
        parse_change(data)


def test_two_players_share_a_keyboard(app, players):
    first, second = walker(app, player=0), walker(app, player=1)
    players.assign(1, "up", "down", "left", "right")
    app.input.press("d")
    app.input.press("left")
    app.step()
    assert (first.x, second.x) == (100, -100)
    players.assign(0, "left")
    app.input.release("left")
    app.step()
    assert (first.x, second.x) == (100, 0)


def test_actions_and_test_helpers_go_by_player(app):
    app.use(input)
    app.insert(Actions(fire=["space", "mouse_left"]))
    seen = []

    def look(actions: Actions):
        seen.append([n for n in range(4) if actions[n].held("fire")])

    app.add(Stage.UPDATE, look)
    app.input.press("space")
    app.step()
    tap(app, "space", player=2)
    app.input.release("space")
    click(app, 5, 6, player=1)
    assert seen == [[0], [0, 2], [0], [1], []]
    assert [each.mouse for each in app.world.resource(Players)][:2] == [(0, 0), (5, 6)]


@pytest.mark.parametrize("number", [4, -1, "1"])
def test_a_number_that_is_no_players_is_refused(players, number):
    for use in (players.__getitem__, Actions().__getitem__, lambda n: KeyMovement(player=n)):
        with pytest.raises(EngineError, match="players are 0 to 3"):
            use(number)


@pytest.mark.parametrize("letter", ["w", "z", "ц", ",", "ไ"])
def test_default_movement_goes_by_place_and_a_spelt_binding_by_letter(app, devices, letter):
    default, spelt = walker(app), walker(app, up=("up", "w", "pad_up", "pad_left_y-"))
    devices.handle(key(pygame.KEYDOWN, letter, "W"), app.input)
    app.step()
    assert (default.y, spelt.y) == (-100, -100 if letter == "w" else 0)
    devices.handle(key(pygame.KEYUP, "q", "W"), app.input)  # the layout has changed meanwhile
    app.step()
    assert (default.y, spelt.y) == (0, 0)


def test_azerty_w_is_not_in_the_place_of_w(app, devices):
    default = walker(app)
    devices.handle(key(pygame.KEYDOWN, "w", "Z"), app.input)
    app.step()
    assert default.y == 0
    assert app.state()["entities"]["1"]["KeyMovement"]["up"][1] == "w"


@pytest.mark.parametrize(
    ("letter", "place", "meant"),
    [("ы", "S", "save"), ("ד", "S", "save"), ("z", "W", "undo"), (";", "Z", None)],
    ids=["Russian", "Hebrew", "AZERTY", "Dvorak"],
)
def test_shortcuts_work_on_any_layout(app, devices, letter, place, meant):
    app.use(input)
    app.insert(actions := Actions(save="ctrl+s", undo="ctrl+z", close="ctrl+w"))
    app.input.press("ctrl")
    devices.handle(key(pygame.KEYDOWN, letter, place, pygame.KMOD_LCTRL), app.input)
    app.step()
    assert [*filter(actions.pressed, actions.bindings)] == ([meant] if meant else [])


def test_a_pad_that_comes_back_keeps_its_player(app, players, devices):
    for instance in (10, 11, 12):
        devices.handle(button(instance), app.input)
    app.step()
    devices.handle(pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=11), app.input)
    assert (players.present, players.left) == ((0, 2), (1,))
    assert [each.held("pad_a") for each in players] == [True, False, True, False]
    app.step()
    devices.handle(button(13), app.input)
    assert (players.joined, players[1].held("pad_a")) == ((1,), True)


def test_an_assigned_pad_moves_to_its_player_and_leaves_no_button_down(app, players, devices):
    devices.handle(button(10), app.input)
    app.step()
    players.assign(1, pad=0)
    devices.update(app.input)
    assert (players.present, app.input.held("pad_a")) == ((0, 1), False)
    app.step()
    devices.handle(button(10), app.input)
    assert [each.held("pad_a") for each in players] == [False, True, False, False]


def test_only_that_players_pad_rumbles(app, players, devices, monkeypatch):
    shaken = []

    class Controller:
        def __init__(self, index):
            self.get_instance_id, self.get_guid = lambda: index, lambda: "model"
            self.as_joystick = lambda: self
            self.rumble = lambda *how: shaken.append((index, *how))

    monkeypatch.setattr("pygame._sdl2.controller.Controller", Controller)
    for index in (0, 1):
        devices.handle(pygame.Event(pygame.CONTROLLERDEVICEADDED, device_index=index), app.input)
    players[1].rumble(0.5, seconds=0.3)
    devices.update(app.input)
    devices.update(app.input)
    assert shaken == [(1, 0.5, 0.5, 300)]


def test_text_input_is_on_only_while_the_game_reads_text(app, devices, monkeypatch):
    calls, now = [], [100.0]
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: calls.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("off"))
    monkeypatch.setattr("engine.window.devices.monotonic", lambda: now[0])
    devices.update(app.input)
    devices.handle(key(pygame.KEYDOWN, "h", "H"), app.input)
    assert (calls, app.input.text) == (["off"], "h")
    devices.update(app.input)
    devices.handle(key(pygame.KEYDOWN, "i", "I"), app.input)
    devices.handle(pygame.Event(pygame.TEXTINPUT, text="i"), app.input)
    assert (calls, app.input.feed.merged.text) == (["off", "on"], "hi")
    now[0] += 1
    devices.update(app.input)
    assert calls == ["off", "on", "off"]


def test_the_key_map_translates_before_the_game_and_the_recorder_see_a_key(app):
    key_map = app.world.resource(KeyMap)
    key_map.keys |= {"key_j": "space", "space": ""}
    app.input.press("space")
    app.input.press("j")
    assert (app.input.feed.applied, app.input.presses) == ([("press", "space")], ("space",))
    app.step()
    key_map.enabled = False
    app.input.release("j")
    app.input.press("k")
    assert (app.input.held("space"), app.input.presses) == (False, ("key_k",))


def test_bindings_have_labels():
    bindings = ["ctrl+key_w", "left shift", "pad_a", "pad_left_x-", "pad_right_trigger", "[5]"]
    labels = ["Ctrl+W", "Left Shift", "Pad A", "Left Stick Left", "Right Trigger", "Keypad 5"]
    assert [*map(binding_label, bindings)] == labels


def test_input_and_players_stay_out_of_state():
    app = App()
    app.world.resource(Players)[1].press("a")
    assert not {"Input", "Players"} & app.state()["resources"].keys()
