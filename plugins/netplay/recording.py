"""`--record`: an ordinary replay, made by a second app that runs only the confirmed frames."""

from collections import deque
from pathlib import Path

from engine import EngineError, Outside, Time
from engine.tools import Recorder, Setup
from plugins.netplay.messages import Frame, MatchInfo
from plugins.netplay.opening import Playback
from plugins.netplay.session import log

TICKS_PER_FRAME = 20
"""The most to record in one frame, so that a late joiner's backlog does not hold up the match."""


class Recording:
    """Follows a match from its first tick."""

    def __init__(self, game: str, info: MatchInfo, path: Path) -> None:
        if info.seed is None:
            raise EngineError(
                "only a match hosted by `engine play` can be recorded; leave out --record"
            )
        setup = Setup(game, info.options, info.seed, info.tick_rate)
        self._app, self._path = setup.sealed_app(), path
        self._app.world.resource(Outside).tape = self._answers = Playback(info.opening.answers)
        self._recorder = Recorder(self._app, setup, path)
        setup.install(self._app)
        self._run(info.opening, ticks=0)
        self._pending: deque[Frame] = deque()
        self._next_tick: int | None = self._app.world.resource(Time).tick

    def add(self, tick: int, frame: Frame) -> None:
        """Take a confirmed frame. One that it has had already is passed over."""
        if tick == self._next_tick:
            self._pending.append(frame)
            self._next_tick = tick + 1
        elif self._next_tick is not None and tick > self._next_tick:
            log.warning(
                "%s ends at tick %d: the host no longer has that tick", self._path, self._next_tick
            )
            self._next_tick = None

    def work(self, limit: int = TICKS_PER_FRAME) -> None:
        """Record some of the frames that are waiting."""
        for _ in range(min(limit, len(self._pending))):
            frame = self._pending.popleft()
            self._answers.load(frame.answers)
            self._run(frame, ticks=1)

    def close(self) -> None:
        """Record the rest, and end the file."""
        with self._app:
            try:
                self.work(len(self._pending))
            finally:
                self._recorder.close()

    def _run(self, frame: Frame, ticks: int) -> None:
        for change in frame.changes:
            self._app.input.feed.apply(change)
        self._app.step(ticks)
