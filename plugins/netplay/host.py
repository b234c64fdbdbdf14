"""The host: it seats the players, makes each frame final, and sends snapshots to those in need."""

from __future__ import annotations

import secrets
from collections import deque
from dataclasses import dataclass
from itertools import islice
from time import monotonic

from msgspec.structs import replace

from engine import App, EngineError, Snapshot, printable
from engine.tools import MAX_PLAYERS, for_player
from plugins.net import RelayClient
from plugins.netplay import messages
from plugins.netplay.compatibility import describe_match, refuse_rigid_bodies
from plugins.netplay.messages import (
    Ask,
    Bye,
    Desync,
    Dropped,
    Frame,
    Hello,
    MatchInfo,
    Ping,
    Pong,
    ProtocolError,
    Repaired,
    Roster,
    Sync,
    Update,
)
from plugins.netplay.opening import Opening
from plugins.netplay.session import NOTICE_SECONDS, Session, log, waiting_notice
from plugins.netplay.timeline import CHECKSUM_TICKS

PING_SECONDS = 0.5
SYNC_SECONDS = 0.25
"""The least time between two snapshots for one guest."""
HISTORY_TICKS = 18_000
"""Frames kept for guests who record."""
RESUME_TICKS = 600
"""A guest who returns within this many ticks gets the frames, and needs no snapshot."""
STALE_SECONDS = 2
"""A seat that holds up the match for this long may be taken, although its connection seems open."""


@dataclass
class _Guest:
    """A connection, and the requests from it that are still to be served."""

    ask: Ask | None = None
    hello: Hello | None = None
    repair_at: int | None = None
    admitted: bool = False
    banned: bool = False
    continues: bool = False
    next_sync: float = 0


@dataclass
class _Seat:
    """The place of a player other than the host."""

    secret: str = ""
    """That of the latest holder, who is preferred on returning."""
    taken: bool = False
    member: int | None = None
    next_input: int = 0
    blocking_since: float | None = None


