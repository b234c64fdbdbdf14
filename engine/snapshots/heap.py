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


class Heap:
    """The contents of all the objects that can be reached from `roots`, as they are now."""

    def __init__(self, roots: Iterable[Any]) -> None:
        self._groups: list[_Group] = []
        seen: set[int] = set()
        level = [each for each in roots if type(each) not in _leaves]
        while level:  # breadth first, so that each class is handled in bulk
            by_class: defaultdict[type, list[Any]] = defaultdict(list)
            for each in level:
                if (address := id(each)) not in seen:
                    seen.add(address)
                    by_class[type(each)].append(each)
            level = []
            for kind, objects in by_class.items():
                if not (parts := parts_of(kind)):
                    _leaves.add(kind)
                for part in parts:
                    copies = part.read(objects)
                    self._groups.append(_Group(part, objects, copies))
                    level += [each for each in part.children(copies) if type(each) not in _leaves]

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

    @cached_property
    def _by_address(self) -> dict[int, dict[Part, Any]]:
        found: defaultdict[int, dict[Part, Any]] = defaultdict(dict)
        for part, objects, copies in self._groups:
            for each, copy in zip(objects, copies, strict=True):
                found[id(each)][part] = copy
        return dict(found)
