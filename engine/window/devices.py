"""From pygame's events to changes of `Input`, and from the game's requests to the devices."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_lowercase
from time import monotonic
from typing import TYPE_CHECKING

import pygame

from engine.resources.feed import MAX_PLAYERS, Change, for_player
from engine.resources.input import Input
from engine.resources.keys import MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS, PHYSICAL, is_key
from engine.window.screen import Screen

if TYPE_CHECKING:
    from pygame._sdl2.controller import Controller

_MOUSE_BUTTONS = dict(enumerate(MOUSE_BUTTONS, start=1))
_US_NAMES = {
    **dict(enumerate(f"{ascii_lowercase}1234567890", start=pygame.KSCAN_A)),
    **dict(enumerate("-=[]\\\\;'`,./", start=pygame.KSCAN_MINUS)),
}
"""By scancode. ISO keyboards have a second code for the backslash key."""
_SHORTCUT_MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_GUI | pygame.KMOD_LALT
_TEXT_SECONDS = 0.25
"""How long text input stays on after the game last read text. Not every frame has a tick."""


class Devices:
    """Keyboard, mouse and gamepads."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._gamepads = Gamepads()
        self._keys_down: dict[tuple[int, int], tuple[str, ...]] = {}
        self._text_on, self._text_until = True, 0.0  # SDL starts with it on

    def find_gamepads(self) -> None:
        """Start listening for gamepads. It takes a while, so it waits until a frame is shown."""
        from pygame._sdl2 import controller

        controller.init()

    def handle(self, event: pygame.Event, keys: Input) -> None:
        """Queue what an event means for the game's input."""
        for change in self._changes(event):
            if routed := keys.route(change):
                keys.feed.queue(routed)
        self._gamepads.handle(event, keys)

    def update(self, keys: Input) -> None:
        """Do what the game has asked of the devices in this frame."""
        if keys.local.text_read:
            keys.local.text_read, self._text_until = False, monotonic() + _TEXT_SECONDS
        # While text input is on, a Chinese or Japanese input method swallows the game's keys.
        if (wanted := monotonic() < self._text_until) != self._text_on:
            self._text_on = wanted
            (pygame.key.start_text_input if wanted else pygame.key.stop_text_input)()
        self._gamepads.update(keys)

    def _changes(self, event: pygame.Event) -> Iterator[Change]:
        """The changes that an event of the keyboard or the mouse makes."""
        match event.type:
            case pygame.KEYDOWN:
                if names := _key_names(event):
                    self._keys_down[_key_id(event)] = names
                    yield "press", *names
                # A game that has only just begun to read text must not miss the first letters.
                typed = getattr(event, "unicode", "")
                if not self._text_on and typed and typed.isprintable() and not _is_shortcut(event):
                    yield "text", typed
            case pygame.KEYUP:
                if names := self._keys_down.pop(_key_id(event), ()) or _key_names(event):
                    yield "release", *names
            case pygame.TEXTINPUT:
                yield "text", event.text
            case pygame.MOUSEMOTION:
                yield "mouse", *self._screen.to_game(event.pos)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                button, down = _MOUSE_BUTTONS.get(event.button), event.type != pygame.MOUSEBUTTONUP
                if button and (not down or self._screen.covers(event.pos)):
                    yield "mouse", *self._screen.to_game(event.pos)
                    yield "press" if down else "release", button
            case pygame.MOUSEWHEEL:
                yield "wheel", event.y


def _key_id(event: pygame.Event) -> tuple[int, int]:
    """The same for a press and its release, even if the layout has changed between them."""
    scancode = getattr(event, "scancode", 0)
    return scancode, 0 if scancode else event.key


def _is_shortcut(event: pygame.Event) -> bool:
    return bool(getattr(event, "mod", 0) & _SHORTCUT_MODIFIERS)


def _key_names(event: pygame.Event) -> tuple[str, ...]:
    """The key's name in the layout, then that of its place if a US layout would not imply it."""
    name = pygame.key.name(event.key) or pygame.key.name(event.key, use_compat=False).lower()
    names = (name,) if is_key(name) else ()
    us_name = _US_NAMES.get(getattr(event, "scancode", 0))
    if us_name is None or us_name == name:
        return names
    # A layout with no Latin letters has no S for Ctrl+S, so shortcuts go by the US letter there.
    if _is_shortcut(event) and not (name and name.isascii()):
        return *names, PHYSICAL[us_name], us_name
    return *names, PHYSICAL[us_name]


