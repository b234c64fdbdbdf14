"""Make docs/images/xiangqi.gif: `python -m scripts.xiangqi_gif`.

A player who follows the hints plays the computer's level 2, with the mouse.
"""

import time
from collections.abc import Callable
from pathlib import Path

import pygame
from PIL import Image

from engine import App, load
from games.xiangqi import Match
from games.xiangqi.geometry import spot_of
from games.xiangqi.rules import Move, Side
from games.xiangqi.study.analysis import Hint

OUTPUT = Path(__file__).parents[1] / "docs/images/xiangqi.gif"
OPENING = "h2e2 h9g7 h0g2 i9h9 i0h0 g6g5 h0h6 b9c7"
SIZE = (540, 380)
TICKS_PER_FRAME, FRAME_MILLISECONDS = 3, 50
MOVES = 4


class Film:
    """The frames so far, each with how long it is shown."""

    def __init__(self, app: App) -> None:
        self.app = app
        self.frames: list[tuple[Image.Image, int]] = []

    def shoot(self, frames: int = 1, *, hold: int = 0) -> None:
        """Run on and take frames. The last one stays for `hold` milliseconds more."""
        for left in reversed(range(frames)):
            self.app.step(TICKS_PER_FRAME)
            screen = self.app.screenshot()
            image = Image.frombytes("RGB", screen.size, pygame.image.tobytes(screen, "RGB"))
            small = image.resize(SIZE, Image.Resampling.LANCZOS)
            self.frames.append((small, FRAME_MILLISECONDS + hold * (left == 0)))

    def skip_until(self, condition: Callable[[], object]) -> None:
        """Leave the computer's thinking out."""
        while not condition():
            self.app.step()
            time.sleep(0.01)

    def save(self) -> None:
        """Write the GIF. With one palette and no dithering, only what moves is stored again."""
        images, durations = zip(*self.frames, strict=True)
        sample = Image.new("RGB", (SIZE[0], 3 * SIZE[1]))
        for index in range(3):
            sample.paste(images[index], (0, index * SIZE[1]))
        palette = sample.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=4)
        first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in images)
        first.save(OUTPUT, save_all=True, append_images=rest, duration=durations, loop=0)


def play_turn(film: Film) -> None:
    """Ask for a hint, drag the piece along its arrow, and see the reply."""
    keys, world = film.app.input, film.app.world
    hint, match = world.resource(Hint), world.resource(Match)
    keys.press("h")
    keys.release("h")
    film.skip_until(lambda: hint.move)
    film.shoot(hold=700)
    start, end = (pygame.Vector2(spot_of(at, Side.RED)) for at in Move.from_iccs(str(hint.move)))
    keys.move_mouse(*start)
    keys.press("mouse_left")
    for step in range(1, 7):
        film.app.step()
        keys.move_mouse(*start.lerp(end, step / 6))
        film.shoot()
    keys.release("mouse_left")
    film.shoot(2, hold=400)
    film.skip_until(lambda: match.turn is Side.RED)
    film.shoot(5, hold=500)


def main() -> None:
    """Play a few moves and save them."""
    with load("xiangqi", menu=True, computer=2, moves=OPENING) as app:
        film = Film(app)
        for _ in range(MOVES):
            play_turn(film)
    film.save()


if __name__ == "__main__":
    main()
