"""The state that peers share, which is all of it but this machine's `Volume`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from engine import App, Snapshot
from engine.tools import Checksum, first_difference, rerunning


def restore(app: App, snapshot: Snapshot | bytes) -> None:
    """Go to a snapshot, and keep the local resources."""
    app.restore(snapshot, keep=_local_kinds())


def checksum_of(app: App) -> Checksum:
    """What gives the checksum of the shared state each time that it is called."""
    return Checksum(app.world, without=_local_kinds())


def restore_and_compare(app: App, own: Snapshot, hosts: bytes) -> str | None:
    """Go to the host's snapshot, and return the first field in which ours differs from it."""
    restore(app, own)
    ours = app.state()
    restore(app, hosts)
    return first_difference(ours, app.state())


@contextmanager
def running_again(app: App) -> Iterator[None]:
    """Run ticks with no observers, no sound twice, and no second change to a local resource."""
    local: list[object] = [*map(app.world.resource, _local_kinds())] if _has_audio(app) else []
    before = [dict(vars(resource)) for resource in local]
    with rerunning(app):
        yield
    for resource, fields in zip(local, before, strict=True):
        vars(resource).update(fields)


def _local_kinds() -> tuple[type, ...]:
    audio = sys.modules.get("plugins.audio")  # a silent game need not import it
    return () if audio is None else (audio.Volume,)


def _has_audio(app: App) -> bool:
    return any(entry.plugin.startswith("plugins.audio") for entry in app.entries)
