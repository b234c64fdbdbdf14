"""Menus of labels, buttons, choices and text fields, worked by mouse, keyboard or gamepad."""

from copy import deepcopy
from enum import Enum
from typing import Any

from engine import App, Enter, Stage, World
from plugins import audio, render, timers
from plugins.ui.drawing import draw_menus
from plugins.ui.focus import Focus
from plugins.ui.layout import locate
from plugins.ui.menu import Changed, Clicked, Menu, Submitted
from plugins.ui.operating import operate_menus
from plugins.ui.theme import Theme
from plugins.ui.widgets import Button, Choice, Label, Row, TextField, Title, Widget

__all__ = [
    "Button",
    "Changed",
    "Choice",
    "Clicked",
    "Focus",
    "Label",
    "Menu",
    "Row",
    "Submitted",
    "TextField",
    "Theme",
    "Title",
    "add_menu",
    "draw_menus",
    "locate",
    "operate_menus",
    "plugin",
]


def plugin(app: App) -> None:
    """Give menus the input before the game has it, and draw them over everything."""
    app.use(render, timers, audio)
    app.add(Stage.INPUT, operate_menus, place="first")
    app.add(Stage.DRAW, draw_menus, place="last", after=render.draw)


def add_menu(app: App, state: Enum, *widgets: Widget | Row, **options: Any) -> None:
    """Show a fresh `Menu(*widgets, **options)` whenever `state` is on."""
    menu, during = Menu(*widgets, **options), timers.During(state)

    def open_menu(world: World) -> None:
        world.spawn(*deepcopy((menu, during)))

    app.use(plugin)
    app.add(Enter(state), open_menu)
