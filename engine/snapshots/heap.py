"""A copy of a graph of Python objects that can be written back into the same objects.

Writing back in place keeps every reference valid, inside the graph and into it. It is also several
times as fast as making new objects.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from engine.snapshots.contents import Part, parts_of

_leaves: set[type] = {int, float, str, bool, type(None)}
"""The classes, of those met so far, whose instances are kept by reference."""


class _Group(NamedTuple):
    part: Part
    objects: list[Any]
    copies: list[Any]


class Roots(NamedTuple):
    """Objects sorted for a `Heap`. Sorting them once serves many snapshots."""

    by_class: dict[type, list[Any]]
    addresses: set[int]

    @classmethod
    def of(cls, objects: Iterable[Any], seen: set[int]) -> Roots:
        """Those whose `id` is not in `seen`, once each. Their ids are added to it."""
        by_class: defaultdict[type, list[Any]] = defaultdict(list)
        for each in objects:
            if (address := id(each)) not in seen:
                seen.add(address)
                by_class[type(each)].append(each)
        return cls(by_class, seen)


class Heap:
    """The contents of all the objects that can be reached from some, as they are now."""

    def __init__(self, objects: Iterable[Any], roots: Roots | None = None) -> None:
        self._groups: list[_Group] = []
        seen = set(roots.addresses) if roots else set()
        level = _containers(objects) + (self._copy(roots) if roots else [])
        while level:  # breadth first, so that each class is handled in bulk
            level = self._copy(Roots.of(level, seen))

    def _copy(self, level: Roots) -> list[Any]:
        """Returns what these objects refer to."""
        children: list[Any] = []
        for kind, objects in level.by_class.items():
            if not (parts := parts_of(kind)):
                _leaves.add(kind)
            for part in parts:
                copies = part.read(objects)
                self._groups.append(_Group(part, objects, copies))
                if not _leaves.issuperset(map(type, part.children(copies))):
                    children += _containers(part.children(copies))
        return children

    def restore(self) -> None:
        """Give each object the contents that it had."""
        for part, objects, copies in self._groups:
            if not part.hashes:
                part.write(objects, copies)
        for part, objects, copies in self._groups:
            if part.hashes:
                part.write(objects, copies)

    def contents(self, value: object) -> dict[Part, Any]:
        """The copy of each part of one object. It is empty for one that is kept by reference."""
        return self._by_address.get(id(value), {})

    def objects_with(self, part: Part) -> list[Any]:
        """All the objects that have this part."""
        return [each for group in self._groups if group.part is part for each in group.objects]

    @cached_property
    def _by_address(self) -> dict[int, dict[Part, Any]]:
        found: defaultdict[int, dict[Part, Any]] = defaultdict(dict)
        for part, objects, copies in self._groups:
            for each, copy in zip(objects, copies, strict=True):
                found[id(each)][part] = copy
        return dict(found)


def _containers(values: Iterable[Any]) -> list[Any]:
    return [each for each in values if type(each) not in _leaves]
