"""A connection to a relay's room, for `plugins.netplay`. No call waits for the network."""

from __future__ import annotations

from collections import deque
from time import monotonic
from typing import TYPE_CHECKING, Self

from engine import EngineError
from plugins.net.client.addresses import reachable_addresses, room_url
from plugins.net.client.relay_event import MAX_HOST_BYTES, RelayEvent
from plugins.net.protocol import RELAY_EVERYONE, RELAY_HOST, new_room_name, server_url
from plugins.net.server.limits import RelayLimits, TokenBucket

if TYPE_CHECKING:
    from socket import socket


class RelayClient:
    """One member of a relay's room. A thread connects, and connects again after a failure.

    Messages arrive in order, but those on their way when a connection fails are lost.
    """

    HOST, EVERYONE = RELAY_HOST, RELAY_EVERYONE
    MAX_BYTES = MAX_HOST_BYTES

    def __init__(self, url: str, *, hosting: bool = False, listener: socket | None = None) -> None:
        from plugins.net.client.relay_thread import RelayThread

        self.url = room_url(url)
        """The address for others to join."""
        self.bytes_sent = 0
        limits, now = RelayLimits(), monotonic()
        self._messages = TokenBucket(limits.burst / 2, limits.rate * 0.75, now)
        self._volume = TokenBucket(limits.burst_bytes / 2, limits.rate_bytes / 2, now)
        self._events: deque[RelayEvent] = deque()
        self._thread = RelayThread(self.url, hosting, listener, self._events)

    @classmethod
    def host(cls, *, port: int = 0, bind: str = "0.0.0.0", relay: str | None = None) -> Self:
        """Host a new room: at the `relay` with that URL, or else in a relay in this process."""
        if relay is not None:
            address = relay.strip().rstrip("/")
            has_room = "/" in address.rpartition("://")[2]
            return cls(address if has_room else f"{address}/{new_room_name()}", hosting=True)
        import socket

        from plugins.net.server.sockets import cannot_listen

        if not 0 <= port <= 65535:
            raise EngineError(f"there is no port {port}; choose one from 0 (any) to 65535")
        family = socket.AF_INET6 if ":" in bind else socket.AF_INET
        try:
            listener = socket.create_server((bind, port), family=family)
        except (OSError, TypeError) as error:
            raise cannot_listen(bind, port, error) from None
        port, room = listener.getsockname()[1], new_room_name()
        near, far = (f"{server_url(at, port)}/{room}" for at in reachable_addresses(bind))
        client = cls(near, hosting=True, listener=listener)
        client.url = far
        return client

    def has_room_for(self, size: int = 0) -> bool:
        """Count a message of this size against the relay's limits, if they allow it now."""
        now = monotonic()
        return self._messages.spend(now) and self._volume.spend(now, size)

    def send(self, member: int, data: bytes) -> None:
        """Send to a member, or to `EVERYONE` else."""
        self.bytes_sent += len(data)
        self._thread.post(member, data)

    def receive(self) -> list[RelayEvent]:
        """Return what has happened since the last call."""
        return [self._events.popleft() for _ in range(len(self._events))]

    def close(self) -> None:
        """Send what is queued, and disconnect."""
        self._thread.stop()
