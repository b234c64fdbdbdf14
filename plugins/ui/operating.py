"""Working the menus with the tick's input."""

from math import ceil, copysign, dist
from typing import Any, NamedTuple

from engine import Entity, Input, Outside, Query, Time, Window, World
from plugins.audio import PlaySound
from plugins.timers import trigger
from plugins.ui.clipboard import read_clipboard
from plugins.ui.commands import COMMAND_KEYS, read_commands, reset
from plugins.ui.editing import edit, insert
from plugins.ui.focus import Focus, MenuInput
from plugins.ui.layout import (
    Box,
    Layout,
    choice_parts,
    item_boxes,
    lay_out,
    scrollbar_parts,
    slider_parts,
)
from plugins.ui.menu import Changed, Clicked, Menu, Submitted
from plugins.ui.navigation import focused, neighbour, unblocked, usable
from plugins.ui.theme import Theme
from plugins.ui.widgets import (
    Button,
    Choice,
    Control,
    KeyField,
    ListBox,
    Slider,
    TextField,
    Toggle,
    keys_of_chord,
)

DOUBLE_CLICK_PIXELS = 4
ITEMS_PER_WHEEL_CLICK = 3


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
    """Move the focus, use the controls and type, and send the events for it."""
    memory = world.resource(MenuInput)
    if not len(menus):
        focus.typing = focus.pointer = memory.modal = False
        reset(memory, keys)
        return
    active = [
        _ActiveMenu(world, outside, entity, menu, lay_out(menu, window), theme)
        for entity, menu in unblocked(menus)
    ]
    if any(each.capture_key(keys) for each in active):
        focus.typing = focus.pointer = True
        reset(memory, keys)
        return
    focus.pointer = _use_mouse(active, memory, keys, time.elapsed)
    _stop_repeat_from_game(memory, active[-1].menu.modal, outside)
    commands = read_commands(memory, keys, time.dt)
    keyed = next((each for each in active if focused(each.menu)), None)
    focus.typing = keyed is not None and isinstance(focused(keyed.menu), TextField)
    if not _use_shortcut(active, keys, typing=focus.typing) and keyed:
        keyed.use_keys(commands, keys)


