"""Events: sent by one system, and seen once by each of the others."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from engine.ecs.store import refuse_class
from engine.errors import EngineError

E = TypeVar("E")

_MOST_KEPT = 100_000
"""Events of skipped ticks that wait for one reader. A headless run may never draw a frame."""


class Channel(Generic[E]):
    """The events of one type from this tick and the last, in parcels numbered as they came."""

    def __init__(self) -> None:
        self.parcels: list[Iterable[E]] = []
        self.first = 0
        """The number of `parcels[0]`."""
        self.latest_tick = 0
        """The number of the first parcel of the latest tick."""

    @property
    def end(self) -> int:
        return self.first + len(self.parcels)

    def read(self, start: int, end: int) -> list[E]:
        events: list[E] = []
        for index in range(max(start - self.first, 0), end - self.first):
            parcel = self.parcels[index]
            if not isinstance(parcel, tuple):
                parcel = self.parcels[index] = tuple(parcel)
            events += parcel
        return events

    def begin_tick(self) -> None:
        """Drop what every system has had its turn to see."""
        del self.parcels[: self.latest_tick - self.first]
        self.first = self.latest_tick
        self.latest_tick = self.end


class Events(Generic[E]):
    """A system parameter to send events of type `E` with, and to loop over the new ones.

    New are those sent since this system last ran, so each is seen once.
    """

    def __init__(self, kind: type[E], channel: Channel[E]) -> None:
        if not isinstance(kind, type):
            raise EngineError(f"Events takes one class, not {kind!r}; add a parameter for each")
        self._kind, self._channel = kind, channel
        self._start = self._end = 0
        self._kept: deque[E] = deque(maxlen=_MOST_KEPT)
        """For the system's next run: the events of ticks in which it did not run."""
        self._earlier: list[E] = []
        """For this run: what had been kept."""

    def send(self, event: E) -> None:
        """Send one event."""
        if type(event) is not self._kind:
            refuse_class(event, "event")
            name = self._kind.__name__
            raise EngineError(f"Events[{name}] cannot send {event!r}; use world.send for that")
        self._channel.parcels.append((event,))

    def send_all(self, events: Iterable[E]) -> None:
        """Send many. A generator runs only if somebody reads, so it must use its own copies."""
        self._channel.parcels.append(events if isinstance(events, Iterator) else tuple(events))

    def __iter__(self) -> Iterator[E]:
        return iter(self._new())

    def __len__(self) -> int:
        return len(self._new())

    def _new(self) -> list[E]:
        events = self._channel.read(self._start, self._end)
        return self._earlier + events if self._earlier else events

    def _advance(self) -> None:
        self._start, self._end = self._end, self._channel.end
        self._earlier = list(self._kept)
        self._kept.clear()

    def _keep(self) -> None:
        start, self._end = self._end, self._channel.end
        self._kept += self._channel.read(start, self._end)
