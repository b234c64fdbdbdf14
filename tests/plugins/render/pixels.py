"""Reading what an app draws."""

from functools import cache

import numpy as np
import pygame
import pytest

from engine import App, Canvas, EngineError

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)

RENDERER = "cpu"
"""The back end that `shot` and `color_at` use. The `renderer` fixture tries both."""

on_both_renderers = pytest.mark.usefixtures("renderer")


def shot(app, alpha=None):
    """The screen as [x, y, channel]; with `alpha`, as a window shows it between two ticks."""
    canvas = app.world.resource(Canvas)
    app.step(0)
    app.draw(canvas.offscreen(RENDERER), 1.0 if alpha is None else alpha)
    return pygame.surfarray.array3d(canvas.surface).astype(int)


@cache
def _why_no_gpu():
    try:
        with App() as app:
            app.screenshot("gpu")
    except EngineError as error:
        return str(error)


def require_gpu():
    if reason := _why_no_gpu():
        pytest.skip(reason)


def go_live(app):
    app.world.resource(Canvas).live = True


def color_at(app, x, y):
    return tuple(app.screenshot(RENDERER).get_at((x, y)))[:3]


def centre(pixels, channel=0):
    """The centre of mass of one channel, where pixel (0, 0) spans 0 to 1."""
    mass = pixels[..., channel]
    sums = mass.sum(axis=1), mass.sum(axis=0)
    return tuple(np.average(np.arange(len(each)) + 0.5, weights=each) for each in sums)


def area(pixels, channel=0):
    return pixels[..., channel].sum() / 255


def box(pixels):
    """The left, top, right and bottom of all that is not black."""
    x, y = pixels.any(axis=2).nonzero()
    return x.min(), y.min(), x.max() + 1, y.max() + 1


def block(size, color=WHITE):
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(color)
    return surface


def stripes(*colors, side=10):
    """Squares of the colours, side by side."""
    surface = block((side * len(colors), side))
    for index, color in enumerate(colors):
        surface.fill(color, (index * side, 0, side, side))
    return surface