class _ActiveMenu(NamedTuple):
    """A menu that takes input in this tick, with its layout."""

    world: World
    outside: Outside
    entity: Entity
    menu: Menu
    layout: Layout
    theme: Theme

    def use_keys(self, commands: list[str], keys: Input) -> None:
        control = focused(self.menu)
        assert control is not None
        self.menu.focus = control.name
        if isinstance(control, TextField):
            self._type(control, commands, keys)
        elif isinstance(control, ListBox):
            pages = keys.pressed("page down") - keys.pressed("page up")
            self._select(control, control.selected + pages * control.lines)
        for command in commands:
            if command == "tab":
                command = "previous" if keys.held("shift") else "next"
            if self._adjust(control, command):
                continue
            if command in ("accept", "space"):
                self.use(control)
                return
            if self.menu.modal and command in ("up", "down", "left", "right", "next", "previous"):
                if isinstance(control, ListBox) and command in ("left", "right"):
                    command = "next" if command == "right" else "previous"  # a way out, for a pad
                control = neighbour(self.layout, control, command)
                self.menu.focus = control.name

    def use(self, control: Control, step: int = 1) -> None:
        """Do what return or a click does to the control. A choice turns by `step`."""
        if isinstance(control, Button):
            self.world.send(Clicked(self.entity, control.name))
            trigger(self.world, control.then)
        elif isinstance(control, Choice):
            control.index = (control.index + step) % len(control.options)
            self.world.send(Changed(self.entity, control.name, control.value))
        elif isinstance(control, Toggle):
            self._set(control, not control.value)
        elif isinstance(control, KeyField):
            control.waiting = True
        elif isinstance(control, ListBox) and control.items:
            self.world.send(Submitted(self.entity, control.name, control.value))
        elif isinstance(control, TextField):
            self.world.send(Submitted(self.entity, control.name, control.value))
            self.menu.focus = (
                neighbour(self.layout, control, "next").name if self.menu.modal else None
            )
        self._play_sound()

    def click(self, control: Control, box: Box, point: tuple[float, float]) -> None:
        """Act on a press and a release of the mouse button on one control."""
        if isinstance(control, ListBox):
            for index, place in item_boxes(control, box, self.layout.scale).items():
                if place.holds(point):
                    self._select(control, index)
                    if control.click(index):
                        self.use(control)
        else:
            back = choice_parts(box, self.layout.scale, captioned=bool(control.text))[1]
            self.use(control, step=-1 if back.holds(point) else 1)

    def drag(self, memory: MenuInput, keys: Input) -> None:
        """Move the slider or scrollbar that the mouse button went down on, wherever it is now."""
        (x, y), scale = keys.mouse, self.layout.scale
        for control, box in self.layout.cells:
            if not usable(control) or memory.pressed != (self.entity, control.name):
                continue
            if isinstance(control, Slider):
                track = slider_parts(box, scale, captioned=bool(control.text))[1]
                if keys.pressed_at("mouse_left")[0] >= track.x - 12 * scale:  # not on the caption
                    part = (x - track.x) / max(track.width, 1)
                    value = control.low + part * (control.high - control.low)
                    self._set(control, control.snapped(value))
            elif isinstance(control, ListBox) and (bar := scrollbar_parts(control, box, scale)):
                track, thumb = bar
                if keys.pressed("mouse_left"):
                    memory.pressed_scrollbar = track.holds(keys.mouse)
                if memory.pressed_scrollbar:
                    part = (y - track.y - thumb.height / 2) / max(track.height - thumb.height, 1)
                    control.scroll_to(round(part * (len(control.items) - control.lines)))

    def capture_key(self, keys: Input) -> bool:
        """Give the first key pressed to a waiting `KeyField`. Returns whether one was waiting."""
        for field in filter(usable, self.menu):
            if isinstance(field, KeyField) and field.waiting:
                if keys.presses:
                    field.waiting = False
                    if keys.presses[0] != "escape":
                        self._set(field, keys.presses[0])
                    self._play_sound()
                return True
        return False

    def _adjust(self, control: Control, command: str) -> bool:
        """Carry out a command that stays within the control. Returns whether it was one."""
        step = {"left": -1, "right": 1, "up": -1, "down": 1}.get(command, 0)
        match control, command:
            case TextField(), "left" | "right" | "space":
                pass  # `_type` has dealt with it
            case Choice(), "left" | "right":
                self.use(control, step)
            case Slider() as slider, "left" | "right":
                if self._set(slider, slider.snapped(slider.value + step * slider.step)):
                    self._play_sound()
            case Slider() as slider, "home" | "end":
                self._set(slider, slider.low if command == "home" else slider.high)
            case ListBox() as listing, "up" | "down":
                return self._select(listing, listing.selected + step)
            case ListBox() as listing, "home" | "end":
                self._select(listing, 0 if command == "home" else len(listing.items))
            case _:
                return False
        return True

    def _set(self, control: Toggle | Slider | KeyField, value: Any) -> bool:
        if changed := bool(value != control.value):
            control.value = value
            self.world.send(Changed(self.entity, control.name, value))
        return changed

    def _select(self, listing: ListBox, index: int) -> bool:
        index = max(min(index, len(listing.items) - 1), 0)
        if changed := index != listing.selected:
            listing.select(index)
            self.world.send(Changed(self.entity, listing.name, listing.value))
        return changed

    def _type(self, field: TextField, commands: list[str], keys: Input) -> None:
        old = field.value
        if keys.pressed("v") and (keys.held("ctrl") or keys.held("meta")) and not keys.held("alt"):
            insert(field, read_clipboard(self.outside))
        else:
            insert(field, keys.text)
        for command in commands:
            edit(field, command)
        if field.value != old:
            self.world.send(Changed(self.entity, field.name, field.value))
        if keys.pressed("escape") and not self.menu.modal:
            self.menu.focus = None

    def _play_sound(self) -> None:
        if self.theme.sound:
            self.world.send(PlaySound(self.theme.sound))


