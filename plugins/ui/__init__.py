"""Menus, a settings screen and a file browser, worked by mouse, keyboard or gamepad."""

from collections.abc import Mapping
from copy import deepcopy
from enum import Enum
from typing import Any

from engine import App, EngineError, Enter, Stage, World
from plugins import audio, render, timers
from plugins.ui import settings
from plugins.ui.browser import FileChosen, browse_files, run_file_browsers
from plugins.ui.clipboard import read_clipboard, write_clipboard
from plugins.ui.drawing import draw_menus
from plugins.ui.focus import Focus
from plugins.ui.layout import locate
from plugins.ui.menu import Changed, Clicked, Menu, Submitted
from plugins.ui.operating import operate_menus
from plugins.ui.settings import OpenSettings
from plugins.ui.theme import Theme
from plugins.ui.widgets import (
    Button,
    Choice,
    Label,
    Row,
    Slider,
    TextField,
    Title,
    Toggle,
    Widget,
)

__all__ = [
    "Button",
    "Changed",
    "Choice",
    "Clicked",
    "FileChosen",
    "Focus",
    "Label",
    "Menu",
    "OpenSettings",
    "Row",
    "Slider",
    "Submitted",
    "TextField",
    "Theme",
    "Title",
    "Toggle",
    "add_menu",
    "add_settings",
    "browse_files",
    "draw_menus",
    "locate",
    "operate_menus",
    "plugin",
    "read_clipboard",
    "write_clipboard",
]


def plugin(app: App) -> None:
    """Give menus the input before the game, in a pause too, and draw them over everything."""
    app.use(render, timers, audio)
    app.add(Stage.INPUT, operate_menus, run_file_browsers, place="first", always=True)
    app.add(Stage.REACT, settings.require_settings, always=True)
    app.add(Stage.DRAW, draw_menus, place="last", after=render.draw)


def add_menu(app: App, state: Enum, *widgets: Widget | Row, **options: Any) -> None:
    """Show a fresh `Menu(*widgets, **options)` whenever `state` is on."""
    if not isinstance(state, Enum):
        raise EngineError(f"add_menu got {state!r} for its state; give one such as Phase.TITLE")
    menu, during = Menu(*widgets, **options), timers.During(state)

    def open_menu(world: World) -> None:
        world.spawn(*deepcopy((menu, during)))

    app.use(plugin)
    app.add(Enter(state), open_menu)


def add_settings(app: App, keys: Mapping[str, str] | None = None, **options: Any) -> None:
    """Add the screen that `OpenSettings` opens, and load what the player chose on it before.

    `keys` gives a label to each key that can be rebound, as in `{"Jump": "space"}`. By default
    they are the first key of each of the game's `Actions`. `options` are those of `Menu`.
    """
    from plugins import saves

    Menu(**options)  # refuses a wrong option at the line that gives it
    app.use(plugin)
    saves.keep(app, settings.PlayerSettings, name="player-settings")
    app.insert(
        settings.SettingsScreen(keys if keys is None else settings.checked_keys(keys), options)
    )
    app.world.run(settings.restore_volume)  # for a player who joins online, and runs no START
    app.add(Stage.START, settings.restore_volume)  # for a game that inserts its `Volume` later
    systems = settings.open_settings, settings.run_settings, settings.apply_settings
    app.add(Stage.REACT, *systems, always=True)
