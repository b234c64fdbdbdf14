"""What `--record` adds to a tick with no window: in the bundled games, and in large scenes.

The games are small, so each of their ticks gets a checksum. The large scenes get one as often as
their share of the time allows.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import thread_time

from benchmarks.harness import Row
from engine import App
from engine.check.fuzzer import InputFuzzer
from engine.replay.reading import read_replay
from engine.replay.recorder import MOST_SPACING, SPACING_AN_ENTITY, Recorder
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
_CROWD = str(Path(__file__).with_name("crowd.py"))
LARGE_SCENES: dict[str, tuple[str, dict[str, object]]] = {
    "10,000 homing sprites": (_CROWD, {"sprites": 10_000}),
    "3,000 moving dataclass components": (_CROWD, {"dataclasses": 3000}),
}


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for title, (game, options) in (GAMES | LARGE_SCENES).items():
            path = Path(folder, "run.replay")
            plain, recorded = _seconds(Setup(game, options, 0, 60), path)
            cost, checked = recorded / plain - 1, len(read_replay(path).checksums) / (TICKS + 1)
            yield Row(
                f"Recording {title}",
                f"{cost:+.1%} a tick",
                f"under {LIMIT:.0%}",
                cost < LIMIT,
                f"mean {recorded / TICKS * 1e3:.3g} ms against {plain / TICKS * 1e3:.3g} ms; "
                f"checksums of {checked:.1%} of ticks; "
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
        start = thread_time()
        recorder.close()
        if (spacing := SPACING_AN_ENTITY * len(recorded.world.data.entities)) > MOST_SPACING:
            # A large scene's checkpoints are further apart than this run is long. Closing has
            # taken one, so count the share of that which falls on these ticks.
            seconds[1] += (thread_time() - start) * TICKS / spacing
    return seconds


def _seated(app: App, setup: Setup) -> InputFuzzer:
    setup.install(app)
    app.step()
    player = InputFuzzer(setup.seed)
    player.attach(app)
    return player
