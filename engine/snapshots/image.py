"""The state of a world between two ticks: taking it, and putting it back."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum
from itertools import chain
from typing import Any, NamedTuple

from engine.columns.table import TableCopy
from engine.ecs.events import EventReader, QueueCopy
from engine.ecs.resources import Cache, Transient
from engine.ecs.store import Structure
from engine.ecs.world import World
from engine.lru import per_class
from engine.resources.input import Input
from engine.resources.players import assignments_kept
from engine.snapshots.contents import is_library_class, parts_of
from engine.snapshots.heap import Heap, Roots

Readers = Mapping[str, EventReader[Any]]
"""The event readers of a game's systems, by a name that is the same in every process."""

_EMPTY_QUEUE = QueueCopy((), 0, 0)


class ReaderCopy(NamedTuple):
    position: int
    backlog: tuple[Any, ...]


@dataclass
class Image:
    """All that can change a later tick of a world. Later ticks do not change it."""

    structure: Structure
    next_entity: int
    tables: dict[type, TableCopy]
    resources: dict[type, Any]
    pending_states: dict[type, Enum]
    entered_states: dict[type, Enum]
    queues: dict[type, QueueCopy]
    readers: dict[str, ReaderCopy]
    heap: Heap
    """The values in the plain components, the resources and the events."""
    writes: list[Callable[[], None]] = field(default_factory=list)
    """For an image from a file: what puts its values into the world's own resources."""


@per_class
def is_state(kind: type) -> bool:
    """Whether a resource of this class is in a snapshot. A `pymunk.Space` is not."""
    if issubclass(kind, Transient):
        return False
    return issubclass(kind, Enum) or bool(parts_of(kind)) or not is_library_class(kind)


def take(world: World, readers: Readers, entered_states: dict[type, Enum]) -> Image:
    """Copy the state of a world."""
    data, store = world.data, world.data.store
    structure = store.structure()
    used = store.tables.used
    tables = {kind: t.copy(used) for kind, t in store.tables.by_kind.items() if t.handles}
    resources = {kind: each for kind, each in data.resources.by_kind.items() if is_state(kind)}
    queues = {kind: queue.copy() for kind, queue in data.queues.items() if queue.end}
    positions = {
        name: ReaderCopy(reader.position, tuple(reader.backlog))
        for name, reader in readers.items()
        if reader.position or reader.backlog
    } | {name: ReaderCopy(*place) for name, place in data.unclaimed_readers.items()}
    if structure.roots is None:
        plain = chain.from_iterable([record.plain for record in structure.records.values()])
        structure.roots = Roots.of(plain, set())
    others = chain(
        resources.values(),
        *[palette.values for table in tables.values() for palette in table.palettes.values()],
        *[chunk for queue in queues.values() for chunk in queue.chunks],
        *[reader.backlog for reader in positions.values() if reader.backlog],
    )
    return Image(
        structure,
        store.context.next_entity(),
        tables,
        resources,
        dict(data.resources.pending),
        dict(entered_states),
        queues,
        positions,
        Heap(others, structure.roots),
    )


def put_back(image: Image, world: World, keep: Collection[type]) -> None:
    """Give a world all of an image but its readers' positions. Resources in `keep` stay as is."""
    data, store = world.data, world.data.store
    present = data.resources.by_kind
    kept = Heap([present[kind] for kind in keep if kind in present]) if keep else None
    store.restructure(image.structure)
    store.context.to_delete.clear()
    store.context.count_from(image.next_entity)
    for kind, copy in image.tables.items():
        store.tables.table(kind).restore(copy)
    image.heap.restore()
    for write in image.writes:
        write()
    if kept is not None:
        with assignments_kept(world.resource(Input)):
            kept.restore()
    others = {kind: each for kind, each in present.items() if kind in keep or not is_state(kind)}
    pending = {kind: state for kind, state in image.pending_states.items() if kind not in keep}
    data.resources.replace(image.resources | others, pending)
    for kind in image.queues.keys() | data.queues.keys():
        data.queues[kind].restore(image.queues.get(kind, _EMPTY_QUEUE))


def rewind_readers(image: Image, world: World, readers: Readers) -> None:
    """Put each reader where it was in the events."""
    others = image.readers.keys() - readers.keys()
    world.data.unclaimed_readers = {n: image.readers[n] for n in others if n.startswith("run ")}
    for name, reader in readers.items():
        reader.position, backlog = image.readers.get(name, (0, ()))
        if backlog or reader.backlog:
            reader.backlog.clear()
            reader.backlog += backlog


def tell_caches(world: World) -> None:
    """Call `after_restore` on each `Cache`."""
    for resource in list(world.data.resources.by_kind.values()):
        if isinstance(resource, Cache):
            resource.after_restore(world)
