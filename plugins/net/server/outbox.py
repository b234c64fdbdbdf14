"""Everything that the server says waits here until the changes before it are on disk."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import msgspec
from websockets.asyncio.server import ServerConnection, broadcast

from plugins.net.protocol import Goodbye
from plugins.net.server.room import Room
from plugins.net.server.store import Store

log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class Guest:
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
        self._letters: list[tuple[Guest, bytes]] = []
        self._due = False
        self._closing: set[asyncio.Task[None]] = set()
        self.unsaved: dict[str, Room] = {}

    def save(self, room: Room) -> None:
        """Store the room before anything more is sent."""
        self.unsaved[room.name] = room
        self._flush_soon()

    def send(self, guests: Iterable[Guest], message: dict[str, Any]) -> None:
        """Queue a message, which is encoded once for all of its readers."""
        data = msgspec.json.encode(message)
        self._letters += [(guest, data) for guest in guests]
        self._flush_soon()

    def dismiss(self, guest: Guest, code: Goodbye, reason: str) -> None:
        """Stop listening to a guest, and close its connection after what is queued for it."""
        if not guest.dismissed:
            guest.dismissed = True
            # Tasks start in order, so this one starts after any flush that is due.
            closing = asyncio.create_task(guest.socket.close(code, reason))
            self._closing.add(closing)
            closing.add_done_callback(self._closing.discard)

    def _flush_soon(self) -> None:
        """Commit and send once the messages already received have been judged."""
        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_soon(self._flush)

    def _flush(self) -> None:
        rooms, letters = self.unsaved, self._letters
        self.unsaved, self._letters, self._due = {}, [], False
        try:
            if rooms:
                self._store.save(rooms.values())
        except Exception:
            log.exception("could not store %s; its players will try again", ", ".join(rooms))
            letters = [(guest, data) for guest, data in letters if guest.room_name not in rooms]
            for name in rooms:
                self._on_loss(name)
        for guest, data in letters:
            self._write(guest.socket, data)

    def _write(self, socket: ServerConnection, data: bytes) -> None:
        if socket.transport.is_closing():
            return
        if socket.transport.get_write_buffer_size() > self._backlog_bytes:
            socket.transport.abort()
        else:
            broadcast([socket], data, text=True)  # unlike send(), this never waits for the reader
