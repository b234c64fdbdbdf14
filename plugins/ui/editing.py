"""Editing the value of a `TextField`."""

from string import ascii_lowercase, ascii_uppercase, digits

from plugins.ui.widgets import TextField

WHEEL = ascii_lowercase + digits + ".:/-_ " + ascii_uppercase
"""The characters that a gamepad turns through."""


def insert(field: TextField, text: str) -> None:
    """Type at the caret, as far as there is room. Line ends and the like are left out."""
    before, after = field.halves()
    room = max(field.limit - len(field.value), 0)
    typed = "".join(c for c in text if c.isprintable() or c in "\u00a0\u3000")
    field.set_halves(before + typed[:room], after)


def edit(field: TextField, command: str) -> None:
    """Carry out a command, if it is one that a field knows."""
    before, after = field.halves()
    match command:
        case "left":
            before, after = before[:-1], before[-1:] + after
        case "right":
            before, after = before + after[:1], after[1:]
        case "home":
            before, after = "", before + after
        case "end":
            before, after = before + after, ""
        case "backspace":
            before = before[:-1]
        case "delete":
            after = after[1:]
        case "add_letter" if len(field.value) < field.limit:
            before += WHEEL[0]
        case "next_letter" | "previous_letter" if before:
            step = 1 if command == "next_letter" else -1
            before = before[:-1] + WHEEL[(WHEEL.find(before[-1]) + step) % len(WHEEL)]
    field.set_halves(before, after)
