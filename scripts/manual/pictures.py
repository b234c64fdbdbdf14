"""Draw the manual's pictures: `uv run -m scripts.manual.pictures`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import pygame
from pygame import Surface

from engine import App, find_game, load
from engine.testing import click, tap
from engine.tools import Loop
from games.xiangqi.geometry import spot_of
from games.xiangqi.rules import Side, point_named
from plugins.homing import Homing
from plugins.inspector import Inspector
from plugins.movement import Transform
from scripts.manual import IMAGES
from scripts.manual.tutorial import follow_tutorial

OPENING = "h2e2 h9g7 h0g2 i9h9 i0h0 g6g5 h0h6 b9c7 b0c2 c6c5 a0a1 b7b3 e3e4 d9e8 a1f1 c9e7"


def xiangqi() -> Surface:
    app = load("xiangqi", clock="10+5", moves=OPENING, menu=True)
    click(app, *spot_of(point_named("h6"), Side.RED))
    return app.screenshot()


def maze_menu() -> Surface:
    """The maze game as it opens."""
    app = load("maze", menu=True)
    app.step(10)
    return app.screenshot()


@cache
def rocks() -> App:
    """The tutorial's game, with two hunters out."""
    with TemporaryDirectory() as folder:
        game = find_game(follow_tutorial(Path(folder))).module
        app = load(game)
        for points, key in ((1, "right"), (2, "up")):
            app.insert(game.Score(points))
            tap(app, key, ticks=40)
        app.screenshot()  # while its images are there to be loaded
        return app


def tutorial() -> Surface:
    return rocks().screenshot()


def inspector() -> Surface:
    loop = Loop(rocks())
    tool = Inspector(loop)
    tool.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_F3))
    for _ in range(40):
        start = perf_counter()
        loop.app.step()
        frame = loop.app.screenshot()
        loop.frame_seconds = perf_counter() - start
        tool.update()
        sleep(max(1 / 60 - loop.frame_seconds, 0))
    _, at = next(iter(loop.app.world.query(Homing, Transform)))
    loop.mouse = at.x, at.y
    tool.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT))
    tool.draw(frame)
    tool.draw_panels(frame)
    return frame


def main() -> None:
    pictures: list[Callable[[], Surface]] = [xiangqi, maze_menu, tutorial, inspector]
    for picture in pictures:
        pygame.image.save(picture(), IMAGES / f"{picture.__name__.replace('_', '-')}.png")


if __name__ == "__main__":
    main()
