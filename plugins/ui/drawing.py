"""Drawing the menus."""

from typing import NamedTuple

from pygame import Rect

from engine import Entity, Query, Time, Window
from plugins.input import binding_label
from plugins.render import Color, Fonts, rgba
from plugins.ui.focus import MenuInput
from plugins.ui.layout import (
    CAPTION_HEIGHT,
    Box,
    choice_parts,
    item_boxes,
    lay_out,
    scrollbar_parts,
    slider_parts,
)
from plugins.ui.menu import Menu
from plugins.ui.navigation import focused, unblocked
from plugins.ui.painter import Painter, mix
from plugins.ui.picture import MenuPicture, PenCall
from plugins.ui.theme import Theme
from plugins.ui.widgets import (
    Button,
    Choice,
    Control,
    KeyField,
    Label,
    ListBox,
    Slider,
    TextField,
    Title,
    Toggle,
)

GAMEPAD_HELP = "Y add   LB RB change   X delete"
OVERHANG = 16
"""Pixels by which soft edges and letters may jut out of a toolbar."""


def draw_menus(
    menus: Query[Entity, Menu],
    memory: MenuInput,
    theme: Theme,
    window: Window,
    time: Time,
    fonts: Fonts,
    picture: MenuPicture,
) -> None:
    """Draw each menu over the older ones, and over all that has been drawn so far."""
    if not len(menus):
        return
    active, whole, areas = dict(unblocked(menus)), Rect((0, 0), window.size), []
    calls: list[PenCall] = []
    for entity, menu in menus:
        layout = lay_out(menu, window)
        paint = Painter(fonts, theme, layout.scale, calls)
        areas.append(whole if menu.modal else _area_of(layout.panel, window))
        if menu.modal:
            paint.veil(window.size)
        if menu.panel:
            paint.plate(layout.panel, theme.panel, theme.control, roundness=1.8)
        current = focused(menu) if entity in active else None
        for widget, box in layout.cells:
            if isinstance(widget, Label):
                usual = theme.accent if isinstance(widget, Title) else theme.text
                paint.fitted(widget.text, widget.size, widget.color or usual, box)
            elif isinstance(widget, Control):
                hovered = memory.hovered == (entity, widget.name)
                pressed = hovered and memory.pressed == memory.hovered
                style = _Style(theme, widget.enabled, widget is current, hovered, pressed)
                if isinstance(widget, TextField):
                    _text_field(paint, widget, box, style, time.elapsed % 1 < 0.6, memory.gamepad)
                else:
                    _control(paint, widget, box, style)
    picture.draw(calls, areas[0].unionall(areas))


def _area_of(panel: Box, window: Window) -> Rect:
    """The pixels of the window that a toolbar may draw on."""
    left, top = panel.x - OVERHANG, panel.y - OVERHANG
    right, bottom = panel.x + panel.width + OVERHANG, panel.y + panel.height + OVERHANG
    left, right = (min(window.width, max(0, x)) for x in (left, right))
    top, bottom = (min(window.height, max(0, y)) for y in (top, bottom))
    return Rect(left, top, right - left, bottom - top)


class _Style(NamedTuple):
    """A control's state, and the colours that follow from it."""

    theme: Theme
    enabled: bool
    focused: bool
    hovered: bool
    pressed: bool

    def fill(self, color: Color) -> Color:
        if self.pressed or not self.enabled:
            return mix(color, self.theme.panel, 0.25 if self.enabled else 0.6)
        return mix(color, self.theme.text, 0.14) if self.hovered else color

    def ink(self, color: Color) -> Color:
        return color if self.enabled else mix(self.theme.faint, self.theme.panel, 0.45)

    @property
    def edge(self) -> Color | None:
        return self.theme.accent if self.focused else None

    @property
    def well(self) -> Color:
        """The dark background of a field, a list or a track."""
        return mix(self.theme.panel, self.theme.control, 0.2)

    @property
    def on_accent(self) -> Color:
        return rgba(self.theme.panel)[:3]


def _control(paint: Painter, control: Control, box: Box, style: _Style) -> None:
    match control:
        case Button():
            _button(paint, control, box, style)
        case Choice():
            _choice(paint, control, box, style)
        case Toggle():
            _toggle(paint, control, box, style)
        case Slider():
            _slider(paint, control, box, style)
        case KeyField():
            _key_field(paint, control, box, style)
        case ListBox():
            _list_box(paint, control, box, style)


def _button(paint: Painter, button: Button, box: Box, style: _Style) -> None:
    theme, margin = paint.theme, 8 * paint.scale
    paint.plate(box, style.fill(theme.accent if style.focused else theme.control))
    ink = style.on_accent if style.focused else style.ink(theme.text)
    paint.fitted(button.text, 19, ink, box.strip(margin, box.width - margin))


