"""Changes to entities: made in esper, and passed on to the columns, queries and batches."""

from __future__ import annotations

from typing import Any, NamedTuple, get_args, get_origin

import esper

from engine.columns.batch import Batch
from engine.columns.handle import Handle
from engine.columns.table import Table, Tables
from engine.ecs.context import Context
from engine.ecs.query import Entity, Query, Without
from engine.errors import EngineError

View = Query[*tuple[Any, ...]] | Batch[*tuple[Any, ...]]


class _Filter(NamedTuple):
    view: View
    needed: frozenset[type]
    barred: frozenset[type]

    def accepts(self, kinds: tuple[type, ...]) -> bool:
        return self.needed.issubset(kinds) and self.barred.isdisjoint(kinds)


class _Shape(NamedTuple):
    """What follows from a set of component types, worked out once."""

    tables: list[tuple[type, Table]]
    views: list[View]


class Store:
    """The entities of one world. Those methods that change it need its context to be current."""

    def __init__(self) -> None:
        self.context = Context()
        self.entities = self.context.entities
        self._tables = Tables()
        self._filters: dict[tuple[Any, ...], _Filter] = {}
        self._shapes: dict[tuple[type, ...], _Shape] = {}
        self.shapes_seen: dict[tuple[type, ...], None] = {}
        """Each set of component types that an entity has had."""

    def view(self, form: type, terms: tuple[Any, ...]) -> Any:
        """The `Query` or `Batch` of these terms, which is kept up to date from now on."""
        if esper.current_world is self.context.name:
            self.notice_raw_calls()
        key = (form, *terms)
        try:
            return self._filters[key].view
        except (KeyError, TypeError):  # an instance in place of a class may be unhashable
            barred = [k for term in terms if get_origin(term) is Without for k in get_args(term)]
            kinds = tuple(term for term in terms if get_origin(term) is not Without)
            if not kinds or not all(isinstance(kind, type) for kind in (*kinds, *barred)):
                name = form.__name__
                raise EngineError(
                    f"a {name} lists component classes, as in {name}[Transform]"
                ) from None
            view: View = Batch(self._tables, kinds) if form is Batch else Query(kinds)
            self._filters[key] = _Filter(view, frozenset(kinds) - {Entity}, frozenset(barred))
            self._shapes.clear()
        self._fill(self._filters[key])
        return view

    def spawn(self, components: tuple[Any, ...]) -> Entity:
        self.notice_raw_calls()
        kinds = tuple(map(type, components))
        tables, views = self._shapes.get(kinds) or self._check_shape(components)
        for component in components:
            if isinstance(component, Handle) and component._table is not None:
                raise _taken(component)
        entity = esper.create_entity(*components)
        self.context.mark()
        own = self.entities[entity]
        if tables:
            row = self._tables.claim(entity)
            for kind, table in tables:
                table.attach(own[kind], row)
        for view in views:
            view._admit(entity, own)
        return entity

    def despawn(self, entity: Entity) -> None:
        self.notice_raw_calls()
        tables, views = self._shape(tuple(self.entities[entity]))
        for view in views:
            view._dismiss(entity)
        row = self._tables.row_of.get(entity)
        if row is not None:
            for _, table in tables:
                table.detach(row)
            self._tables.release(entity)
        esper.delete_entity(entity, immediate=True)
        self.context.mark()

    def add(self, entity: Entity, component: Any) -> None:
        self.notice_raw_calls()
        own, kind = self.entities[entity], type(component)
        if own.get(kind) is component:
            return
        self._check_shape((component,))
        if isinstance(component, Handle):
            if component._table is not None:
                raise _taken(component)
            if kind in own:
                self._tables.table(kind).detach(self._tables.row_of[entity])
            self._attach(entity, component)
        before = self._shape(tuple(own)).views
        esper.add_component(entity, component)
        self._reshape(entity, before)

    def remove(self, entity: Entity, kind: type) -> None:
        self.notice_raw_calls()
        before = self._shape(tuple(self.entities[entity])).views
        if issubclass(kind, Handle):
            self._tables.table(kind).detach(self._tables.row_of[entity])
        esper.remove_component(entity, kind)
        self._reshape(entity, before)

    def notice_raw_calls(self) -> None:
        """Catch up with what was done through esper's own functions since the last call."""
        if self.context.changed():
            self._resync()

    def _attach(self, entity: Entity, handle: Handle) -> None:
        table, row = self._tables.table(type(handle)), self._tables.row_of.get(entity)
        table.attach(handle, self._tables.claim(entity) if row is None else row)

    def _reshape(self, entity: Entity, before: list[View]) -> None:
        own = self.entities[entity]
        after = self._shape(tuple(own)).views
        for view in before:
            if view not in after:
                view._dismiss(entity)
        for view in after:
            view._admit(entity, own)
        self.context.mark()

    def _shape(self, kinds: tuple[type, ...]) -> _Shape:
        if kinds not in self._shapes:
            self.shapes_seen[kinds] = None
            self._shapes[kinds] = _Shape(
                [(kind, self._tables.table(kind)) for kind in kinds if issubclass(kind, Handle)],
                [each.view for each in self._filters.values() if each.accepts(kinds)],
            )
        return self._shapes[kinds]

    def _check_shape(self, components: tuple[Any, ...]) -> _Shape:
        kinds = tuple(map(type, components))
        for component, kind in zip(components, kinds, strict=True):
            refuse_class(component, "component")
            if kind.__module__ == "builtins":
                mend = "unpack it with *" if kind in (list, tuple) else "wrap it in a dataclass"
                raise EngineError(f"a {kind.__name__} cannot be a component; {mend}")
            if kinds.count(kind) > 1:
                raise EngineError(f"an entity has one {kind.__name__} at most; spawn a second one")
        return self._shape(kinds)

    def _fill(self, chosen: _Filter) -> None:
        for entity, own in self.entities.items():
            if chosen.accepts(tuple(own)):
                chosen.view._admit(entity, own)

    def _resync(self) -> None:
        self.context.mark()
        self.context.keep_counting()
        tables = self._tables
        for kind, table in tables.by_kind.items():
            for row, handle in list(table.handles.items()):
                if self.entities.get(int(tables.owners[row]), {}).get(kind) is not handle:
                    table.detach(row)
        for entity in [entity for entity in tables.row_of if entity not in self.entities]:
            tables.release(entity)
        for entity, own in self.entities.items():
            for component in own.values():
                if isinstance(component, Handle):
                    if component._table is None:
                        self._attach(entity, component)
                    elif component._row != tables.row_of.get(entity):
                        raise _taken(component)
        for each in self._filters.values():
            each.view._reset()
            self._fill(each)


def refuse_class(value: object, role: str) -> None:
    """Catch the commonest slip: a class where an instance of it belongs."""
    if isinstance(value, type):
        raise EngineError(
            f"the {role} {value.__name__} is a class, not an instance; "
            f"did you mean {example_of(value)}?"
        )


def example_of(kind: type) -> str:
    """How an instance is written: a call, or an enum's first member."""
    members = getattr(kind, "__members__", None)
    return f"{kind.__name__}.{next(iter(members))}" if members else f"{kind.__name__}()"


def _taken(component: Handle) -> EngineError:
    name = type(component).__name__
    return EngineError(f"this {name} is already on an entity; give each entity a {name} of its own")
