"""Outgoing messages, held back until the changes that they report are on disk."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from websockets.asyncio.server import ServerConnection

from plugins.net.protocol import CloseReason
from plugins.net.server.room import Room
from plugins.net.server.sockets import write
from plugins.net.server.store import Store

log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class Client:
    """One connection. It has a side once it has joined."""

    socket: ServerConnection
    room_name: str
    side: str | None = None
    dismissed: bool = False


class Outbox:
    """Commits once for each turn of the event loop, so that busy rooms share one disk flush."""

    def __init__(self, store: Store, backlog_bytes: int, on_loss: Callable[[str], None]) -> None:
        self._store = store
        self._backlog_bytes = backlog_bytes
        self._on_loss = on_loss
        self._messages: list[tuple[Client, bytes]] = []
        self._due = False
        self._closing: set[asyncio.Task[None]] = set()
        self.unsaved: dict[str, Room] = {}

    def save(self, room: Room) -> None:
        """Store the room before anything more is sent."""
        self.unsaved[room.name] = room
        self._flush_soon()

    def send(self, clients: Iterable[Client], message: dict[str, Any]) -> None:
        """Queue a message, which is encoded once for all of its readers."""
        data = msgspec.json.encode(message)
        self._messages += [(client, data) for client in clients]
        self._flush_soon()

    def dismiss(self, client: Client, code: CloseReason, reason: str) -> None:
        """Stop listening to a client, and close its connection after what is queued for it."""
        if not client.dismissed:
            client.dismissed = True
            # Tasks start in order, so this one starts after any flush that is due.
            closing = asyncio.create_task(client.socket.close(code, reason))
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)

    def _flush_soon(self) -> None:
        """Commit and send once the messages already received have been judged."""
        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self) -> None:
        rooms, messages = self.unsaved, self._messages
        self.unsaved, self._messages, self._due = {}, [], False
        try:
            if rooms:
                self._store.save(rooms.values())
        except Exception:
            log.exception("could not store %s; its players will try again", ", ".join(rooms))
            messages = [
                (client, data) for client, data in messages if client.room_name not in rooms
            ]
            for name in rooms:
                self._on_loss(name)
        for client, data in messages:
            write(client.socket, data, self._backlog_bytes, text=True)
