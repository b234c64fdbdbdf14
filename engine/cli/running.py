"""What the commands that play a game have in common: their flags, Ctrl+C and their results."""

from __future__ import annotations

import argparse
import io
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from engine.cli.arguments import count, game_parser, parse_game
from engine.files import write_atomically
from engine.loading.game import Game
from engine.runtime.app import App

_IMAGE_TYPES = (".png", ".jpg", ".jpeg", ".bmp", ".tga")


class GameCommand:
    """The command line of `engine NAME GAME`, for a command that plays a game as `engine run` does.

    Add the command's own flags to `parser`, and do its work inside `with command.parsed(argv)`.
    """

    flags: argparse.Namespace
    """The command's flags, once they are parsed. `flags.game` is the game as it was named."""

    def __init__(self, name: str, description: str | None) -> None:
        self.parser = game_parser(name, description)
        self.status = 0
        """The exit status: 0, or 128 plus the number of the signal that ended play."""
        self._stdout = sys.stdout
        add = self.parser.add_argument
        add("--headless", action="store_true", help="no window")
        add("--ticks", type=count, metavar="N", help="stop after N ticks")
        add("--seed", type=int, metavar="N", help="the seed of Rng (default: 0)")
        add("--tick-rate", type=float, default=60, metavar="N", help="ticks a second (default: 60)")
        add(
            "--renderer",
            choices=("auto", "gpu", "cpu"),
            default="auto",
            help="what draws the window (default: the GPU if there is one)",
        )
        add("--screenshot", type=_image_path, metavar="FILE", help="save the last tick as an image")
        add("--state", metavar="FILE|-", help="write the last state as JSON; - is standard output")
        add("--record", type=Path, metavar="FILE", help="record the run, for `engine replay`")

    @contextmanager
    def parsed(
        self, argv: list[str], *, flags_win: bool = False
    ) -> Iterator[tuple[Game, dict[str, Any]]]:
        """Gives the game and its options. Under `--state -`, prints go to standard error meanwhile.

        An option of the game takes the place of a flag of the same name, unless `flags_win`.
        """
        with redirect_stdout(sys.stderr if {"-", "--state=-"} & {*argv} else self._stdout):
            game, self.flags, options = parse_game(self.parser, argv, flags_win=flags_win)
            yield game, options

    @contextmanager
    def interruptible(self, stop: Callable[[], object]) -> Iterator[None]:
        """Ctrl+C calls `stop`, so that play can end between ticks. A second one ends it at once."""

        def handle(number: int, frame: object) -> None:
            if self.status:
                raise KeyboardInterrupt
            self.status = 128 + number
            stop()

        before = {each: signal.signal(each, handle) for each in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        except KeyboardInterrupt:
            self.status = self.status or 128 + signal.SIGINT
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def write_results(self, app: App) -> None:
        """Write what `--state` and `--screenshot` ask for."""
        flags = self.flags
        if flags.state:
            import msgspec

            text = msgspec.json.format(msgspec.json.encode(app.state())) + b"\n"
            if flags.state == "-":
                self._stdout.buffer.write(text)
            else:
                write_atomically(Path(flags.state), text)
        if flags.screenshot:
            import pygame

            image = io.BytesIO()
            picture = app.screenshot("gpu" if flags.renderer == "gpu" else "cpu")
            pygame.image.save(picture, image, flags.screenshot.name)
            write_atomically(flags.screenshot, image.getvalue())


def _image_path(text: str) -> Path:
    if Path(text).suffix.lower() not in _IMAGE_TYPES:
        raise argparse.ArgumentTypeError(f"{text!r} must end in one of {', '.join(_IMAGE_TYPES)}")
    return Path(text)
