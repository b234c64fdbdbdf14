"""A guest: a player or spectator who follows the host's frames and snapshots."""

from __future__ import annotations

import secrets
from time import monotonic

from engine import App, EngineError, Outside
from engine.tools import MAX_PLAYERS, for_player
from plugins.net import RelayClient
from plugins.netplay import messages
from plugins.netplay.compatibility import check_match
from plugins.netplay.messages import (
    Ask,
    Bye,
    Desync,
    Dropped,
    Hello,
    MatchInfo,
    Message,
    Ping,
    Pong,
    ProtocolError,
    Repaired,
    Roster,
    Sync,
    Update,
)
from plugins.netplay.session import NOTICE_SECONDS, Session, waiting_notice
from plugins.netplay.shared_state import restore

CATCH_UP_TICKS = 20
"""The most ticks in one frame for a guest who is behind the confirmed ones."""
SPECTATOR_LAG = 6
"""Ticks that a spectator keeps in hand, against jitter."""
ALONE_NOTICE_SECONDS = 5


class GuestSession(Session):
    """If the host is lost, a player goes on alone, and comes back if the host does."""

    def __init__(
        self, app: App, link: RelayClient, delay: int, timeout: float, *, watch: bool
    ) -> None:
        super().__init__(app, link, delay, timeout, hosting=False)
        self.wants_every_frame = False
        """Whether to ask for the frames from before joining too, for a recording."""
        self._watch, self._secret = watch, secrets.token_urlsafe(16)
        self._member = -1
        self._match: str | None = None
        self._synced = False
        """Whether the host has answered our latest `Hello`, so that its frames follow on."""
        self._host_left = False
        self._alone_since: float | None = None
        self._silent_since: float | None = None
        self._host_checksums: dict[int, int] = {}
        self._desync: int | None = None
        self._inputs_until: dict[int, int] = {}
        self._reason = f"there is no answer from {link.url}"

    @property
    def finished(self) -> bool:
        caught_up = self.timeline.confirmed == self.timeline.final_until
        return super().finished or (self._host_left and self.player is None and caught_up)

    @property
    def notice(self) -> str:
        if self._alone_since is not None:
            recent = self.now - self._alone_since < ALONE_NOTICE_SECONDS and not self.finished
            return "The host has left. You are playing alone." if recent else ""
        if self.started and self._silence() > NOTICE_SECONDS + 0.5:
            return self.connection_problem or waiting_notice([0])
        return self.connection_problem or waiting_notice(self.roster.waiting_for)

    def advance(self) -> None:
        self.now = monotonic()
        if self._silent_since is None:
            self._silent_since = self.now
        for event in self.link.receive():
            match event.kind:
                case "message" if event.member == RelayClient.HOST:
                    self._silent_since = None
                    self._from_host(messages.decode(event.data))
                case "message":
                    self._from_guest(event.member, event.data)
                case "connected" | "arrived":
                    self._member = event.member or self._member
                    self._synced, self.connection_problem = False, ""
                    self.send(RelayClient.HOST, Ask())
                case "retrying":
                    self._synced, self._reason = False, event.reason
                    self.connection_problem = "Reconnecting..." if self._match else ""
                case "failed" if not self.started:
                    raise EngineError(event.reason)
        self._notice_lost_host()
        if self.started:
            self._play()

    def close(self) -> None:
        self._send_input(always=True)
        self.send(RelayClient.HOST, Bye())
        self.link.close()
        self.timeline.close()

    def _silence(self) -> float:
        return 0 if self._silent_since is None else self.now - self._silent_since

    def _settled(self) -> int:
        """The first tick that lacks another player's input."""
        others = [until for player, until in self._inputs_until.items() if player != self.player]
        return max(self.timeline.final_until, min(others, default=0))

    def _play(self) -> None:
        timeline, alone = self.timeline, self._alone_since is not None
        timeline.correct(self._settled())
        self.confirm(timeline.tick if alone else 0)
        self._run_final_ticks()
        if self.player is None:
            self.queue.discard()
        else:
            self.run_new_tick(self._settled())
        self.confirm(timeline.tick if alone else 0)
        self._send_input()
        self._compare_checksums()

    def _run_final_ticks(self) -> None:
        """Spectators run only final frames. A player is behind them just after joining."""
        timeline = self.timeline
        end = min(timeline.final_until, self.limit if self.limit is not None else 2**62)
        behind = end - timeline.tick
        extra = behind - 1 - (SPECTATOR_LAG if self.player is None else 0)
        for _ in range(min(extra, CATCH_UP_TICKS)):
            timeline.step(end, silent=True)
        if behind > 0 and self.player is None:
            timeline.step(end)

    def _send_input(self, *, always: bool = False) -> None:
        due = self._synced and self.player is not None and self.queue.unsent < self.queue.next_tick
        if due and (always or self.link.has_room_for()):
            self.send(RelayClient.EVERYONE, self.make_update())

    def _compare_checksums(self) -> None:
        for tick in [each for each in self._host_checksums if each <= self.timeline.confirmed]:
            expected, own = self._host_checksums.pop(tick), self.timeline.checked.get(tick)
            if own and own[1] != expected and self._desync is None and self._synced:
                self._desync = tick
                self.send(RelayClient.HOST, Desync(tick))

    def _notice_lost_host(self) -> None:
        if self._alone_since is not None or not (self._host_left or self._silence() > self.timeout):
            return
        if not self.started:
            raise EngineError("the host has left" if self._match else self._reason)
        if self.player is None:
            self._host_left = True
            return
        self._alone_since, self._synced, self.timeline.answering = self.now, False, True
        others = [player for player in range(MAX_PLAYERS) if player != self.player]
        tick = max(self.timeline.tick, self.timeline.final_until)
        self.timeline.add_seating(tick, *(for_player(player, ("leave",)) for player in others))
        self._forget_players(others)
        self.send(RelayClient.HOST, Ask())  # if the connection has only stalled, this arrives later

    def _forget_players(self, players: list[int]) -> None:
        for player in players:
            self.time_sync.forget(player)
            self._inputs_until.pop(player, None)

    def _from_host(self, message: Message) -> None:
        match message:
            case MatchInfo():
                self._say_hello(message)
            case Dropped():
                self._synced = False
                self.send(RelayClient.HOST, Ask())
            case Roster(seats):
                self.roster = message
                self._forget_players([player for player, at in enumerate(seats) if at is None])
                if not self.started and self._member in seats:
                    self.player = seats.index(self._member)
            case Sync():
                self._sync(message)
            case Update() if self._synced:
                self.timeline.add_frames(message.first_frame, message.frames)
                self._host_checksums.update(message.checksums[-8:])
                self._predict(0, message)
            case Ping(sent_at, milliseconds):
                self.pings = milliseconds
                if self.player is not None and self.link.has_room_for():
                    self.send(RelayClient.HOST, Pong(sent_at))
            case Bye():
                self._host_left = True

    def _from_guest(self, member: int, data: bytes) -> None:
        """Another player's input improves the prediction. Only the host's frames make it final."""
        if self._synced and member in self.roster.seats and self.player is not None:
            try:
                message = messages.decode(data)
            except ProtocolError:
                return  # the host drops that player
            if isinstance(message, Update):
                self._predict(self.roster.seats.index(member), message)

    def _predict(self, player: int, update: Update) -> None:
        if player != self.player and self.in_reach(update):
            self.take_update(player, update, self.timeline.final_until)
            self._inputs_until[player] = update.first_input + len(update.inputs)

    def _say_hello(self, info: MatchInfo) -> None:
        if self._match is None:
            check_match(self.app, info)
            self._match = info.match
        if info.match != self._match:  # somebody has begun another at the same address
            self._host_left = True
            return
        resuming = self.started and self._alone_since is None
        frames_from = self.timeline.final_until if resuming else None
        if not self.started and self.wants_every_frame:
            frames_from = 0
        self.send(RelayClient.HOST, Hello(self._secret, self._watch, frames_from, not resuming))

    def _sync(self, sync: Sync) -> None:
        timeline = self.timeline
        continues = sync.continues and self.started and self._alone_since is None
        present = timeline.tick
        if self._match is None or (sync.snapshot is None and not continues):
            raise ProtocolError("the host sent no snapshot to start from")
        if sync.snapshot is not None and continues and self._synced:
            self._repair(sync.snapshot, sync.first_frame)
        elif sync.snapshot is not None:
            self._start_from(sync.snapshot, sync)
            continues = False
        timeline.add_frames(sync.first_frame, sync.frames)
        if continues:
            if not self._synced:
                self.queue.unsent = sync.next_input  # what was lost with the connection goes again
            timeline.catch_up(present, self._settled())
        else:
            self.queue.restart(sync.next_input)
        self.player, self.app.input.local.player = sync.player, sync.player or 0
        self.started = self._synced = True
        self._alone_since = self._desync = None
        self._host_left = False

    def _start_from(self, snapshot: bytes, sync: Sync) -> None:
        timeline = self.timeline
        self.app.world.resource(Outside).guest = True
        if self._alone_since is not None:
            self.on_frame = lambda tick, frame: None  # a recording cannot go back to the match
        # Frames that had arrived but not run are not in the new ones, and a recording needs them.
        for tick, frame in timeline.unconfirmed_frames() if self.started else ():
            self.on_frame(tick, frame)
        restore(self.app, snapshot)
        timeline.answering = False
        timeline.begin()
        self._host_checksums.clear()
        self._forget_players([*range(MAX_PLAYERS)])
        for tick, frame in enumerate(sync.frames, sync.first_frame):
            if tick < timeline.tick:
                self.on_frame(tick, frame)

    def _repair(self, snapshot: bytes, tick: int) -> None:
        found = self.timeline.repair(snapshot, tick)
        report = f"the state differed from the host's at tick {self._desync}, and was put right"
        report = f"{report}: {found}" if found else report
        self.report_repair(report)
        self.send(RelayClient.HOST, Repaired(report[:500]))
