"""`engine run`."""

from __future__ import annotations

import argparse
import io
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from engine.cli.arguments import count, game_parser, parse_game, program
from engine.cli.headless import Headless
from engine.errors import EngineError
from engine.files import write_atomically
from engine.loading.game import Game
from engine.resources.outside import Outside
from engine.runtime.app import App
from engine.runtime.profile import Profile
from engine.runtime.warnings import Warnings

if TYPE_CHECKING:
    from engine.window.loop import Loop

_IMAGE_TYPES = (".png", ".jpg", ".jpeg", ".bmp", ".tga")


def run(argv: list[str]) -> int:
    """Play a game in a window, or run it without one."""
    stdout = sys.stdout
    with redirect_stdout(sys.stderr if {"-", "--state=-"} & {*argv} else stdout):
        game, flags, options = parse_game(_parser(), argv)
        if flags.watch and (flags.headless or flags.record):
            raise EngineError("--watch needs a window and cannot be recorded; leave one flag out")
        return _play(game, flags, options, stdout)


def _parser() -> argparse.ArgumentParser:
    parser = game_parser("run", run.__doc__)
    add = parser.add_argument
    add("--headless", action="store_true", help="no window, and as fast as possible")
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
    watch = argparse.SUPPRESS if program.get() else "reload the game's code and assets on save"
    add("--watch", action="store_true", help=watch)
    add("--profile", action="store_true", help="print the time by system at the end")
    return parser


def _play(game: Game, flags: argparse.Namespace, options: dict[str, Any], stdout: TextIO) -> int:
    seed = flags.seed or 0
    app, profile, recorder = App(seed, flags.tick_rate), Profile(), None
    app.world.resource(Outside).seed_given = flags.seed is not None
    driver = Headless(app, flags.ticks) if flags.headless else _window(app, flags)
    with ExitStack() as stack:
        stack.callback(lambda: driver.app.close())
        keeps_crashes = not flags.headless or game.built_as is not None
        if flags.record or (keeps_crashes and not flags.watch):
            from engine.replay.recorder import Recorder
            from engine.replay.setup import Setup

            setup = Setup(flags.game, options, seed, flags.tick_rate)
            recorder = Recorder(app, setup, flags.record)
            stack.callback(recorder.close)
        game.install(app, options, player=not flags.headless)
        app.observers.append(Warnings(lambda: driver.app))
        if flags.profile:
            app.observers.append(profile)
        if flags.watch and not isinstance(driver, Headless):
            from engine.watch.watcher import Watcher

            driver.tools.append(stack.enter_context(Watcher(driver, game, options, seed)))
        try:
            with _stopping_between_ticks(driver) as signals:
                driver.run()
        except SystemExit:  # the way that many pygame games end
            _write_results(driver.app, flags, stdout)
            raise
        except Exception as error:
            if recorder and keeps_crashes:
                recorder.leave_crash_replay(error)
            raise
        _write_results(driver.app, flags, stdout)
    if flags.profile:
        _print_profile(profile)
    return 128 + signals[0] if signals else 0


def _window(app: App, flags: argparse.Namespace) -> Loop:
    from engine.window.loop import Loop
    from engine.window.screen import connect

    connect()
    return Loop(app, flags.ticks, renderer=flags.renderer)


@contextmanager
def _stopping_between_ticks(driver: Headless | Loop) -> Iterator[list[int]]:
    """Let Ctrl+C finish the tick, so that the state is consistent. A second one stops at once."""
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        if received:
            raise KeyboardInterrupt
        received.append(number)
        driver.running = False

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield received
    except KeyboardInterrupt:
        received.append(signal.SIGINT)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _write_results(app: App, flags: argparse.Namespace, stdout: TextIO) -> None:
    if flags.state:
        import msgspec

        text = msgspec.json.format(msgspec.json.encode(app.state())) + b"\n"
        if flags.state == "-":
            stdout.buffer.write(text)
        else:
            write_atomically(Path(flags.state), text)
    if flags.screenshot:
        import pygame

        image = io.BytesIO()
        picture = app.screenshot("gpu" if flags.renderer == "gpu" else "cpu")
        pygame.image.save(picture, image, flags.screenshot.name)
        write_atomically(flags.screenshot, image.getvalue())


def _print_profile(profile: Profile) -> None:
    from engine.cli.listing import print_table

    # By name, so that the versions of a reloaded system share a row.
    seconds: defaultdict[tuple[str, ...], float] = defaultdict(float)
    calls: Counter[tuple[str, ...]] = Counter()
    for entry, spent in profile.slowest():
        name = entry.name, str(entry.moment), entry.plugin
        seconds[name] += spent
        calls[name] += profile.calls[entry]
    total = sum(seconds.values())
    rows = [
        (
            *(*system, f"{calls[system]:7}", f"{spent * 1e3:9.1f}"),
            *(f"{spent * 1e3 / calls[system]:9.3f}", f"{spent / total:5.0%}"),
        )
        for system, spent in sorted(seconds.items(), key=lambda item: -item[1])
    ]
    print_table(("SYSTEM", "STAGE", "PLUGIN", "  CALLS", " TOTAL MS", "MS A CALL", "SHARE"), rows)


def _image_path(text: str) -> Path:
    if Path(text).suffix.lower() not in _IMAGE_TYPES:
        raise argparse.ArgumentTypeError(f"{text!r} must end in one of {', '.join(_IMAGE_TYPES)}")
    return Path(text)
