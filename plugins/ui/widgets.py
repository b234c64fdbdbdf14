"""The things that a `Menu` holds. They are plain data: change a field and the menu shows it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Any

from engine import EngineError, Input
from plugins.render import Color, rgba


@dataclass
class Widget:
    """What all widgets have."""

    text: str
    _: KW_ONLY
    name: str = ""
    """What events and `menu[name]` call it. It starts as its text, and stays if that changes."""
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
    """Keys and gamepad buttons that press it wherever the focus is."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if callable(self.then) and not isinstance(self.then, Enum):
            raise EngineError(
                f"a Button cannot call {self.then!r}; give a state such as Phase.OVER or an "
                "event such as Quit(), or read Events[Clicked] in a system"
            )
        self.keys = (self.keys,) if isinstance(self.keys, str) else tuple(self.keys)
        for key in self.keys:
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


@dataclass(init=False)
class Row:
    """Widgets side by side, in equal widths."""

    widgets: list[Widget]

    def __init__(self, *widgets: Widget) -> None:
        for widget in widgets:
            if not isinstance(widget, Widget):
                raise EngineError(
                    f"{widget!r} is no widget; give a Title, Label, Button, Choice or TextField, "
                    'as in Label("Hello")'
                )
        self.widgets = list(widgets)
