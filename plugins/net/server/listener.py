"""The rooms server: it reads each connection, and holds it to the limits."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from plugins.net.protocol import CloseReason
from plugins.net.server.limits import Limits, TokenBucket
from plugins.net.server.outbox import Client
from plugins.net.server.registry import RoomRegistry
from plugins.net.server.sockets import accepting, room_name
from plugins.net.server.store import Store

log = logging.getLogger(__name__)

ROUND_SECONDS = 1  # a kill gives back at most this much of a player's thinking time


class Listener:
    """Serves the rooms of one store."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self.registry = RoomRegistry(store, limits)

    @asynccontextmanager
    async def listening(self, bind: str, port: int) -> AsyncIterator[int]:
        """Accept connections while the context lasts. Gives the port, which matters for port 0."""
        async with accepting(self._handle, self._limits, bind, port) as bound:
            maintenance = asyncio.create_task(self._maintain())
            try:
                yield bound
            finally:
                maintenance.cancel()

    async def _handle(self, socket: ServerConnection) -> None:
        client = Client(socket, room_name(socket))
        loop = asyncio.get_running_loop()
        bucket = TokenBucket(self._limits.burst, self._limits.rate, loop.time())
        join_timeout = loop.call_later(self._limits.join_seconds, self._expect_joined, client)
        try:
            with suppress(ConnectionClosed):
                async for data in socket:
                    if client.dismissed:
                        continue  # keep reading, to reach the client's half of the closing
                    if bucket.spend(loop.time()):
                        self.registry.receive(client, data)
                    else:
                        self._stop_flood(client)
        finally:
            join_timeout.cancel()
            self.registry.leave(client)

    def _expect_joined(self, client: Client) -> None:
        if client.side is None:
            self.registry.outbox.dismiss(client, CloseReason.OVER_LIMIT, "no join arrived in time")

    def _stop_flood(self, client: Client) -> None:
        rule = f"send at most {self._limits.burst} messages at once, {self._limits.rate} a second"
        self.registry.refuse(client, "rate_limit", rule)
        self.registry.outbox.dismiss(client, CloseReason.OVER_LIMIT, "too many messages")

    async def _maintain(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            self.registry.close_quiet_rooms()
            rooms = (opened.room for opened in self.registry.open_rooms.values())
            if self._store.failing or any(room.referee.deadline is not None for room in rooms):
                try:
                    self._store.save([])
                except sqlite3.Error as error:
                    log.error("could not store the time: %s", error)
