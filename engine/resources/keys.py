"""The names of keys, buttons and sticks."""

from collections.abc import Sequence
from string import ascii_lowercase, digits, punctuation

from engine.errors import EngineError, suggest

MOUSE_BUTTONS = ("mouse_left", "mouse_middle", "mouse_right", None, None, "mouse_x1", "mouse_x2")
"""In the order of pygame's button numbers, from 1. The gaps are the wheel."""

PAD_BUTTONS = (
    *("pad_a", "pad_b", "pad_x", "pad_y", "pad_back", "pad_guide", "pad_start"),
    *("pad_left_stick", "pad_right_stick", "pad_left_shoulder", "pad_right_shoulder"),
    *("pad_up", "pad_down", "pad_left", "pad_right"),
)
"""In the order of SDL's controller buttons."""

PAD_AXES = (
    *("pad_left_x", "pad_left_y", "pad_right_x", "pad_right_y"),
    *("pad_left_trigger", "pad_right_trigger"),
)
"""In the order of SDL's controller axes."""

EITHER_SIDE = {name: (f"left {name}", f"right {name}") for name in ("ctrl", "shift", "alt", "meta")}
# To pygame "enter" is the keypad's key alone, which is not what a game means by it.
EITHER_SIDE["enter"] = ("return", "enter")

PHYSICAL = {name: f"key_{name}" for name in f"{ascii_lowercase}{digits}-=[]\\;'`,./"}
"""The keys that a layout can rename: from the name on a US keyboard to the name of the place."""

NAMES = frozenset(
    {
        *ascii_lowercase,
        *digits,
        *punctuation,
        *(f"f{number}" for number in range(1, 16)),
        *(f"[{key}]" for key in f"{digits}./*-+"),
        *("up", "down", "left", "right", "home", "end", "page up", "page down", "insert"),
        *("space", "return", "enter", "escape", "tab", "backspace", "delete", "clear", "equals"),
        *("caps lock", "numlock", "scroll lock", "pause", "print screen", "sys req", "break"),
        *("alt gr", "compose", "euro", "help", "menu", "power", "AC Back", "CurrencySubUnit"),
        *EITHER_SIDE,
        *(side for sides in EITHER_SIDE.values() for side in sides),
        *filter(None, MOUSE_BUTTONS),
        *PAD_BUTTONS,
        *PHYSICAL.values(),
    }
)


def is_key(name: object) -> bool:
    """Whether `name` is a key or button. Any lower-case letter is one on some keyboard."""
    return isinstance(name, str) and (name in NAMES or (len(name) == 1 and name.islower()))


def is_physical(name: str) -> bool:
    """Whether `name` stands for a place on the keyboard."""
    return name.startswith("key_")


def names_of(given: Sequence[str]) -> tuple[str, ...]:
    """All the names of the key in a press or release. A name alone implies a US layout."""
    if len(given) == 1 and given[0] in PHYSICAL:
        return given[0], PHYSICAL[given[0]]
    return tuple(given)


def keys_meant_by(name: str) -> tuple[str, ...]:
    """The keys that `name` stands for: itself, or both keys of that name."""
    if not is_key(name):
        hint = suggest(str(name), NAMES) or "; use pygame's key names, such as 'space' or 'left'"
        raise EngineError(f"there is no key {name!r}{hint}")
    return EITHER_SIDE.get(name, (name,))


def check_axis(name: str) -> None:
    if name not in PAD_AXES:
        hint = suggest(name, PAD_AXES) or f"; use one of {', '.join(PAD_AXES)}"
        raise EngineError(f"there is no stick or trigger {name!r}{hint}")
