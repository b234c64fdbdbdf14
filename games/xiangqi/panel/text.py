"""The panel's cards, and text that is kept inside them."""

from dataclasses import dataclass, field

from pygame import Rect

from engine import AutoResource, Input, Transient
from plugins.render import Color, Fonts, Pen, Text

from .style import CARD, CORNER, FAINT, RAISED

TEXT_SIZE = 15
LONGEST_LINE, LONGEST_TEXT = 200, 4000  # characters that are drawn
WHEEL_STEP = 22  # pixels


@dataclass
class _Scrolled:
    text: str
    box: Rect
    offset: float


@dataclass
class TextScroll(AutoResource, Transient):
    """How far each text box is scrolled. That depends on the font, so it is no part of the game."""

    boxes: dict[str, _Scrolled] = field(default_factory=dict)


def scroll_text(scroll: TextScroll, keys: Input) -> None:
    """Scroll the text box under the mouse by the wheel."""
    for scrolled in scroll.boxes.values():
        if keys.wheel and scrolled.box.collidepoint(keys.mouse):
            scrolled.offset -= WHEEL_STEP * keys.wheel


def draw_card(pen: Pen, box: Rect, fill: Color = CARD, edge: Color | None = None) -> None:
    """Draw a box with round corners."""
    pen.rectangle(box.x, box.y, box.width, box.height, fill, corner=CORNER, hud=True)
    if edge:
        pen.rectangle(box.x, box.y, box.width, box.height, edge, 2, corner=CORNER, hud=True)


def draw_scrollbar(pen: Pen, track: Rect, start: float, shown: float, total: float) -> None:
    """Draw a bar beside a box that shows only a part of its content."""
    if total > shown:
        length = max(track.height * shown / total, 20)
        top = track.y + (track.height - length) * start / (total - shown)
        pen.rectangle(track.right + 5, track.y, 5, track.height, RAISED, corner=2, hud=True)
        pen.rectangle(track.right + 5, top, 5, length, FAINT, corner=2, hud=True)


def draw_line(pen: Pen, fonts: Fonts, text: str, box: Rect, size: int, color: Color) -> None:
    """Draw one line at the left of a box, cut off at its right edge."""
    text = " ".join(text[:LONGEST_LINE].split())
    width, height = fonts.measure(Text(text, size=size))
    crop = (0, 0, min(width, box.width), height)
    pen.text(text, box.x, box.centery - height // 2, size=size, color=color, crop=crop, hud=True)


def draw_paragraph(
    pen: Pen,
    fonts: Fonts,
    scroll: TextScroll,
    name: str,
    text: str,
    box: Rect,
    color: Color,
    *,
    at_end: bool = False,
) -> None:
    """Draw wrapped text that scrolls. New text is shown from its start, or else `at_end`."""
    text = text[:LONGEST_TEXT]
    width, height = fonts.measure(Text(text, size=TEXT_SIZE, wrap=box.width))
    scrolled = scroll.boxes.get(name)
    if scrolled is None or (scrolled.text, scrolled.box) != (text, box):
        scrolled = scroll.boxes[name] = _Scrolled(text, box, height * at_end)
    scrolled.offset = top = max(min(scrolled.offset, height - box.height), 0)
    crop = (0, top, min(width, box.width), min(height, box.height))
    pen.text(text, *box.topleft, size=TEXT_SIZE, color=color, wrap=box.width, crop=crop, hud=True)
    draw_scrollbar(pen, box, top, box.height, height)
