"""Watching a run, and writing down all that is needed to repeat it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from time import monotonic, strftime
from typing import Any

from engine.errors import EngineError
from engine.files import write_atomically
from engine.loading.game import Game
from engine.replay import answers
from engine.replay.format import MAX_BYTES, MAX_TICKS, encode, pack
from engine.replay.origin import Whereabouts, this_platform
from engine.replay.states import Flat, capture, changes
from engine.replay.writing import GrowingFile, refuse_other_file
from engine.resources.outside import Outside
from engine.resources.window import Canvas
from engine.runtime.app import App
from engine.runtime.runner import Observer

FLUSH_SECONDS = 1.0
"""The most play that a kill can lose."""

_ROOM = MAX_BYTES - 2**20  # the rest is for the header and the ending


class Recorder(Observer):
    """Records an app. Make it before the game is installed, and `close` it before the app.

    With no `path` it only remembers the input, for `save_crash`. `spacing` fixes the ticks from one
    checkpoint to the next.
    """

    def __init__(
        self,
        app: App,
        *,
        game: Game,
        name: str,
        options: Mapping[str, Any],
        seed: int,
        tick_rate: float,
        path: Path | None,
        spacing: int | None = None,
    ) -> None:
        if path is not None:
            refuse_other_file(path)
        self._app, self._input, self._spacing = app, app.input, spacing
        self._game, self._name, self._project, self._path = game, name, Path.cwd(), path
        spelt = {key: _spell(value) for key, value in options.items()}
        self._run = {"options": spelt, "seed": seed, "tick_rate": tick_rate}
        self._file: GrowingFile | None = None
        self._records: list[Any] = []
        self._texts: list[bytes] = []
        self._size = 0
        self._begun = self._done = 0
        """Counts of ticks."""
        self._asked: list[str] = []
        """The names fetched since the latest tick began."""
        self._state: Flat = {}
        self._checkpoint_at, self._flush_at = -1, 0.0
        self._full = self._closed = False
        app.observers.append(self)
        app.world.resource(Outside)._tape = self

    def before_tick(self) -> None:
        if not self._begun and self._path is not None:
            self._open(self._path)
        if self._input._applied:
            self._records.append(("input", self._done, self._input._applied[:]))
        self._asked.clear()
        self._begun += 1

    def after_tick(self) -> None:
        self._done += 1
        if self._done == self._checkpoint_at:
            self._checkpoint()
        if monotonic() >= self._flush_at:
            self._flush(("reached", self._done))

    def fetch(self, name: str, source: Callable[[], Any]) -> Any:
        """Ask the source, and note its answer unless that is None."""
        self._asked.append(name)
        try:
            answer = source()
        except Exception as error:
            self._note(name, error)
            raise
        if answer is not None:
            self._note(name, answer)
        return answer

    def close(self) -> None:
        """End the recording. Called while an exception is in flight, it records that crash."""
        if self._closed:
            return
        error = sys.exception()
        if self._path is not None and not self._begun and error is None and self._app._started:
            self._open(self._path)
        self._closed = True
        if self._file is not None:
            if isinstance(error, Exception):
                self._flush(self._crash(error))
            else:
                if self._begun == self._done:  # else it was interrupted halfway through a tick
                    self._checkpoint()
                self._flush(("end", self._done, None))
            self._file.close()

    def save_crash(self, error: BaseException) -> Path | None:
        """Write a replay that ends in this error, and return its path; None if that fails."""
        self.close()
        path = self._path or self._crash_path()
        try:
            self.save(path, self._crash(error))
        except EngineError:
            return None
        return path

    def save(self, path: Path, ending: tuple[Any, ...]) -> None:
        """Write all that has been recorded, with this `end` record."""
        self._flush()
        if self._full:
            raise EngineError(f"cannot write {path}: the run is too long for a replay")
        write_atomically(path, pack([self._header(path), *self._texts, encode([ending])]))

    def _open(self, path: Path) -> None:
        """Not until the game has started, so that a mistyped option costs no earlier recording."""
        self._file = GrowingFile(path)
        self._file.append(self._header(path))
        self._checkpoint()
        self._flush()
        self._flush_at = 0  # so that the first tick is written too

    def _header(self, path: Path) -> bytes:
        game = asdict(Whereabouts.of(self._game, self._name, self._project, path))
        return encode([("header", {"game": game, **self._run, "platform": this_platform()})])

    def _note(self, name: str, answer: object) -> None:
        nth = self._asked.count(name) - 1
        self._records.append(("answer", self._begun - 1, name, nth, *answers.store(answer)))

    def _checkpoint(self) -> None:
        state = capture(self._app.world)
        if self._full or state == self._state:
            return
        self._records.append(("state", self._done, *changes(self._state, state)))
        self._state = state
        self._checkpoint_at = self._done + (self._spacing or spacing_for(state))

    def _flush(self, *last: tuple[Any, ...]) -> None:
        records, self._records = [*self._records, *last], []
        self._flush_at = monotonic() + FLUSH_SECONDS
        if self._full:
            return
        text = encode(records)
        self._size += len(text)
        self._full = self._size > _ROOM or self._begun > MAX_TICKS
        if not self._full:
            self._texts.append(text)
        if self._file is None:
            return
        if self._full:
            self._file.give_up("a replay can hold no more")
        else:
            self._file.append(text)

    def _crash(self, error: BaseException) -> tuple[Any, ...]:
        between_ticks = self._begun == self._done
        alpha = self._app.world.resource(Canvas).alpha if between_ticks else None
        return "end", self._begun, {"cause": f"{type(error).__name__}: {error}", "alpha": alpha}

    def _crash_path(self) -> Path:
        from tempfile import mkdtemp

        folder = self._app.world.resource(Outside).user_folder or Path(mkdtemp(prefix="engine-"))
        return unused(folder / "crashes" / f"{self._game.name}-{strftime('%Y%m%d-%H%M%S')}.replay")


def spacing_for(state: Flat) -> int:
    """Ticks until the next checkpoint: the larger the state, the more, to keep the cost level."""
    return min(max(60, 4 * sum(len(each) for each in state.values() if type(each) is dict)), 3600)


def unused(path: Path) -> Path:
    """`path`, with a number added if a file is there."""
    chosen, number = path, 1
    while chosen.exists():
        number += 1
        chosen = path.with_stem(f"{path.stem}-{number}")
    return chosen


def _spell(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_spell(item) for item in value]
    if isinstance(value, Enum):
        return value.name
    return value if isinstance(value, int | float | str | None) else str(value)
