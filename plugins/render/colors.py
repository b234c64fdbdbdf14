"""Colours, as games write them."""

from typing import Any, TypeAlias

import pygame

from engine import EngineError, suggest

Color: TypeAlias = str | tuple[float, float, float] | tuple[float, float, float, float]
"""One of pygame's names, `"#rrggbb"`, or red, green, blue and perhaps alpha from 0 to 255."""

Rgba: TypeAlias = tuple[int, int, int, int]


def rgba(color: Color) -> Rgba:
    """The four channels of a colour. Raises `EngineError` for anything else."""
    try:
        # pygame would take a lone number too, which is rather an argument in the wrong place.
        given: Any = color if isinstance(color, str) else tuple(color)
        red, green, blue, alpha = pygame.Color(given)
    except (ValueError, TypeError):
        advice = suggest(str(color), pygame.color.THECOLORS)
        advice = advice or "; give a name such as 'red', or (red, green, blue) from 0 to 255"
        raise EngineError(f"{color!r} is not a colour{advice}") from None
    return red, green, blue, alpha
