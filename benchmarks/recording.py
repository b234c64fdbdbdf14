"""What `--record` adds to a tick with no window, in each bundled game under restless input."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

from benchmarks.harness import Row
from engine import App
from engine.check.fuzzer import InputFuzzer
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup

TICKS = 7200
LIMIT = 0.05
GAMES: dict[str, tuple[str, dict[str, object]]] = {
    "maze, drawing walls": ("maze", {}),
    "maze, 16x16": ("maze", {"generate": "16x16"}),
    "missile": ("missile", {}),
    "missile, survival": ("missile", {"survive": True}),
    "xiangqi": ("xiangqi", {"local": True}),
}


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for title, (game, options) in GAMES.items():
            path = Path(folder, "run.replay")
            plain, recorded = _seconds(Setup(game, options, 0, 60), path)
            cost = recorded / plain - 1
            yield Row(
                f"Recording {title}",
                f"{cost:+.1%} a tick",
                f"under {LIMIT:.0%}",
                cost < LIMIT,
                f"mean {recorded / TICKS * 1e3:.3g} ms against {plain / TICKS * 1e3:.3g} ms; "
                f"{path.stat().st_size / TICKS * 3.6:.0f} kB a minute",
            )


def _seconds(setup: Setup, path: Path) -> list[float]:
    """Processor time for the same play without and with a recorder.

    It is the total that counts, as a median would leave out the checkpoints. The opening tick, with
    the header and the first checkpoint, is start-up and is left out.
    """
    with setup.sealed_app() as plain, setup.sealed_app() as recorded:
        recorder = Recorder(recorded, setup, path)
        sides = [(app, _seated(app, setup)) for app in (plain, recorded)]
        seconds = [0.0, 0.0]
        for tick in range(TICKS):
            # Whichever goes second finds the processor's caches warm, so they take turns at it.
            for index in (0, 1) if tick // 7 % 2 else (1, 0):
                app, player = sides[index]
                player.act(tick)
                start = thread_time()
                app.step()
                seconds[index] += thread_time() - start
        recorder.close()
    return seconds


def _seated(app: App, setup: Setup) -> InputFuzzer:
    setup.install(app)
    app.step()
    player = InputFuzzer(setup.seed)
    player.attach(app)
    return player
