"""A client's session in one room, across reconnections."""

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
from plugins.net.client.network import JoinRequest, Status
from plugins.net.client.wire import Message
from plugins.net.protocol import CHAT, VERSION, WATCH, CloseReason
from plugins.net.referee import Refusal

FIRST_PAUSE, LONGEST_PAUSE = 0.1, 2.0  # seconds between tries, doubling
TEMPORARY_ERRORS = ("full", "server_fault", "rate_limit")
SEAT_ORDER = ("away", "free", "present")
"""Which seats to ask for first: our own back, and only at last one that another window has."""


class Session:
    """Joins, rejoins and resends. What it passes to `report` is plain data, with no token."""

    def __init__(
        self,
        request: JoinRequest,
        token_for: Callable[[str], str],
        keep_token: Callable[[str, str], None],
        outgoing: asyncio.Queue[Message],
        report: Callable[[Message], None],
    ) -> None:
        self._request = request
        self._sides = list(request.sides) if len(request.sides) == 1 else []
        """Those that are yet to be tried."""
        self._token_for, self._keep_token = token_for, keep_token
        self._token = ""  # of our seat, once we have one
        self._can_chat = False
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
                if refusal.code not in TEMPORARY_ERRORS:
                    raise
                self._report_retry(f"Waiting: {refusal}.")
            except ConnectionClosed as closed:
                if closed.rcvd is not None and closed.rcvd.code == CloseReason.FINISHED:
                    self._report_status(Status.OFFLINE, "The game is over and its room has closed.")
                    return
                self._on_close(closed.rcvd.code if closed.rcvd else None)
            except (InvalidStatus, ssl.SSLCertVerificationError) as error:
                is_outage = isinstance(error, InvalidStatus) and error.response.status_code >= 500
                if not (is_outage or self._has_joined):
                    raise EngineError(f"cannot join {self._request.url}: {error}") from None
                self._report_retry()
            except (OSError, WebSocketException):
                self._report_retry()
            # Jitter spreads out the clients of a restarted server. No game state depends on it.
            await asyncio.sleep(self._pause * random.SystemRandom().uniform(0.5, 1))
            self._pause = min(2 * self._pause, LONGEST_PAUSE)

    async def _connect(self) -> None:
        self._sides = self._sides or await self._rank_seats()
        async with wire.open_socket(self._request.url) as socket:
            await self._take_seat(socket)
            sending = asyncio.create_task(self._send_messages(socket))
            try:
                while True:
                    self._on_message(await wire.receive(socket))
            finally:
                sending.cancel()

    async def _rank_seats(self) -> list[str]:
        """Look into the room as a spectator, and return our sides in the order to try them."""
        async with wire.open_socket(self._request.url) as socket:
            await self._join(socket, WATCH)
            seats = (await _expect(socket, "seats"))["seats"]
        ranked = [
            side for how in SEAT_ORDER for side in self._request.sides if seats.get(side) == how
        ]
        return ranked or list(self._request.sides)

    async def _take_seat(self, socket: ClientConnection) -> None:
        while True:
            side = self._sides[0]
            try:
                # The token is our own `claim`, so the seat is ours even if the answer is lost.
                token = self._token or self._token_for(side)
                joined, state = await self._join(socket, side, claim=token)
                break
            except Refusal as refusal:
                if refusal.code != "seat_taken" or len(self._request.sides) == 1:
                    raise
                del self._sides[0]
                if not self._sides:
                    raise Refusal("seat_taken", "the seats are all taken; you can watch") from None
        self._sides, self._has_joined, self._pause = [side], True, FIRST_PAUSE
        self._token, self._can_chat = token, joined.get("chat", False)
        self._move_to(joined["side"])
        self._report({"type": "joined", "side": joined["side"], "chat": self._can_chat})
        self._report(state)
        self._report_status(Status.ONLINE, "")

    def _move_to(self, side: str) -> None:
        """Note our seat, which is not the one asked for if the players have swapped."""
        if [side] != self._sides:
            self._sides = [side]
            self._keep_token(side, self._token)

    async def _join(
        self, socket: ClientConnection, side: str, **proof: str
    ) -> tuple[Message, Message]:
        """Return the server's `joined` and the room's state, or raise its `Refusal`."""
        join = {
            "type": "join",
            "version": VERSION,
            "side": side,
            "settings": self._request.settings,
        }
        await wire.send(socket, join | {"name": self._request.name, "follow_seat": True} | proof)
        return await _expect(socket, "joined"), await _expect(socket, "state")

    async def _send_messages(self, socket: ClientConnection) -> None:
        self._resent = set(self._unanswered)
        with suppress(ConnectionClosed):
            for message in list(self._unanswered.values()):
                await wire.send(socket, message)
            while True:
                message = await self._outgoing.get()
                if message["type"] == CHAT and not self._can_chat:
                    error = {
                        "type": "error",
                        "code": "no_chat",
                        "message": "this server has no chat",
                    }
                    self._report(error | {"id": message["id"]})
                    continue
                self._unanswered[message["id"]] = message
                await wire.send(socket, message)

    def _on_message(self, message: Message) -> None:
        if message["type"] in ("ack", "error") and "id" in message:
            self._unanswered.pop(message["id"], None)
            if message.get("code") == "stale" and message["id"] in self._resent:
                # Most often it did arrive the first time. Either way the state has told the rest.
                message = {"type": "ack", "id": message["id"]}
        if message["type"] == "reseated":
            self._move_to(message["side"])
        if message["type"] != "joined":
            self._report(message)

    def _on_close(self, close_code: int | None) -> None:
        if close_code == CloseReason.REPLACED:
            raise EngineError("your seat is now played from another window")
        if close_code == CloseCode.MESSAGE_TOO_BIG:
            if not self._unanswered:
                raise EngineError("the room's settings are too long for the server")
            longest = max(self._unanswered.values(), key=lambda sent: len(str(sent)))
            text = f"a {longest['type']!r} message was too long for the server"
            self._on_message(
                {"type": "error", "code": "too_big", "message": text, "id": longest["id"]}
            )
        self._report_retry()

    def _report_retry(self, notice: str = "") -> None:
        if self._has_joined:
            self._report_status(Status.RECONNECTING, notice or "Connection lost. Reconnecting...")
        else:
            self._report_status(
                Status.CONNECTING, notice or "No answer from the server. Still trying..."
            )

    def _report_status(self, status: Status, notice: str) -> None:
        self._report({"type": "status", "status": status.name, "notice": notice})


async def _expect(socket: ClientConnection, kind: str) -> Message:
    message = await asyncio.wait_for(wire.receive(socket), 2 * wire.PING_SECONDS)
    if message["type"] == "error":
        raise Refusal(message["code"], message["message"])
    if message["type"] != kind:
        raise EngineError(f"the server speaks another protocol: it sent no {kind!r}")
    return message
