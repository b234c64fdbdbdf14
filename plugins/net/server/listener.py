"""The WebSocket side of the server: it admits connections and holds them to the limits."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from engine import EngineError
from plugins.net.protocol import ROOM_NAME, ROOM_NAME_RULE, Goodbye
from plugins.net.server.hall import Hall
from plugins.net.server.limits import Allowance, Limits
from plugins.net.server.outbox import Guest
from plugins.net.server.store import Store

log = logging.getLogger(__name__)

# websockets logs a traceback for each port scan or health check, which is no fault of ours.
socket_log = log.getChild("websockets")
socket_log.addFilter(lambda record: record.msg != "opening handshake failed")

CLOSE_SECONDS = 1
ROUND_SECONDS = 1  # a kill gives back at most this much of a player's thinking time


class Listener:
    """Serves the rooms of one store."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self._connections = 0
        self.hall = Hall(store, limits)

    @asynccontextmanager
    async def listening(self, bind: str, port: int) -> AsyncIterator[int]:
        """Accept connections while the context lasts. Gives the port, which matters for port 0."""
        try:
            server = await serve(
                self._attend,
                bind,
                port,
                process_request=self._admit,
                compression=None,  # zlib's state would be most of a connection's memory
                max_size=self._limits.message_bytes,
                open_timeout=self._limits.join_seconds,
                ping_interval=self._limits.ping_seconds,
                ping_timeout=self._limits.ping_seconds,
                close_timeout=CLOSE_SECONDS,
                logger=socket_log,
                backlog=1024,  # after a restart, every client returns at once
            )
        except (OSError, OverflowError, UnicodeError) as error:
            raise EngineError(
                f"cannot listen on {bind} port {port} ({error}); choose another port or address"
            ) from None
        rounds = asyncio.create_task(self._make_rounds())
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            rounds.cancel()
            server.close()
            # A socket that never began its handshake would hold us for `join_seconds`.
            with suppress(TimeoutError):
                await asyncio.wait_for(server.wait_closed(), 2 * CLOSE_SECONDS)

    def _admit(self, socket: ServerConnection, request: Request) -> Response | None:
        if not ROOM_NAME.fullmatch(_room_name(request)):
            return socket.respond(HTTPStatus.NOT_FOUND, f"Connect to /ROOM: {ROOM_NAME_RULE}.\n")
        if self._connections >= self._limits.connections:
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.\n")
        return None

    async def _attend(self, socket: ServerConnection) -> None:
        assert socket.request is not None
        guest = Guest(socket, _room_name(socket.request))
        loop = asyncio.get_running_loop()
        allowance = Allowance(self._limits, loop.time())
        patience = loop.call_later(self._limits.join_seconds, self._expect_joined, guest)
        self._connections += 1
        try:
            with suppress(ConnectionClosed):
                async for data in socket:
                    if guest.dismissed:
                        continue  # keep reading, to reach the client's half of the closing
                    if allowance.spend(loop.time()):
                        self.hall.receive(guest, data)
                    else:
                        self._stop_flood(guest)
        finally:
            self._connections -= 1
            patience.cancel()
            self.hall.leave(guest)

    def _expect_joined(self, guest: Guest) -> None:
        if guest.side is None:
            self.hall.outbox.dismiss(guest, Goodbye.OVER_LIMIT, "no join arrived in time")

    def _stop_flood(self, guest: Guest) -> None:
        rule = f"send at most {self._limits.burst} messages at once, {self._limits.rate} a second"
        self.hall.refuse(guest, "rate_limit", rule)
        self.hall.outbox.dismiss(guest, Goodbye.OVER_LIMIT, "too many messages")

    async def _make_rounds(self) -> None:
        while True:
            await asyncio.sleep(ROUND_SECONDS)
            self.hall.close_quiet_rooms()
            if any(table.room.referee.deadline is not None for table in self.hall.tables.values()):
                try:
                    self._store.save([])
                except sqlite3.Error as error:
                    log.error("could not store the time: %s", error)


def _room_name(request: Request) -> str:
    return request.path.removeprefix("/")
