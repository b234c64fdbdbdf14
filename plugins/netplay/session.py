"""What a host and a guest have in common: local input, pacing, and one frame's order of work."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from time import monotonic

from engine import App, EngineError, Time, printable
from engine.tools import MAX_PLAYERS
from plugins.net import RelayClient
from plugins.netplay.input_queue import InputQueue
from plugins.netplay.messages import Frame, Message, Roster, Update, encode
from plugins.netplay.time_sync import TimeSync
from plugins.netplay.timeline import Timeline

log = logging.getLogger("plugins.netplay")

MAX_DELAY = 10
PREDICTION_SECONDS = 0.5
"""How far a peer may run ahead of the confirmed ticks."""
NOTICE_SECONDS = 0.3
"""How long a peer waits for another before it says so."""
_LOGGED_REPAIRS = 5


class Session(ABC):
    """One machine's part in a match."""

    def __init__(
        self, app: App, link: RelayClient, delay: int, timeout: float, *, hosting: bool
    ) -> None:
        self.app, self.link, self.delay, self.timeout = app, link, delay, timeout
        self.timeline = Timeline(app, answering=hosting)
        self.queue = InputQueue(app.input)
        self.time_sync = TimeSync()
        self.roster = Roster([], 0, [])
        self.player: int | None = None
        self.started = False
        self.limit: int | None = None
        """The tick at which to stop, if any."""
        self.paced = False
        """Whether the caller follows `time_sync.speed`. If not, some ticks are skipped."""
        self.pings = [0] * MAX_PLAYERS
        """Each player's round trip to the host, in milliseconds."""
        self.repairs: deque[str] = deque(maxlen=100)
        self.on_frame: Callable[[int, Frame], None] = lambda tick, frame: None
        """Called with each confirmed frame."""
        self.after_advance: Callable[[], None] = lambda: None
        self.connection_problem = ""
        self.now = monotonic()
        self._credit = 1.0

    @property
    def window(self) -> int:
        """How many ticks this peer may run beyond the confirmed ones."""
        return min(max(round(PREDICTION_SECONDS / self.app.world.resource(Time).dt), 8), 240)

    @property
    def finished(self) -> bool:
        """Whether the game has quit or reached `limit`, in a confirmed tick."""
        at_limit = self.limit is not None and self.timeline.confirmed >= self.limit
        return self.started and (self.timeline.quit or at_limit)

    @property
    def blocked(self) -> bool:
        """Whether this peer can run no further until more ticks are confirmed."""
        timeline = self.timeline
        at_limit = self.limit is not None and timeline.confirmed < self.limit <= timeline.tick
        return at_limit or timeline.tick - timeline.confirmed >= self.window

    @property
    @abstractmethod
    def notice(self) -> str:
        """A sentence for the screen, if anything is holding the match up."""

    @abstractmethod
    def advance(self) -> None:
        """Do one frame's work."""

    @abstractmethod
    def close(self) -> None:
        """Say goodbye and disconnect."""

    def send(self, member: int, message: Message) -> None:
        self.link.send(member, encode(message))

    def run_new_tick(self, settled: int) -> None:
        """Schedule the local input and run the next tick, unless this peer is too far ahead."""
        timeline = self.timeline
        if self.player is None or self.blocked or self.finished or timeline.tick == self.limit:
            return
        if not self.paced:
            self._credit = min(self._credit + self.time_sync.speed, 2)
            if self._credit < 1:
                return
            self._credit -= 1
        self.schedule_input(self.player)
        timeline.step(settled)

    def schedule_input(self, player: int) -> None:
        tick = self.timeline.tick + self.delay
        if changes := self.queue.schedule(tick):
            self.timeline.add_input(player, tick, changes)

    def confirm(self, own_until: int = 0) -> list[tuple[int, Frame]]:
        frames = self.timeline.confirm(own_until)
        for tick, frame in frames:
            self.on_frame(tick, frame)
        self.queue.forget_before(self.timeline.confirmed)
        return frames

    def make_update(self) -> Update:
        return Update(self.timeline.tick, self.time_sync.heard, *self.queue.take_unsent())

    def take_update(self, player: int, update: Update, first_new: int) -> None:
        """Note another player's input from the tick `first_new` on, and how far they have come."""
        for tick, changes in enumerate(update.inputs, update.first_input):
            if tick >= first_new:
                self.timeline.add_input(player, tick, changes)
        if self.player is not None:
            heard = update.heard[self.player]
            self.time_sync.observe(player, self.timeline.tick, update.tick, heard)

    def in_reach(self, update: Update) -> bool:
        """Whether an honest peer could have come as far as this input."""
        horizon = max(self.timeline.tick, self.timeline.final_until) + 2 * (self.window + MAX_DELAY)
        return update.first_input + len(update.inputs) <= horizon

    def report_repair(self, report: str) -> None:
        self.repairs.append(printable(report))
        if len(self.repairs) <= _LOGGED_REPAIRS:
            log.warning("%s", self.repairs[-1])


def check_settings(delay: int, timeout: float) -> None:
    """Refuse an input delay or a timeout that is out of range."""
    if not isinstance(delay, int) or not 0 <= delay <= MAX_DELAY:
        raise EngineError(f"the input delay is {delay!r}; give 0 to {MAX_DELAY} ticks")
    if not timeout > 0:
        raise EngineError(f"the timeout is {timeout!r}; give seconds, above 0")


def waiting_notice(players: list[int]) -> str:
    """Players are shown counting from 1."""
    numbers = " and ".join(str(player + 1) for player in players)
    return f"Waiting for player{'s' * (len(players) > 1)} {numbers}..." if players else ""
