"""Working the menus with the tick's input."""

from engine import Entity, Input, Outside, Query, Time, Window, World
from plugins.audio import PlaySound
from plugins.timers import trigger
from plugins.ui.commands import COMMAND_KEYS, read_commands, rest
from plugins.ui.editing import edit, insert, read_clipboard
from plugins.ui.focus import Focus
from plugins.ui.layout import Layout, choice_parts, lay_out
from plugins.ui.menu import Changed, Clicked, Menu, Submitted
from plugins.ui.navigation import focused, in_reach, neighbour, usable
from plugins.ui.theme import Theme
from plugins.ui.widgets import Button, Choice, Control, TextField


def operate_menus(
    menus: Query[Entity, Menu],
    focus: Focus,
    keys: Input,
    time: Time,
    window: Window,
    theme: Theme,
    outside: Outside,
    world: World,
) -> None:
    """Move the focus, press buttons, turn choices and type, and send the events for it."""
    if not len(menus):
        rest(focus, keys)
        return
    desks = [_Desk(world, e, menu, lay_out(menu, window), theme) for e, menu in in_reach(menus)]
    _use_mouse(desks, focus, keys)
    commands = read_commands(focus, keys, time.dt)
    keyed = next((desk for desk in desks if focused(desk.menu)), None)
    focus.typing = keyed is not None and isinstance(focused(keyed.menu), TextField)
    if not _use_shortcut(desks, keys, typing=focus.typing) and keyed:
        keyed.use_keys(commands, keys, outside)


class _Desk:
    """One menu in one tick, with the means to act on it."""

    def __init__(
        self, world: World, entity: Entity, menu: Menu, layout: Layout, theme: Theme
    ) -> None:
        self.world, self.entity, self.theme = world, entity, theme
        self.menu, self.layout = menu, layout

    def use_keys(self, commands: list[str], keys: Input, outside: Outside) -> None:
        control = focused(self.menu)
        assert control is not None
        self.menu.focus = control.name
        if isinstance(control, TextField):
            self._type(control, commands, keys, outside)
        for command in commands:
            if command == "tab":
                command = "previous" if keys.held("shift") else "next"
            if isinstance(control, TextField) and command in ("left", "right", "space"):
                continue
            if isinstance(control, Choice) and command in ("left", "right"):
                self.use(control, step=1 if command == "right" else -1)
            elif command in ("accept", "space"):
                self.use(control)
                return
            elif self.menu.modal and command in ("up", "down", "left", "right", "next", "previous"):
                control = neighbour(self.layout, control, command)
                self.menu.focus = control.name

    def use(self, control: Control, step: int = 1) -> None:
        """Press a button, turn a choice by `step`, or submit a field."""
        if isinstance(control, Button):
            self.world.send(Clicked(self.entity, control.name))
            trigger(self.world, control.then)
        elif isinstance(control, Choice):
            control.index = (control.index + step) % len(control.options)
            self.world.send(Changed(self.entity, control.name, control.value))
        elif isinstance(control, TextField):
            self.world.send(Submitted(self.entity, control.name, control.value))
            self.menu.focus = (
                neighbour(self.layout, control, "next").name if self.menu.modal else None
            )
        if self.theme.sound:
            self.world.send(PlaySound(self.theme.sound))

    def _type(self, field: TextField, commands: list[str], keys: Input, outside: Outside) -> None:
        old = field.value
        if keys.pressed("v") and (keys.held("ctrl") or keys.held("meta")) and not keys.held("alt"):
            insert(field, outside.fetch("clipboard", read_clipboard) or "")
        else:
            insert(field, keys.text)
        for command in commands:
            edit(field, command)
        if field.value != old:
            self.world.send(Changed(self.entity, field.name, field.value))
        if keys.pressed("escape") and not self.menu.modal:
            self.menu.focus = None


def _use_mouse(desks: list[_Desk], focus: Focus, keys: Input) -> None:
    """A click is a press and a release on one control."""
    moved, focus._mouse = focus._mouse not in (None, keys.mouse), keys.mouse
    down, up = keys.pressed("mouse_left"), keys.released("mouse_left")
    desk = next((d for d in desks if d.menu.modal or d.layout.panel.holds(keys.mouse)), None)
    cells = desk.layout.cells if desk else []
    under = next(((c, box) for c, box in cells if usable(c) and box.holds(keys.mouse)), None)
    focus.pointer = desk is not None
    focus._hovered = (desk.entity, under[0].name) if desk and under else None
    if down:
        focus._pressed, focus._gamepad = focus._hovered, False
        for toolbar in (each.menu for each in desks if not each.menu.modal):
            toolbar.focus = None
    if desk and under:
        (control, box), menu = under, desk.menu
        if isinstance(control, TextField):
            if down:
                menu.focus, control._after_caret = control.name, 0
        else:
            if menu.modal and (down or (moved and not isinstance(focused(menu), TextField))):
                menu.focus = control.name
            if up and focus._pressed == focus._hovered:
                back = choice_parts(box, desk.layout.scale, captioned=bool(control.text))[1]
                desk.use(control, step=-1 if back.holds(keys.mouse) else 1)
    if not keys.held("mouse_left"):
        focus._pressed = None


def _use_shortcut(desks: list[_Desk], keys: Input, *, typing: bool) -> bool:
    """Press the first button one of whose `keys` went down, and say whether there was one."""
    for desk in desks:
        for button in filter(usable, desk.menu):
            if isinstance(button, Button):
                for key in filter(keys.pressed, button.keys):
                    if not (typing and (len(key) == 1 or key in COMMAND_KEYS)):
                        desk.use(button)
                        return True
    return False
