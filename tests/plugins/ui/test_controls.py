"""Sliders, toggles, lists, key fields, chords and double clicks."""

from enum import Enum, auto

import pytest

from engine import EngineError
from engine.testing import click, collect, drag, tap
from plugins import ui
from plugins.ui import (
    Button,
    Changed,
    Clicked,
    Menu,
    Slider,
    Submitted,
    TextField,
    Theme,
    Toggle,
    locate,
)
from plugins.ui.widgets import KeyField, ListBox
from tests.plugins.ui.menus import show


def taps(app, *keys):
    for key in keys:
        tap(app, key)
        app.step()


def values(events):
    return [event.value for event in events]


def test_a_toggle_flips_by_key_pad_and_mouse(app):
    show(app, Toggle("Grid"))
    changes = collect(app, Changed)
    taps(app, "return", "pad_a")
    click(app, *locate(app.world, "Grid"))
    assert values(changes) == [True, False, True]


def test_a_slider_steps_without_drift_and_stops_at_its_ends(app):
    show(app, Slider("Volume", 0.8, step=0.1))
    changes = collect(app, Changed)
    taps(app, "left", "right", "right", "right", "right", "home", "left")
    assert values(changes) == [0.7, 0.8, 0.9, 1, 0]


def test_a_drag_follows_the_mouse_off_the_slider_and_gives_whole_numbers(app):
    menu = show(app, Slider("Size", 5, 1, 10, step=2), other := Slider("Other"))
    x, y = locate(app.world, "Size")
    drag(app, (x, y), (790, y + 54))
    assert (menu["Size"].value, other.value) == (10, 0)
    drag(app, (x, y), (0, 0))
    assert menu["Size"].value == 1
    click(app, x + 10, y)
    assert repr(menu["Size"].value) == "5"


def test_a_click_on_a_sliders_caption_leaves_its_value(app):
    menu = show(app, Slider("Volume", 0.5))
    click(app, 270, locate(app.world, "Volume")[1])
    assert menu["Volume"].value == 0.5


@pytest.mark.parametrize(
    "make",
    [
        lambda: Slider("a", 2),
        lambda: Slider("a", 1, 1, 1),
        lambda: Slider("a", step=-1),
        lambda: ListBox("a", [1], 1),
        lambda: ListBox("a", lines=0),
        lambda: Button("a", keys="crtl+s"),
    ],
)
def test_impossible_controls_are_refused(make):
    with pytest.raises(EngineError):
        make()


def test_keys_move_through_a_list_keep_the_item_in_view_and_leave_at_its_end(app):
    menu = show(app, listing := ListBox("Levels", range(20), lines=4), Button("Back"))
    submits = collect(app, Submitted)
    taps(app, "page down", "down", "up")
    assert (listing.value, listing.top) == (4, 2)
    taps(app, "end", "return", "down")
    assert (values(submits), listing.top, menu.focus) == ([19], 16, "Back")


def test_a_first_click_selects_an_item_and_a_second_submits_it(app):
    show(app, ListBox("Levels", ["a", "b", "c"]))
    changes, submits = collect(app, Changed), collect(app, Submitted)
    for item in "acbb":
        click(app, *locate(app.world, "Levels", item))
    assert (values(changes), values(submits)) == (["c", "b"], ["b"])


def test_the_wheel_and_the_scrollbar_scroll_without_selecting(app):
    show(app, listing := ListBox("", range(100), name="list"))
    x, y = locate(app.world, "list")
    app.input.move_mouse(x, y)
    app.input.scroll(-2)
    app.step()
    assert listing.top == 6
    drag(app, (x + 148, y), (x, y + 95))
    assert (listing.top, listing.value) == (94, 0)
    listing.index = 50
    assert listing.top == 50


def test_a_list_that_has_shrunk_or_is_empty_still_works(app):
    show(app, listing := ListBox("Levels", range(50), 40))
    submits = collect(app, Submitted)
    for listing.items in ([1, 2], []):
        taps(app, "return")
        app.screenshot()
    assert (values(submits), listing.value) == ([2], None)


def test_a_waiting_key_field_takes_the_next_key_and_nothing_else_does(app):
    menu = show(app, KeyField("Jump", "space"), Button("Back", keys=["escape", "b"]))
    changes, clicks = collect(app, Changed), collect(app, Clicked)
    taps(app, "return", "down", "return", "escape", "return", "b")
    assert (values(changes), clicks, menu.focus) == (["down", "key_b"], [], "Jump")


def test_the_longest_chord_wins_and_works_while_typing(app):
    undo, redo = Button("Undo", keys="ctrl+z"), Button("Redo", keys="ctrl+shift+z")
    show(app, TextField("Name"), undo, redo)
    clicks = collect(app, Clicked)
    for modifier in ("alt", "ctrl", "shift"):
        app.input.press(modifier)
        taps(app, "z")
    assert [each.name for each in clicks] == ["Undo", "Redo"]


@pytest.mark.parametrize(
    ("guard", "wait", "expected"),
    [(0, 0, "AAB"), (0.4, 0, "AA"), (0.4, 30, "AAB")],
)
def test_a_double_click_need_not_reach_a_button_that_has_just_appeared(app, guard, wait, expected):
    app.insert(Theme(double_click=guard))
    show(app, Button("A"))
    clicks, place = collect(app, Clicked), locate(app.world, "A")
    click(app, *place)
    click(app, *place)
    show(app, Button("B"))
    app.step(wait)
    click(app, *place)
    assert "".join(each.name for each in clicks) == expected


class Pause(Enum):
    OFF = auto()
    ON = auto()


def test_a_menu_works_in_a_pause(app):
    app.insert(Pause.ON)
    app.pause(Pause.ON)
    ui.add_menu(app, Pause.ON, Button("Resume", Pause.OFF))
    app.step()
    taps(app, "return")
    assert app.world.resource(Pause) is Pause.OFF
    assert not len(app.world.query(Menu))


def test_a_direction_held_under_a_toolbar_does_not_move_in_a_menu_that_opens(app):
    show(app, Button("Pause"), modal=False)
    app.input.press("down")
    app.step(40)
    show(app, listing := ListBox("Gifts", range(20)))
    app.step(30)
    assert listing.value == 0
