"""`engine replay`."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from engine.cli.arguments import count
from engine.cli.progress import progress
from engine.errors import EngineError
from engine.files import write_atomically
from engine.replay.origin import this_platform
from engine.report import describe
from engine.terminal import printable, warn

if TYPE_CHECKING:
    from engine.replay.player import Player
    from engine.replay.reading import Replay

_GIF_RATE = 30
"""Frames a second at most. Browsers slow a GIF that is much faster."""


def replay(argv: list[str]) -> int:
    """Watch a recorded run, test it against the game, or make a GIF of it."""
    from engine.replay.player import Player
    from engine.replay.reading import read_replay

    parser = _parser()
    flags = parser.parse_args(argv)
    if flags.gif and flags.update:
        parser.error("--gif and --update are two jobs; give one")
    if not flags.gif and (flags.last is not None or flags.scale != 1):
        parser.error("--to and --scale are for --gif")
    recording = read_replay(flags.file)
    if flags.first > recording.ticks:
        raise EngineError(f"{flags.file} has {recording.ticks} ticks; give --from up to that")
    if recording.cut:
        warn(f"{flags.file} is cut short, at tick {recording.ticks}")
    if flags.gif:
        return _write_gif(recording, flags)
    if not (flags.headless or flags.update):
        return _show(recording, flags)
    path = flags.file.absolute()
    with Player(recording, flags.game, rerecord=flags.update) as player:
        for _ in _ticks(player, recording.ticks):
            pass
        if flags.update:
            player.save(path)
    print(f"{flags.file} is updated: {player.tick:,} ticks" if flags.update else _verdict(player))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "engine replay", description=replay.__doc__, allow_abbrev=False
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="made by `engine run --record`, or by a crash")
    add("--headless", action="store_true", help="no window; exit 1 if the run differs")
    add("--update", action="store_true", help="keep the input, and accept the new results")
    add("--gif", type=_gif_path, metavar="FILE", help="write an animation, with no window")
    add("--from", type=count, default=0, dest="first", metavar="TICK", help="the first tick shown")
    add("--to", type=count, dest="last", metavar="TICK", help="the last tick in the GIF")
    add("--speed", type=_factor, default=1, metavar="X", help="of the window or GIF (default: 1)")
    add("--scale", type=_factor, default=1, metavar="X", help="of the GIF (default: 1)")
    add("--renderer", choices=("auto", "gpu", "cpu"), default="auto", help="(default: auto)")
    add("--game", metavar="GAME", help="where the game is, if it was renamed")
    return parser


def _ticks(player: Player, last: int) -> Iterator[int]:
    """Play up to `last`, and give each count of ticks done, from 0."""
    with progress("ticks", last) as advance:
        player.step()
        yield 0
        while player.tick < last:
            player.step()
            advance(1)
            yield player.tick


def _verdict(player: Player) -> str:
    recording, ticks = player.replay, f"{player.tick:,} ticks"
    if recording.crash:
        cause = printable(recording.crash.cause)
        return f"{recording.path} no longer fails in its {ticks}; it did with {cause}"
    return f"{recording.path} matches: {ticks}, {player.compared:,} checkpoints{_coverage(player)}"


def _coverage(player: Player) -> str:
    """Nothing if every tick was compared."""
    if player.widest_gap <= 1:
        return ""
    if not player.replay.checksums:
        reason = "it has no checksums (--update adds them)"
    elif player.replay.header.platform != this_platform():
        reason = "its checksums are of another platform or release (--update renews them)"
    else:
        reason = "the scene is too large to record a checksum of each"
    return f", compared up to {player.widest_gap:,} ticks apart, as {reason}"


def _show(recording: Replay, flags: argparse.Namespace) -> int:
    from engine.replay.bar import KEYS
    from engine.replay.player import Player
    from engine.replay.viewer import Viewer
    from engine.window.screen import connect

    def report(error: Exception) -> None:
        print(describe(error), file=sys.stderr)

    connect()
    print(KEYS, file=sys.stderr)  # a narrow window has no room for them
    while True:
        with Player(recording, flags.game) as player:
            viewer = Viewer(player, report, flags.first, flags.renderer)
            viewer.speed = flags.speed
            viewer.run()
        if not viewer.again:
            break
    if player.finished and not viewer.problem:
        print(_verdict(player))
    return 1 if viewer.problem else 0


def _write_gif(recording: Replay, flags: argparse.Namespace) -> int:
    """It shows what the game does now, so it is written even if that differs or crashes."""
    from engine.replay.gif import Animation
    from engine.replay.player import Player

    last = recording.ticks if flags.last is None else min(flags.last, recording.ticks)
    if last < flags.first:
        raise EngineError(f"--to {flags.last} comes before --from {flags.first}; swap them")
    first = max(flags.first, min(last, 1))  # a window shows no frame before the first tick either
    rate = recording.header.tick_rate * flags.speed
    stride = math.ceil(rate / _GIF_RATE)
    animation, path = Animation(flags.scale), flags.gif.absolute()
    try:
        with Player(recording, flags.game) as player:
            player.comparing = False
            for tick in _ticks(player, last):
                if tick >= first and ((tick - first) % stride == 0 or tick == last):
                    animation.add(player.app.screenshot(), stride / rate)
    finally:
        if animation.frames:
            write_atomically(path, animation.data())
            print(f"{flags.gif}: ticks {first} to {player.tick}, {animation.frames:,} frames")
    return 0


def _gif_path(text: str) -> Path:
    if Path(text).suffix.lower() != ".gif":
        raise argparse.ArgumentTypeError(f"{text!r} must end in .gif")
    return Path(text)


def _factor(text: str) -> float:
    try:
        if 1 / 16 <= float(text) <= 64:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0.0625 to 64")
