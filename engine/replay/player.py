"""Running a replay again, and holding it to its checkpoints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Any, Self

from engine.errors import EngineError
from engine.replay import answers
from engine.replay.origin import this_platform
from engine.replay.owners import could_be_new_in_the_engine
from engine.replay.reading import Replay
from engine.replay.recorder import Recorder
from engine.replay.setup import Setup
from engine.replay.states import Flat, differences, list_differences, within_tolerance
from engine.replay.tracker import Tracker, advance
from engine.resources.outside import Outside
from engine.runtime.runner import Observer


class MismatchError(EngineError):
    """The run no longer goes as it was recorded."""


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
        self.comparing = not rerecord
        header = replay.header
        self._project, name = (Path.cwd(), game) if game else header.game.find(replay.path)
        self._setup = Setup(name, header.options, header.seed, header.tick_rate, header.checked)
        self._rerecord = rerecord
        self._expected: Flat = {}
        self._begun, self._asked = 0, Counter[str]()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(chdir(self._project))
            self.app = app = stack.enter_context(self._setup.sealed_app())
            self._tracker = Tracker(app.world)
            app.world.resource(Outside).tape = self
            app.observers.append(self)
            if self._rerecord:
                self._recorder = Recorder(app, self._setup, checkpoints=True)
            self._setup.install(app)
            if self._setup.checked:
                from engine.check.watchdog import Watchdog

                Watchdog(app, frames_every=1, closely_from=self.replay.ticks - 1)
            self._moved = self.replay.header.game.moved(self._setup.game)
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
        """Start the game, or run a tick. A checkpoint that differs is a `MismatchError`."""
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
        if self.comparing and self.tick in self.replay.checkpoints:
            self._compare()
        if self.finished and (crash := self.replay.crash) and crash.alpha is not None:
            self.app.draw(None, crash.alpha)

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

    def _feed(self) -> None:
        for change in self.replay.inputs.get(self.tick, ()):
            self.app.input.feed.apply(change)

    def _compare(self) -> None:
        advance(self._expected, *self.replay.checkpoints[self.tick])
        self._tracker.update()
        found = differences(self._expected, self._tracker.state, self._alike)
        if self.replay.header.platform.get("engine") != this_platform()["engine"]:
            found = (each for each in found if not could_be_new_in_the_engine(each, self.app.world))
        if fields := list_differences(found, "recorded", "now"):
            self.comparing = False
            raise MismatchError(
                f"{self.replay.path} differs at tick {self.tick}{self._since()}:\n{fields}\n"
                f"{self._platforms()}If the change is meant, accept it with --update."
            )
        self.compared += 1

    def _alike(self, old: object, new: object) -> bool:
        if isinstance(old, str):
            return old.replace(*self._moved) == new
        return within_tolerance(old, new) and self.replay.header.platform != this_platform()

    def _since(self) -> str:
        earlier = [tick for tick in self.replay.checkpoints if tick < self.tick]
        return f" (it matched at tick {max(earlier)})" if earlier else ""

    def _platforms(self) -> str:
        then, now = self.replay.header.platform, this_platform()
        keys = (key for key in now if key in then and then[key] != now[key])
        other = [f"{key} {then[key]} (here {now[key]})" for key in keys]
        return f"It was recorded with {', '.join(other)}.\n" if other else ""
