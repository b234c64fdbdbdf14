"""One stay in a room, over as many connections as it takes."""

import asyncio
import random
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode

from engine import EngineError
from plugins.net.client.network import Status, Visit
from plugins.net.protocol import VERSION, Goodbye

Message = dict[str, Any]

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 2.0  # seconds between tries, doubling
PING_SECONDS = 5  # a silent line is given up after at most twice this
PASSING_FAULTS = ("full", "server_fault", "rate_limit")

# The fields that the plugin reads, by type of message. Other types are ignored.
SHAPES = {
    "joined": msgspec.defstruct("Joined", [("side", str)]),
    "state": msgspec.defstruct("State", [("moves", list[str]), ("revision", int)]),
    "seats": msgspec.defstruct("Seats", [("seats", dict[str, str])]),
    "ack": msgspec.defstruct("Ack", [("id", int)]),
    "error": msgspec.defstruct("Error", [("code", str), ("message", str), ("id", int, 0)]),
}


class Session:
    """Joins, rejoins and resends. What it passes to `report` is plain data, with no token."""

    def __init__(
        self,
        visit: Visit,
        token: str,
        outgoing: asyncio.Queue[Message],
        report: Callable[[Message], None],
    ) -> None:
        self._visit = visit
        self._token = token
        self._outgoing = outgoing
        self._report = report
        self._unanswered: dict[int, Message] = {}
        self._resent: set[int] = set()
        self._has_joined = False
        self._pause = FIRST_PAUSE

    async def run(self) -> None:
        """Stay until the room closes, or raise `EngineError` when trying again cannot help."""
        while True:
            try:
                await self._connect()
            except ConnectionClosed as closed:
                if closed.rcvd is not None and closed.rcvd.code == Goodbye.FINISHED:
                    self._tell(Status.OFFLINE, "The game is over and its room has closed.")
                    return
                self._heed(closed.rcvd.code if closed.rcvd else None)
            except (InvalidStatus, ssl.SSLCertVerificationError) as error:
                is_outage = isinstance(error, InvalidStatus) and error.response.status_code >= 500
                if not (is_outage or self._has_joined):
                    raise EngineError(f"cannot join {self._visit.url}: {error}") from None
                self._tell_of_retry()
            except (OSError, WebSocketException):
                self._tell_of_retry()
            # Chance spreads out the clients of a restarted server. No game state depends on it.
            await asyncio.sleep(self._pause * random.SystemRandom().uniform(0.5, 1))
            self._pause = min(2 * self._pause, LONGEST_PAUSE)

    async def _connect(self) -> None:
        async with connect(
            self._visit.url,
            proxy=None,
            open_timeout=PING_SECONDS,
            ping_interval=PING_SECONDS,
            ping_timeout=PING_SECONDS,
            close_timeout=1,
        ) as socket:
            if not await self._join(socket):
                return
            speaking = asyncio.create_task(self._speak(socket))
            try:
                while True:
                    self._hear(await _receive(socket))
            finally:
                speaking.cancel()

    async def _join(self, socket: ClientConnection) -> bool:
        # The token is our own `claim`, so the seat is ours even if the answer is lost.
        join = {"type": "join", "version": VERSION, "side": self._visit.side, "claim": self._token}
        await _send(socket, {**join, "settings": self._visit.settings})
        answer = await asyncio.wait_for(_receive(socket), 2 * PING_SECONDS)
        if answer["type"] == "joined":
            self._has_joined, self._pause = True, FIRST_PAUSE
            self._hear(await _receive(socket))
            self._tell(Status.ONLINE, "")
            return True
        if answer.get("code") not in PASSING_FAULTS:
            raise EngineError(answer.get("message", "the server did not answer the join"))
        self._tell_of_retry(f"Waiting: {answer['message']}.")
        return False

    async def _speak(self, socket: ClientConnection) -> None:
        self._resent = set(self._unanswered)
        with suppress(ConnectionClosed):
            for message in list(self._unanswered.values()):
                await _send(socket, message)
            while True:
                message = await self._outgoing.get()
                self._unanswered[message["id"]] = message
                await _send(socket, message)

    def _hear(self, message: Message) -> None:
        if message["type"] in ("ack", "error") and "id" in message:
            self._unanswered.pop(message["id"], None)
            if message.get("code") == "stale" and message["id"] in self._resent:
                # Most often it did arrive the first time. Either way the state has told the rest.
                message = {"type": "ack", "id": message["id"]}
        if message["type"] != "joined":
            self._report(message)

    def _heed(self, close_code: int | None) -> None:
        if close_code == Goodbye.REPLACED:
            raise EngineError("your seat is now played from another window")
        if close_code == CloseCode.MESSAGE_TOO_BIG:
            if not self._unanswered:
                raise EngineError("the room's settings are too long for the server")
            longest = max(self._unanswered.values(), key=lambda sent: len(_encode(sent)))
            text = f"a {longest['type']!r} message was too long for the server"
            self._hear({"type": "error", "code": "too_big", "message": text, "id": longest["id"]})
        self._tell_of_retry()

    def _tell_of_retry(self, notice: str = "") -> None:
        if self._has_joined:
            self._tell(Status.RECONNECTING, notice or "Connection lost. Reconnecting...")
        else:
            self._tell(Status.CONNECTING, notice or "No answer from the server. Still trying...")

    def _tell(self, status: Status, notice: str) -> None:
        self._report({"type": "status", "status": status.name, "notice": notice})


def _encode(message: Message) -> bytes:
    return msgspec.json.encode(message)


async def _send(socket: ClientConnection, message: Message) -> None:
    await socket.send(_encode(message), text=True)


async def _receive(socket: ClientConnection) -> Message:
    """Return the next message of a type that we know."""
    while True:
        try:
            message = msgspec.json.decode(await socket.recv(), type=Message)
            if shape := SHAPES.get(str(message.get("type"))):
                msgspec.convert(message, shape)
                return message
        except (ValueError, RecursionError) as error:
            raise EngineError(f"the server speaks another protocol: {error}") from None