def _use_mouse(active: list[_ActiveMenu], memory: MenuInput, keys: Input, now: float) -> bool:
    """Hover, click, drag and scroll. Returns whether a menu has the mouse."""
    moved, memory.mouse = memory.mouse not in (None, keys.mouse), keys.mouse
    down, up = keys.pressed("mouse_left"), keys.released("mouse_left")
    top = next((m for m in active if m.menu.modal or m.layout.panel.holds(keys.mouse)), None)
    cells = top.layout.cells if top else []
    under = next(((c, box) for c, box in cells if usable(c) and box.holds(keys.mouse)), None)
    memory.hovered = (top.entity, under[0].name) if top and under else None
    if down:
        stray = top is not None and _is_stray_double_click(memory, now, top.theme.double_click)
        memory.pressed = None if stray else memory.hovered
        memory.gamepad = memory.pressed_scrollbar = False
        for toolbar in (each.menu for each in active if not each.menu.modal):
            toolbar.focus = None
    for each in active:
        each.drag(memory, keys)
    if top and under:
        (control, box), menu = under, top.menu
        if isinstance(control, ListBox) and keys.wheel:
            items = copysign(ceil(abs(keys.wheel) * ITEMS_PER_WHEEL_CLICK), keys.wheel)
            control.scroll_to(control.top - int(items))
        if isinstance(control, TextField):
            if down:
                menu.focus = control.name
                control.set_halves(control.value, "")
        else:
            if menu.modal and (down or (moved and not isinstance(focused(menu), TextField))):
                menu.focus = control.name
            if up and memory.pressed == memory.hovered and not memory.pressed_scrollbar:
                memory.last_click = now, keys.mouse, (top.entity, control.name)
                top.click(control, box, keys.mouse)
    if not keys.held("mouse_left"):
        memory.pressed = None
    return top is not None


def _stop_repeat_from_game(memory: MenuInput, modal: bool, outside: Outside) -> None:
    """A direction held for the game, under a toolbar, must not run through a menu that opens.

    In release 0.1.0 it did. A replay from then answers None here, and so plays as it was recorded.
    """
    opened, memory.modal = modal and not memory.modal, modal
    if opened and memory.repeating and outside.fetch("stop repeat", lambda: True):
        memory.repeating = None


def _is_stray_double_click(memory: MenuInput, now: float, seconds: float) -> bool:
    """Whether this press is the second of a double click, and another control is now under it."""
    if memory.last_click is None or memory.mouse is None:
        return False
    when, where, control = memory.last_click
    near = dist(where, memory.mouse) <= DOUBLE_CLICK_PIXELS
    return near and now - when < seconds and control != memory.hovered


def _use_shortcut(active: list[_ActiveMenu], keys: Input, *, typing: bool) -> bool:
    """Press the button whose `keys` went down: that with the longest chord, or else the first."""
    if not keys.presses:
        return False
    for each in active:
        matches = [
            (len(chord), button)
            for button in filter(usable, each.menu)
            if isinstance(button, Button)
            for chord in map(keys_of_chord, button.keys)
            if keys.pressed(chord[-1]) and all(map(keys.held, chord[:-1]))
            if not (typing and _is_for_typing(chord))
        ]
        if matches:
            each.use(max(matches, key=lambda match: match[0])[1])
            return True
    return False


def _is_for_typing(chord: list[str]) -> bool:
    key = chord[-1].removeprefix("key_")
    if set(chord[:-1]) - {"shift"}:
        return key == "v"
    return len(key) == 1 or key in COMMAND_KEYS
