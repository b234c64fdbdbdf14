"""`Snapshot`: the whole state of an app between two ticks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from engine.ecs.events import EventReader
from engine.ecs.time import Time
from engine.errors import EngineError
from engine.resources.outside import Outside
from engine.runtime.runner import Runner
from engine.runtime.schedule import Stage
from engine.snapshots.classes import ClassNames
from engine.snapshots.image import Image, is_state, put_back, rewind_readers, take, tell_caches


class Identity(NamedTuple):
    """What makes two apps the same game."""

    name: str
    """The game's name; for an app built by hand, its plugins and the systems added beside them."""
    systems: list[str]
    """The names of the game's own systems. A later version of it still has some of them."""
    modules: list[str]
    """Those of its own plugins and systems. Their names may differ from one process to another."""


class Snapshot:
    """The whole state of an app between two ticks. Later ticks do not change it.

    `app.snapshot()` makes one, and `app.restore` goes back to it. `bytes(snapshot)` is a file that
    an app of the same game can restore in another process.
    """

    def __init__(self, image: Image, source: Snapshots, tick: int) -> None:
        self.tick = tick
        """How many ticks had been run."""
        self.image, self.source = image, source

    def __bytes__(self) -> bytes:
        from engine.snapshots.format import pack

        return pack(*self.source.encode(self.image))

    def __repr__(self) -> str:
        return f"<Snapshot at tick {self.tick}>"


class Snapshots:
    """Takes and restores the snapshots of one app, for as long as its schedule stays the same."""

    def __init__(self, runner: Runner, identity: Identity, permanent: Collection[type]) -> None:
        self.identity = identity
        self._runner, self._world = runner, runner.world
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
        image = take(self._world, self._readers(), self._runner.entered)
        return Snapshot(image, self, self._world.resource(Time).tick)

    def restore(self, source: Snapshot | bytes, keep: Collection[type]) -> None:
        self._refuse_during_a_tick("restore")
        image = self._image_of(source)
        world, runner = self._world, self._runner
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
        outside, observers = self._world.resource(Outside), self._runner.observers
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

        encoder = Encoder(image, self._world, self._class_names(), shared)
        game = {"game": self.identity.name, "systems": self.identity.systems}
        return game | encoder.document(), bytes(encoder.data)

    def _readers(self) -> dict[str, EventReader[Any]]:
        """With those of the systems that were given to `world.run`."""
        return self._scheduled | self._world.data.run_readers

    def _image_of(self, source: Snapshot | bytes) -> Image:
        from engine.snapshots.format import unpack

        if isinstance(source, Snapshot):
            if source.source._world is self._world:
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
        image = decode(document, data, self._world, self._class_names(), shared)
        present = self._world.data.resources.by_kind
        for kind in filter(is_state, self._permanent):
            image.resources.setdefault(kind, present[kind])
        ends = {k.__name__: q.first + len(q.chunks) for k, q in image.queues.items()}
        for name, reader in image.readers.items():  # a file leaves out the queues that are empty
            end = ends.get(name.split()[-2], 0)
            image.readers[name] = reader._replace(position=min(reader.position, end))
        return image

    def _class_names(self) -> ClassNames:
        data = self._world.data
        known = (*data.store.known_classes(), *data.queues, *data.resources.by_kind)
        return ClassNames(self.identity.modules, known)

    def _refuse_during_a_tick(self, verb: str) -> None:
        if self._world.data.busy:
            raise EngineError(
                f"cannot {verb} a snapshot while systems run; do it between ticks, as by app.defer"
            )
