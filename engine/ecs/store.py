"""Changes to entities: made in esper, and passed on to the columns, queries and batches."""

from __future__ import annotations

from copy import copy, deepcopy
from dataclasses import dataclass
from enum import Enum
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple, get_args, get_origin

import numpy as np

from engine.columns.batch import Batch, check_batch_terms
from engine.columns.handle import Handle, row_of
from engine.columns.rows import RowSet, Selection
from engine.columns.table import Allocation, Table, Tables
from engine.ecs.context import Components, Context
from engine.ecs.mistakes import already_attached, check_components
from engine.ecs.query import Entity, Query, QueryIndex, Without
from engine.errors import EngineError

Index = QueryIndex | RowSet

_SHAREABLE = int | float | str | Enum | None
_NO_ENTITY = 0
"""Marks a change to the rows alone, left by an entity that came and went."""


class _Filter(NamedTuple):
    """A `Query` or `Batch`, with the index behind it and the entities that it accepts."""

    view: Any
    members: Index
    needed: frozenset[type]
    excluded: frozenset[type]

    def accepts(self, kinds: tuple[type, ...] | Components) -> bool:
        return self.needed.issubset(kinds) and self.excluded.isdisjoint(kinds)


class _Archetype(NamedTuple):
    """What follows from a set of component types, worked out once."""

    tables: list[tuple[type, Table]]
    indexes: list[Index]


class EntityRecord(NamedTuple):
    """Which objects an entity was made of. It is shared until a component is added or removed."""

    components: Components
    row: int | None
    plain: list[Any]
    """The components that are not columnar."""


@dataclass(eq=False, repr=False)
class Structure:
    """The entities of a world without their values. It is shared until an entity changes."""

    records: dict[Entity, EntityRecord]
    allocation: Allocation
    roots: Any = None
    """For snapshots: the plain components, once they have been sorted by class."""


