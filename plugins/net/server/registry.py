"""The registry of open rooms, and the handling of each client message."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Any

from plugins.net.protocol import (
    CHAT,
    CHAT_BURST,
    CHAT_RATE,
    MAX_CHAT,
    MAX_NAME,
    WATCH,
    CloseReason,
    plain_text,
)
from plugins.net.referee import Refusal
from plugins.net.server.limits import Limits, TokenBucket
from plugins.net.server.messages import Chat, Envelope, Join, read_as, read_join, read_object
from plugins.net.server.outbox import Client, Outbox
from plugins.net.server.room import Room
from plugins.net.server.store import Store

log = logging.getLogger(__name__)


@dataclass(slots=True)
class OpenRoom:
    """A room in memory, with its connected clients."""

    room: Room
    clients: list[Client] = field(default_factory=list)
    active_at: float = 0
    timer: asyncio.TimerHandle | None = None
    names: dict[str, str] = field(default_factory=dict)
    chat_limits: dict[str, TokenBucket] = field(default_factory=dict)
    """By side, so that a new connection does not bring a new allowance."""
    swaps_announced: int = 0


class RoomRegistry:
    """Holds a room from its first client's arrival until its last one's departure."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self.open_rooms: dict[str, OpenRoom] = {}
        self.outbox = Outbox(store, limits.backlog_bytes, on_loss=self._forget_unsaved)

    def receive(self, client: Client, data: str | bytes) -> None:
        """Act on one message. Whatever is wrong with it, the answer is an `error`."""
        quote: dict[str, int] = {}
        try:
            message = read_object(data)
            envelope = read_as(Envelope, message)
            if envelope.id is not None:
                quote = {"id": envelope.id}
            if envelope.type == "join":
                self._join(client, read_join(message))
            elif client.side is None:
                raise Refusal("not_joined", "send a join first")
            elif envelope.type == CHAT:
                self._chat(client, client.side, read_as(Chat, message))
            else:
                self._judge(client, envelope, message)
            if quote:
                self.outbox.send([client], {"type": "ack", **quote})
        except Refusal as refusal:
            self.refuse(client, refusal.code, str(refusal), **quote)
        except Exception:
            log.exception("fault in room %s", client.room_name)
            self.refuse(client, "server_fault", "the server failed; its log says why", **quote)

    def refuse(self, client: Client, code: str, message: str, **quote: int) -> None:
        """Send an `error`."""
        self.outbox.send([client], {"type": "error", "code": code, "message": message, **quote})

    def leave(self, client: Client) -> None:
        """Note that a connection has ended. Its seat stays taken."""
        opened = self.open_rooms.get(client.room_name)
        if opened is None or client not in opened.clients:
            return
        opened.clients.remove(client)
        if not opened.clients:
            self._clear(opened)
        elif client.side != WATCH:
            self.outbox.send(opened.clients, _seats(opened))

    def close_quiet_rooms(self) -> None:
        """Dismiss the clients of each room in which nothing has happened for too long."""
        now = self._store.now()
        for opened in list(self.open_rooms.values()):
            quiet = now - opened.active_at
            if opened.room.referee.finished and quiet > self._limits.finished_seconds:
                self._close(
                    opened, CloseReason.FINISHED, "the game is over and its room has closed"
                )
            elif quiet > self._limits.idle_seconds:
                self._close(opened, CloseReason.IDLE, "the room was idle")

    def _join(self, client: Client, join: Join) -> None:
        if client.side is not None:
            raise Refusal("already_joined", f"this connection has joined as {client.side}")
        opened = self.open_rooms.get(client.room_name) or OpenRoom(
            self._open(client.room_name, join)
        )
        room, now = opened.room, self._store.now()
        join.side = room.side_of(join)
        same_side = [other for other in opened.clients if other.side == join.side]
        if join.side == WATCH and len(same_side) >= self._limits.spectators:
            raise Refusal("full", f"a room takes {self._limits.spectators} spectators; try later")
        token = room.seat(join)
        if token is not None or not opened.clients:
            self.outbox.save(room)
        if token is not None:
            for other in same_side:
                opened.clients.remove(other)
                self.outbox.dismiss(other, CloseReason.REPLACED, "the seat is now played elsewhere")
        self.open_rooms[room.name] = opened
        swaps = room.swaps
        self._pass_time(opened, now)
        client.side = join.side if room.swaps == swaps else room.next_side(join.side)
        opened.active_at = now
        opened.clients.append(client)
        joined: dict[str, Any] = {"type": "joined", "side": client.side, "token": token}
        if isinstance(join.name, str):
            joined["chat"] = True
            if token is not None:
                opened.names[client.side] = plain_text(join.name)[:MAX_NAME].strip()
        self.outbox.send([client], joined)
        self.outbox.send([client], room.state(now))
        self.outbox.send([client] if token is None else opened.clients, _seats(opened))
        self._set_timer(opened, now)

    def _open(self, name: str, join: Join) -> Room:
        if len(self.open_rooms) >= self._limits.rooms:
            raise Refusal("full", f"the server has its {self._limits.rooms} rooms open; try later")
        if room := self.outbox.unsaved.get(name) or self._store.load(name):
            room.swaps = 0
            return room
        if self._store.count() + len(self.outbox.unsaved) >= self._limits.stored_rooms:
            raise Refusal("full", "the server has no space for a new room; try another server")
        return Room(name, self._store.rules.start(join.settings))

    def _judge(self, client: Client, envelope: Envelope, message: dict[str, Any]) -> None:
        opened, now = self.open_rooms[client.room_name], self._store.now()
        self._pass_time(opened, now)  # a late move must find the game over, even before the timer
        assert client.side is not None
        if opened.room.judge(client.side, envelope, message, now):
            self._announce(opened, now)
        else:
            self.outbox.send([client], opened.room.state(now))

    def _chat(self, client: Client, side: str, chat: Chat) -> None:
        if side == WATCH:
            raise Refusal("spectator", "spectators only watch; join with a side to chat")
        if len(chat.text) > MAX_CHAT:
            raise Refusal("too_long", f"a line of chat has {MAX_CHAT} characters at most")
        if not (text := plain_text(chat.text)[:MAX_CHAT]):
            raise Refusal("malformed", "a line of chat needs some text")
        opened, now = self.open_rooms[client.room_name], asyncio.get_running_loop().time()
        bucket = opened.chat_limits.setdefault(side, TokenBucket(CHAT_BURST, CHAT_RATE, now))
        if not bucket.spend(now):
            raise Refusal("too_fast", "you are chatting too fast; wait a moment")
        said = {"type": CHAT, "side": side, "name": opened.names.get(side, ""), "text": text}
        self.outbox.send(opened.clients, said)

    def _swap_seats(self, opened: OpenRoom) -> None:
        room = opened.room
        opened.swaps_announced = room.swaps
        opened.names = {room.next_side(side): name for side, name in opened.names.items()}
        for client in opened.clients:
            if client.side is not None and client.side != WATCH:
                client.side = room.next_side(client.side)
                self.outbox.send([client], {"type": "reseated", "side": client.side})
        self.outbox.send(opened.clients, _seats(opened))

    def _pass_time(self, opened: OpenRoom, now: float) -> None:
        if opened.room.pass_time(now):
            self._announce(opened, now)

    def _announce(self, opened: OpenRoom, now: float) -> None:
        opened.active_at = now
        self.outbox.save(opened.room)
        if opened.swaps_announced != opened.room.swaps:
            self._swap_seats(opened)
        self.outbox.send(opened.clients, opened.room.state(now))
        self._set_timer(opened, now)

    def _set_timer(self, opened: OpenRoom, now: float) -> None:
        """Make sure that a timer fires by the deadline. One that fires early sets the next."""
        if (deadline := opened.room.referee.deadline) is None:
            return
        loop = asyncio.get_running_loop()
        when = loop.time() + max(deadline - now, 0.01)
        if opened.timer is not None:
            if opened.timer.when() <= when:
                return
            opened.timer.cancel()
        opened.timer = loop.call_at(when, self._on_timer, opened)

    def _on_timer(self, opened: OpenRoom) -> None:
        opened.timer, now = None, self._store.now()
        self._pass_time(opened, now)
        self._set_timer(opened, now)

    def _forget_unsaved(self, name: str) -> None:
        """Drop a change that could not be stored: those who rejoin find the stored game."""
        if opened := self.open_rooms.get(name):
            self._close(opened, CloseReason.TRY_AGAIN, "the server could not store the game")

    def _close(self, opened: OpenRoom, code: CloseReason, reason: str) -> None:
        for client in opened.clients:
            self.outbox.dismiss(client, code, reason)
        self._clear(opened)

    def _clear(self, opened: OpenRoom) -> None:
        if opened.timer is not None:
            opened.timer.cancel()
        del self.open_rooms[opened.room.name]


def _seats(opened: OpenRoom) -> dict[str, Any]:
    present = {client.side for client in opened.clients}
    seats = {
        side: "present" if side in present else "away" if side in opened.room.seats else "free"
        for side in opened.room.referee.sides
    }
    names = {side: name for side, name in opened.names.items() if name}
    return {"type": "seats", "seats": seats, **({"names": names} if names else {})}
