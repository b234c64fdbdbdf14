"""A binding is a key (`space`), a chord (`ctrl+s`) or a stick direction (`pad_left_x-`)."""

import re
from collections.abc import Iterable
from functools import cache
from math import sqrt
from typing import NamedTuple, TypeAlias

from engine import EngineError, Input

Bindings: TypeAlias = str | Iterable[str]

DEAD_ZONE = 0.2
"""How far a stick at rest may be tilted."""

_STICK = re.compile(r"(pad_\w+_[xy])([+-]?)|(pad_\w+_trigger)")
_JOINING_PLUS = re.compile(r"(?<=[^+\[])\+(?=.)")  # `+` and `[+]` are keys themselves
_TILT_LABELS = {
    "x": ("Stick Left", "Stick Right"),
    "y": ("Stick Up", "Stick Down"),
    "trigger": ("Trigger", "Trigger"),
}


class Chord(NamedTuple):
    """A key or button, and any others that must be down before it."""

    key: str
    modifiers: frozenset[str]

    def pressed(self, keys: Input) -> bool:
        over = keys.released(self.key)  # then a modifier may have come up after it
        ready = all(_down(keys, m) or (over and keys.released(m)) for m in self.modifiers)
        return ready and keys.pressed(self.key)

    def held(self, keys: Input) -> bool:
        return keys.held(self.key) and all(map(keys.held, self.modifiers))

    def strength(self, keys: Input) -> float:
        return float(_down(keys, self.key) and (self.held(keys) or self.pressed(keys)))

    def extends(self, other: "Chord") -> bool:
        """Whether this is `other` with more modifiers."""
        return self.key == other.key and self.modifiers > other.modifiers


class Tilt(NamedTuple):
    """A trigger, or one direction of a stick."""

    axis: str
    sign: int

    def strength(self, keys: Input) -> float:
        tilt = min(self.sign * keys.analog(self.axis), 1)
        return max(tilt - DEAD_ZONE, 0) / (1 - DEAD_ZONE)


@cache
def parse(binding: str) -> Chord | Tilt:
    """Read a binding. `Input` refuses a name that it does not know, and suggests the nearest."""
    if stick := _STICK.fullmatch(binding):
        axis = stick[1] or stick[3]
        Input().analog(axis)
        if stick[2] == "":
            raise EngineError(f"a stick has two directions; bind '{axis}-' or '{axis}+'")
        return Tilt(axis, -1 if stick[2] == "-" else 1)
    names = _JOINING_PLUS.split(binding)
    for name in names:
        Input().held(name)
    return Chord(names[-1], frozenset(names[:-1]))


@cache
def parse_all(bindings: tuple[str, ...]) -> tuple[tuple[Chord | Tilt, ...], tuple[str, ...]]:
    """The bindings, and for each the key or axis without which it is idle."""
    parsed = tuple(map(parse, bindings))
    return parsed, tuple(each.key if isinstance(each, Chord) else each.axis for each in parsed)


def listed(bindings: Bindings) -> tuple[str, ...]:
    """One binding or several as a tuple, each checked."""
    names = (bindings,) if isinstance(bindings, str) else tuple(bindings)
    for name in names:
        parse(name)
    return names


def binding_strength(bindings: Bindings, keys: Input) -> float:
    """From 0 to 1: the strongest of these bindings. A key gives 1, however brief the tap."""
    parsed, names = parse_all((bindings,) if isinstance(bindings, str) else tuple(bindings))
    return max([each.strength(keys) for each in parsed]) if keys.touches(names) else 0.0


def binding_label(binding: str) -> str:
    """A binding as a player would read it: "Ctrl+W" for `ctrl+key_w`, "Pad A" for `pad_a`."""
    if isinstance(tilt := parse(binding), Tilt):
        _, side, kind = tilt.axis.split("_")
        return f"{side.title()} {_TILT_LABELS[kind][tilt.sign > 0]}"
    return "+".join(map(_key_label, _JOINING_PLUS.split(binding)))


def _key_label(name: str) -> str:
    if len(name) == 3 and name[0] == "[":
        return f"Keypad {name[1]}"
    return name.removeprefix("key_").replace("_", " ").title()


def within_unit_circle(x: float, y: float) -> tuple[float, float]:
    """Shorten a direction, so that a diagonal is no faster than a straight line."""
    length = max(sqrt(x * x + y * y), 1)
    return x / length, y / length


def _down(keys: Input, name: str) -> bool:
    return keys.held(name) or keys.pressed(name)