@dataclass(eq=False, repr=False)
class _Pad:
    """A gamepad that is or was plugged in. Its place in the list of pads is its number."""

    controller: Controller | None
    instance: int
    model: str
    player: int = 0
    buttons: list[str] = field(default_factory=list)
    tilted: set[str] = field(default_factory=set)


class Gamepads:
    """Gives each pad a number, which it gets back when it is plugged in again."""

    def __init__(self) -> None:
        self._pads: list[_Pad] = []

    def handle(self, event: pygame.Event, keys: Input) -> None:
        """Queue what an event of a gamepad means for its player."""
        match event.type:
            case pygame.CONTROLLERDEVICEADDED:
                from pygame._sdl2.controller import Controller

                try:
                    controller = Controller(event.device_index)  # it is silent unless held open
                    joystick = controller.as_joystick()
                except pygame.error:  # unplugged again already
                    return
                self._add(controller, joystick.get_instance_id(), joystick.get_guid(), keys)
            case pygame.CONTROLLERDEVICEREMOVED:
                pad = self._find(event, keys)
                self._detach(pad, keys)
                pad.controller, pad.instance = None, -1
            case pygame.CONTROLLERBUTTONDOWN if event.button < len(PAD_BUTTONS):
                pad = self._find(event, keys)
                pad.buttons.append(PAD_BUTTONS[event.button])
                _queue(keys, pad, ("press", PAD_BUTTONS[event.button]))
            case pygame.CONTROLLERBUTTONUP if event.button < len(PAD_BUTTONS):
                pad = self._find(event, keys)
                pad.buttons = [name for name in pad.buttons if name != PAD_BUTTONS[event.button]]
                _queue(keys, pad, ("release", PAD_BUTTONS[event.button]))
            case pygame.CONTROLLERAXISMOTION:
                pad, value = self._find(event, keys), round(max(event.value / 32767, -1), 3)
                pad.tilted.add(PAD_AXES[event.axis])
                _queue(keys, pad, ("tilt", PAD_AXES[event.axis], value))

    def update(self, keys: Input) -> None:
        """Move the pads that the game has assigned to other players, and rumble."""
        rumbles, keys.local.rumbles = keys.local.rumbles, {}
        for number, pad in enumerate(self._pads):
            if pad.instance >= 0 and pad.player != _owner(number, keys):
                self._detach(pad, keys)
                self._attach(number, keys)
            if pad.controller and (rumble := rumbles.get(pad.player, rumbles.get(None))):
                strength, seconds = rumble
                pad.controller.rumble(strength, strength, max(round(seconds * 1000), 1))

    def _find(self, event: pygame.Event, keys: Input) -> _Pad:
        return self._add(None, getattr(event, "instance_id", 0), "", keys)

    def _add(self, controller: Controller | None, instance: int, model: str, keys: Input) -> _Pad:
        for pad in self._pads:
            if pad.instance == instance:
                return pad
        free = [number for number, pad in enumerate(self._pads) if pad.instance < 0]
        same_model = [number for number in free if self._pads[number].model == model]
        number = (*same_model, *free, len(self._pads))[0]
        self._pads[number : number + 1] = [_Pad(controller, instance, model)]
        self._attach(number, keys)
        return self._pads[number]

    def _attach(self, number: int, keys: Input) -> None:
        player = self._pads[number].player = _owner(number, keys)
        keys.feed.queue(for_player(player, ("join",)))

    def _detach(self, pad: _Pad, keys: Input) -> None:
        for name in pad.buttons:
            _queue(keys, pad, ("release", name))
        for name in sorted(pad.tilted):
            _queue(keys, pad, ("tilt", name, 0.0))
        pad.buttons, pad.tilted = [], set()
        others = [each.player for each in self._pads if each is not pad and each.instance >= 0]
        if pad.player not in (0, *others, *keys.feed.key_owners.values()):
            keys.feed.queue(for_player(pad.player, ("leave",)))


def _owner(number: int, keys: Input) -> int:
    return keys.feed.pad_owners.get(number, number if number < MAX_PLAYERS else 0)


def _queue(keys: Input, pad: _Pad, change: Change) -> None:
    if routed := keys.route(change, pad.player):
        keys.feed.queue(routed)
