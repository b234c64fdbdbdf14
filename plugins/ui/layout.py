"""Where each widget lies. No font is measured, so a click means the same on every machine."""

from typing import NamedTuple

from engine import EngineError, Window, World, suggest
from plugins.ui.menu import Menu
from plugins.ui.widgets import Label, TextField, Widget

# In pixels, at a scale of 1.
MARGIN = 24
GAP = 10
CONTROL_HEIGHT = 44
CAPTION_HEIGHT = 22
ARROW_WIDTH = 32

LINE_SPACING = 1.4


class Box(NamedTuple):
    """A rectangle in the window's pixels."""

    x: float
    y: float
    width: float
    height: float

    @property
    def center(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: tuple[float, float]) -> bool:
        return 0 <= point[0] - self.x < self.width and 0 <= point[1] - self.y < self.height

    def strip(self, start: float, end: float) -> "Box":
        """The part from `start` to `end` pixels along it."""
        return Box(self.x + start, self.y, end - start, self.height)


class Layout(NamedTuple):
    """A menu's panel, and the visible widgets of each row with their boxes."""

    panel: Box
    rows: list[list[tuple[Widget, Box]]]
    scale: float

    @property
    def cells(self) -> list[tuple[Widget, Box]]:
        return [cell for row in self.rows for cell in row]


def lay_out(menu: Menu, window: Window) -> Layout:
    """Stack the rows, and share each among its widgets."""
    rows = [shown for row in menu.rows if (shown := [w for w in row.widgets if w.visible])]
    heights = [max(map(_height, row)) for row in rows]
    margin = MARGIN if menu.panel else 0.0
    tall = max(sum(heights) + GAP * (len(rows) - 1) + 2 * margin, 1)
    scale = max(min(menu.scale, window.width / menu.width, window.height / tall), 0)
    width, height, gap, margin = menu.width * scale, tall * scale, GAP * scale, margin * scale
    left = (window.width / 2 if menu.x is None else menu.x) - menu.anchor[0] * width
    top = (window.height / 2 if menu.y is None else menu.y) - menu.anchor[1] * height
    placed, y = [], top + margin
    for row, row_height in zip(rows, heights, strict=True):
        pitch = (width - 2 * margin + gap) / len(row)
        first = Box(left + margin, y, 0, row_height * scale)
        boxes = [first.strip(i * pitch, (i + 1) * pitch - gap) for i in range(len(row))]
        placed.append([(w, _own_part(w, box, scale)) for w, box in zip(row, boxes, strict=True)])
        y += first.height + gap
    return Layout(Box(left, top, width, height), placed, scale)


def choice_parts(box: Box, scale: float, *, captioned: bool) -> tuple[Box, Box, Box, Box]:
    """The caption, the arrow back, the value and the arrow on."""
    back, arrow = box.width * 0.36 * captioned, ARROW_WIDTH * scale
    return (
        box.strip(14 * scale, back),
        box.strip(back, back + arrow),
        box.strip(back + arrow, box.width - arrow),
        box.strip(box.width - arrow, box.width),
    )


def locate(world: World, name: str) -> tuple[float, float]:
    """The middle of the widget called `name` in the newest menu that shows one: where to click."""
    window = world.resource(Window)
    boxes = {w.name: box for menu in world.query(Menu) for w, box in lay_out(menu, window).cells}
    if name not in boxes:
        mend = suggest(name, boxes) or f"; they show {list(boxes)}"
        raise EngineError(f"no menu shows {name!r}{mend}")
    return boxes[name].center


def _height(widget: Widget) -> float:
    if isinstance(widget, Label):
        return widget.size * LINE_SPACING * (widget.lines or widget.text.count("\n") + 1)
    return CONTROL_HEIGHT + CAPTION_HEIGHT * (isinstance(widget, TextField) and bool(widget.text))


def _own_part(widget: Widget, box: Box, scale: float) -> Box:
    """Controls line up along the foot of a row. A field's caption is drawn above its box."""
    if isinstance(widget, Label):
        return box
    height = CONTROL_HEIGHT * scale
    return Box(box.x, box.y + box.height - height, box.width, height)
