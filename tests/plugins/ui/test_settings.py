import json

import pytest

from engine import App, Display, EngineError, Outside
from engine.testing import click, tap
from plugins import input, ui
from plugins.audio import Volume
from plugins.input import Actions, KeyMovement
from plugins.movement import Velocity
from plugins.ui import Menu, OpenSettings, locate
from plugins.ui.widgets import KeyField


def game(folder, keys=None):
    app = App()
    app.world.resource(Outside).user_folder = folder
    app.use(input)
    ui.add_settings(app, keys)
    app.insert(Actions(jump=["pad_a", "space"], open_map="m", save="ctrl+s"), Volume(music=0.5))
    app.step()
    return app


def opened(app):
    app.world.send(OpenSettings())
    app.step(2)
    return app.world.query(Menu).single()


def rebind(app, label, key):
    click(app, *locate(app.world, f"key {label}"))
    tap(app, key)
    app.step()


def close(app):
    tap(app, "escape")
    app.step(2)


def actions_of(app, key):
    app.input.press(key)
    app.step()
    held = [name for name in ("jump", "open_map") if app.world.resource(Actions).held(name)]
    app.input.release(key)
    app.step()
    return held


def shown_keys(menu):
    return {each.text: each.value for each in menu if isinstance(each, KeyField)}


def test_volumes_full_screen_and_keys_last_to_the_next_run(tmp_path):
    with game(tmp_path) as app:
        assert shown_keys(opened(app)) == {"Jump": "space", "Open map": "m"}
        tap(app, "left")
        click(app, *locate(app.world, "Full screen"))
        rebind(app, "Jump", "j")
        close(app)
        assert (actions_of(app, "j"), actions_of(app, "space")) == (["jump"], [])
    with game(tmp_path) as app:
        assert app.world.resource(Volume) == Volume(sounds=0.95, music=0.5)
        assert app.world.resource(Display).fullscreen
        assert (actions_of(app, "j"), actions_of(app, "space")) == (["jump"], [])
        assert opened(app)["Full screen"].value


def test_taking_another_actions_key_swaps_the_two_and_reset_undoes_it(tmp_path):
    with game(tmp_path) as app:
        menu = opened(app)
        rebind(app, "Jump", "m")
        assert shown_keys(menu) == {"Jump": "key_m", "Open map": "space"}
        close(app)
        assert (actions_of(app, "m"), actions_of(app, "space")) == (["jump"], ["open_map"])
        opened(app)
        click(app, *locate(app.world, "Reset keys"))
        close(app)
        assert (actions_of(app, "m"), actions_of(app, "space")) == (["open_map"], ["jump"])


def test_listed_keys_reach_key_movement_and_menus_keep_their_own(tmp_path):
    with game(tmp_path, {"Left": "key_a"}) as app:
        app.world.spawn(KeyMovement(60), velocity := Velocity())
        menu = opened(app)
        rebind(app, "Left", "down")
        tap(app, "down")
        assert menu.focus != "key Left"
        close(app)
        app.input.press("down")
        app.step()
        assert (velocity.x, velocity.y) == (-60, 0)


def test_the_toggle_follows_f11(tmp_path):
    with game(tmp_path) as app:
        menu = opened(app)
        app.world.resource(Display).fullscreen = True
        app.step()
        assert menu["Full screen"].value


def test_the_stored_format_opens_and_nonsense_in_it_is_passed_over(tmp_path):
    data = {"sounds": 7, "music": 0.25, "fullscreen": False}
    data["keys"] = {"space": "mouse_right", "m": "no such key", "q": "m"}
    (tmp_path / "player-settings.json").write_text(json.dumps({"version": 1, "data": data}))
    with game(tmp_path) as app:
        assert app.world.resource(Volume) == Volume(sounds=1, music=0.25)
        assert (actions_of(app, "mouse_right"), actions_of(app, "m")) == (["jump"], ["open_map"])


@pytest.mark.parametrize("keys", [{"Save": "ctrl+s"}, {"Up": "w", "Jump": "key_w"}])
def test_keys_that_cannot_be_rebound_are_refused(app, keys):
    with pytest.raises(EngineError, match="key"):
        ui.add_settings(app, keys)


def test_open_menus_go_on_the_same_from_a_snapshot_file(tmp_path):
    with game(None) as app, game(None) as other:
        ui.browse_files(app.world, "Open", tmp_path)
        app.world.spawn(Menu(ui.Button("Settings", OpenSettings()), ui.Choice("Size", [1, 2])))
        tap(app, "return")
        app.step()
        click(app, *locate(app.world, "key Jump"))
        other.restore(bytes(app.snapshot()))
        for each in (app, other):
            tap(each, "j")
            each.step()
        assert other.state() == app.state()
        assert [
            menu["key Jump"].value for menu in other.world.query(Menu) if menu.focus == "key Jump"
        ] == ["key_j"]


def test_a_key_named_for_either_side_can_be_swapped(tmp_path):
    with game(tmp_path, {"Jump": "space", "Run": "shift"}) as app:
        opened(app)
        rebind(app, "Run", "space")
        close(app)
        assert (actions_of(app, "right shift"), actions_of(app, "space")) == (["jump"], [])


def test_mistakes_in_setting_up_menus_say_what_to_do():
    with App() as app:
        with pytest.raises(EngineError, match="label each"):
            ui.add_settings(app, keys=["space"])
        with pytest.raises(EngineError, match="for its state"):
            ui.add_menu(app, ui.Title("Paused"))
    with App() as app:
        app.use(ui)
        app.world.send(ui.OpenSettings())
        with pytest.raises(EngineError, match="add_settings"):
            app.step()
