"""The `Menu` component and its events."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from engine import EngineError, Entity, suggest
from plugins.ui.widgets import Control, Row, Widget


@dataclass(init=False)
class Menu:
    """A column of widgets, in the window's pixels. It shrinks if the window is too small for it.

    The point `anchor`, a fraction of its size, lies at `x` and `y`; None is the window's middle.
    A `modal` menu dims the scene, has the keyboard and gamepad, and blocks older menus. Any other
    is a toolbar, worked by the mouse and by each button's `keys`.
    """

    rows: list[Row]
    x: float | None
    y: float | None
    anchor: tuple[float, float]
    width: float
    scale: float
    panel: bool
    modal: bool
    focus: str | None
    """The name of the control that has the keys."""

    def __init__(
        self,
        *widgets: Widget | Row,
        x: float | None = None,
        y: float | None = None,
        anchor: tuple[float, float] = (0.5, 0.5),
        width: float = 360,
        scale: float = 1,
        panel: bool = True,
        modal: bool = True,
        focus: str | None = None,
    ) -> None:
        if not (0 < width < math.inf and 0 < scale < math.inf):
            raise EngineError(f"a Menu has width {width} and scale {scale}; both must be above 0")
        self.rows = [each if isinstance(each, Row) else Row(each) for each in widgets]
        self.x, self.y, self.anchor, self.width, self.scale = x, y, anchor, width, scale
        self.panel, self.modal = panel, modal
        names = [each.name for each in self if isinstance(each, Control)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise EngineError(f"a Menu has two controls called {twice[0]!r}; give one a name=")
        self.focus = None if focus is None else self[focus].name

    def __iter__(self) -> Iterator[Widget]:
        """Each widget, in reading order."""
        return (widget for row in self.rows for widget in row.widgets)

    def __getitem__(self, name: str) -> Any:
        """The widget with this name, and a control rather than a label."""
        if found := [widget for widget in self if widget.name == name]:
            return max(found, key=lambda widget: isinstance(widget, Control))
        known = [widget.name for widget in self]
        hint = suggest(str(name), known) or f"; it has {', '.join(map(repr, known))}"
        raise EngineError(f"the menu has nothing called {name!r}{hint}")


@dataclass(frozen=True)
class Clicked:
    """The button `name` of the entity `menu` was pressed, by any device."""

    menu: Entity
    name: str


@dataclass(frozen=True)
class Changed:
    """The player gave the control `name` a new value."""

    menu: Entity
    name: str
    value: Any


@dataclass(frozen=True)
class Submitted:
    """The player pressed return in a text field, or confirmed an item of a list."""

    menu: Entity
    name: str
    value: Any
