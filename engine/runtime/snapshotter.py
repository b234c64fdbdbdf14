"""Taking and restoring the snapshots of an app. It is imported when the first one is needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from engine.ecs.events import EventReader
from engine.ecs.time import Time
from engine.errors import EngineError
from engine.resources.outside import Outside
from engine.runtime.identity import Identity
from engine.runtime.runner import Runner
from engine.runtime.schedule import Stage
from engine.runtime.snapshot import Snapshot
from engine.snapshots.classes import ClassNames
from engine.snapshots.image import Image, is_state, put_back, rewind_readers, take, tell_caches


class Snapshotter:
    """Takes and restores the snapshots of one app, for as long as its schedule stays the same."""

    def __init__(self, runner: Runner, identity: Identity, permanent: Collection[type]) -> None:
        self.identity = identity
        self._runner, self.world = runner, runner.world
        self._permanent = permanent
        """The resources that the plugins inserted. A file that lacks one is older than it."""
        self._scheduled: dict[str, EventReader[Any]] = {}
        self._drawing: list[EventReader[Any]] = []
        repeats = Counter[str]()
        for entry, system in runner.bound.items():
            for reader in system.readers:
                name = f"{entry.moment} {entry.name} {reader.kind.__name__}"
                repeats[name] += 1
                if entry.moment is Stage.DRAW:
                    self._drawing.append(reader)
                else:
                    self._scheduled[f"{name} {repeats[name]}"] = reader

    def take(self) -> Snapshot:
        self._refuse_during_a_tick("take")
        image = take(self.world, self._readers(), self._runner.entered)
        return Snapshot(image, self, self.world.resource(Time).tick)

    def restore(self, source: Snapshot | bytes, keep: Collection[type]) -> None:
        self._refuse_during_a_tick("restore")
        image = self._image_of(source)
        world, runner = self.world, self._runner
        version = world.data.resources.version
        put_back(image, world, keep)
        entered = image.entered_states | {k: s for k, s in runner.entered.items() if k in keep}
        if world.data.resources.version != version or runner.entered != entered:
            runner.resume(entered)
        # After that, as enabling a system drops its events.
        rewind_readers(image, world, self._readers())
        for reader in self._drawing:
            reader.backlog.clear()
            reader.position = reader.queue.tick_start
        tell_caches(world)
        if not runner.in_tick:
            for observer in runner.observers:
                observer.after_restore()

    @contextmanager
    def rerunning(self) -> Iterator[None]:
        """See `engine.tools.rerunning`."""
        outside, observers = self.world.resource(Outside), self._runner.observers
        for reader in self._drawing:
            reader.keep()
        unseen = [list(reader.backlog) for reader in self._drawing]
        watching, was_rerunning = observers[:], outside.rerunning
        observers.clear()
        outside.rerunning = True
        try:
            yield
        finally:
            observers[:0] = watching
            outside.rerunning = was_rerunning
            for reader, events in zip(self._drawing, unseen, strict=True):
                reader.skip()
                reader.backlog.clear()
                reader.backlog += events

    def encode(self, image: Image, shared: list[Any] | None = None) -> tuple[dict[str, Any], bytes]:
        """The document and the binary data of a file."""
        from engine.snapshots.encoding import Encoder

        encoder = Encoder(image, self.world, self._class_names(), shared)
        game = {"game": self.identity.name, "systems": self.identity.systems}
        return game | encoder.document(), bytes(encoder.data)

    def _readers(self) -> dict[str, EventReader[Any]]:
        """With those of the systems that were given to `world.run`."""
        return self._scheduled | self.world.data.run_readers

    def _image_of(self, source: Snapshot | bytes) -> Image:
        from engine.snapshots.format import unpack

        if isinstance(source, Snapshot):
            if source.source.world is self.world:
                return source.image
            shared: list[Any] = []  # another app's objects are copied, as if through a file
            return self._decode(*source.source.encode(source.image, shared), shared)
        if not isinstance(source, bytes | bytearray | memoryview):
            raise EngineError(
                f"cannot restore a {type(source).__name__}; give what app.snapshot() returned, "
                "or the bytes of one"
            )
        try:
            return self._decode(*unpack(bytes(source)), None)
        except EngineError:
            raise
        except Exception as error:  # whatever a damaged file makes a library or a class raise
            cause = str(error)[:200] if type(error) is ValueError else repr(error)[:200]
            raise EngineError(f"the snapshot is damaged: {cause}") from None

    def _decode(self, document: Any, data: bytes, shared: list[Any] | None) -> Image:
        from engine.snapshots.decoding import decode

        ours, theirs = self.identity, Identity(document["game"], document["systems"], [])
        unrelated = ours.systems and theirs.systems and set(ours.systems).isdisjoint(theirs.systems)
        if ours.name != theirs.name or unrelated:
            raise EngineError(
                f"the snapshot is of another game: {str(theirs.name)[:200]!r}, and this is "
                f"{ours.name!r}{', with other systems' if ours.name == theirs.name else ''}"
            )
        image = decode(document, data, self.world, self._class_names(), shared)
        present = self.world.data.resources.by_kind
        for kind in filter(is_state, self._permanent):
            image.resources.setdefault(kind, present[kind])
        ends = {k.__name__: q.first + len(q.chunks) for k, q in image.queues.items()}
        for name, reader in image.readers.items():  # a file leaves out the queues that are empty
            end = ends.get(name.split()[-2], 0)
            image.readers[name] = reader._replace(position=min(reader.position, end))
        return image

    def _class_names(self) -> ClassNames:
        data = self.world.data
        known = (*data.store.known_classes(), *data.queues, *data.resources.by_kind)
        return ClassNames(self.identity.modules, known)

    def _refuse_during_a_tick(self, verb: str) -> None:
        if self.world.data.busy:
            raise EngineError(
                f"cannot {verb} a snapshot while systems run; do it between ticks, as by app.defer"
            )
