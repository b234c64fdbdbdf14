"""From pygame's events to changes of `Input`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pygame

from engine.resources.input import Change
from engine.resources.keys import MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS, is_key
from engine.window.screen import Screen

if TYPE_CHECKING:
    from pygame._sdl2.controller import Controller

_DOWN = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.CONTROLLERBUTTONDOWN)
_MOUSE_BUTTONS = dict(enumerate(MOUSE_BUTTONS, start=1))
_PAD_BUTTONS = dict(enumerate(PAD_BUTTONS))


class Devices:
    """Keyboard, mouse and gamepads."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._pads: list[Controller] = []  # a pad is silent unless it is held open

    def find_gamepads(self) -> None:
        """Start listening for gamepads. It takes a while, so it waits until a frame is shown."""
        from pygame._sdl2 import controller

        controller.init()

    def changes(self, event: pygame.Event) -> Iterator[Change]:
        """What an event means for the game's input."""
        edge = "press" if event.type in _DOWN else "release"
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                key = event.key
                name = pygame.key.name(key) or pygame.key.name(key, use_compat=False).lower()
                if is_key(name):
                    yield edge, name
            case pygame.TEXTINPUT:
                yield "text", event.text
            case pygame.MOUSEMOTION:
                yield "mouse", *self._screen.to_game(event.pos)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                button = _MOUSE_BUTTONS.get(event.button)
                if button and (edge == "release" or self._screen.covers(event.pos)):
                    yield "mouse", *self._screen.to_game(event.pos)
                    yield edge, button
            case pygame.MOUSEWHEEL:
                yield "wheel", event.y
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                if event.button in _PAD_BUTTONS:
                    yield edge, _PAD_BUTTONS[event.button]
            case pygame.CONTROLLERAXISMOTION:
                yield "tilt", PAD_AXES[event.axis], round(max(event.value / 32767, -1), 3)
            case pygame.CONTROLLERDEVICEADDED:
                from pygame._sdl2 import controller

                self._pads = [pad for pad in self._pads if pad.attached()]
                self._pads.append(controller.Controller(event.device_index))
