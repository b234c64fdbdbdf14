"""The components and constants that both modes share."""

from dataclasses import dataclass

from engine import Input, Query
from plugins.movement import Transform, teleport

WIDTH, HEIGHT = 800, 700
NOSE = (1, 0.5)
"""The anchor of a missile's sprite, so that its tip is what reaches the target."""


@dataclass
class Missile:
    """Marks a missile. Its `Homing` does the flying."""


@dataclass
class Pointer:
    """Marks the entity that is always where the mouse is."""


def follow_mouse(pointers: Query[Pointer, Transform], keys: Input) -> None:
    """Put the pointer at the mouse. It is teleported, because interpolation would make it lag."""
    for _, at in pointers:
        teleport(at, *keys.mouse)
