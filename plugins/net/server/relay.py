"""The relay for real-time games. It passes messages between a room's members and stores nothing.

The first byte of a message names the member that it is for. The relay replaces that byte with the
sender's number, so that no member can speak for another.
"""

import asyncio
import secrets
import socket as sockets
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from plugins.net.protocol import RELAY_EVERYONE, RELAY_HOST, VERSION, CloseReason
from plugins.net.referee import Refusal
from plugins.net.server.limits import RelayLimits, TokenBucket
from plugins.net.server.messages import read_as, read_object
from plugins.net.server.sockets import accepting, room_name, write


class RelayJoin(msgspec.Struct):
    """The first message on a connection. With a `claim`, it is from the room's host."""

    claim: Annotated[str, msgspec.Meta(min_length=32)] | None = None


@dataclass(slots=True)
class RelayRoom:
    """The host's secret, and the open connections by member number."""

    claim: bytes
    members: dict[int, ServerConnection] = field(default_factory=dict)


def read_relay_join(data: str | bytes) -> RelayJoin:
    """Check a connection's first message."""
    message = read_object(data)
    if message.get("type") != "relay":
        raise Refusal("unknown_type", "this address is a relay for `engine play`; it has no rooms")
    if message.get("version") != VERSION:
        raise Refusal("version", f"this relay speaks version {VERSION}; use the same engine")
    return read_as(RelayJoin, message)


class Relay:
    """Keeps a room from its host's arrival until its last member's departure."""

    def __init__(self, limits: RelayLimits) -> None:
        self._limits = limits
        self.rooms: dict[str, RelayRoom] = {}

    def listening(self, bind: str, port: int | sockets.socket) -> AbstractAsyncContextManager[int]:
        """Accept connections while the context lasts. Gives the port."""
        return accepting(self._handle, self._limits, bind, port)

    async def _handle(self, socket: ServerConnection) -> None:
        name = room_name(socket)
        with suppress(ConnectionClosed):
            try:
                first = await asyncio.wait_for(socket.recv(), self._limits.join_seconds)
                room, number = self._join(name, read_relay_join(first), socket)
                try:
                    await self._forward(room, number, socket)
                finally:
                    self._leave(name, room, number, socket)
            except TimeoutError:
                await socket.close(CloseReason.OVER_LIMIT, "no join arrived in time")
            except Refusal as refusal:
                self._tell(socket, type="error", code=refusal.code, message=str(refusal))
                await socket.close(CloseReason.OVER_LIMIT, refusal.code)

    def _join(self, name: str, join: RelayJoin, socket: ServerConnection) -> tuple[RelayRoom, int]:
        room = self.rooms.get(name)
        if join.claim is not None:
            room, number = self._room_of_host(name, join.claim.encode()), RELAY_HOST
        elif room is None:
            raise Refusal("no_host", "nobody is hosting a game at this address")
        else:
            numbers = range(RELAY_HOST + 1, min(self._limits.guests + 1, RELAY_EVERYONE))
            if not (number := next((n for n in numbers if n not in room.members), 0)):
                raise Refusal("full", f"a room takes {len(numbers)} guests")
        room.members[number] = socket
        self._tell(socket, type="joined", member=number)
        self._announce(room, number, present=True)
        return room, number

    def _room_of_host(self, name: str, claim: bytes) -> RelayRoom:
        if name not in self.rooms and len(self.rooms) >= self._limits.rooms:
            raise Refusal("full", f"the relay has its {self._limits.rooms} rooms open; try later")
        room = self.rooms.setdefault(name, RelayRoom(claim))
        if not secrets.compare_digest(claim, room.claim):
            raise Refusal("seat_taken", "somebody else is hosting at this address")
        if earlier := room.members.get(RELAY_HOST):
            earlier.transport.abort()
        return room

    async def _forward(self, room: RelayRoom, number: int, socket: ServerConnection) -> None:
        limits, clock, sender = self._limits, asyncio.get_running_loop().time, bytes([number])
        messages = TokenBucket(limits.burst, limits.rate, clock())
        volume = TokenBucket(limits.burst_bytes, limits.rate_bytes, clock())
        async for data in socket:
            now = clock()
            if not (messages.spend(now) and volume.spend(now, len(data))):
                rule = f"{limits.rate} messages and {limits.rate_bytes} bytes a second"
                raise Refusal("rate_limit", f"send at most {rule}")
            if isinstance(data, str) or not data:
                raise Refusal("malformed", "send binary messages that start with a member's number")
            stamped = sender + data[1:]
            for other, reader in room.members.items():
                if other != number and data[0] in (other, RELAY_EVERYONE):
                    write(reader, stamped, limits.backlog_bytes, text=False)

    def _leave(self, name: str, room: RelayRoom, number: int, socket: ServerConnection) -> None:
        if room.members.get(number) is socket:
            del room.members[number]
            self._announce(room, number, present=False)
            if not room.members:
                del self.rooms[name]

    def _announce(self, room: RelayRoom, number: int, *, present: bool) -> None:
        """The host hears of each guest, and the guests hear of the host."""
        for other, reader in room.members.items():
            if other != number and RELAY_HOST in (number, other):
                self._tell(reader, type="member", member=number, present=present)

    def _tell(self, socket: ServerConnection, **message: Any) -> None:
        write(socket, msgspec.json.encode(message), self._limits.backlog_bytes, text=True)
