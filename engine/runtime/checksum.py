"""A checksum of what `app.state()` holds, at a small part of the cost of building that."""

from __future__ import annotations

import marshal
from collections.abc import Callable, Collection
from dataclasses import is_dataclass
from functools import lru_cache
from operator import attrgetter
from typing import Any
from zlib import crc32

import numpy as np

from engine.columns.handle import Handle
from engine.columns.table import PaletteCopy, Rows, Table
from engine.ecs.world import World
from engine.runtime.state import OMITTED, SCALARS, is_listed, public_fields, to_json

_MARSHAL_VERSION = 2  # later ones write shared and interned objects differently
_SIMPLE = SCALARS | {tuple, list, dict}


class Checksum:
    """Call it between ticks for a 32-bit checksum of the world's state.

    It is equal for two worlds with the same history of ticks, in any process and whatever was
    drawn or rolled back. Resources whose classes are in `without` are left out.
    """

    def __init__(self, world: World, without: Collection[type] = ()) -> None:
        self.paths = b"", b""
        """A folder that has moved with the game: where it is now, and what to count it as."""
        self.cost = 0
        """An estimate of the latest call's work, in microseconds. It is the same on any machine."""
        self._data, self._without = world.data, without
        self._orders: dict[type, tuple[int, Rows, int]] = {}
        self._palettes: dict[tuple[type, str], tuple[PaletteCopy, Rows]] = {}

    def __call__(self) -> int:
        data, store = self._data, self._data.store
        store.notice_raw_calls()
        self.cost, total = 0, len(data.entities)
        # A sum, so that the order in which the classes were first met does not count.
        for kind, holders in store.context.holders.items():
            if not is_listed(kind):
                continue
            if issubclass(kind, Handle):
                total += self._of_table(store.tables.by_kind[kind])
            else:
                entities = sorted(holders)
                components = [data.entities[entity][kind] for entity in entities]
                total += self._of_bytes(kind, _dump(entities) + self._serialize(kind, components))
        for kind, resource in data.resources.by_kind.items():
            if is_listed(kind) and kind not in self._without:
                total += self._of_bytes(kind, self._serialize(kind, [resource]))
        return total % 2**32

    def _of_bytes(self, kind: type, raw: bytes) -> int:
        self.cost += 2 + len(raw) // 100
        return crc32(raw, _seed(kind))

    def _serialize(self, kind: type, objects: list[Any]) -> bytes:
        getters = _getters(kind)
        try:
            if getters is not None:
                return b"".join([self._of_column(list(map(get, objects))) for get in getters])
        except AttributeError:  # a field that was never set
            pass
        return self._of_json(objects)

    def _of_column(self, values: list[Any]) -> bytes:
        if _SIMPLE.issuperset(map(type, values)):
            try:
                raw = _dump(values)
            except ValueError:  # a container of other things
                pass
            else:
                if not self.paths[0] or self.paths[0] not in raw:
                    return raw
        return self._of_json(values)

    def _of_json(self, values: list[Any]) -> bytes:
        """It gives the same bytes as `marshal` would for values that are JSON data already."""
        plain = [_converted(value) for value in values]
        raw = _dump(plain)
        if self.paths[0] and self.paths[0] in raw:
            raw = _dump(_replaced(plain, *(each.decode() for each in self.paths)))
        self.cost += len(raw) // 12
        return raw

    def _of_table(self, table: Table) -> int:
        version, rows, total = self._orders.get(table.kind) or (-1, np.zeros(0, np.int64), 0)
        if version != table.version:
            rows = np.fromiter(table.handles, np.int64, len(table.handles))
            entities = self._data.store.tables.owners[rows]
            order = entities.argsort()
            rows, total = rows[order], crc32(entities[order].data, _seed(table.kind))
            self._orders[table.kind] = table.version, rows, total
        records = table.record_bytes.take(rows, axis=0)
        self.cost += 3 + records.size // 1000
        total = crc32(records.data, total)
        for name, palette in table.palettes.items():
            copy, sums = self._palettes.get((table.kind, name)) or (None, rows)
            if copy is not (now := palette.copy()):
                sums = np.array([crc32(self._of_column([value])) for value in now.values])
                self._palettes[table.kind, name] = now, sums
            total = crc32(sums.take(table.columns[name].take(rows)).data, total)
            self.cost += 2 + len(rows) // 100
        return total


def _dump(value: object) -> bytes:
    return marshal.dumps(value, _MARSHAL_VERSION)  # type: ignore[arg-type]


def _converted(value: Any) -> Any:
    if type(value) is np.ndarray and not value.dtype.hasobject and value.dtype.names is None:
        return [value.shape, crc32(np.ascontiguousarray(value).view(np.uint8).data)]
    if type(value) in _SIMPLE:
        try:
            _dump(value)
        except ValueError:
            pass
        else:
            return value
    data = to_json(value)
    return None if data is OMITTED else data


def _replaced(data: Any, old: str, new: str) -> Any:
    if isinstance(data, str):
        return data.replace(old, new)
    if isinstance(data, dict):
        return {_replaced(key, old, new): _replaced(each, old, new) for key, each in data.items()}
    if isinstance(data, list | tuple):
        return type(data)(_replaced(each, old, new) for each in data)
    return data


@lru_cache(maxsize=4096)
def _seed(kind: type) -> int:
    return crc32(kind.__name__.encode())


@lru_cache(maxsize=4096)
def _getters(kind: type) -> list[Callable[[Any], Any]] | None:
    """For a plain dataclass, what reads each field that `state()` lists, in order of name."""
    if hasattr(kind, "__state__") or not is_dataclass(kind):
        return None
    return [attrgetter(name) for name in sorted(public_fields(kind))]
