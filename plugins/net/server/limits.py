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


class Allowance:
    """A token bucket: `burst` messages at once, refilled at `rate` a second."""

    def __init__(self, limits: Limits, now: float) -> None:
        self._limits = limits
        self._left = float(limits.burst)
        self._counted_at = now

    def spend(self, now: float) -> bool:
        """Count one message, and return whether it is allowed."""
        refill = (now - self._counted_at) * self._limits.rate
        self._left = min(self._left + refill, self._limits.burst) - 1
        self._counted_at = now
        return self._left >= 0
