"""The rooms that have somebody in them, and the answer to each message."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Any

from plugins.net.protocol import WATCH, Goodbye
from plugins.net.referee import Refusal
from plugins.net.server.limits import Limits
from plugins.net.server.messages import Envelope, Join, read_as, read_join, read_object
from plugins.net.server.outbox import Guest, Outbox
from plugins.net.server.room import Room
from plugins.net.server.store import Store

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Table:
    """A room in memory, with the people at it."""

    room: Room
    guests: list[Guest] = field(default_factory=list)
    active_at: float = 0
    alarm: asyncio.TimerHandle | None = None


class Hall:
    """Holds a room from its first guest's arrival until its last one's departure."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self.tables: dict[str, Table] = {}
        self.outbox = Outbox(store, limits.backlog_bytes, on_loss=self._forget_unsaved)

    def receive(self, guest: Guest, data: str | bytes) -> None:
        """Act on one message. Whatever is wrong with it, the answer is an `error`."""
        quote: dict[str, int] = {}
        try:
            message = read_object(data)
            envelope = read_as(Envelope, message)
            if envelope.id is not None:
                quote = {"id": envelope.id}
            if envelope.type == "join":
                self._join(guest, read_join(message))
            else:
                self._judge(guest, envelope, message)
            if quote:
                self.outbox.send([guest], {"type": "ack", **quote})
        except Refusal as refusal:
            self.refuse(guest, refusal.code, str(refusal), **quote)
        except Exception:
            log.exception("fault in room %s", guest.room_name)
            self.refuse(guest, "server_fault", "the server failed; its log says why", **quote)

    def refuse(self, guest: Guest, code: str, message: str, **quote: int) -> None:
        """Send an `error`."""
        self.outbox.send([guest], {"type": "error", "code": code, "message": message, **quote})

    def leave(self, guest: Guest) -> None:
        """Note that a connection has ended. Its seat stays taken."""
        table = self.tables.get(guest.room_name)
        if table is None or guest not in table.guests:
            return
        table.guests.remove(guest)
        if not table.guests:
            self._clear(table)
        elif guest.side != WATCH:
            self.outbox.send(table.guests, _seats(table))

    def close_quiet_rooms(self) -> None:
        """Dismiss the guests of each room in which nothing has happened for too long."""
        now = self._store.now()
        for table in list(self.tables.values()):
            quiet = now - table.active_at
            if table.room.referee.finished and quiet > self._limits.finished_seconds:
                self._close(table, Goodbye.FINISHED, "the game is over and its room has closed")
            elif quiet > self._limits.idle_seconds:
                self._close(table, Goodbye.IDLE, "the room was idle")

    def _join(self, guest: Guest, join: Join) -> None:
        if guest.side is not None:
            raise Refusal("already_joined", f"this connection has joined as {guest.side}")
        table = self.tables.get(guest.room_name) or Table(self._open(guest.room_name, join))
        room, now = table.room, self._store.now()
        rivals = [other for other in table.guests if other.side == join.side]
        if join.side == WATCH and len(rivals) >= self._limits.spectators:
            raise Refusal("full", f"a room takes {self._limits.spectators} spectators; try later")
        token = room.seat(join)
        if token is not None or not table.guests:
            self.outbox.save(room)
        if token is not None:
            for rival in rivals:
                table.guests.remove(rival)
                self.outbox.dismiss(rival, Goodbye.REPLACED, "the seat is now played elsewhere")
        self.tables[room.name] = table
        self._pass_time(table, now)
        guest.side, table.active_at = join.side, now
        table.guests.append(guest)
        self.outbox.send([guest], {"type": "joined", "side": join.side, "token": token})
        self.outbox.send([guest], room.state(now))
        self.outbox.send([guest] if token is None else table.guests, _seats(table))
        self._set_alarm(table, now)

    def _open(self, name: str, join: Join) -> Room:
        if len(self.tables) >= self._limits.rooms:
            raise Refusal("full", f"the server has its {self._limits.rooms} rooms open; try later")
        if room := self.outbox.unsaved.get(name) or self._store.load(name):
            return room
        if self._store.count() + len(self.outbox.unsaved) >= self._limits.stored_rooms:
            raise Refusal("full", "the server has no space for a new room; try another server")
        return Room(name, self._store.rules.start(join.settings))

    def _judge(self, guest: Guest, envelope: Envelope, message: dict[str, Any]) -> None:
        if guest.side is None:
            raise Refusal("not_joined", "send a join first")
        table, now = self.tables[guest.room_name], self._store.now()
        self._pass_time(table, now)  # a late move must find the game over, even before the alarm
        if table.room.judge(guest.side, envelope, message, now):
            self._announce(table, now)
        else:
            self.outbox.send([guest], table.room.state(now))

    def _pass_time(self, table: Table, now: float) -> None:
        if table.room.pass_time(now):
            self._announce(table, now)

    def _announce(self, table: Table, now: float) -> None:
        table.active_at = now
        self.outbox.save(table.room)
        self.outbox.send(table.guests, table.room.state(now))
        self._set_alarm(table, now)

    def _set_alarm(self, table: Table, now: float) -> None:
        """See that an alarm rings by the deadline. One that is early just sets the next."""
        if (deadline := table.room.referee.deadline) is None:
            return
        loop = asyncio.get_running_loop()
        when = loop.time() + max(deadline - now, 0.01)
        if table.alarm is not None:
            if table.alarm.when() <= when:
                return
            table.alarm.cancel()
        table.alarm = loop.call_at(when, self._ring, table)

    def _ring(self, table: Table) -> None:
        table.alarm, now = None, self._store.now()
        self._pass_time(table, now)
        self._set_alarm(table, now)

    def _forget_unsaved(self, name: str) -> None:
        """Drop a change that could not be stored: those who rejoin find the stored game."""
        if table := self.tables.get(name):
            self._close(table, Goodbye.TRY_AGAIN, "the server could not store the game")

    def _close(self, table: Table, code: Goodbye, reason: str) -> None:
        for guest in table.guests:
            self.outbox.dismiss(guest, code, reason)
        self._clear(table)

    def _clear(self, table: Table) -> None:
        if table.alarm is not None:
            table.alarm.cancel()
        del self.tables[table.room.name]


def _seats(table: Table) -> dict[str, Any]:
    present = {guest.side for guest in table.guests}
    seats = {
        side: "present" if side in present else "away" if side in table.room.seats else "free"
        for side in table.room.referee.sides
    }
    return {"type": "seats", "seats": seats}
