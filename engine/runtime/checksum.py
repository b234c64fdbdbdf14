"""A checksum of what `app.state()` holds, at a small part of the cost of building that.

It is a sum of terms: one for each table, and one for each field of each plain class. So the order
of classes and fields does not count, and a term that has not changed need not be worked out again.
"""

from __future__ import annotations

from array import array
from collections.abc import Collection
from dataclasses import is_dataclass
from itertools import repeat
from operator import is_
from typing import Any
from zlib import crc32

import numpy as np

from engine.columns.handle import Handle, layout_of
from engine.columns.table import Rows, Table, TableCopy, Tables
from engine.ecs.resources import AutoResource
from engine.ecs.world import World
from engine.lru import per_class
from engine.runtime.canonical import CanonicalEncoder
from engine.runtime.changes import Watch, Watches
from engine.runtime.state import is_listed, public_fields

_BYTES_A_MICROSECOND = 25
_ARRAY_SPEEDUP = 40
"""How many times as fast the bytes of an array are read as other bytes."""
_READ_OVERHEAD = 100
"""What reading any field costs, as a number of bytes."""
_MOST_WASTE = 4000
"""Bytes. Reading so many that had not changed costs as much as renewing the watches."""


class Checksum:
    """Call it between ticks for a 32-bit checksum of the world's state.

    It is equal for two worlds that have run the same ticks, in any process and whatever was drawn
    or rolled back. Resources whose classes are in `without` are left out. Keep one for repeated
    calls, as it then reads only what changes.
    """

    def __init__(self, world: World, without: Collection[type] = ()) -> None:
        self._data, self._without = world.data, without
        self._encoder = CanonicalEncoder()
        self._tables: dict[type, _TableTerm] = {}
        self._components: dict[type, _Group] = {}
        self._resources: dict[type, _Group] = {}
        self._resources_version = -1
        self._active: set[_Field] = set()
        """The fields that are read in each call. `_watches` has all the others."""
        self._watches = Watches[_Field]({})
        self._waste = self._total = self._size = 0

    def __call__(self) -> int:
        store = self._data.store
        store.notice_raw_calls()
        self._follow_components()
        self._follow_resources()
        if changed := self._watches.changed():
            self._active.update(field for field in changed if field.group.objects)
        self._read_active_fields()
        tables = sum([term.update(store.tables) for term in self._tables.values()])
        return (len(store.entities) + self._total + tables) % 2**32

    @property
    def cost(self) -> int:
        """The microseconds that a call would take if everything had changed, judged by size."""
        return self._size // _BYTES_A_MICROSECOND + sum(t.cost for t in self._tables.values())

    def allow_for_move(self, old: str, new: str) -> None:
        """Count paths in the folder `new` as if they were still in `old`. Call it first of all."""
        self._encoder.allow_for_move(old, new)

    def _follow_components(self) -> None:
        store, groups = self._data.store, self._components
        entities, holders = store.entities, store.context.holders
        for kind in groups.keys() - holders.keys():
            self._drop(groups.pop(kind))
        for kind, members in holders.items():
            if kind in self._tables or not is_listed(kind):
                continue
            group = groups.get(kind)
            if group is None and issubclass(kind, Handle) and not hasattr(kind, "__state__"):
                self._tables[kind] = _TableTerm(store.tables.by_kind[kind], self._encoder)
                continue
            group = group or groups.setdefault(kind, _Group(kind))
            owners = sorted(members)
            objects = [entities[entity][kind] for entity in owners]
            if owners != group.owners or not all(map(is_, objects, group.objects)):
                group.owners[:], group.objects[:] = owners, objects
                self._active.update(group.fields)

    def _follow_resources(self) -> None:
        resources, groups = self._data.resources, self._resources
        if self._resources_version == resources.version:
            return
        self._resources_version = resources.version
        for kind in groups.keys() - resources.by_kind.keys():
            self._drop(groups.pop(kind))
        for kind, resource in resources.by_kind.items():
            if is_listed(kind) and kind not in self._without:
                group = groups.get(kind) or groups.setdefault(kind, self._new_resource(kind))
                if group.objects[0] is not resource:
                    group.objects[:] = [resource]
                    self._active.update(group.fields)

    def _new_resource(self, kind: type) -> _Group:
        group = _Group(kind)
        group.objects.append(made := _as_made(kind))
        if made is not None:
            group.untouched = sum(field.read(self._encoder)[0] for field in group.fields)
        return group

    def _drop(self, group: _Group) -> None:
        group.owners.clear()
        group.objects.clear()
        self._active.difference_update(group.fields)
        self._total -= group.term
        self._size -= sum(field.size for field in group.fields)

    def _read_active_fields(self) -> None:
        resting = []
        for field in self._active:
            term, size = field.read(self._encoder)
            field.watch = None
            if term != field.term or size != field.size:
                group, before = field.group, field.group.term
                group.total += term - field.term
                self._total += group.term - before
                self._size += size - field.size
                field.term, field.size, field.can_be_watched = term, size, True
            elif field.can_be_watched:
                resting.append(field)
                self._waste += size + _READ_OVERHEAD
        if self._waste > _MOST_WASTE:
            self._renew_watches(resting)

    def _renew_watches(self, resting: list[_Field]) -> None:
        """Watch these fields instead of reading them, and stop watching the active ones."""
        for field in resting:
            field.start_watching()
        self._active = {field for field in self._active if field.watch is None}
        groups = (*self._components.values(), *self._resources.values())
        watches = {field: field.watch for group in groups for field in group.fields if field.watch}
        self._watches, self._waste = Watches(watches), 0


