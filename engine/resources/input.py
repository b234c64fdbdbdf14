"""Keyboard, mouse and gamepad, as plain data."""

from collections import deque
from typing import Any, TypeAlias

from engine.ecs.resources import AutoResource, Transient
from engine.resources.keys import check_axis, keys_meant_by

Change: TypeAlias = tuple[Any, ...]
"""("press", name), ("release", name), ("mouse", x, y), ("wheel", clicks), ("text", text) or
("tilt", name, value)."""


class Input(AutoResource, Transient):
    """What the player is doing in this tick. The window fills it in; a test does so by hand.

    Names are pygame's key names, `mouse_left` and the like, and `pad_a` and the like. `ctrl`,
    `shift`, `alt` and `meta` mean the key on either side, and `enter` Return or the keypad's.
    """

    def __init__(self) -> None:
        self.mouse: tuple[float, float] = (0, 0)
        """The pointer, in the game's pixels."""
        self.wheel: float = 0
        """Clicks of the wheel in this tick, positive away from the player."""
        self.text = ""
        """The characters typed in this tick."""
        self._held: set[str] = set()
        self._pressed: set[str] = set()
        self._released: set[str] = set()
        self._places: dict[Change, tuple[float, float]] = {}
        """Where the pointer was at the latest press and release of each name."""
        self._tilts: dict[str, float] = {}
        self._applied: list[Change] = []
        """What makes this tick's input out of the last tick's."""
        self._waiting: deque[Change] = deque()
        self._asked: dict[str, tuple[str, ...]] = {}
        """Each name that the game has read, with the keys that it stands for."""

    def held(self, name: str) -> bool:
        """Whether the key or button is down."""
        return not self._held.isdisjoint(self._asked.get(name) or self._ask(name))

    def pressed(self, name: str) -> bool:
        """Whether it went down for this tick. Each press is seen by exactly one tick."""
        return not self._pressed.isdisjoint(self._asked.get(name) or self._ask(name))

    def released(self, name: str) -> bool:
        """Whether it came up for this tick."""
        return not self._released.isdisjoint(self._asked.get(name) or self._ask(name))

    def pressed_at(self, button: str) -> tuple[float, float]:
        """Where the pointer was when the button last went down."""
        return self._places.get(("press", keys_meant_by(button)[0]), self.mouse)

    def released_at(self, button: str) -> tuple[float, float]:
        """Where the pointer was when the button last came up."""
        return self._places.get(("release", keys_meant_by(button)[0]), self.mouse)

    def axis(self, negative: str, positive: str) -> int:
        """-1, 0 or 1, from two opposite keys. A tap too short to be held counts for its tick."""
        plus = self.held(positive) or self.pressed(positive)
        return plus - (self.held(negative) or self.pressed(negative))

    def analog(self, name: str) -> float:
        """A stick from -1 to 1, such as `pad_left_x`, or a trigger from 0 to 1."""
        if name not in self._asked:
            check_axis(name)
            self._asked[name] = ()
        return self._tilts.get(name, 0.0)

    def press(self, name: str) -> None:
        """Put a key or button down."""
        self._enter(("press", keys_meant_by(name)[0]))

    def release(self, name: str) -> None:
        """Let it go."""
        for key in keys_meant_by(name):
            self._enter(("release", key))

    def move_mouse(self, x: float, y: float) -> None:
        """Put the pointer at a point in the game's pixels."""
        self._enter(("mouse", x, y))

    def scroll(self, clicks: float) -> None:
        """Turn the wheel."""
        self._enter(("wheel", clicks))

    def write(self, text: str) -> None:
        """Type characters."""
        self._enter(("text", text))

    def tilt(self, name: str, value: float) -> None:
        """Move a stick or trigger."""
        check_axis(name)
        self._enter(("tilt", name, value))

    def _ask(self, name: str) -> tuple[str, ...]:
        self._asked[name] = keys_meant_by(name)
        return self._asked[name]

    def _enter(self, change: Change) -> None:
        """Take a change made by hand: at once, unless it is a second press in one tick."""
        again = change[0] == "press" and change[1] in self._pressed - self._held
        if self._waiting or again:
            self._waiting.append(change)
        else:
            self._apply(change)

    def _queue(self, change: Change) -> None:
        """Take a change from a device: at once, unless it would hide one that no tick has seen."""
        if self._waiting or self._would_hide(change):
            self._waiting.append(change)
        else:
            self._apply(change)

    def _would_hide(self, change: Change) -> bool:
        """So a tick sees each click where it was made, each chord whole, and typing in order."""
        edges = self._pressed | self._released
        match change:
            case ("press", name):
                return name in edges or (len(name) > 1 and bool(self.text))
            case ("release", name):
                return bool(self._pressed)
            case ("mouse", *_):
                return any(name.startswith("mouse_") for name in edges)
            case ("text", _):
                return any(len(name) > 1 and name != "space" for name in self._pressed)
        return False

    def _apply(self, change: Change) -> None:
        match change:
            case ("press", name) if name not in self._held:
                self._held.add(name)
                self._pressed.add(name)
                self._places["press", name] = self.mouse
            case ("release", name) if name in self._held:
                self._held.remove(name)
                self._released.add(name)
                self._places["release", name] = self.mouse
            case ("mouse", x, y):
                self.mouse = (x, y)
                if self._applied and self._applied[-1][0] == "mouse":
                    self._applied.pop()
            case ("wheel", clicks):
                self.wheel += clicks
            case ("text", text):
                self.text += text
            case ("tilt", name, value):
                self._tilts[name] = value
            case _:
                return
        self._applied.append(change)

    def _end_tick(self) -> None:
        if self._applied:
            self._applied = []
            self._pressed.clear()
            self._released.clear()
            self.wheel, self.text = 0, ""
        while self._waiting and not self._would_hide(self._waiting[0]):
            self._apply(self._waiting.popleft())
