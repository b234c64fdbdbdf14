"""The keys, buttons and stick of a tick, read as commands to a menu."""

from engine import Input
from plugins.ui.focus import REPEAT_EVERY, MenuInput

REPEAT_DELAY = 0.35
STICK_THRESHOLD = 0.6

_COMMANDS = {
    "up": ("up", "pad_up"),
    "down": ("down", "pad_down"),
    "left": ("left", "pad_left"),
    "right": ("right", "pad_right"),
    "tab": ("tab",),
    "backspace": ("backspace", "pad_x"),
    "delete": ("delete",),
    "home": ("home",),
    "end": ("end",),
    "add_letter": ("pad_y",),
    "next_letter": ("pad_right_shoulder",),
    "previous_letter": ("pad_left_shoulder",),
    "space": ("space",),
    "accept": ("return", "enter", "pad_a"),
}
_ONCE = ("add_letter", "space", "accept")
COMMAND_KEYS = frozenset(key for keys in _COMMANDS.values() for key in keys)


def read_commands(memory: MenuInput, keys: Input, dt: float) -> list[str]:
    """The commands of this tick. One that is held repeats, if it began while a menu was up."""
    stick = _stick_direction(keys)
    candidates = _COMMANDS.items() if keys.presses else ()
    pressed = [
        (command, key) for command, names in candidates for key in names if keys.pressed(key)
    ]
    if stick and stick != memory.stick:
        pressed.append((stick, "pad_stick"))
    memory.stick = stick
    if pressed:
        command, key = pressed[-1]
        memory.gamepad = key.startswith("pad_")
        memory.repeating = None if command in _ONCE else command
        memory.repeats.elapsed = REPEAT_EVERY - REPEAT_DELAY
        return list(dict.fromkeys(command for command, _ in pressed))
    held = memory.repeating
    if held and (held == stick or any(map(keys.held, _COMMANDS[held]))):
        return [held] * memory.repeats.advance(dt)
    memory.repeating = None
    return []


def reset(memory: MenuInput, keys: Input) -> None:
    """Forget all presses, so that a key or stick that is still held does nothing in a menu."""
    memory.hovered = memory.pressed = memory.repeating = None
    memory.mouse, memory.stick = keys.mouse, _stick_direction(keys)


def _stick_direction(keys: Input) -> str | None:
    x, y = keys.analog("pad_left_x"), keys.analog("pad_left_y")
    if max(abs(x), abs(y)) < STICK_THRESHOLD:
        return None
    if abs(x) > abs(y):
        return "right" if x > 0 else "left"
    return "down" if y > 0 else "up"
