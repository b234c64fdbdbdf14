"""From the document of a snapshot file to an `Image`, which leaves the world as it is."""

from __future__ import annotations

from enum import Enum
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, convert
from numpy.typing import NDArray

from engine.columns.handle import Handle, layout_of, with_values
from engine.columns.table import Allocation, PaletteCopy, Rows, TableCopy, palette_key
from engine.ecs.events import QueueCopy
from engine.ecs.mistakes import check_components
from engine.ecs.store import EntityRecord, Structure
from engine.ecs.world import World
from engine.errors import EngineError
from engine.snapshots.classes import ClassNames
from engine.snapshots.format import MAX_BYTES, MAX_VALUES
from engine.snapshots.heap import Heap
from engine.snapshots.image import Image, ReaderCopy, is_state
from engine.snapshots.objects import Objects, default_of

_Count = Annotated[int, Meta(ge=0, le=2**62)]
_Reference = Annotated[list[_Count], Meta(min_length=1, max_length=1)]


class _Table(Struct):
    kind: _Count
    columns: dict[str, tuple[Any, list[int], list[int]]]
    enums: dict[str, list[str]]
    palettes: dict[str, tuple[list[Any], list[_Count]]]


class _Document(Struct):
    classes: list[str]
    objects: list[list[Any]]
    next_entity: Annotated[int, Meta(ge=1, le=2**62)]
    rows: Annotated[int, Meta(ge=0, le=MAX_VALUES)]
    free_rows: list[_Count]
    entities: list[tuple[_Count, _Count | None, list[_Count | _Reference]]]
    tables: list[_Table]
    resources: list[_Reference]
    pending: list[_Reference]
    entered: list[_Reference]
    queues: list[tuple[_Count, _Count, _Count, list[list[Any]]]]
    readers: dict[str, tuple[_Count, list[Any]]]


def decode(
    source: Any, data: bytes, world: World, names: ClassNames, shared: list[Any] | None = None
) -> Image:
    """The image that an `Encoder` wrote. Damage shows as any ordinary exception."""
    document = convert(source, _Document)
    classes = [_find(name, names) for name in document.classes] if shared is None else shared[-1]
    objects = Objects(document.objects, classes, data, world, names, shared)
    for entity, _, components in document.entities:
        for kind in (classes[each] for each in components if isinstance(each, int)):
            _require(issubclass(kind, Handle), "a plain component has no values")
            objects.handles[entity, kind] = with_values(kind, {})
    for reference in document.resources:
        objects.reuse(reference, world.data.resources.by_kind)

    structure = _structure(document, objects)
    resources = {type(each): each for each in map(objects.get, document.resources)}
    for kind in resources:
        _require(is_state(kind) and kind.__module__ != "builtins", "a resource is not state")
    image = Image(
        structure,
        document.next_entity,
        _tables(document, structure, objects),
        resources,
        _states(document.pending, objects),
        _states(document.entered, objects),
        {classes[queue[0]]: _queue(*queue[1:], objects) for queue in document.queues},
        {
            name: ReaderCopy(position, tuple(map(objects.get, backlog)))
            for name, (position, backlog) in document.readers.items()
        },
        Heap(()),
        objects.writes,
    )
    objects.finish()
    return image


def _find(name: str, names: ClassNames) -> type:
    if (kind := names.find(name)) is None:
        module, _, own_name = name.partition(":")
        raise EngineError(
            f"the snapshot needs the class {own_name[:80]} of {module[:80]}, which this game has "
            "not imported; it is of another game, or of another version of this one"
        )
    return kind


def _structure(document: _Document, objects: Objects) -> Structure:
    records: dict[int, EntityRecord] = {}
    owners, previous = np.zeros(document.rows, np.int64), 0
    archetypes: set[tuple[type, ...]] = set()
    for entity, row, stored in document.entities:
        _require(previous < entity < document.next_entity, "its entities are out of order")
        previous = entity
        plain = [objects.get(each) for each in stored if not isinstance(each, int)]
        _require(not any(isinstance(each, Handle) for each in plain), "a component has no row")
        _require(row is not None or len(plain) == len(stored), "an entity has no row")
        components = tuple(
            objects.handles[entity, objects.classes[each]]
            if isinstance(each, int)
            else objects.get(each)
            for each in stored
        )
        if (kinds := tuple(map(type, components))) not in archetypes:
            check_components(components)
            archetypes.add(kinds)
        records[entity] = EntityRecord(dict(zip(kinds, components, strict=True)), row, plain)
        if row is not None:
            owners[row] = entity
    rows = [record.row for record in records.values() if record.row is not None]
    _require(sorted(rows + document.free_rows) == list(range(document.rows)), "its rows clash")
    return Structure(records, Allocation(owners, document.free_rows))