class _Group:
    """The instances of one plain class, in the order of their entities. A resource is one too."""

    def __init__(self, kind: type) -> None:
        self.owners: list[int] = []
        self.objects: list[Any] = []
        by_field = is_dataclass(kind) and not hasattr(kind, "__state__")
        self.fields = [_Field(self, f"{kind.__name__} owners", self.owners, "")]
        for name in public_fields(kind) if by_field else ("",):
            self.fields.append(_Field(self, f"{kind.__name__}.{name}", self.objects, name))
        self.total = 0
        """Of its fields' terms."""
        self.untouched: int | None = None
        """For an automatic resource, the total as it is made. A frame may have made it."""

    @property
    def term(self) -> int:
        return 0 if self.total == self.untouched else self.total


class _Field:
    """One attribute of some objects, or with no `name` the objects themselves."""

    def __init__(self, group: _Group, label: str, objects: list[Any], name: str) -> None:
        self.group, self.objects, self._name = group, objects, name
        self._factor = crc32(label.encode()) | 1
        self.term = self.size = 0
        self.can_be_watched = True
        self.watch: Watch | None = None

    def read(self, encoder: CanonicalEncoder) -> tuple[int, int]:
        """Its term of the sum, and its size in bytes."""
        data = encoder.encode(self._values())
        return crc32(data, 1) * self._factor, len(data) + encoder.array_bytes // _ARRAY_SPEEDUP

    def start_watching(self) -> None:
        watch = Watch(self._values(), self.objects if self._name else (), self._name)
        self.can_be_watched = watch.is_complete
        self.watch = watch if watch.is_complete else None

    def _values(self) -> list[Any]:
        if not self._name:
            return self.objects
        return list(map(getattr, self.objects, repeat(self._name), repeat(None)))


@per_class
def _as_made(kind: Any) -> Any:
    """An instance of a dataclass that the world would make with no arguments, or else None."""
    create = getattr(getattr(kind, "create", None), "__func__", None)
    if not is_dataclass(kind) or create is not vars(AutoResource)["create"].__func__:
        return None
    try:
        return kind()  # type: ignore[operator]
    except TypeError:
        return None


