"""Which control has the focus, and where a command takes it."""

from collections.abc import Iterable
from typing import TypeGuard

from engine import Entity
from plugins.ui.layout import Box, Layout
from plugins.ui.menu import Menu
from plugins.ui.widgets import Control, Widget


def usable(widget: Widget) -> TypeGuard[Control]:
    """Whether the widget takes input now."""
    return isinstance(widget, Control) and widget.enabled and widget.visible


def unblocked(menus: Iterable[tuple[Entity, Menu]]) -> list[tuple[Entity, Menu]]:
    """The menus that no newer modal one blocks, the newest first."""
    reached = []
    for entity, menu in reversed(list(menus)):
        reached.append((entity, menu))
        if menu.modal:
            break
    return reached


def focused(menu: Menu) -> Control | None:
    """The control that has the keys. A modal menu falls back on its first."""
    controls = list(filter(usable, menu))
    fallback = controls[0] if menu.modal and controls else None
    return next((control for control in controls if control.name == menu.focus), fallback)


def neighbour(layout: Layout, start: Control, command: str) -> Control:
    """The control `up`, `down`, `left`, `right`, `next` or `previous`, wrapping round."""
    rows = [cells for row in layout.rows if (cells := _controls(row))]
    index, box = next((i, box) for i, row in enumerate(rows) for c, box in row if c is start)
    step = 1 if command in ("down", "right", "next") else -1
    if command in ("up", "down"):
        row = rows[(index + step) % len(rows)]
        return min(row, key=lambda cell: round(abs(cell[1].center[0] - box.center[0])))[0]
    line = [
        c for c, _ in (rows[index] if command in ("left", "right") else _controls(layout.cells))
    ]
    return line[(line.index(start) + step) % len(line)]


def _controls(cells: list[tuple[Widget, Box]]) -> list[tuple[Control, Box]]:
    return [(widget, box) for widget, box in cells if usable(widget)]
