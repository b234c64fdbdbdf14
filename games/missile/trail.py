"""The fading line that shows where a missile has flown."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine import App, Query, Stage, Time
from plugins.movement import Transform
from plugins.render import Pen

MARKS_A_SECOND = 60
"""A fixed rate, so that a trail looks and costs the same at any tick rate."""
SPACING = 1.5
"""Pixels between the dots of a trail."""
MAX_DOTS = 2000
SHADES = np.linspace((255, 214, 120, 255), (40, 110, 255, 255), 16).astype(np.int64)
"""Colours from flame to smoke. Only a few are used, so that the dots share cached images."""


@dataclass
class Trail:
    """Where the entity has been in the last `seconds`."""

    seconds: float
    marks: list[tuple[float, float, float]] = field(default_factory=list)
    """Each is a time, x and y, oldest first."""


def plugin(app: App) -> None:
    """Mark before anything moves, so that a trail is never drawn ahead of its missile."""
    app.add(Stage.UPDATE, mark_trails)
    app.add(Stage.DRAW, draw_trails)


def mark_trails(trails: Query[Trail, Transform], time: Time) -> None:
    """Note each position when it is due, and forget those that have faded."""
    for trail, at in trails:
        if not trail.marks or time.elapsed + time.dt / 2 - trail.marks[-1][0] > 1 / MARKS_A_SECOND:
            trail.marks = [mark for mark in trail.marks if time.elapsed - mark[0] < trail.seconds]
            trail.marks.append((time.elapsed, at.x, at.y))


def draw_trails(trails: Query[Trail], time: Time, pen: Pen) -> None:
    """Draw evenly spaced dots, which cool, shrink and fade with age."""
    if dots := [_dots(trail, time.elapsed) for trail in trails if trail.marks]:
        x, y, age = np.concatenate(dots, axis=1)
        shade = SHADES[(age * (len(SHADES) - 1)).astype(int)]
        pen.dots(x, y, 2.25 - age, shade, opacity=0.6 * (1 - age), layer=-1)


def _dots(trail: Trail, now: float) -> NDArray[np.float64]:
    """Three rows: each dot's x, y, and age from 0 to 1."""
    when, x, y = np.array(trail.marks).T
    flown = np.hypot(np.diff(x, prepend=x[0]), np.diff(y, prepend=y[0])).cumsum()
    spots = np.linspace(0, flown[-1], min(int(flown[-1] / SPACING), MAX_DOTS), endpoint=False)
    age = np.minimum((now - when) / trail.seconds, 1)
    return np.array([np.interp(spots, flown, row) for row in (x, y, age)])
