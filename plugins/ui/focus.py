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
    """Whether a text field has the keys."""
    pointer: bool = False
    """Whether the mouse is on a menu, or a modal menu is up."""
    _mouse: tuple[float, float] | None = None
    _hovered: tuple[Entity, str] | None = None
    _pressed: tuple[Entity, str] | None = None
    """The control on which the mouse button went down."""
    _gamepad: bool = False
    """Whether the latest command came from a gamepad."""
    _stick: str | None = None
    _repeating: str | None = None
    _repeats: Timer = field(default_factory=lambda: Timer(REPEAT_EVERY, repeat=True))
