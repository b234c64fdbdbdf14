"""What the menus are doing with the input."""

from dataclasses import dataclass, field

from engine import AutoResource, Entity
from plugins.timers import Timer

REPEAT_EVERY = 0.06
"""Seconds between the repeats of a command that is held."""


@dataclass(kw_only=True)
class Focus(AutoResource):
    """Tells a game when input is meant for a menu."""

    typing: bool = False
    """Whether a text field has the keys, or a key field is waiting for one."""
    pointer: bool = False
    """Whether the mouse is on a menu, or a modal menu is up."""


@dataclass(kw_only=True)
class MenuInput(AutoResource):
    """What the menus remember of the mouse and the keys from one tick to the next."""

    __state__ = None

    mouse: tuple[float, float] | None = None
    hovered: tuple[Entity, str] | None = None
    pressed: tuple[Entity, str] | None = None
    """The control on which the mouse button went down."""
    pressed_scrollbar: bool = False
    last_click: tuple[float, tuple[float, float], tuple[Entity, str]] | None = None
    """The time, place and control of the latest click."""
    gamepad: bool = False
    """Whether the latest command came from a gamepad."""
    modal: bool = False
    """Whether a modal menu was up in the last tick."""
    stick: str | None = None
    repeating: str | None = None
    repeats: Timer = field(default_factory=lambda: Timer(REPEAT_EVERY, repeat=True))
