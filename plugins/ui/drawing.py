"""Drawing the menus."""

from dataclasses import dataclass

import pygame
from pygame import Surface

from engine import Canvas, Entity, Query, Time, Window
from plugins.render import Color, rgba
from plugins.ui.brush import Brush
from plugins.ui.editing import halves
from plugins.ui.focus import Focus
from plugins.ui.layout import CAPTION_HEIGHT, Box, choice_parts, lay_out
from plugins.ui.menu import Menu
from plugins.ui.navigation import focused, in_reach
from plugins.ui.theme import Theme
from plugins.ui.widgets import Button, Choice, Control, Label, TextField, Title

GAMEPAD_HELP = "Y add   LB RB change   X delete"


def draw_menus(
    menus: Query[Entity, Menu],
    focus: Focus,
    theme: Theme,
    window: Window,
    time: Time,
    canvas: Canvas,
    brush: Brush,
) -> None:
    """Draw each menu over the older ones."""
    reached = dict(in_reach(menus))
    for entity, menu in menus:
        layout = lay_out(menu, window)
        painter = _Painter(canvas.surface, brush, theme, layout.scale)
        if menu.modal:
            canvas.surface.blit(brush.veil(window.size, theme.veil))
        if menu.panel:
            painter.plate(layout.panel, theme.panel, theme.control, roundness=1.8)
        current = focused(menu) if entity in reached else None
        for widget, box in layout.cells:
            if isinstance(widget, Label):
                painter.label(widget, box)
            elif isinstance(widget, Control):
                hovered = focus._hovered == (entity, widget.name)
                pressed = hovered and focus._pressed == focus._hovered
                look = _Look(widget is current, hovered, pressed)
                if isinstance(widget, Button):
                    painter.button(widget, box, look)
                elif isinstance(widget, Choice):
                    painter.choice(widget, box, look)
                elif isinstance(widget, TextField):
                    painter.field(widget, box, look, time.elapsed % 1 < 0.6, focus._gamepad)


@dataclass
class _Look:
    focused: bool
    hovered: bool
    pressed: bool


@dataclass
class _Painter:
    surface: Surface
    brush: Brush
    theme: Theme
    scale: float

    def label(self, label: Label, box: Box) -> None:
        usual = self.theme.accent if isinstance(label, Title) else self.theme.text
        self._write(label.text, label.size, label.color or usual, box)

    def button(self, button: Button, box: Box, look: _Look) -> None:
        theme = self.theme
        self.plate(box, self._fill(button, theme.accent if look.focused else theme.control, look))
        ink = rgba(theme.panel)[:3] if look.focused else self._ink(button, theme.text)
        self._write(button.text, 19, ink, box.strip(8 * self.scale, box.width - 8 * self.scale))

    def choice(self, choice: Choice, box: Box, look: _Look) -> None:
        theme = self.theme
        edge = theme.accent if look.focused else None
        self.plate(box, self._fill(choice, theme.control, look), edge)
        caption, back, value, on = choice_parts(box, self.scale, captioned=bool(choice.text))
        if choice.text:
            self._write(choice.text, 16, self._ink(choice, theme.faint), caption, left=True)
        self._write(str(choice.value), 18, self._ink(choice, theme.text), value)
        color = self._ink(choice, theme.accent if look.focused else theme.faint)
        for place in (back, on):
            arrow = self.brush.arrow(11 * self.scale, color, forward=place is on)
            self.surface.blit(arrow, arrow.get_rect(center=place.center))

    def field(self, field: TextField, box: Box, look: _Look, lit: bool, gamepad: bool) -> None:
        theme, scale = self.theme, self.scale
        well = self._fill(field, _mix(theme.panel, theme.control, 0.2), look)
        self.plate(box, well, theme.accent if look.focused else theme.control)
        if field.text:
            height = CAPTION_HEIGHT * scale
            caption = f"{field.text}:   {GAMEPAD_HELP}" if gamepad and look.focused else field.text
            above = Box(box.x + 2 * scale, box.y - height, box.width - 4 * scale, height)
            self._write(caption, 14, self._ink(field, theme.faint), above, left=True)
        inner, size = box.strip(14 * scale, box.width - 14 * scale), 18 * scale
        ink = self._ink(field, theme.text if field.value else _mix(theme.faint, well, 0.3))
        line = self.brush.text(field.value or field.hint, size, ink)
        caret = self.brush.text(halves(field)[0], size, ink).get_width() if look.focused else 0
        hidden = max(caret - inner.width, 0)  # scrolled off to the left, to keep the caret in view
        top = box.center[1] - line.get_height() / 2
        self.surface.blit(line, (inner.x, top), (hidden, 0, inner.width, line.get_height()))
        if look.focused and lit:
            bar = (inner.x + caret - hidden, box.center[1] - 0.6 * size, 2, 1.2 * size)
            self.surface.fill(rgba(theme.accent), bar)

    def plate(self, box: Box, fill: Color, edge: Color | None = None, roundness: float = 1) -> None:
        radius = self.theme.corner * self.scale * roundness
        picture = self.brush.plate(box, fill, radius, edge, 2 * self.scale)
        self.surface.blit(picture, (round(box.x), round(box.y)))

    def _write(self, text: str, size: float, color: Color, box: Box, *, left: bool = False) -> None:
        picture = self.brush.text(text, size * self.scale, color, box)
        place = picture.get_rect(center=box.center)
        if left:
            place.x = round(box.x) - picture.get_bounding_rect().x
        self.surface.blit(picture, place)

    def _fill(self, control: Control, color: Color, look: _Look) -> Color:
        if look.pressed or not control.enabled:
            return _mix(color, self.theme.panel, 0.25 if control.enabled else 0.6)
        return _mix(color, self.theme.text, 0.14) if look.hovered else color

    def _ink(self, control: Control, color: Color) -> Color:
        return color if control.enabled else _mix(self.theme.faint, self.theme.panel, 0.45)


def _mix(one: Color, other: Color, part: float) -> Color:
    """An opaque colour, `part` of the way from one to the other."""
    mixed = pygame.Color(rgba(one)).lerp(rgba(other), part)
    return mixed.r, mixed.g, mixed.b
