from enum import Enum, auto

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import App, EngineError, Entity, Input, Outside, Quit, Time, Window, World
from plugins import ui
from plugins.audio import PlaySound
from plugins.ui import (
    Button,
    Changed,
    Choice,
    Clicked,
    Focus,
    Label,
    Menu,
    Row,
    Submitted,
    TextField,
    Title,
    add_menu,
    locate,
)
from tests.plugins.ui.menus import show


class Phase(Enum):
    TITLE = auto()
    PLAYING = auto()


def press(app, *chords):
    """Taps each key or "ctrl+key" in a tick of its own, and returns the buttons clicked."""
    clicked = []
    for chord in chords:
        for key in chord.split("+"):
            app.input.press(key)
        app.step()
        clicked += [event.name for event in app.world.events(Clicked)]
        for key in chord.split("+"):
            app.input.release(key)
        app.step()
        clicked += [event.name for event in app.world.events(Clicked)]
    return clicked


def click(app, target):
    app.input.move_mouse(*(locate(app.world, target) if isinstance(target, str) else target))
    return press(app, "mouse_left")


def write(app, text):
    app.input.write(text)
    app.step()


def test_the_system_runs_alone(world):
    menu = world.spawn(Menu(Title("Quit"), Button("Quit", Quit())))
    world.resource(Input).press("return")
    world.run(ui.operate_menus)
    assert world.events(Clicked) == [Clicked(menu, "Quit")]
    assert world.events(Quit) == [Quit()]
    assert world.events(PlaySound) == [PlaySound("click.wav")]


def test_a_lone_button_is_in_the_middle_of_the_window(app):
    show(app, Button("Play"))
    assert click(app, (400, 300)) == ["Play"]
    assert click(app, (400, 330)) == []


def test_a_click_is_a_press_and_a_release_on_one_button(app):
    show(app, Button("A"), Button("B"))
    app.input.move_mouse(*locate(app.world, "A"))
    app.input.press("mouse_left")
    app.step()
    app.input.move_mouse(*locate(app.world, "B"))
    app.input.release("mouse_left")
    app.step()
    assert app.world.events(Clicked) == []
    app.input.press("mouse_left")
    app.input.release("mouse_left")
    app.step()
    assert app.world.events(Clicked) == [Clicked(1, "B")]


def test_what_was_held_when_a_menu_opened_does_nothing_in_it(app):
    app.input.move_mouse(400, 300)
    app.input.tilt("pad_left_y", 1)
    for key in ("mouse_left", "down", "space"):
        app.input.press(key)
    app.step()
    menu = show(app, Button("A"), Button("B"), Button("C"))
    app.step(25)
    app.input.release("mouse_left")
    app.step()
    assert (menu.focus, app.world.events(Clicked)) == ("A", [])


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("return", "A"),
        ("down space", "B"),
        ("pad_down pad_right pad_a", "C"),
        ("down left enter", "C"),
        ("down right down return", "E"),
        ("up up return", "C"),
        ("down down down return", "A"),
        ("tab tab return", "C"),
        ("shift+tab return", "E"),
    ],
)
def test_the_focus_wraps_and_passes_over_what_cannot_be_used(app, keys, expected):
    off, hidden = Button("off", enabled=False), Button("hidden", visible=False)
    last = Row(Button("D", enabled=False), Button("E"))
    show(app, Label("x"), Button("A"), off, hidden, Row(Button("B"), Button("C")), last)
    assert press(app, *keys.split()) == [expected]


def test_a_disabled_button_takes_no_click_or_key(app):
    show(app, Button("A", enabled=False, keys="a"))
    assert click(app, "A") + press(app, "a", "return", "down") == []


def test_a_moving_mouse_takes_the_focus_but_not_from_a_field(app):
    menu = show(app, Button("A"), Button("B"), TextField("C"))
    app.input.move_mouse(*locate(app.world, "B"))
    app.step()
    assert press(app, "return", "up", "return", "up") == ["B", "A"]
    app.input.move_mouse(*locate(app.world, "A"))
    app.step()
    assert menu.focus == "C"


@pytest.mark.parametrize("hold", [("press", "right"), ("tilt", "pad_left_x", 0.9)])
def test_a_held_direction_repeats_after_a_delay(app, hold):
    choice = show(app, Choice("N", range(100)))["N"]
    getattr(app.input, hold[0])(*hold[1:])
    app.step(21)
    assert choice.value == 1
    app.step(1 + 36)  # 0.35 s after the press, and then ten times 0.06 s
    assert choice.value == 12


def test_a_choice_turns_both_ways_by_key_and_by_its_arrows(app):
    choice = show(app, Choice("Side", ["red", "black", None]))["Side"]
    app.input.press("left")
    app.step()
    assert app.world.events(Changed) == [Changed(1, "Side", None)]
    click(app, (540, 300))
    assert choice.value == "red"
    click(app, (372, 300))
    assert choice.value is None


def test_a_field_takes_text_at_its_caret(app):
    field = show(app, TextField("URL", "ws:/x"))["URL"]
    press(app, "left")
    write(app, "/象\n")
    assert app.world.events(Changed) == [Changed(1, "URL", "ws://象x")]
    press(app, "delete", "home", "backspace", "right", "backspace", "end", "right")
    write(app, "!")
    assert field.value == "s://象!"


def test_a_full_field_takes_no_more(app):
    field = show(app, TextField("Name", "ab", limit=3))["Name"]
    write(app, "cd" * 1000)
    press(app, "pad_y")
    assert field.value == "abc"


