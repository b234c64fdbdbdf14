"""Pictures of the levels, to click on. They show where a low canvas leaves room below it."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from random import Random

import pygame

from engine import Canvas, Events, Input, Time, Window, World
from plugins.input import MouseClicked
from plugins.render import Pen
from plugins.ui import Focus, Theme

from ..editing import PURPLE
from ..levels import Box, Level, contains, generate
from ..player import BLUE
from ..race import GREEN
from .catalog import NAMES, Kind, Play, bundled, bundled_key
from .profile import Profile

HEIGHT, MIN_WIDTH = 240, 700
GAP = 16
MAX_SIDE = 132
CHOICES = Play(Kind.NEW_MAZE), *(Play(Kind.BUNDLED, name) for name in NAMES)


def choose_picture(
    clicks: Events[MouseClicked], level: Level, window: Window, world: World
) -> None:
    """Play the level whose picture is clicked."""
    for click in clicks:
        for choice, (x, y, side, _) in _cards(level, window):
            if click.button == "mouse_left" and contains((x, y, side, side + 30), *click.point):
                world.send(choice)


def draw_gallery(
    level: Level, window: Window, profile: Profile, theme: Theme, pen: Pen, world: World
) -> None:
    """Draw each picture with its name and best time."""
    mouse, busy = world.resource(Input).mouse, world.resource(Focus).pointer
    detail = 1 if world.resource(Canvas).gpu is None else 2  # the GPU draws at the screen's density
    # The pictures come one per tick, so that making them does not delay the first frame.
    for choice, (x, y, side, _) in islice(
        _cards(level, window), max(world.resource(Time).tick - 1, 0)
    ):
        if choice is CHOICES[0]:
            heading = "Draw your own maze above, or race through one of these"
            pen.text(heading, x, y - 38, size=18, color=theme.text, hud=True)
        if contains((x, y, side, side + 30), *mouse) and not busy:
            pen.rectangle(x - 4, y - 4, side + 8, side + 8, theme.accent, corner=4, hud=True)
        pen.image(_picture(choice.name, round(side * detail)), x, y, size=(side, side), hud=True)
        lines = [(choice.name or "New maze", 16, theme.text)]
        if not choice.name:
            lines.append((profile.size, 13, theme.faint))
        elif best := profile.best.get(bundled_key(choice.name)):
            lines.append((f"best {best:.2f} s", 13, theme.faint))
        for number, (text, size, color) in enumerate(lines):
            top = y + side + 8 + 22 * number
            pen.text(text, x + side / 2, top, size=size, color=color, anchor=(0.5, 0), hud=True)


def _cards(level: Level, window: Window) -> Iterator[tuple[Play, Box]]:
    width, height = level.size
    if window.height - height >= HEIGHT and width >= MIN_WIDTH:
        side = min((width - GAP) // len(CHOICES) - GAP, MAX_SIDE)
        for number, choice in enumerate(CHOICES):
            yield choice, (GAP + number * (side + GAP), height + 58, side, side)


@cache
def _picture(name: str, pixels: int) -> pygame.Surface:
    """A bundled level, or with no name a sample maze, drawn large and then reduced."""
    level = bundled(name) if name else generate("10x10", Random(1))
    side = max(level.size)
    dx, dy = ((side - each) / 2 for each in level.size)
    picture = pygame.Surface((side, side), depth=32)
    picture.fill("white")
    for left, top, width, height in level.goals:
        picture.fill(GREEN, ((dx + left, dy + top), (width, height)))
    for x1, y1, x2, y2, _ in level.walls:
        pygame.draw.line(picture, PURPLE, (dx + x1, dy + y1), (dx + x2, dy + y2), side // 100)
    pygame.draw.circle(
        picture, BLUE, (dx + level.start[0], dy + level.start[1]), max(level.radius, 14)
    )
    return pygame.transform.smoothscale(picture, (pixels, pixels))
