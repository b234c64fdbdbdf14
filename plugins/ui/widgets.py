"""The things that a `Menu` holds. They are plain data: change a field and the menu shows it."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from math import inf
from typing import Any

from engine import EngineError, Input
from plugins.render import Color, rgba


@dataclass
class Widget:
    """What all widgets have."""

    text: str
    _: KW_ONLY
    name: str = ""
    """Its name in events and in `menu[name]`. By default, the text that it was made with."""
    visible: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise EngineError(f"the text of a {type(self).__name__} is {self.text!r}; give a str")
        self.name = self.name or self.text


@dataclass(kw_only=True)
class Label(Widget):
    """Text that wraps, and then shrinks, to fit its lines."""

    size: float = 18
    color: Color | None = None
    lines: int | None = None
    """How many lines to leave room for. With None, as many as the text has."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.color is not None:
            rgba(self.color)


@dataclass(kw_only=True)
class Title(Label):
    """A large label in the theme's accent colour."""

    size: float = 44


@dataclass(kw_only=True)
class Control(Widget):
    """A widget that takes input."""

    enabled: bool = True


@dataclass
class Button(Control):
    """Sends `Clicked` when pressed."""

    then: object = None
    """A state to change to, or one more event to send."""
    _: KW_ONLY
    keys: Sequence[str] = ()
    """Keys, gamepad buttons and chords such as "ctrl+s" that press it wherever the focus is."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if callable(self.then) and not isinstance(self.then, Enum):
            raise EngineError(
                f"a Button cannot call {self.then!r}; give a state such as Phase.OVER or an "
                "event such as Quit(), or read Events[Clicked] in a system"
            )
        self.keys = (self.keys,) if isinstance(self.keys, str) else tuple(self.keys)
        for chord in self.keys:
            for key in keys_of_chord(chord):
                Input().held(key)  # refuses a misspelt name at the line that gives it


@dataclass
class Choice(Control):
    """One of several options, shown as `str` gives them. Sends `Changed`."""

    options: Sequence[Any]
    index: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.options = list(self.options)
        if not 0 <= self.index < len(self.options):
            raise EngineError(
                f"Choice {self.name!r} has {len(self.options)} options and index {self.index}; "
                "give at least one option, and the index of one of them"
            )

    @property
    def value(self) -> Any:
        """The chosen option."""
        return self.options[self.index]


@dataclass
class TextField(Control):
    """A line to type in, with `text` as its caption. Sends `Changed`, and `Submitted` on return."""

    value: str = ""
    _: KW_ONLY
    hint: str = ""
    """Shown faintly while it is empty."""
    limit: int = 200
    """The most characters that it takes."""
    _after_caret: int = field(default=0, init=False, repr=False)
    """Counted from the end, so that the caret is there when a game sets `value`."""

    def halves(self) -> tuple[str, str]:
        """The value before the caret, and after it."""
        caret = max(len(self.value) - self._after_caret, 0)
        return self.value[:caret], self.value[caret:]

    def set_halves(self, before: str, after: str) -> None:
        """Set the value, with the caret between its two parts."""
        self.value, self._after_caret = before + after, len(after)


@dataclass
class Toggle(Control):
    """A switch that is on or off. Sends `Changed`."""

    value: bool = False


@dataclass
class Slider(Control):
    """A number from `low` to `high`, shown as a percentage for 0 to 1. Sends `Changed`."""

    value: float = 0
    low: float = 0
    high: float = 1
    _: KW_ONLY
    step: float = 0
    """The player picks multiples of this above `low`. By default, a twentieth of the range."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (-inf < self.low < self.high < inf and self.low <= self.value <= self.high):
            raise EngineError(
                f"Slider {self.name!r} has the value {self.value} in the range {self.low} to "
                f"{self.high}; give value, low and high, with low <= value <= high"
            )
        if not 0 <= self.step < inf:
            raise EngineError(f"Slider {self.name!r} has the step {self.step}; give one above 0")
        self.step = self.step or (self.high - self.low) / 20

    @property
    def filled_part(self) -> float:
        """How far along the value is, from 0 to 1."""
        return min(max((self.value - self.low) / (self.high - self.low), 0), 1)

    def snapped(self, value: float) -> float:
        """The nearest value that the player can pick. Whole `low` and `step` give an `int`."""
        stepped = self.low + round((value - self.low) / self.step) * self.step
        stepped = min(max(round(stepped, 12), self.low), self.high)
        return self.high if self.high - value < abs(stepped - value) else stepped


@dataclass
class ListBox(Control):
    """A scrolling list, with `text` as its caption. Items are shown as `str` gives them.

    It sends `Changed` when another item is selected, and `Submitted` on return or a second click.
    """

    items: Sequence[Any] = ()
    index: int = 0
    _: KW_ONLY
    lines: int = 6
    """How many items show at once."""
    _top: int = field(default=0, init=False, repr=False)
    _scrolled_at: int | None = field(default=None, init=False, repr=False)
    """The `index` when the player last scrolled. Until it changes, it may be out of view."""
    _clicked: tuple[int, Any] | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.items = list(self.items)
        if self.lines < 1 or not 0 <= self.index < max(len(self.items), 1):
            raise EngineError(
                f"ListBox {self.name!r} has {len(self.items)} items, index {self.index} and "
                f"{self.lines} lines; give the index of an item, and one line or more"
            )

    @property
    def selected(self) -> int:
        """`index`, or the nearest item's if the list has since become shorter."""
        return max(min(self.index, len(self.items) - 1), 0)

    @property
    def value(self) -> Any:
        """The selected item, or None if there are no items."""
        return self.items[self.selected] if self.items else None

    @property
    def top(self) -> int:
        """The index of the first item that shows."""
        top = self._top
        if self.index != self._scrolled_at:
            top = min(max(top, self.selected - self.lines + 1), self.selected)
        return max(min(top, len(self.items) - self.lines), 0)

    def select(self, index: int) -> None:
        """Select the item nearest to `index`, and bring it into view."""
        self._top, self._scrolled_at, self._clicked = self.top, None, None
        self.index = max(min(index, len(self.items) - 1), 0)

    def scroll_to(self, top: int) -> None:
        """Show the items from index `top` on, and leave the selection as it is."""
        self._top, self._scrolled_at = top, self.index

    def click(self, index: int) -> bool:
        """Select an item as a click does. Returns whether the last click was on it too."""
        again = self._clicked == (index, self.items[index]) and index == self.index
        self.select(index)
        self._clicked = None if again else (index, self.value)
        return again


@dataclass
class KeyField(Control):
    """Shows a key. Once pressed, it takes the next key or button, and sends `Changed`."""

    value: str = ""
    """A name that `Input` knows, or "" for none."""
    waiting: bool = field(default=False, init=False)
    """Whether it is waiting for a key. Escape ends that."""


@dataclass(init=False)
class Row:
    """Widgets side by side, in equal widths."""

    widgets: list[Widget]

    def __init__(self, *widgets: Widget) -> None:
        for widget in widgets:
            if not isinstance(widget, Widget):
                raise EngineError(
                    f'{widget!r} is no widget; give one such as Label("Hello") or Button("Play")'
                )
        self.widgets = list(widgets)


def keys_of_chord(chord: str) -> list[str]:
    """The modifiers of a chord such as "ctrl+s", and then its key. "+" and "[+]" are keys too."""
    return re.split(r"(?<=[^+\[])\+(?=.)", chord) if isinstance(chord, str) else [chord]
