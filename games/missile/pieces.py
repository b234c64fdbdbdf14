"""What both modes are played with."""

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
    """A teleport, because a pointer that is drawn between two ticks feels slow."""
    for _, at in pointers:
        teleport(at, *keys.mouse)
