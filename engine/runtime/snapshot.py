"""`Snapshot`: the whole state of an app between two ticks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from engine.ecs.world import World
    from engine.snapshots.image import Image


class Source(Protocol):
    """What a snapshot needs of the `Snapshotter` that took it."""

    world: World

    def encode(
        self, image: Image, shared: list[Any] | None = None
    ) -> tuple[dict[str, Any], bytes]: ...


class Snapshot:
    """The whole state of an app between two ticks. Later ticks do not change it.

    `app.snapshot()` makes one, and `app.restore` goes back to it. `bytes(snapshot)` is a file that
    an app of the same game can restore in another process.
    """

    def __init__(self, image: Image, source: Source, tick: int) -> None:
        self.tick = tick
        """How many ticks had been run."""
        self.image, self.source = image, source

    def __bytes__(self) -> bytes:
        from engine.snapshots.format import pack

        return pack(*self.source.encode(self.image))

    def __repr__(self) -> str:
        return f"<Snapshot at tick {self.tick}>"
