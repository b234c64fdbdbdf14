"""One stay in a room, over as many connections as it takes."""

import asyncio
import random
import ssl
from collections.abc import Callable
from contextlib import suppress

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode

from engine import EngineError
from plugins.net.client import wire
from plugins.net.client.network import Status, Visit
from plugins.net.client.wire import Message
from plugins.net.protocol import VERSION, WATCH, Goodbye
from plugins.net.referee import Refusal

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 2.0  # seconds between tries, doubling
PASSING_FAULTS = ("full", "server_fault", "rate_limit")
SEAT_ORDER = ("away", "free", "present")
"""Which seats to ask for first: our own back, and only at last one that another window has."""


class Session:
    """Joins, rejoins and resends. What it passes to `report` is plain data, with no token."""

    def __init__(
        self,
        visit: Visit,
        token_for: Callable[[str], str],
        outgoing: asyncio.Queue[Message],
        report: Callable[[Message], None],
    ) -> None:
        self._visit = visit
        self._sides = list(visit.sides) if len(visit.sides) == 1 else []  # those yet to be tried
        self._token_for = token_for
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
            except Refusal as refusal:
                if refusal.code not in PASSING_FAULTS:
                    raise
                self._tell_of_retry(f"Waiting: {refusal}.")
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
        self._sides = self._sides or await self._rank_seats()
        async with wire.dial(self._visit.url) as socket:
            await self._take_seat(socket)
            speaking = asyncio.create_task(self._speak(socket))
            try:
                while True:
                    self._hear(await wire.receive(socket))
            finally:
                speaking.cancel()

    async def _rank_seats(self) -> list[str]:
        """Look into the room as a spectator, and return our sides in the order to try them."""
        async with wire.dial(self._visit.url) as socket:
            await self._join(socket, WATCH)
            seats = (await _expect(socket, "seats"))["seats"]
        ranked = [
            side for how in SEAT_ORDER for side in self._visit.sides if seats.get(side) == how
        ]
        return ranked or list(self._visit.sides)

    async def _take_seat(self, socket: ClientConnection) -> None:
        while True:
            side = self._sides[0]
            try:
                # The token is our own `claim`, so the seat is ours even if the answer is lost.
                state = await self._join(socket, side, claim=self._token_for(side))
                break
            except Refusal as refusal:
                if refusal.code != "seat_taken" or len(self._visit.sides) == 1:
                    raise
                del self._sides[0]
                if not self._sides:
                    raise EngineError("the seats are all taken; you can watch") from None
        self._sides, self._has_joined, self._pause = [side], True, FIRST_PAUSE
        self._report({"type": "joined", "side": side})
        self._report(state)
        self._tell(Status.ONLINE, "")

    async def _join(self, socket: ClientConnection, side: str, **proof: str) -> Message:
        """Return the room's state, or raise the server's `Refusal`."""
        join = {"type": "join", "version": VERSION, "side": side, "settings": self._visit.settings}
        await wire.send(socket, join | proof)
        await _expect(socket, "joined")
        return await _expect(socket, "state")

    async def _speak(self, socket: ClientConnection) -> None:
        self._resent = set(self._unanswered)
        with suppress(ConnectionClosed):
            for message in list(self._unanswered.values()):
                await wire.send(socket, message)
            while True:
                message = await self._outgoing.get()
                self._unanswered[message["id"]] = message
                await wire.send(socket, message)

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
            longest = max(self._unanswered.values(), key=lambda sent: len(str(sent)))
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


async def _expect(socket: ClientConnection, kind: str) -> Message:
    message = await asyncio.wait_for(wire.receive(socket), 2 * wire.PING_SECONDS)
    if message["type"] == "error":
        raise Refusal(message["code"], message["message"])
    if message["type"] != kind:
        raise EngineError(f"the server speaks another protocol: it sent no {kind!r}")
    return message
