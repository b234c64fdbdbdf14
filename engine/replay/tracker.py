"""Following a world's state at the cost of what changes, rather than of all that there is."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from itertools import zip_longest
from operator import attrgetter
from pathlib import PurePath
from typing import Any, TypeAlias

from engine.ecs.resources import Transient
from engine.ecs.world import World
from engine.replay.states import Flat
from engine.runtime.state import SCALARS, by_name, is_listed

Mark: TypeAlias = Any
"""An object's class and the values of its fields. While that stays equal, so does its state."""

_UNKNOWN = object()
"""Stands for a mark that holds something which can change in place."""


class Tracker:
    """Holds what `app.state()` would give, flattened, as of the latest `update`."""

    def __init__(self, world: World, *, as_in_0_1: bool = False) -> None:
        self._by_name = partial(by_name, as_in_0_1=as_in_0_1)
        self.state: Flat = {}
        """Its values are replaced and never changed, so a shallow copy keeps a moment."""
        self.reread: list[Any] = []
        """What the latest update had to read in full: a measure of its cost."""
        self._world = world
        self._markers = _Markers()
        self._marks: dict[int | None, list[Mark]] = {}
        self._parts: dict[int | None, list[Flat]] = {}
        """These two have an item for each component, by entity. The resources are under None."""
        self._resources: Flat = {}

    def update(self) -> tuple[Flat, list[str]]:
        """Catch up. Returns the entries that are new or different, and the keys that are gone."""
        entities, markers, known = self._world.data.entities, self._markers, self._marks
        fresh: Flat = {}
        self.reread = []
        for entity, own in entities.items():
            marks = [markers[kind](component) for kind, component in own.items()]
            if not _same(marks, known.get(entity)):
                fresh[str(entity)] = self._read(entity, own.values(), marks)
        dead = sorted(filter(None, known.keys() - entities.keys()))
        for entity in dead:
            del known[entity], self._parts[entity]

        own = self._world.data.resources.by_kind
        resources = self._read(None, own.values(), [markers[k](v) for k, v in own.items()])
        gone = [*map(str, dead), *(name for name in self._resources if name not in resources)]
        self._resources = resources

        state = self.state
        changed = {k: v for k, v in (fresh | resources).items() if k not in state or state[k] != v}
        advance(state, changed, gone)
        return changed, gone

    def _read(self, owner: int | None, objects: Collection[object], marks: list[Mark]) -> Flat:
        old_marks, old_parts = self._marks.get(owner, []), self._parts.get(owner, [])
        kept, parts = [], []
        for each, mark, old_mark, part in zip_longest(
            objects, marks, old_marks[: len(marks)], old_parts[: len(marks)]
        ):
            if not _same([mark], [old_mark]):
                part, old_mark = self._describe(each, mark)
                self.reread.append(part)
            kept.append(old_mark)
            parts.append(part)
        self._marks[owner], self._parts[owner] = kept, parts
        data = {name: value for part in parts for name, value in part.items()}
        names_clash = len(data) < sum(map(len, parts))
        return self._by_name(objects) if names_clash else data

    def _describe(self, thing: object, mark: Mark) -> tuple[Flat, Mark]:
        """Its state by name, and the mark to remember it by."""
        if type(mark) is tuple and all(map(_is_json_scalar, mark[1:])):
            kind = mark[0]
            return {
                kind.__name__: dict(zip(self._markers.names[kind], mark[1:], strict=True))
            }, mark
        return self._by_name([thing]), mark if _is_fixed(mark) else _UNKNOWN


def advance(state: Flat, changed: Flat, gone: list[str]) -> None:
    """Apply what `Tracker.update` gave."""
    state.update(changed)
    for key in gone:
        state.pop(key, None)


class _Markers(dict[type, Callable[[Any], Mark]]):
    """For each class, the function that gives the mark of an instance."""

    def __init__(self) -> None:
        self.names: dict[type, list[str]] = {}

    def __missing__(self, kind: type) -> Callable[[Any], Mark]:
        marker: Callable[[Any], Mark] = _never_the_same
        if not is_listed(kind):
            marker = type
        elif not hasattr(kind, "__state__") and is_dataclass(kind):
            public = [field for field in fields(kind) if field.name[0] != "_"]
            if all(field.init for field in public):  # the others may not be set
                self.names[kind] = [field.name for field in public]
                marker = attrgetter("__class__", *self.names[kind])
        self[kind] = marker
        return marker


def _is_json_scalar(value: Any) -> bool:
    return type(value) in SCALARS and not (type(value) is int and value.bit_length() > 64)


def _never_the_same(thing: object) -> Mark:
    return object()


def _same(new: list[Mark], old: list[Mark] | None) -> bool:
    try:
        return new == old
    except ValueError:  # a field that now holds an array
        return False


def _is_fixed(value: Any) -> bool:
    if type(value) in SCALARS or isinstance(value, type | PurePath | bytes):
        return True
    if hasattr(value, "__state__"):
        return False
    if isinstance(value, tuple | frozenset):
        return all(map(_is_fixed, value))
    if is_dataclass(value) and value.__dataclass_params__.frozen:  # type: ignore[union-attr]
        public = [field for field in fields(value) if field.name[0] != "_"]
        return all(
            field.compare and _is_fixed(getattr(value, field.name, None)) for field in public
        )
    if is_dataclass(value) or hasattr(value, "__len__"):
        return isinstance(value, Enum | Transient)
    return isinstance(value, Enum) or not by_name([value])  # such as a surface, which is no state
