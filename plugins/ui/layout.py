"""Where each widget lies. No font is measured, so a click means the same on every machine."""

from typing import NamedTuple

from engine import EngineError, Window, World, suggest
from plugins.ui.menu import Menu
from plugins.ui.widgets import Label, ListBox, TextField, Widget

# In pixels, at a scale of 1.
MARGIN = 24
GAP = 10
CONTROL_HEIGHT = 44
CAPTION_HEIGHT = 22
ARROW_WIDTH = 32
ITEM_HEIGHT = 30
LIST_PADDING = 6
SCROLLBAR_WIDTH = 18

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
    """The boxes of a choice's caption, its left arrow, its value and its right arrow."""
    back, arrow = box.width * 0.36 * captioned, ARROW_WIDTH * scale
    return (
        box.strip(14 * scale, back),
        box.strip(back, back + arrow),
        box.strip(back + arrow, box.width - arrow),
        box.strip(box.width - arrow, box.width),
    )


def slider_parts(box: Box, scale: float, *, captioned: bool) -> tuple[Box, Box, Box]:
    """The boxes of a slider's caption, its track and its number."""
    start, end = box.width * 0.32 * captioned, box.width - 68 * scale
    return (
        box.strip(14 * scale, start),
        box.strip(start + (8 if captioned else 20) * scale, end),
        box.strip(end + 12 * scale, box.width - 8 * scale),
    )


def item_boxes(listing: ListBox, box: Box, scale: float) -> dict[int, Box]:
    """The box of each item that shows, by its index."""
    padding, height, top = LIST_PADDING * scale, ITEM_HEIGHT * scale, listing.top
    right = SCROLLBAR_WIDTH * scale if len(listing.items) > listing.lines else padding
    x, width = box.x + padding, box.width - padding - right
    return {
        index: Box(x, box.y + padding + (index - top) * height, width, height)
        for index in range(top, min(top + listing.lines, len(listing.items)))
    }


def scrollbar_parts(listing: ListBox, box: Box, scale: float) -> tuple[Box, Box] | None:
    """The scrollbar's track and its thumb, or None if all items show."""
    hidden, padding = len(listing.items) - listing.lines, LIST_PADDING * scale
    if hidden <= 0:
        return None
    width, height = SCROLLBAR_WIDTH * scale, box.height - 2 * padding
    track = Box(box.x + box.width - width, box.y + padding, width, height)
    length = max(height * listing.lines / len(listing.items), 20 * scale)
    return track, track._replace(
        y=track.y + (height - length) * listing.top / hidden, height=length
    )


def locate(world: World, name: str, item: object = None) -> tuple[float, float]:
    """Where to click: the middle of the widget `name`, in the newest menu that shows one.

    With `item`, the middle of that item of the file browser's list.
    """
    layouts = [lay_out(menu, world.resource(Window)) for menu in world.query(Menu)]
    found = {w.name: (w, box, layout.scale) for layout in layouts for w, box in layout.cells}
    if name not in found:
        hint = suggest(name, found) or f"; they show {list(found)}"
        raise EngineError(f"no menu shows {name!r}{hint}")
    widget, box, scale = found[name]
    if item is None:
        return box.center
    if isinstance(widget, ListBox):
        for index, place in item_boxes(widget, box, scale).items():
            if widget.items[index] == item:
                return place.center
    raise EngineError(f"{name!r} does not show the item {item!r}; scroll to it first")


def _height(widget: Widget) -> float:
    if isinstance(widget, Label):
        return widget.size * LINE_SPACING * (widget.lines or widget.text.count("\n") + 1)
    captioned = isinstance(widget, TextField | ListBox) and bool(widget.text)
    return _control_height(widget) + CAPTION_HEIGHT * captioned


def _control_height(widget: Widget) -> float:
    if isinstance(widget, ListBox):
        return widget.lines * ITEM_HEIGHT + 2 * LIST_PADDING
    return CONTROL_HEIGHT


def _own_part(widget: Widget, box: Box, scale: float) -> Box:
    """Controls line up along the foot of a row. A field's caption is drawn above its box."""
    if isinstance(widget, Label):
        return box
    height = _control_height(widget) * scale
    return Box(box.x, box.y + box.height - height, box.width, height)
