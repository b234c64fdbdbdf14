"""Events: sent by one system, and seen once by each of the others."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from engine.ecs.mistakes import refuse_class
from engine.errors import EngineError

E = TypeVar("E")

_MAX_BACKLOG = 100_000
"""Events of skipped ticks that wait for one reader. A headless run may never draw a frame."""


class QueueCopy(NamedTuple):
    """An `EventQueue` as it was when a snapshot was taken."""

    chunks: tuple[tuple[Any, ...], ...]
    first: int
    tick_start: int


class EventQueue(Generic[E]):
    """The events of one type from this tick and the last, in chunks numbered as they came."""

    def __init__(self) -> None:
        self.chunks: list[Iterable[E]] = []
        self.first = 0
        """The number of `chunks[0]`."""
        self.tick_start = 0
        """The number of the first chunk of the latest tick."""

    @property
    def end(self) -> int:
        """The number that the next chunk will get."""
        return self.first + len(self.chunks)

    def read(self, start: int, end: int) -> list[E]:
        """The events in the chunks from `start` up to `end`."""
        events: list[E] = []
        for index in range(max(start - self.first, 0), end - self.first):
            chunk = self.chunks[index]
            if not isinstance(chunk, tuple):
                chunk = self.chunks[index] = tuple(chunk)
            events += chunk
        return events

    def begin_tick(self) -> None:
        """Drop what every system has had its turn to see."""
        del self.chunks[: self.tick_start - self.first]
        self.first = self.tick_start
        self.tick_start = self.first + len(self.chunks)

    def copy(self) -> QueueCopy:
        """This runs the generators that nobody has read yet."""
        self.chunks[:] = chunks = tuple(map(tuple, self.chunks))
        return QueueCopy(chunks, self.first, self.tick_start)

    def restore(self, copy: QueueCopy) -> None:
        self.chunks[:], self.first, self.tick_start = copy


class EventReader(Generic[E]):
    """One system's position in a queue."""

    def __init__(self, kind: type[E], queue: EventQueue[E]) -> None:
        self.kind, self.queue = kind, queue
        self.position = 0
        """The number of the first chunk that the system has not been shown."""
        self.backlog: deque[E] = deque(maxlen=_MAX_BACKLOG)
        """For the system's next run: the events of ticks in which it did not run."""
        self._start = 0
        self._shown_backlog: list[E] = []

    def advance(self) -> None:
        """Make what was sent since the last call the events that the system sees."""
        queue = self.queue
        self._start, self.position = self.position, queue.first + len(queue.chunks)
        if self.backlog or self._shown_backlog:
            self._shown_backlog = list(self.backlog)
            self.backlog.clear()

    def keep(self) -> None:
        """Move the unread events to the backlog, where they outlast the queue's two ticks."""
        start, self.position = self.position, self.queue.end
        if start < self.position:
            self.backlog += self.queue.read(start, self.position)

    def skip(self) -> None:
        """Pass over the unread events in the queue. The backlog stays."""
        self.position = self.queue.end

    def events(self) -> list[E]:
        """What the system sees in its current run."""
        events = self.queue.read(self._start, self.position)
        return self._shown_backlog + events if self._shown_backlog else events


class Events(Generic[E]):
    """A system parameter to send events of type `E` with, and to loop over the new ones.

    The new ones are those sent since this system last ran, so each is seen once.
    """

    def __init__(self, reader: EventReader[E]) -> None:
        self._kind, self._chunks, self._read = reader.kind, reader.queue.chunks, reader.events

    def send(self, event: E) -> None:
        """Send one event."""
        if type(event) is not self._kind:
            refuse_class(event, "event")
            name = self._kind.__name__
            raise EngineError(f"Events[{name}] cannot send {event!r}; use world.send for that")
        self._chunks.append((event,))

    def send_all(self, events: Iterable[E]) -> None:
        """Send many. A generator runs only if somebody reads, so it must use its own copies."""
        self._chunks.append(events if isinstance(events, Iterator) else tuple(events))

    def __iter__(self) -> Iterator[E]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())
