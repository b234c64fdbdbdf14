"""The thread behind a `RelayClient`: its socket, its reconnections and a host's own relay."""

import asyncio
import secrets
import socket as sockets
import ssl
import threading
from collections import deque
from contextlib import AsyncExitStack, suppress

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from engine import EngineError
from plugins.net.client import wire
from plugins.net.client.relay_event import MAX_HOST_BYTES, RelayEvent
from plugins.net.protocol import RELAY_HOST, VERSION, plain_text
from plugins.net.server.limits import RelayLimits
from plugins.net.server.relay import Relay

FRAGMENT_BYTES = 60_000
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.0  # seconds between tries, doubling
MOST_UNREAD = 4_000
"""Events that may wait for the game before the socket is no longer read."""
TEMPORARY_ERRORS = ("no_host", "rate_limit")


class Notice(msgspec.Struct):
    """A text message, which is from the relay itself."""

    type: str
    member: int = RELAY_HOST
    present: bool = True
    code: str = ""
    message: str = ""


class Reassembly:
    """Joins fragments. Each has the sender's number, a flag for "more follows", and its data."""

    def __init__(self) -> None:
        self._parts = bytearray()

    def add(self, fragment: bytes) -> RelayEvent | None:
        """Return the message that this fragment completes, if any."""
        if len(fragment) < 2:
            return None
        sender, more, data = fragment[0], fragment[1], fragment[2:]
        if sender != RELAY_HOST:
            return None if more else RelayEvent("message", sender, data)
        self._parts += data
        if len(self._parts) > MAX_HOST_BYTES:
            raise EngineError("the host sent a message that is too large")
        if more:
            return None
        whole, self._parts = bytes(self._parts), bytearray()
        return RelayEvent("message", sender, whole)


class RelayThread:
    """Appends to `events` what happens in the room at `url`."""

    def __init__(
        self, url: str, hosting: bool, listener: sockets.socket | None, events: deque[RelayEvent]
    ) -> None:
        self._url, self._listener, self._events = url, listener, events
        self._claim = secrets.token_urlsafe(32) if hosting else None
        self._loop = asyncio.new_event_loop()
        self._outgoing: asyncio.Queue[bytes] = asyncio.Queue()
        self._stopped = asyncio.Event()
        self._connected = self._has_joined = False
        self._thread = threading.Thread(target=self._work, name="plugins.net relay", daemon=True)
        self._thread.start()

    def post(self, member: int, data: bytes) -> None:
        """Send a message if there is a connection."""
        with suppress(RuntimeError):  # the loop is closed after `stop`
            self._loop.call_soon_threadsafe(self._enqueue, member, data)

    def stop(self) -> None:
        """Ask the thread to end, and wait a few seconds at most for it."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stopped.set)
        self._thread.join(timeout=5)

    def _enqueue(self, member: int, data: bytes) -> None:
        for start in range(0, len(data) if self._connected else 0, FRAGMENT_BYTES):
            end = start + FRAGMENT_BYTES
            self._outgoing.put_nowait(bytes([member, end < len(data)]) + data[start:end])

    def _work(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._until_stopped())

    async def _until_stopped(self) -> None:
        async with AsyncExitStack() as stack:
            if self._listener is not None:
                await stack.enter_async_context(Relay(RelayLimits()).listening("", self._listener))
            work = asyncio.create_task(self._stay_connected())
            await self._stopped.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._outgoing.join(), 1)
            work.cancel()
            await asyncio.wait([work])

    async def _stay_connected(self) -> None:
        pause = FIRST_PAUSE
        while True:
            try:
                reason = await self._connect()
            except (InvalidStatus, ssl.SSLCertVerificationError) as error:
                reason = f"cannot join {self._url}: {error}"
                is_outage = isinstance(error, InvalidStatus) and error.response.status_code >= 500
                if not (is_outage or self._has_joined):
                    break
            except (OSError, WebSocketException):
                reason = f"there is no answer from {self._url}"
            except (EngineError, ValueError) as error:
                reason = f"cannot join {self._url}: {error}"
                break
            self._events.append(RelayEvent("retrying", reason=reason))
            pause = FIRST_PAUSE if self._connected else min(2 * pause, LONGEST_PAUSE)
            self._connected = False
            while not self._outgoing.empty():
                self._outgoing.get_nowait()
                self._outgoing.task_done()
            await asyncio.sleep(pause)
        self._events.append(RelayEvent("failed", reason=reason))

    async def _connect(self) -> str:
        """Use one connection until it ends, and return why it did."""
        async with wire.open_socket(self._url) as socket:
            await wire.send(socket, {"type": "relay", "version": VERSION, "claim": self._claim})
            sending = asyncio.create_task(self._send_messages(socket))
            try:
                return await self._receive_messages(socket)
            except asyncio.CancelledError:
                await socket.close()  # politely, so that the relay passes on our last messages
                raise
            finally:
                sending.cancel()

    async def _send_messages(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                fragment = await self._outgoing.get()
                try:
                    await socket.send(fragment)
                finally:
                    self._outgoing.task_done()

    async def _receive_messages(self, socket: ClientConnection) -> str:
        reassembly = Reassembly()
        while True:
            while len(self._events) > MOST_UNREAD:
                await asyncio.sleep(0.05)
            data = await socket.recv()
            if isinstance(data, bytes):
                if event := reassembly.add(data):
                    self._events.append(event)
                continue
            notice = msgspec.json.decode(data, type=Notice)
            if notice.type == "joined":
                self._connected = self._has_joined = True
                self._events.append(RelayEvent("connected", notice.member))
            elif notice.type == "member":
                if notice.member == RELAY_HOST:
                    reassembly = Reassembly()
                self._events.append(
                    RelayEvent("arrived" if notice.present else "gone", notice.member)
                )
            elif notice.code == "not_joined":
                raise EngineError("it serves a turn-based game; a relay is `engine serve` alone")
            elif notice.code in TEMPORARY_ERRORS:
                return plain_text(notice.message)
            elif notice.type == "error":
                raise EngineError(plain_text(notice.message))