def test_return_submits_a_field_and_moves_on_without_pressing_what_follows(app):
    menu = show(app, TextField("Name", "Ada"), Button("OK", keys="return"))
    app.input.press("return")
    app.step()
    assert app.world.events(Submitted) == [Submitted(1, "Name", "Ada")]
    assert (menu.focus, app.world.events(Clicked)) == ("OK", [])


def test_typing_sets_off_no_shortcut_but_escape_does(app):
    show(app, TextField("Name"), Button("Quit", keys=("q", "space", "escape")))
    assert press(app, "q", "space") == []
    assert app.world.resource(Focus).typing
    assert press(app, "escape", "down", "q") == ["Quit", "Quit"]
    assert not app.world.resource(Focus).typing


def test_a_gamepad_can_spell(app):
    field = show(app, TextField("Name"))["Name"]
    press(app, "pad_y", "pad_right_shoulder", "pad_y", "pad_left_shoulder", "pad_y", "pad_x")
    assert field.value == "bZ"


def test_the_clipboard_is_pasted_as_one_line(app, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_init", lambda: True)
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: " ws://host/room\r\n")
    field = show(app, TextField("URL"))["URL"]
    press(app, "v", "ctrl+v")
    assert field.value == "ws://host/room"


def test_a_toolbar_leaves_the_game_its_keys_and_the_rest_of_the_window(app):
    show(app, Button("Undo", keys="u"), x=800, y=0, anchor=(1, 0), width=148, modal=False)
    assert locate(app.world, "Undo") == (726, 46)
    assert press(app, "return", "down", "space", "u") == ["Undo"]
    assert not app.world.resource(Focus).pointer
    assert click(app, "Undo") + press(app, "return") == ["Undo"]
    assert app.world.resource(Focus).pointer


@pytest.mark.parametrize("leave", ["escape", "return", "mouse_left"])
def test_a_field_in_a_toolbar_has_the_keys_from_a_click_until_it_is_left(app, leave):
    field = show(app, TextField("Chat"), modal=False)["Chat"]
    write(app, "a")
    click(app, "Chat")
    write(app, "b")
    app.input.move_mouse(0, 0)
    press(app, leave)
    write(app, "c")
    assert field.value == "b"


def test_a_modal_menu_blocks_older_ones_until_it_goes(app):
    show(app, Button("Undo", keys="u"), y=50, modal=False)
    show(app, Button("Sure?"))
    assert click(app, "Undo") + press(app, "u", "return") == ["Sure?"]
    app.world.despawn(2)
    assert click(app, "Undo") == ["Undo"]


def test_a_state_has_a_fresh_menu_each_time_and_none_afterwards(app):
    app.insert(Phase.TITLE)
    add_menu(app, Phase.TITLE, Choice("N", [1, 2]), Button("Play", Phase.PLAYING))
    press(app, "right", "down", "return")
    assert (app.world.resource(Phase), len(app.world.query(Menu))) == (Phase.PLAYING, 0)
    app.insert(Phase.TITLE)
    app.step()
    assert app.world.query(Menu).single()["N"].value == 1


def test_a_menu_too_large_for_the_window_shrinks_into_it(app):
    app.insert(Window(160, 120))
    names = [str(number) for number in range(12)]
    show(app, *map(Button, names))
    assert all(0 < locate(app.world, name)[1] < 120 for name in names)
    assert [click(app, name)[0] for name in names] == names


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda world: Menu("Play"), "is no widget"),
        (lambda world: Menu(Button("A"), Choice("A", [1])), "two controls called 'A'"),
        (lambda world: Menu(Button("Play"))["play"], "did you mean 'Play'"),
        (lambda world: Menu(width=0), "above 0"),
        (lambda world: Button("Back", keys="escap"), "did you mean 'escape'"),
        (lambda world: Choice("Side", []), "at least one option"),
        (lambda world: Label(12), "give a str"),
        (lambda world: Label("Hi", color="gould"), "did you mean 'gold'"),
        (lambda world: locate(world, "Play"), "no menu shows 'Play'"),
    ],
)
def test_a_mistake_is_named(world, make, message):
    with pytest.raises(EngineError, match=message):
        make(world)


KEYS = [
    "up",
    "down",
    "left",
    "right",
    "tab",
    "return",
    "backspace",
    "pad_y",
    "mouse_left",
    "escape",
]


@given(st.lists(st.tuples(st.sampled_from(KEYS), st.integers(0, 3), st.booleans()), max_size=15))
def test_only_a_usable_button_is_ever_clicked_as_widgets_come_and_go(steps):
    with App() as app:
        app.use(ui)
        widgets = [Button("A"), TextField("B"), Choice("C", [1, 2]), Button("D", keys="escape")]
        show(app, widgets[0], Row(*widgets[1:3]), widgets[3])
        app.input.move_mouse(400, 300)
        for key, index, hide in steps:
            flag = "visible" if hide else "enabled"
            setattr(widgets[index], flag, not getattr(widgets[index], flag))
            assert set(press(app, key)) <= {w.name for w in widgets if w.visible and w.enabled}


def test_operate_menus_can_be_called_by_a_games_own_system(world):
    def operate(world: World):
        resources = map(world.resource, (ui.Focus, Input, Time, Window, ui.Theme, Outside))
        ui.operate_menus(world.query(Entity, ui.Menu), *resources, world)

    menu = world.spawn(ui.Menu(ui.Button("Go")))
    world.resource(Input).press("return")
    world.run(operate)
    assert world.events(ui.Clicked) == [ui.Clicked(menu, "Go")]