def _tables(document: _Document, structure: Structure, objects: Objects) -> dict[type, TableCopy]:
    members: dict[type, dict[Any, Handle]] = {}
    for (entity, kind), handle in objects.handles.items():
        members.setdefault(kind, {})[structure.records[entity].row] = handle
    stored = {objects.classes[table.kind]: table for table in document.tables}
    _require(stored.keys() == members.keys(), "its tables do not match its entities")
    _require(document.rows * len(stored) <= MAX_BYTES // 8, "its tables are too large")
    return {
        kind: _table(kind, table, members[kind], document.rows, objects)
        for kind, table in stored.items()
    }


def _table(
    kind: Any, table: _Table, handles: dict[int, Handle], length: int, objects: Objects
) -> TableCopy:
    """Fields are matched by name. One that the class has gained since gets its default."""
    layout, rows = layout_of(kind), np.array(list(handles))
    stored = {name: objects.array(*column) for name, column in table.columns.items()}
    _require(all(each.shape == rows.shape for each in stored.values()), "a column is cut short")

    records = np.zeros(length, np.dtype(layout.record))
    for name, place in layout.numbers.items():
        if name not in stored:
            records[place][rows] = getattr(with_values(kind, {name: default_of(kind, name)}), place)
        elif name in layout.enums:
            records[place][rows] = _positions(stored[name], table.enums[name], layout.enums[name])
        else:
            records[place][rows] = stored[name]

    columns, palettes = {}, {}
    for name, (hint, first) in layout.private.items():
        columns[name] = _spread(stored.get(name, first), rows, length, hint)
    for name, slot in layout.objects.items():
        if name in stored:
            values, free = table.palettes[name]
            codes, values = stored[name], list(map(objects.key, values))
        else:
            codes, values, free = np.zeros(len(rows), np.int64), [default_of(kind, name)], []
        palettes[name] = _palette(codes, values, free)
        columns[name] = _spread(codes, rows, length, np.int64)
        for handle, code in zip(handles.values(), codes.tolist(), strict=True):
            setattr(handle, slot, values[code])
    return TableCopy(records.tobytes(), columns, palettes)


def _spread(values: Any, rows: Rows, length: int, dtype: Any) -> bytes:
    column = np.zeros(length, dtype)
    column[rows] = values
    return column.tobytes()


def _positions(codes: NDArray[Any], names: list[str], members: list[Enum]) -> NDArray[Any]:
    """An enum column for the enum as it is now, which may have other members or another order."""
    positions = {member.name: position for position, member in enumerate(members)}
    translated: NDArray[Any] = np.array([positions.get(name, -1) for name in names])[codes]
    if (translated < 0).any():
        gone = f"{type(members[0]).__name__}.{names[codes[translated.argmin()]]}"
        raise EngineError(f"the snapshot holds {gone}, which no longer exists")
    return translated


def _palette(codes: NDArray[Any], values: list[Any], free: list[int]) -> PaletteCopy:
    _require(codes.min() >= 0 and codes.max() < len(values), "a code has no value")
    uses = np.bincount(codes, minlength=len(values)).tolist()
    used = [value for value, count in zip(values, uses, strict=True) if count]
    unused = [code for code, count in enumerate(uses) if not count]
    _require(
        len(set(map(palette_key, used))) == len(used) and sorted(free) == unused, "its codes clash"
    )
    return PaletteCopy(values, uses, free)


def _states(references: list[list[int]], objects: Objects) -> dict[type, Enum]:
    states = list(map(objects.get, references))
    _require(all(isinstance(state, Enum) for state in states), "a state is no enum member")
    return {type(state): state for state in states}


def _queue(first: int, tick_start: int, stored: list[list[Any]], objects: Objects) -> QueueCopy:
    chunks = tuple(tuple(map(objects.get, chunk)) for chunk in stored)
    _require(first <= tick_start <= first + len(chunks), "its events are out of order")
    return QueueCopy(chunks, first, tick_start)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