def _choice(paint: Painter, choice: Choice, box: Box, style: _Style) -> None:
    theme = paint.theme
    caption, back, value, forward = choice_parts(box, paint.scale, captioned=bool(choice.text))
    _captioned_plate(paint, choice, box, caption, style)
    paint.fitted(str(choice.value), 18, style.ink(theme.text), value)
    paint.arrow(back.center, style.ink(style.edge or theme.faint), -1)
    paint.arrow(forward.center, style.ink(style.edge or theme.faint), 1)


def _toggle(paint: Painter, toggle: Toggle, box: Box, style: _Style) -> None:
    theme, scale = paint.theme, paint.scale
    _captioned_plate(paint, toggle, box, box.strip(14 * scale, box.width - 64 * scale), style)
    x, y = box.x + box.width - 36 * scale, box.center[1]
    paint.pill(
        (x, y), 44 * scale, 24 * scale, style.ink(theme.accent) if toggle.value else style.well
    )
    knob = style.on_accent if toggle.value else style.ink(theme.faint)
    paint.disc((x + (10 if toggle.value else -10) * scale, y), 8, knob)


def _slider(paint: Painter, slider: Slider, box: Box, style: _Style) -> None:
    theme, thickness = paint.theme, 6 * paint.scale
    caption, track, number = slider_parts(box, paint.scale, captioned=bool(slider.text))
    _captioned_plate(paint, slider, box, caption, style)
    filled = track.strip(0, track.width * slider.filled_part)
    paint.pill(track.center, track.width, thickness, style.well)
    paint.pill(filled.center, filled.width, thickness, style.ink(theme.accent))
    paint.disc((filled.x + filled.width, track.center[1]), 9, style.ink(theme.text))
    shown = format(slider.value, ".0%" if (slider.low, slider.high) == (0, 1) else "g")
    paint.fitted(shown, 16, style.ink(theme.text), number)


def _key_field(paint: Painter, field: KeyField, box: Box, style: _Style) -> None:
    theme, scale, split = paint.theme, paint.scale, box.width * 0.48
    _captioned_plate(paint, field, box, box.strip(14 * scale, split), style)
    key = Box(
        box.x + split, box.y + 6 * scale, box.width - split - 6 * scale, box.height - 12 * scale
    )
    paint.plate(key, theme.accent if field.waiting else style.well, roundness=0.6)
    if field.waiting:
        paint.fitted("Press a key", 16, style.on_accent, key)
    else:
        paint.fitted(
            binding_label(field.value) if field.value else "–", 16, style.ink(theme.text), key
        )


def _list_box(paint: Painter, listing: ListBox, box: Box, style: _Style) -> None:
    theme, scale = paint.theme, paint.scale
    paint.plate(box, style.well, style.edge or theme.control)
    _caption_above(paint, listing.text, box, style)
    for index, place in item_boxes(listing, box, scale).items():
        ink = style.ink(theme.text)
        if index == listing.selected:
            paint.plate(place, style.edge or theme.control, roundness=0.6)
            ink = style.on_accent if style.focused else ink
        paint.line(
            str(listing.items[index]), 16, ink, place.strip(8 * scale, place.width - 8 * scale)
        )
    if scrollbar := scrollbar_parts(listing, box, scale):
        thumb = scrollbar[1]
        paint.pill(thumb.center, 6 * scale, thumb.height, style.ink(theme.faint))


def _text_field(
    paint: Painter, field: TextField, box: Box, style: _Style, caret_lit: bool, gamepad: bool
) -> None:
    theme, scale = paint.theme, paint.scale
    well = style.fill(style.well)
    paint.plate(box, well, style.edge or theme.control)
    helped = field.text and gamepad and style.focused
    _caption_above(paint, f"{field.text}:   {GAMEPAD_HELP}" if helped else field.text, box, style)
    inner, size = box.strip(14 * scale, box.width - 14 * scale), 18
    before, after = field.halves() if style.focused else ("", field.value)
    before = before[-300:]  # more than fits, so that a long value stays cheap to draw
    caret = paint.width_of(before, size)
    hidden = max(caret - inner.width, 0)  # scrolled off to the left, to keep the caret in view
    ink = style.ink(theme.text if field.value else mix(theme.faint, well, 0.3))
    paint.line(before + after or field.hint, size, ink, inner, hidden)
    if style.focused and caret_lit:
        center = round(inner.x + caret - hidden) + 1, box.center[1]
        paint.pill(center, 2, 1.2 * size * scale, theme.accent)


def _captioned_plate(
    paint: Painter, control: Control, box: Box, caption: Box, style: _Style
) -> None:
    paint.plate(box, style.fill(paint.theme.control), style.edge)
    paint.fitted(control.text, 16, style.ink(paint.theme.faint), caption, align=0)


def _caption_above(paint: Painter, caption: str, box: Box, style: _Style) -> None:
    height, inset = CAPTION_HEIGHT * paint.scale, 2 * paint.scale
    above = Box(box.x + inset, box.y - height, box.width - 2 * inset, height)
    paint.fitted(caption, 14, style.ink(paint.theme.faint), above, align=0)
