"""Accepting WebSocket connections and writing to them, for both the rooms server and the relay."""

import asyncio
import logging
import socket as sockets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.http11 import Request, Response

from engine import EngineError
from plugins.net.protocol import ROOM_NAME, ROOM_NAME_RULE
from plugins.net.server.limits import Limits, RelayLimits

# websockets logs a traceback for each port scan or health check, which is no fault of ours.
log = logging.getLogger(__name__)
log.addFilter(lambda record: record.msg != "opening handshake failed")

CLOSE_SECONDS = 1


@asynccontextmanager
async def accepting(
    handle: Callable[[ServerConnection], Awaitable[None]],
    limits: Limits | RelayLimits,
    bind: str,
    port: int | sockets.socket,
) -> AsyncIterator[int]:
    """Pass each connection to `handle` while the context lasts. Gives the port."""
    connections = 0

    def admit(socket: ServerConnection, request: Request) -> Response | None:
        if not ROOM_NAME.fullmatch(request.path.removeprefix("/")):
            return socket.respond(HTTPStatus.NOT_FOUND, f"Connect to /ROOM: {ROOM_NAME_RULE}.\n")
        if connections >= limits.connections:
            return socket.respond(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full.\n")
        return None

    async def counted(socket: ServerConnection) -> None:
        nonlocal connections
        connections += 1
        try:
            await handle(socket)
        finally:
            connections -= 1

    where: dict[str, Any] = (
        {"host": bind, "port": port} if isinstance(port, int) else {"sock": port}
    )
    try:
        server = await serve(
            counted,
            **where,
            process_request=admit,
            compression=None,  # zlib's state would be most of a connection's memory
            max_size=limits.message_bytes,
            open_timeout=limits.join_seconds,
            ping_interval=limits.ping_seconds,
            ping_timeout=limits.ping_seconds,
            close_timeout=CLOSE_SECONDS,
            logger=log,
            backlog=1024,  # after a restart, every client returns at once
        )
    except (OSError, OverflowError, UnicodeError) as error:
        raise cannot_listen(bind, port, error) from None
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        # A socket that never began its handshake would hold us for `join_seconds`.
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), 2 * CLOSE_SECONDS)


def cannot_listen(bind: str, port: object, error: Exception) -> EngineError:
    """Return the error for a port that is taken, or an address that is not this machine's."""
    return EngineError(
        f"cannot listen on {bind} port {port} ({error}); choose another port or address"
    )


def room_name(socket: ServerConnection) -> str:
    """Return the room that a connection was opened to."""
    assert socket.request is not None
    return socket.request.path.removeprefix("/")


def write(socket: ServerConnection, data: bytes, backlog_bytes: int, *, text: bool) -> None:
    """Send without waiting for the reader, and drop a reader that is too far behind."""
    if socket.transport.is_closing():
        return
    if socket.transport.get_write_buffer_size() > backlog_bytes:
        socket.transport.abort()
    else:
        broadcast([socket], data, text=text)
