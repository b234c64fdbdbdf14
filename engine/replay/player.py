"""Running a replay again, and comparing it with its checkpoints and checksums."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Any, NamedTuple, Self

from engine.errors import EngineError
from engine.replay import answers
from engine.replay.origin import this_platform
from engine.replay.owners import could_be_new_in_the_engine
from engine.replay.reading import Replay
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup
from engine.replay.states import Flat, differences, list_differences, within_tolerance
from engine.replay.tracker import Tracker, advance
from engine.replay.watchdog import Watchdog
from engine.resources.outside import Outside
from engine.runtime.checksum import Checksum
from engine.runtime.runner import Observer
from engine.runtime.snapshot import Snapshot


class MismatchError(EngineError):
    """The run no longer goes as it was recorded."""

    def __init__(self, message: str, tick: int) -> None:
        super().__init__(message)
        self.tick = tick
        """The first at which it is known to differ."""


class Bookmark(NamedTuple):
    """A moment of a replay that a `Player` can go back to."""

    tick: int
    snapshot: Snapshot
    expected: Flat


class Player(Observer):
    """A sealed app that is fed from a replay. Use it in a `with`, which works in its project.

    `game` stands in for the one that the replay names. With `rerecord`, the results are not
    compared but kept, for `save`.
    """

    def __init__(self, replay: Replay, game: str | None = None, *, rerecord: bool = False) -> None:
        self.replay = replay
        self.tick = 0
        """How many are done."""
        self.compared = 0
        """How many checkpoints have matched."""
        self.widest_gap = 0
        """The most ticks from one comparison to the next."""
        self.comparing = not rerecord
        header = replay.header
        self._project, name = (Path.cwd(), game) if game else header.game.find(replay.path)
        self._setup = Setup(name, header.options, header.seed, header.tick_rate, header.checked)
        self._rerecord = rerecord
        self._same_platform = header.platform == this_platform()
        self._expected: Flat
        self._matched_at = -1
        self._differs_at: int | None = None
        """The tick of a wrong checksum. The next checkpoint tells which fields differ."""

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(chdir(self._project))
            self._open_app()
            stack.callback(lambda: self.app.close())
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    @property
    def finished(self) -> bool:
        return self.app.started and self.tick >= self.replay.ticks

    def play(self) -> None:
        """Run to the end."""
        while not self.finished:
            self.step()

    def step(self) -> None:
        """Start the game, or run a tick. A difference from the recording is a `MismatchError`."""
        try:
            if self.app.started:
                self.app.step()
                self.tick += 1
                self._feed()
            else:
                self._feed()  # as in a window, where `START` sees the first frame's input
                self.app.step(0)
        except SystemExit:
            raise EngineError(
                f"the game now exits in tick {self.tick}, before the end of {self.replay.path}; "
                "record it again"
            ) from None
        if self.tick in self.replay.checkpoints:
            advance(self._expected, *self.replay.checkpoints[self.tick])
        if self.comparing and self.tick > self._matched_at:
            self._compare()
        if self.finished and (crash := self.replay.crash) and crash.alpha is not None:
            self.app.draw(None, crash.alpha)

    def bookmark(self) -> Bookmark:
        """This moment, for `go_to`."""
        return Bookmark(self.tick, self.app.snapshot(), dict(self._expected))

    def go_to(self, bookmark: Bookmark) -> None:
        self.app.restore(bookmark.snapshot)
        self.tick = self._begun = bookmark.tick
        self._expected, self._differs_at = dict(bookmark.expected), None

    def restart(self) -> None:
        """Go back to just after `START`, in a new `app`."""
        self.app.close()
        self._open_app()
        self.tick, self._differs_at = 0, None
        self.step()

    def is_as_recorded(self) -> bool:
        """False if this tick has a checksum, and the state does not give it."""
        recorded = self.replay.checksums.get(self.tick) if self._same_platform else None
        return recorded is None or recorded == self._checksum()

    def save(self, path: Path) -> None:
        """Write the same input with the results of this run."""
        self._recorder.save(path)

    def before_tick(self) -> None:
        self._begun += 1
        self._asked.clear()

    def fetch(self, name: str, source: Callable[[], Any]) -> Any:
        """The recorded answer. Where there is none, a sealed source gives None."""
        stored = self.replay.answers.get((self._begun - 1, name, self._asked[name]))
        self._asked[name] += 1
        if stored is None:
            return source()
        answer = answers.restore(*stored)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def act(self, action: Callable[[], object]) -> None:
        """Nothing is done in a replay."""

    def _open_app(self) -> None:
        with ExitStack() as stack:
            self.app = app = stack.enter_context(self._setup.sealed_app())
            self._expected = {}
            self._begun, self._asked = 0, Counter[str]()
            self._tracker = Tracker(app.world, as_in_0_1=self.replay.version == 1)
            app.world.resource(Outside).tape = self
            app.observers.append(self)
            if self._rerecord:
                self._recorder = Recorder(app, self._setup, checkpoints=True)
            self._setup.install(app)
            if self._setup.checked:
                Watchdog(app, frames_every=1, closely_from=self.replay.ticks - 1)
            self._moved = self.replay.header.game.moved(self._setup.game)
            self._checksum = Checksum(app.world)
            self._checksum.allow_for_move(*self._moved)
            stack.pop_all()

    def _feed(self) -> None:
        for change in self.replay.inputs.get(self.tick, ()):
            self.app.input.feed.apply(change)

    def _compare(self) -> None:
        at_checkpoint = self.tick in self.replay.checkpoints
        if self._differs_at is None and not self.is_as_recorded():
            self._differs_at = self.tick
        fields = self._differing_fields() if at_checkpoint else ""
        if fields or (self._differs_at is not None and (at_checkpoint or self.finished)):
            self.comparing = False
            raise self._mismatch(fields)
        summed = self._same_platform and self.tick in self.replay.checksums
        if self._differs_at is None and (at_checkpoint or summed):
            self.compared += at_checkpoint
            self.widest_gap = max(self.widest_gap, self.tick - self._matched_at)
            self._matched_at = self.tick

    def _differing_fields(self) -> str:
        self._tracker.update()
        found = differences(self._expected, self._tracker.state, self._alike)
        if self.replay.header.platform.get("engine") != this_platform()["engine"]:
            found = (each for each in found if not could_be_new_in_the_engine(each, self.app.world))
        return list_differences(found, "recorded", "now")

    def _mismatch(self, fields: str) -> MismatchError:
        first = self.tick if self._differs_at is None else self._differs_at
        since = f" (it matched at tick {self._matched_at})" if self._matched_at >= 0 else ""
        if not fields:
            details = f". No checkpoint shows it; look at that tick with `--from {first}` and F3."
        elif first < self.tick:
            details = f". At the next checkpoint, tick {self.tick}:\n{fields}"
        else:
            details = f":\n{fields}"
        return MismatchError(
            f"{self.replay.path} differs at tick {first}{since}{details}\n"
            f"{self._platforms()}If the change is meant, accept it with --update.",
            first,
        )

    def _alike(self, old: object, new: object) -> bool:
        if isinstance(old, str):
            return old.replace(*self._moved) == new
        return within_tolerance(old, new) and not self._same_platform

    def _platforms(self) -> str:
        then, now = self.replay.header.platform, this_platform()
        keys = (key for key in now if key in then and then[key] != now[key])
        other = [f"{key} {then[key]} (here {now[key]})" for key in keys]
        return f"It was recorded with {', '.join(other)}.\n" if other else ""
