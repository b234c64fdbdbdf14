"""Record the README's animations: `uv run -m scripts.manual.animations [NAME ...]`.

Each scene is a generator that plays a game through its input, and yields the app once per tick.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import islice
from math import dist, hypot, inf, sin
from time import sleep

import pygame
from PIL import Image

from engine import App, load
from engine.testing import click, tap
from games.maze import Phase, Token
from games.maze.levels import Level
from games.topdown import monsters
from games.topdown.model import Battle, Hero
from games.xiangqi import Match
from games.xiangqi.geometry import spot_of
from games.xiangqi.rules import Move, Side
from games.xiangqi.study.analysis import Hint
from plugins.character import Character, CharacterKeys
from plugins.collision import Collider, nearest
from plugins.movement import Transform
from plugins.navigation import find_path
from plugins.ui import locate
from scripts.manual import IMAGES

HEIGHT = 270
TICKS_A_FRAME = 4
MILLISECONDS_A_FRAME = 70


def wait(app: App, ticks: int) -> Iterator[App]:
    for _ in range(ticks):
        app.step()
        yield app


def skip_until(app: App, condition: Callable[[], object]) -> None:
    """Leave another process's thinking out of the animation."""
    while not condition():
        app.step()
        sleep(0.01)


def lean(app: App, dx: float, dy: float, stick: str = "left") -> None:
    """Push a stick all the way in a direction."""
    length = hypot(dx, dy) or 1
    app.input.tilt(f"pad_{stick}_x", dx / length)
    app.input.tilt(f"pad_{stick}_y", dy / length)


def run_maze(app: App, dawdle: int) -> Iterator[App]:
    """Follow the shortest way to the goal, resting for one tick in every `dawdle`."""
    level, (_, at) = app.world.resource(Level), app.world.query(Token, Transform).single()
    left, top, width, height = level.goals[0]
    path = find_path(
        app.world, (at.x, at.y), (left + width / 2, top + height / 2), level.radius + 3
    )
    tick = 0
    for x, y in path or []:
        while dist((x, y), (at.x, at.y)) > 3 and app.world.resource(Phase) is Phase.PLAYING:
            moving = bool((tick := tick + 1) % dawdle)
            lean(app, (x - at.x) * moving, (y - at.y) * moving)
            app.step()
            yield app
    lean(app, 0, 0)


def maze() -> Iterator[App]:
    """A second run, against the ghost of the first, at four times the speed."""
    app = load("maze", menu=True)
    app.step()
    click(app, *locate(app.world, "Rings"))
    app.step()
    for _ in run_maze(app, dawdle=12):
        pass
    tap(app, "r")
    tap(app, "h")
    yield from islice(run_maze(app, dawdle=10_000), 0, None, 4)
    yield from wait(app, 70)


def missile() -> Iterator[App]:
    app = load("missile", menu=True, count=300, speed=600)
    for tick in range(330):
        seconds = tick / 60
        app.input.move_mouse(400 + 270 * sin(1.6 * seconds + 1), 370 + 200 * sin(3.2 * seconds))
        app.step()
        if tick >= 94:  # the 236 ticks that remain are one figure of eight
            yield app


def platformer() -> Iterator[App]:
    """The first stretch of level 1: run right, and jump at gaps and beetles."""
    app = load("platformer", level=1)
    app.step(10)
    at, hero, _ = app.world.query(Transform, Character, CharacterKeys).single()
    jumps = [(23 * 16, 26 * 16), (34 * 16, 36.5 * 16), (38.5 * 16, 43 * 16), (44.5 * 16, 49.5 * 16)]
    landing = 0.0
    for _ in range(600):
        things = app.world.query(Transform, Collider)
        beetles = [each for each, collider in things if collider.layer == "beetle"]
        if hero.on_ground and app.input.held("space"):
            app.input.release("space")
        elif hero.on_ground and jumps and at.x > jumps[0][0] - 6:
            landing = jumps.pop(0)[1]
            app.input.press("space")
        elif hero.on_ground and any(0 < b.x - at.x < 36 and abs(b.y - at.y) < 20 for b in beetles):
            landing = min(at.x + 64, jumps[0][0] if jumps else inf)
            app.input.press("space")
        overshooting = app.input.held("space") and at.x > landing - 6
        (app.input.release if overshooting else app.input.press)("right")
        app.step()
        if at.x > 54 * 16:
            return
        if at.x > 14 * 16:
            yield app


def topdown() -> Iterator[App]:
    """A late wave. The wizard stands still, since a moving camera makes a large file."""
    app = load("topdown")
    app.step()
    tap(app, "return")
    app.step(2)
    app.world.resource(Battle).wave = 5
    app.world.run(monsters.begin_wave)
    _, at = app.world.query(Hero, Transform).single()
    for tick in range(480):
        if monster := nearest(app.world, (at.x, at.y), "monster"):
            there = app.world.get(monster, Transform)
            lean(app, there.x - at.x, there.y - at.y, stick="right")
        app.step()
        if tick >= 240:
            yield app


def xiangqi() -> Iterator[App]:
    """A player who follows the hints plays the computer's level 2, with the mouse."""
    with load("xiangqi", menu=True, computer=2, moves="h2e2 h9g7 h0g2 i9h9 i0h0 g6g5") as app:
        hint, match = app.world.resource(Hint), app.world.resource(Match)
        for _ in range(4):
            tap(app, "h")
            skip_until(app, lambda: hint.move)
            yield from wait(app, 45)
            move = Move.from_iccs(str(hint.move))
            start, end = (pygame.Vector2(spot_of(point, Side.RED)) for point in move)
            app.input.move_mouse(*start)
            app.input.press("mouse_left")
            for tick in range(1, 21):
                yield from wait(app, 1)
                app.input.move_mouse(*start.lerp(end, tick / 20))
            app.input.release("mouse_left")
            yield from wait(app, 30)
            skip_until(app, lambda: match.turn is Side.RED)
            yield from wait(app, 45)


def record(scene: Callable[[], Iterator[App]]) -> None:
    """All frames share one small palette, so that the file stores only what changes."""
    frames = []
    for app in islice(scene(), 0, None, TICKS_A_FRAME):
        shot = app.screenshot()
        frame = Image.frombytes("RGB", shot.size, pygame.image.tobytes(shot, "RGB"))
        height = min(shot.height, HEIGHT)  # small pixel art stays as it is
        size = round(shot.width * height / shot.height), height
        frames.append(frame.resize(size, Image.Resampling.BOX))
    samples = frames[:: len(frames) // 8] + frames[-1:]
    sheet = Image.new("RGB", (size[0], height * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(frame, (0, height * number))
    palette = sheet.quantize(64, Image.Quantize.MAXCOVERAGE, kmeans=4)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    path = IMAGES / f"{scene.__name__}.gif"
    first.save(path, save_all=True, append_images=rest, duration=MILLISECONDS_A_FRAME, loop=0)
    print(f"{path.name}: {len(frames)} frames, {path.stat().st_size // 1000} kB")


def main() -> None:
    scenes = {scene.__name__: scene for scene in (maze, missile, platformer, topdown, xiangqi)}
    for name in sys.argv[1:] or scenes:
        record(scenes[name])


if __name__ == "__main__":
    main()
