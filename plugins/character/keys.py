"""Driving a `Character` with the keyboard or a gamepad."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine import Input, Players, Query
from plugins.character.components import Character
from plugins.input import binding_strength

_FIRM = 0.6  # how far a stick must lean to count as a button, so that walking does not drop


@dataclass(kw_only=True)
class CharacterKeys:
    """Writes the `move`, `jump` and `drop` of the entity's `Character` in each tick.

    Each field takes bindings as `Actions` does. The defaults use the keys in the place of WASD on
    any layout. With a `player`, only that player's input counts.
    """

    __needs__ = (Character,)

    left: str | Iterable[str] = ("left", "key_a", "pad_left", "pad_left_x-")
    right: str | Iterable[str] = ("right", "key_d", "pad_right", "pad_left_x+")
    jump: str | Iterable[str] = ("space", "up", "key_w", "pad_a")
    drop: str | Iterable[str] = ("down", "key_s", "pad_down", "pad_left_y+")
    player: int | None = None

    def __post_init__(self) -> None:
        idle = Input() if self.player is None else Players(Input())[self.player]
        for name in ("left", "right", "jump", "drop"):
            given = getattr(self, name)
            setattr(self, name, (given,) if isinstance(given, str) else tuple(given))
            binding_strength(getattr(self, name), idle)  # refuses a name that is no key's


def drive_characters(driven: Query[CharacterKeys, Character], keys: Input) -> None:
    """Set each driven character's intent from its keys."""
    for control, character in driven:
        own = keys if control.player is None else Players(keys)[control.player]
        character.move = binding_strength(control.right, own) - binding_strength(control.left, own)
        character.jump = binding_strength(control.jump, own) >= _FIRM
        character.drop = binding_strength(control.drop, own) >= _FIRM
