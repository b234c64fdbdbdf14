"""What the server allows its clients."""

from dataclasses import dataclass, field
from typing import Any


def _limit(default: int, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Limits:
    """Each field is a flag of `engine serve`."""

    message_bytes: int = _limit(4096, "size of a client's message")
    burst: int = _limit(120, "messages that a connection may send at once")
    rate: int = _limit(30, "messages a second from a connection, after its burst")
    connections: int = _limit(10_000, "open connections")
    rooms: int = _limit(2_000, "rooms with somebody in them")
    stored_rooms: int = _limit(1_000_000, "rooms in the database")
    spectators: int = _limit(200, "spectators in a room")
    backlog_bytes: int = _limit(262_144, "unsent data held for a client that does not read")
    join_seconds: float = _limit(10, "time from connecting to joining")
    ping_seconds: float = _limit(20, "time between pings, and to answer one")
    idle_seconds: float = _limit(3600, "time that a room stays open with no change")
    finished_seconds: float = _limit(600, "the same, once its game is over")


@dataclass(frozen=True)
class RelayLimits:
    """The same for `engine serve` with no game. Real-time play needs more messages than a room."""

    message_bytes: int = _limit(65_536, "size of a client's message")
    burst: int = _limit(2_000, "messages that a connection may send at once")
    rate: int = _limit(240, "messages a second from a connection, after its burst")
    burst_bytes: int = _limit(33_554_432, "bytes that a connection may send at once")
    rate_bytes: int = _limit(524_288, "bytes a second from a connection, after its burst")
    connections: int = _limit(2_000, "open connections")
    rooms: int = _limit(500, "rooms with somebody in them")
    guests: int = _limit(35, "players and spectators in a room, besides its host")
    backlog_bytes: int = _limit(12_582_912, "unsent data held for a client that does not read")
    join_seconds: float = _limit(10, "time from connecting to joining")
    ping_seconds: float = _limit(20, "time between pings, and to answer one")


class TokenBucket:
    """A rate limit: `burst` tokens at once, refilled at `rate` a second."""

    def __init__(self, burst: float, rate: float, now: float) -> None:
        self._burst, self._rate = burst, rate
        self._left, self._counted_at = burst, now

    def spend(self, now: float, tokens: int = 1) -> bool:
        """Take tokens if there are enough, and return whether there were."""
        self._left = min(self._left + (now - self._counted_at) * self._rate, self._burst)
        self._counted_at = now
        if self._left < tokens:
            return False
        self._left -= tokens
        return True