class Store:
    """The entities of one world."""

    def __init__(self) -> None:
        self.context = Context(self._distrust_queries)
        self.entities = self.context.entities
        self.tables = Tables()
        self.archetypes_seen: dict[tuple[type, ...], None] = {}
        """Each set of component types that an entity has had."""
        self._filters: dict[tuple[Any, ...], _Filter] = {}
        self._archetypes: dict[tuple[type, ...], _Archetype] = {}
        self._structure: Structure | None = None
        self._changed: set[Entity] = set()
        """The entities that differ from `_structure`, once there is one."""

    def view(self, form: type, terms: tuple[Any, ...]) -> Any:
        """The `Query` or `Batch` of these terms, which is kept up to date from now on."""
        return self._filter(form, terms).view

    def spawn(self, components: tuple[Any, ...]) -> Entity:
        if not self.context.is_in_step():
            self._catch_up()
        own = {type(component): component for component in components}
        archetype = self._archetypes.get(tuple(own)) if len(own) == len(components) else None
        tables, indexes = archetype or self._new_archetype(components)
        for kind, _ in tables:
            if row_of(own[kind]) is not None:
                raise already_attached(own[kind])
        entity = self.context.create(own)
        if tables:  # as `_enter` does, where the call would add 3% to a spawn and despawn
            row = self.tables.claim(entity)
            for kind, table in tables:
                table.attach(own[kind], row)
        for index in indexes:
            index.add(entity, own)
        if self._structure is not None:
            self._changed.add(entity)
        return entity

    def spawn_many(self, count: int, templates: tuple[Any, ...]) -> Batch[*tuple[Any, ...]]:
        self._catch_up()
        check_components(templates)
        kinds = tuple(map(type, templates))
        whole = self._filter(Batch, kinds).members
        assert isinstance(whole, RowSet)
        first = self.context.next_entity()
        entities = range(first, first + count)
        if not count:
            return Batch(Selection(whole, entities, np.zeros(0, np.int64)), kinds)
        plain = {type(t): _copies(t, count) for t in templates if not isinstance(t, Handle)}
        rows = self.tables.claim_many(entities)
        made = [
            plain.get(kind) or self.tables.table(kind).attach_copies(template, rows)
            for kind, template in zip(kinds, templates, strict=True)
        ]
        components = list(map(dict, map(zip, repeat(kinds), zip(*made, strict=True))))
        self.context.create_many(entities, components)
        for index in self._archetype(kinds).indexes:
            index.add_many(entities, rows, components)
        if self._structure is not None:
            self._changed.update(entities)
        return Batch(Selection(whole, entities, rows), kinds)

    def despawn(self, entity: Entity) -> None:
        if not self.context.is_in_step():
            self._catch_up()
        kinds = tuple(self.entities[entity])
        tables, indexes = self._archetypes.get(kinds) or self._archetype(kinds)
        for index in indexes:
            index.remove(entity)
        row = self.tables.row_of.get(entity)
        if row is not None:
            for _, table in tables:
                table.detach(row)
            self.tables.release(entity)
        self.context.delete(entity)
        if self._structure is not None:
            if entity in self._structure.records:
                self._changed.add(entity)
            else:  # it came and went, so the set need not grow
                self._changed.discard(entity)
                self._changed.add(_NO_ENTITY)

    def add(self, entity: Entity, component: Any) -> None:
        self._catch_up()
        own, kind = self.entities[entity], type(component)
        if own.get(kind) is component:
            return
        if (kind,) not in self._archetypes:
            self._new_archetype((component,))
        if isinstance(component, Handle):
            if row_of(component) is not None:
                raise already_attached(component)
            if kind in own:
                self.tables.table(kind).detach(self.tables.row_of[entity])
            self._attach(entity, component)
        before = self._archetype(tuple(own)).indexes
        self.context.add(entity, component)
        self._reindex(entity, before)

    def remove(self, entity: Entity, kind: type) -> None:
        self._catch_up()
        before = self._archetype(tuple(self.entities[entity])).indexes
        if issubclass(kind, Handle):
            self.tables.table(kind).detach(self.tables.row_of[entity])
        self.context.remove(entity, kind)
        self._reindex(entity, before)

    def notice_raw_calls(self) -> None:
        """Catch up with what was done through esper's own functions since the last call."""
        if self.context.had_raw_calls():
            self._resync()

    def known_classes(self) -> set[type]:
        """The classes that an entity has had, or that a query has asked for."""
        return set(chain(*self.archetypes_seen, *(each.needed for each in self._filters.values())))

    def structure(self) -> Structure:
        """The entities as they are now, at the cost of those that changed since the last call."""
        self.notice_raw_calls()
        if self._structure is None:
            records = {entity: self._record(entity) for entity in self.entities}
        elif not self._changed:
            return self._structure
        else:
            records = dict(self._structure.records)
            for entity in sorted(self._changed):
                if entity in self.entities:
                    records[entity] = self._record(entity)
                else:
                    records.pop(entity, None)
        self._changed.clear()
        self._structure = Structure(records, self.tables.allocation())
        return self._structure

    def restructure(self, wanted: Structure) -> None:
        """Have these entities, made of the same objects, at the same rows. Values are not set."""
        current = self.structure()
        if current is wanted:
            return
        self.context.forget_queries()
        now, then = current.records, wanted.records
        for entity in [e for e, record in now.items() if then.get(e) is not record]:
            self.despawn(entity)
        self.tables.reallocate(wanted.allocation)
        missing = [entity for entity in then if entity not in self.entities]
        in_order = not missing or not self.entities or missing[0] > next(reversed(self.entities))
        for entity in missing:
            record = then[entity]
            self.context.create(dict(record.components), entity)
            if record.row is not None:
                self.tables.row_of[entity] = record.row
            self._enter(entity, self._archetype(tuple(record.components)), record.row)
        if not in_order:
            ordered = {entity: self.entities[entity] for entity in then}
            self.entities.clear()
            self.entities.update(ordered)
        self._structure = wanted
        self._changed.clear()

    def _catch_up(self) -> None:
        self.context.check_open()
        self.notice_raw_calls()
        self.context.forget_queries()

    def _record(self, entity: Entity) -> EntityRecord:
        own = self.entities[entity]
        plain = [component for component in own.values() if not isinstance(component, Handle)]
        return EntityRecord(dict(own), self.tables.row_of.get(entity), plain)

    def _filter(self, form: type, terms: tuple[Any, ...]) -> _Filter:
        self.notice_raw_calls()
        key = (form, *terms)
        try:
            return self._filters[key]
        except (KeyError, TypeError):  # an instance in place of a class may be unhashable
            pass
        excluded = [k for term in terms if get_origin(term) is Without for k in get_args(term)]
        kinds = tuple(term for term in terms if get_origin(term) is not Without)
        if not kinds or not all(isinstance(kind, type) for kind in (*kinds, *excluded)):
            name = form.__name__
            raise EngineError(f"a {name} lists component classes, as in {name}[Transform]")
        if form is Batch:
            check_batch_terms(kinds)
        index = RowSet(self.tables) if form is Batch else QueryIndex(kinds)
        view: Any = Batch(index, kinds) if isinstance(index, RowSet) else Query(index, kinds)
        new = _Filter(view, index, frozenset(kinds) - {Entity}, frozenset(excluded))
        self._filters[key] = new
        self._archetypes.clear()
        self._fill(new)
        return new

    def _enter(self, entity: Entity, archetype: _Archetype, row: int | None) -> None:
        own = self.entities[entity]
        if row is not None:
            for kind, table in archetype.tables:
                table.attach(own[kind], row)
        for index in archetype.indexes:
            index.add(entity, own)

    def _attach(self, entity: Entity, handle: Handle) -> None:
        table, row = self.tables.table(type(handle)), self.tables.row_of.get(entity)
        table.attach(handle, self.tables.claim(entity) if row is None else row)

    def _reindex(self, entity: Entity, before: list[Index]) -> None:
        own = self.entities[entity]
        after = self._archetype(tuple(own)).indexes
        for index in before:
            if index not in after:
                index.remove(entity)
        for index in after:
            index.add(entity, own)
        if self._structure is not None:
            self._changed.add(entity)

    def _archetype(self, kinds: tuple[type, ...]) -> _Archetype:
        if kinds not in self._archetypes:
            self.archetypes_seen[kinds] = None
            self._archetypes[kinds] = _Archetype(
                [(kind, self.tables.table(kind)) for kind in kinds if issubclass(kind, Handle)],
                [each.members for each in self._filters.values() if each.accepts(kinds)],
            )
        return self._archetypes[kinds]

    def _new_archetype(self, components: tuple[Any, ...]) -> _Archetype:
        check_components(components)
        return self._archetype(tuple(map(type, components)))

    def _fill(self, chosen: _Filter) -> None:
        for entity, own in self.entities.items():
            if chosen.accepts(own):
                chosen.members.add(entity, own)

    def _distrust_queries(self) -> None:
        for each in self._filters.values():
            if isinstance(each.members, QueryIndex):
                each.members.distrust(partial(self._matches, each))

    def _matches(self, chosen: _Filter, entity: Entity) -> bool:
        return entity in self.entities and chosen.accepts(self.entities[entity])

    def _resync(self) -> None:
        self.context.accept_raw_calls()
        self._structure = None
        tables = self.tables
        for kind, table in tables.by_kind.items():
            for row, handle in list(table.handles.items()):
                if self.entities.get(int(tables.owners[row]), {}).get(kind) is not handle:
                    table.detach(row)
        for entity in [entity for entity in tables.row_of if entity not in self.entities]:
            tables.release(entity)
        for entity, own in self.entities.items():
            for component in own.values():
                if isinstance(component, Handle):
                    if row_of(component) is None:
                        self._attach(entity, component)
                    elif row_of(component) != tables.row_of.get(entity):
                        raise already_attached(component)
        for each in self._filters.values():
            each.members.clear()
            self._fill(each)


def _copies(template: Any, count: int) -> list[Any]:
    """Copies that share nothing which can change."""
    values = getattr(template, "__dict__", None)
    shallow = values is not None and all(isinstance(v, _SHAREABLE) for v in values.values())
    return list(map(copy if shallow else deepcopy, repeat(template, count)))
