"""The inspector's two tables: the figures, and one entity's components."""

import reprlib
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import NamedTuple

import pygame

from engine import Entity, World
from plugins.inspector.meter import Reading
from plugins.render import Fonts, Text

_SIZE, _LINE, _PADDING, _WIDTH = 13, 16, 8, 230
_LISTED = 7
"""Systems, and kinds of component. With these the figures fit a window 350 pixels high."""


class Entry(NamedTuple):
    """A line of a table."""

    name: str
    value: str = ""
    heading: bool = False


def summary(reading: Reading, tick: int, paused: bool) -> list[Entry]:
    """The frame's time, the slowest systems and the commonest components."""
    rate = "paused" if paused else f"{reading.frames_a_second:.0f} frames a second"
    return [
        Entry(f"Tick {tick}", rate, heading=True),
        Entry("F5 pause   F6 step   click an entity"),
        Entry("Frame", f"{reading.mean * 1e3:.1f} ms, worst {reading.worst * 1e3:.1f}", True),
        *(Entry(name, f"{seconds * 1e3:.2f}") for name, seconds in reading.systems[:_LISTED]),
        Entry("Entities", f"{reading.entities:,}", heading=True),
        *(Entry(name, f"{number:,}") for name, number in reading.components[:_LISTED]),
    ]


def components_of(world: World, entity: Entity) -> list[Entry]:
    """Each of the entity's components, with its public fields."""
    if not world.alive(entity):
        return [Entry(f"Entity {entity}", "despawned", heading=True)]
    entries = [Entry(f"Entity {entity}", heading=True)]
    for component in world.components(entity):
        entries.append(Entry(type(component).__name__, heading=True))
        if is_dataclass(component):
            names = [field.name for field in fields(component)]
        else:
            names = list(getattr(component, "__dict__", ()))
        entries += [Entry(n, _brief(getattr(component, n, None))) for n in names if n[0] != "_"]
    return entries


def draw_panel(
    frame: pygame.Surface, world: World, entries: list[Entry], *, right: bool = False
) -> None:
    """Draw a table in a top corner. One too long for the frame goes on in further columns."""
    fonts, fitting = world.resource(Fonts), max((frame.height - 2 * _PADDING) // _LINE, 1)
    columns = [entries[start : start + fitting] for start in range(0, len(entries), fitting)]
    left = frame.width - _WIDTH * len(columns) if right else 0
    for index, column in enumerate(columns):
        panel = pygame.Surface((_WIDTH, len(column) * _LINE + 2 * _PADDING), pygame.SRCALPHA)
        panel.fill((14, 18, 28, 220))
        for row, (name, value, heading) in enumerate(column):
            color = "gold" if heading else "gray88"
            label, figure = (fonts.render(Text(t, size=_SIZE, color=color)) for t in (name, value))
            y = _PADDING + row * _LINE + _LINE // 2
            panel.blit(label, label.get_rect(midleft=(_PADDING, y)))
            x = max(_WIDTH - _PADDING - figure.width, 2 * _PADDING + label.width)
            panel.blit(figure, figure.get_rect(midleft=(x, y)))
        frame.blit(panel, (left + index * _WIDTH, 0))


def _brief(value: object) -> str:
    if isinstance(value, Enum):
        return value.name
    return f"{value:.6g}" if isinstance(value, float) else reprlib.repr(value)