class HostSession(Session):
    """Player 0. With `players=None` the match waits for `start`."""

    def __init__(
        self, app: App, link: RelayClient, players: int | None, delay: int, timeout: float
    ) -> None:
        self.info = describe_match(app)
        self.info.opening = Opening.of(app).start(players or 1)
        refuse_rigid_bodies(app)
        super().__init__(app, link, delay, timeout, hosting=True)
        self.player, self.expected = 0, players
        self._seats = {player: _Seat() for player in range(1, players or MAX_PLAYERS)}
        self._guests: dict[int, _Guest] = {}
        self._history: deque[Frame] = deque(maxlen=HISTORY_TICKS)
        self._unsent_frame = 0
        self._unsent_checksums: list[tuple[int, int]] = []
        self._next_ping = 0.0
        self._sent_roster: Roster | None = None
        self.timeline.begin()
        self.roster = self._make_roster()

    @property
    def notice(self) -> str:
        return self.connection_problem or waiting_notice(self.roster.waiting_for)

    def start(self) -> None:
        """Begin with the players who are here. Others can still join in the free seats."""
        if self.started:
            return
        self.started, tick = True, self.timeline.tick
        self.queue.restart(tick)
        self._unsent_frame = tick
        for player, seat in self._seats.items():
            seat.next_input = tick
            if seat.taken:
                self.timeline.add_seating(tick, for_player(player, ("join",)))

    def advance(self) -> None:
        self.now = monotonic()
        for event in self.link.receive():
            match event.kind:
                case "message":
                    self._receive(event.member, event.data)
                case "gone":
                    self._disconnect(event.member)
                case "connected" | "retrying":
                    self.connection_problem = event.reason and "Reconnecting to the relay..."
                    for member in list(self._guests):
                        self._disconnect(member)
                case "failed":
                    raise EngineError(event.reason)
        if self.expected and all(seat.taken for seat in self._seats.values()):
            self.start()
        if self.started:
            self._drop_silent_players()
            self.timeline.correct(self._settled())
            self._confirm()
            self.run_new_tick(self._settled())
            self._confirm()
        self._transmit()

    def close(self) -> None:
        self._send_update()
        self.send(RelayClient.EVERYONE, Bye())
        self.link.close()
        self.timeline.close()

    def _settled(self) -> int:
        """The first tick that lacks a guest's input."""
        waiting = (seat.next_input for seat in self._seats.values() if seat.taken)
        return min(waiting, default=self.timeline.tick + 1)

    def _confirm(self) -> None:
        for tick, frame in self.confirm(self._settled()):
            self._history.append(frame)
            if (tick + 1) % CHECKSUM_TICKS == 0:
                refuse_rigid_bodies(self.app)
                self._unsent_checksums.append((tick + 1, self.timeline.checked[tick + 1][1]))

    def _player_at(self, member: int) -> int | None:
        return next((player for player, seat in self._seats.items() if seat.member == member), None)

    def _receive(self, member: int, data: bytes) -> None:
        guest, player = self._guests.setdefault(member, _Guest()), self._player_at(member)
        if guest.banned:
            return
        try:
            match messages.decode(data):
                case Ask() as ask:
                    guest.ask = ask
                case Hello() as hello:
                    guest.hello, guest.admitted = hello, True
                    guest.continues = self._seat(member, hello)
                    self._sent_roster = None
                case Update() as update if player is not None and self.started:
                    self._take_input(player, update)
                case Desync(tick) if guest.admitted:
                    guest.repair_at = tick
                case Repaired(report) if player is not None:
                    self.report_repair(f"player {player + 1}: {report}")
                case Pong(sent_at) if player is not None and 0 <= self.now - sent_at < 3600:
                    self.pings[player] = round(1000 * (self.now - sent_at))
                case Bye():
                    self._disconnect(member)
                    if player is not None:
                        self._vacate(player)
        except ProtocolError as error:
            self._guests[member] = _Guest(banned=True)
            if player is not None:
                log.warning("player %d is dropped: %s", player + 1, printable(error))
                self._vacate(player)

    def _take_input(self, player: int, update: Update) -> None:
        seat = self._seats[player]
        if not self.in_reach(update):
            raise ProtocolError("its input is too far in the future")
        if update.first_input <= seat.next_input:  # otherwise it is from before a new seating
            self.take_update(player, update, seat.next_input)
            seat.next_input = max(seat.next_input, update.first_input + len(update.inputs))

    def _seat(self, member: int, hello: Hello) -> bool:
        """Seat a guest if there is room. Returns whether it has held that seat all along."""
        player = self._player_at(member) or (None if hello.watch else self._choose_seat(hello))
        if player is None:
            return False
        seat = self._seats[player]
        continues = seat.taken and seat.secret == hello.secret and not hello.needs_snapshot
        if self.started and not continues:
            if not seat.taken:
                seat.next_input = max(seat.next_input, self.timeline.tick)
            # Leaving first lets go of the keys that the previous holder had down.
            changes = (for_player(player, ("leave",)), for_player(player, ("join",)))
            self.timeline.add_seating(seat.next_input, *changes)
        if seat.member not in (None, member):
            self.send(seat.member, Dropped())
        if not continues:
            seat.blocking_since = None
        seat.secret, seat.taken, seat.member = hello.secret, True, member
        return continues

    def _choose_seat(self, hello: Hello) -> int | None:
        """The guest's own seat, else a free one, else one whose player has vanished."""
        seats = self._seats.items()
        own = [
            p
            for p, seat in seats
            if secrets.compare_digest(seat.secret.encode(), hello.secret.encode())
        ]
        free = [p for p, seat in seats if not seat.taken]
        vanished = [
            player
            for player, seat in seats
            if seat.taken and (seat.member is None or self._blocked_for(seat) > STALE_SECONDS)
        ]
        return next(iter((*own, *free, *vanished)), None)

    def _disconnect(self, member: int) -> None:
        self._guests.pop(member, None)
        if (player := self._player_at(member)) is not None:
            self._seats[player].member = None
            if not self.started:
                self._vacate(player)

    def _vacate(self, player: int) -> None:
        seat = self._seats[player]
        if self.started and seat.taken:
            self.timeline.add_seating(seat.next_input, for_player(player, ("leave",)))
        seat.taken, seat.member, seat.blocking_since = False, None, None
        self.time_sync.forget(player)
        self.pings[player] = 0

    def _blocked_for(self, seat: _Seat) -> float:
        return 0 if seat.blocking_since is None else self.now - seat.blocking_since

    def _drop_silent_players(self) -> None:
        for player, seat in self._seats.items():
            if not (seat.taken and self.blocked and seat.next_input <= self.timeline.confirmed):
                seat.blocking_since = None
            elif seat.blocking_since is None:
                seat.blocking_since = self.now
            elif self._blocked_for(seat) > self.timeout:
                if seat.member is not None:
                    self.send(seat.member, Dropped())
                self._vacate(player)

    def _make_roster(self) -> Roster:
        seats = self._seats.items()
        members = [(seat.member or -1) if seat.taken else None for _, seat in seats]
        admitted = sum(guest.admitted for guest in self._guests.values())
        spectators = admitted - sum(seat.member is not None for _, seat in seats)
        waiting_for = [player for player, seat in seats if self._blocked_for(seat) > NOTICE_SECONDS]
        return Roster([RelayClient.HOST, *members], spectators, waiting_for)

    def _transmit(self) -> None:
        link, self.roster = self.link, self._make_roster()
        if self.roster != self._sent_roster and link.has_room_for():
            self._sent_roster = self.roster
            self.send(RelayClient.EVERYONE, self.roster)
        if self.now >= self._next_ping and link.has_room_for():
            self._next_ping = self.now + PING_SECONDS
            self.send(RelayClient.EVERYONE, Ping(self.now, self.pings))
        for member, guest in self._guests.items():
            if self.now >= guest.next_sync:
                self._serve(member, guest)
        news = (
            self.queue.unsent < self.queue.next_tick or self._unsent_frame < self.timeline.confirmed
        )
        if self.started and news and link.has_room_for():
            self._send_update()

    def _send_update(self) -> None:
        if self.started:
            update = self.make_update()
            update.first_frame, update.frames = self._frames_from(self._unsent_frame)
            update.checksums, self._unsent_checksums = self._unsent_checksums, []
            self._unsent_frame = self.timeline.confirmed
            self.send(RelayClient.EVERYONE, update)

    def _frames_from(self, tick: int) -> tuple[int, list[Frame]]:
        """The first tick from `tick` on whose frame is still kept, and the frames from there."""
        count = min(max(self.timeline.confirmed - tick, 0), len(self._history))
        return self.timeline.confirmed - count, [*islice(reversed(self._history), count)][::-1]

    def _serve(self, member: int, guest: _Guest) -> None:
        """Answer a guest's request, when the relay's limits leave room for it."""
        needs_sync = self.started and (guest.hello is not None or guest.repair_at is not None)
        if guest.ask is not None:
            info = self.info if guest.ask.with_opening else replace(self.info, opening=Frame())
            if self._send_large(member, guest, info):
                guest.ask = None
        elif needs_sync and self._send_large(member, guest, self._make_sync(member, guest)):
            guest.hello, guest.repair_at, guest.continues = None, None, True
            self._sent_roster = None

    def _send_large(self, member: int, guest: _Guest, message: MatchInfo | Sync) -> bool:
        data = messages.encode(message)
        if len(data) > RelayClient.MAX_BYTES:
            raise EngineError(
                f"the game's state is {len(data) / 2**20:.0f} MB, and online play can send "
                f"{RelayClient.MAX_BYTES // 2**20} MB; keep less in components and resources"
            )
        sent = self.link.has_room_for(len(data))
        if sent:
            self.link.send(member, data)
        if isinstance(message, Sync) or not sent or guest.ask == Ask(with_opening=True):
            guest.next_sync = self.now + SYNC_SECONDS
        return sent

    def _make_sync(self, member: int, guest: _Guest) -> Sync:
        timeline, hello, player = self.timeline, guest.hello, self._player_at(member)
        snapshot: Snapshot | None
        tick, snapshot = timeline.base()
        if hello is None and guest.repair_at in timeline.checked:
            tick, snapshot = guest.repair_at, timeline.checked[guest.repair_at][0]
        if hello is not None and hello.frames_from is not None:
            oldest = timeline.confirmed - min(len(self._history), RESUME_TICKS)
            if guest.continues and oldest <= hello.frames_from <= timeline.confirmed:
                tick, snapshot = hello.frames_from, None
            tick = min(tick, hello.frames_from)
        next_input = 0 if player is None else self._seats[player].next_input
        data = None if snapshot is None else bytes(snapshot)
        return Sync(player, next_input, guest.continues, data, *self._frames_from(tick))