class _TableTerm:
    """The checksum of one table, with its rows in the order of their entities."""

    def __init__(self, table: Table, encoder: CanonicalEncoder) -> None:
        self.cost = 0
        self._table = table
        self._palettes = {name: _PaletteSums(encoder) for name in sorted(table.palettes)}
        self._version, self._rows, self._of_entities = -1, np.zeros(0, np.int64), 0
        self._copy = TableCopy(b"", {}, {})
        self._rows_to_compare = 0
        """How many are copied to notice a change: 0 in a sparse table, which is just read."""
        self._parts: dict[str, int] = {}
        """The checksum of each object field, and under "" that of the numeric ones."""

    def update(self, tables: Tables) -> int:
        table, before, parts = self._table, self._copy, self._parts
        if not table.handles:
            self.cost = 0
            return 0
        if moved := self._version != table.version:
            self._sort_rows(tables.owners)
        self._copy = now = table.copy(self._rows_to_compare)
        read_all = moved or not self._rows_to_compare
        if read_all or now.records != before.records:
            parts[""] = self._of_records()
        for name, palette in self._palettes.items():
            values = now.palettes[name]
            suspect = palette.can_change or values is not before.palettes.get(name)
            recoded = suspect and palette.update(values.values)
            if read_all or recoded or now.columns[name] != before.columns[name]:
                parts[name] = crc32(palette.sums.take(table.columns[name].take(self._rows)).data)
        return crc32(array("I", parts.values()), self._of_entities)

    def _sort_rows(self, owners: Rows) -> None:
        table = self._table
        rows = np.fromiter(table.handles, np.int64, len(table.handles))
        self._version, self._rows = table.version, rows[owners[rows].argsort()]
        self._of_entities = crc32(owners[self._rows].data, crc32(table.kind.__name__.encode()))
        end = int(rows.max()) + 1
        self._rows_to_compare = end if end < 256 + 8 * len(rows) else 0
        self.cost = len(rows) * (table.records.itemsize + 4 * len(table.palettes)) // 400

    def _of_records(self) -> int:
        table = self._table
        records = table.record_bytes.take(self._rows, axis=0)
        order, enums = _canonical_form(table.kind)
        for stored, by_name in enums:
            positions = records.view(table.records.dtype)[stored]
            positions[...] = by_name.take(positions)
        return crc32(records.take(order, axis=1).data)


class _PaletteSums:
    """The checksum of each value in a palette. Those of immutable values are remembered."""

    def __init__(self, encoder: CanonicalEncoder) -> None:
        self.sums = np.zeros(0, np.uint32)
        self.can_change = False
        """Whether one of the values can change in place, although it is hashable."""
        self._encoder = encoder
        self._sums: list[int] = []
        self._constants: dict[int, Any] = {}
        """The immutable values, by code."""

    def update(self, values: list[Any]) -> bool:
        """Returns whether any checksum has changed."""
        sums, constants = [], {}
        for code, value in enumerate(values):
            known = self._constants.get(code, self) is value
            sums.append(self._sums[code] if known else crc32(self._encoder.encode([value])))
            if known or Watch([value]).is_constant:
                constants[code] = value
        self._constants, self.can_change = constants, len(constants) < len(values)
        if sums == self._sums:
            return False
        self._sums, self.sums = sums, np.array(sums, np.uint32)
        return True


@per_class
def _canonical_form(kind: type[Handle]) -> tuple[Rows, list[tuple[str, Rows]]]:
    """A record's bytes in order of field name, and for each enum the checksums of its names.

    So neither reordering the fields of a class nor adding a member to an enum makes a difference.
    """
    layout = layout_of(kind)
    places = [getattr(layout.record, layout.numbers[name]) for name in sorted(layout.numbers)]
    order = [place.offset + byte for place in places for byte in range(place.size)]
    enums = [
        (layout.numbers[name], np.array([crc32(member.name.encode()) for member in members]))
        for name, members in layout.enums.items()
    ]
    return np.array(order or [0]), enums
