"""Recording a run: its input, the answers of `Outside`, checkpoints and checksums."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from time import monotonic, strftime
from typing import TYPE_CHECKING, Any

from engine.errors import EngineError
from engine.files import unused_path, write_atomically
from engine.replay import answers
from engine.replay.format import (
    MAX_BYTES,
    MAX_CONTAINERS,
    MAX_TICKS,
    count_containers,
    encode,
    pack,
)
from engine.replay.setup import Setup
from engine.replay.writing import GrowingFile, command_for, refuse_other_file
from engine.resources.outside import Outside
from engine.resources.window import Canvas
from engine.runtime.app import App
from engine.runtime.runner import Observer

if TYPE_CHECKING:
    from engine.replay.checksums import ChecksumLog
    from engine.replay.tracker import Tracker

FLUSH_SECONDS = 1.0
"""The most play that a kill can lose."""
LEAST_SPACING, MOST_SPACING = 60, 3600
"""Ticks from one checkpoint to the next."""
SPACING_AN_ENTITY = 6
"""Ticks. In a large scene this overrides `MOST_SPACING`, as a checkpoint may read every entity."""

_ROOM = MAX_BYTES - 2**20  # the rest is for the header and the ending


class Recorder(Observer):
    """Records an app. Make it before the game is installed, and `close` it before the app.

    With no `path` it keeps the run in memory for `save`, and takes `checkpoints` only if asked.
    """

    def __init__(
        self, app: App, setup: Setup, path: Path | None = None, *, checkpoints: bool = False
    ) -> None:
        if path is not None:
            refuse_other_file(path)
        self._app, self._input, self._setup, self._path = app, app.input, setup, path
        self._game, self._project = setup.game, Path.cwd()
        self._tracker: Tracker | None = None
        self._checksums: ChecksumLog | None = None
        if checkpoints or path:  # each run in a window has a recorder, and few need these imports
            from engine.replay.checksums import ChecksumLog
            from engine.replay.tracker import Tracker

            self._tracker, self._checksums = Tracker(app.world), ChecksumLog(app.world)
        self._file: GrowingFile | None = None
        self._records: list[Any] = []
        self._texts: list[bytes] = []
        self._size = self._containers = 0
        self._begun = self._done = 0
        """Counts of ticks."""
        self._asked: list[str] = []
        """The names fetched since the latest tick began."""
        self._checkpoint_at, self._flush_at = -1, 0.0
        self._full = self._closed = False
        outside = app.world.resource(Outside)
        self._earlier, outside.tape = outside.tape, self
        app.observers.append(self)

    def before_tick(self) -> None:
        if not self._begun:
            self._open()
        if self._input.feed.applied:
            self._note_input()
        self._asked.clear()
        self._begun += 1
        if self._checksums is not None:
            self._checksums.begin_tick()

    def after_tick(self) -> None:
        self._done += 1
        if self._checksums is not None and not self._full:
            self._checksums.end_tick(self._done)
        if self._done == self._checkpoint_at:
            self._checkpoint()
        elif monotonic() >= self._flush_at:
            self._flush(("reached", self._done))

    def after_restore(self) -> None:
        """Input alone cannot lead to the restored state, so the recording ends here."""
        if self._file is not None and not self._full:
            self._flush(("reached", self._done))
            self._file.give_up("a snapshot was restored from outside the game")
        self._full = True

    def fetch(self, name: str, source: Callable[[], Any]) -> Any:
        """Ask the source, and note its answer unless that is None."""
        self._asked.append(name)
        try:
            answer = source() if self._earlier is None else self._earlier.fetch(name, source)
        except Exception as error:
            self._note_answer(name, error)
            raise
        if answer is not None:
            self._note_answer(name, answer)
        return answer

    def act(self, action: Callable[[], object]) -> None:
        if self._earlier is None:
            action()
        else:
            self._earlier.act(action)

    def close(self) -> None:
        """End the recording. Called while an exception is in flight, it records that crash."""
        error = sys.exception()
        self._end(error if isinstance(error, Exception) else None)

    def save(self, path: Path, error: Exception | None = None) -> None:
        """End the recording, in this error if there was one, and write it whole to `path`."""
        self._end(error)
        if self._full:
            raise EngineError(
                f"cannot write {path}: the run is too long for a replay, "
                "or a snapshot was restored in it"
            )
        write_atomically(path, pack([self._header(path), *self._texts]))

    def leave_crash_replay(self, error: Exception) -> None:
        """Write a replay that ends in this error, and add a note to the error that says where."""
        if isinstance(error, EngineError) and not self._begun:
            return  # a refusal to start, which the same command shows again
        for path in self._crash_paths():
            with suppress(EngineError, OSError):
                self.save(path, error)
                error.add_note(f"to see it again: {command_for(path)}")
                return

    def _open(self) -> None:
        """Not until the game has started, so that a mistyped option destroys no recording."""
        if self._path is not None:
            self._file = GrowingFile(self._path)
            self._file.append(self._header(self._path))
        self._flush(("reached", 0))
        self._checkpoint()

    def _end(self, error: Exception | None) -> None:
        if self._closed:
            return
        self._closed = True
        between_ticks = self._begun == self._done
        if error is not None:
            if between_ticks and self._input.feed.applied:  # a frame sees the next tick's input
                self._note_input()
            alpha = self._app.world.resource(Canvas).alpha if between_ticks else None
            crash = {"cause": f"{type(error).__name__}: {error}", "alpha": alpha}
            self._flush(("end", self._begun, crash))
        elif self._app.started:
            if not self._begun:
                self._open()
            elif between_ticks:
                self._checkpoint()
            self._flush(("end", self._done, None))
        if self._file is not None:
            self._file.close()

    def _header(self, path: Path) -> bytes:
        from engine.replay.origin import GameLocation, this_platform

        run = asdict(self._setup)
        game = asdict(GameLocation.of(self._game, run.pop("name"), self._project, path))
        return encode([("header", {"game": game, **run, "platform": this_platform()})])

    def _note_input(self) -> None:
        self._records.append(("input", self._done, self._input.feed.applied[:]))

    def _note_answer(self, name: str, answer: object) -> None:
        nth = self._asked.count(name) - 1
        self._records.append(("answer", self._begun - 1, name, nth, *answers.store(answer)))

    def _checkpoint(self) -> None:
        if self._tracker is None or self._full:
            return
        changed, gone = self._tracker.update()
        if changed or gone:
            self._flush(("state", self._done, changed, gone), ("reached", self._done))
        self._checkpoint_at = self._done + self._spacing(self._tracker)

    def _spacing(self, tracker: Tracker) -> int:
        """Wide enough to keep the cost near a fiftieth of the game's own.

        Costs are estimated from sizes rather than timed, so a run always has the same checkpoints.
        """
        if (by_size := SPACING_AN_ENTITY * len(tracker.state)) > MOST_SPACING:
            return by_size
        if not self._done:
            return LEAST_SPACING
        # In bytes of JSON. The first 500 are those of the engine's own resources.
        cost = len(encode(tracker.reread)) + 6 * len(tracker.state) - 500
        allowed = 2 + len(self._app.entries) // 5  # for each tick
        return min(max(cost // allowed, LEAST_SPACING), MOST_SPACING)

    def _flush(self, *last: tuple[Any, ...]) -> None:
        sums = self._checksums.take_records() if self._checksums else ()
        records, self._records = [*self._records, *sums, *last], []
        self._flush_at = monotonic() + FLUSH_SECONDS
        if self._full:
            return
        text = encode(records)
        self._size += len(text)
        self._containers += count_containers(text)
        crowded = self._containers > MAX_CONTAINERS - 1000
        self._full = self._size > _ROOM or self._begun > MAX_TICKS or crowded
        if not self._full:
            self._texts.append(text)
        if self._file is None:
            return
        if self._full:
            self._file.give_up("a replay can hold no more")
        else:
            self._file.append(text)

    def _crash_paths(self) -> Iterator[Path]:
        from tempfile import mkdtemp

        name = f"{self._game.name}-{strftime('%Y%m%d-%H%M%S')}.replay"
        if self._path is not None:
            yield self._path
        if folder := self._app.world.resource(Outside).user_folder:
            yield unused_path(folder / "crashes" / name)
        yield Path(mkdtemp(prefix="engine-"), name)
