"""A checksum of what `app.state()` holds, at a small part of the cost of building that."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection
from dataclasses import is_dataclass
from functools import partial
from operator import attrgetter, is_
from typing import Any
from zlib import crc32

import numpy as np

from engine.columns.handle import Handle, layout_of
from engine.columns.table import PaletteCopy, Rows, Table
from engine.ecs.resources import AutoResource
from engine.ecs.world import World
from engine.lru import per_class
from engine.runtime.state import OMITTED, is_listed, json_converter, public_fields, to_json

_WHOLE = re.compile(r"\.0(?=[],}])")
_encode = partial(json.dumps, separators=(",", ":"), sort_keys=True, check_circular=False)


class Checksum:
    """Call it between ticks for a 32-bit checksum of the world's state.

    It is equal for two worlds that have run the same ticks, in any process and whatever was drawn
    or rolled back. Resources whose classes are in `without` are left out.
    """

    def __init__(self, world: World, without: Collection[type] = ()) -> None:
        self.cost = 0
        """An estimate of the latest call's work, in microseconds. It is the same on any machine."""
        self._data, self._without = world.data, without
        self._moved: tuple[str, str] | None = None
        self._orders: dict[type, tuple[int, Rows, int]] = {}
        self._palettes: dict[tuple[type, str], tuple[PaletteCopy, Rows]] = {}

    def __call__(self) -> int:
        data, store = self._data, self._data.store
        store.notice_raw_calls()
        self.cost, total = 0, len(data.entities)
        plain: list[tuple[str, list[int], Any]] = []
        for kind, holders in store.context.holders.items():
            if (read := _reader(kind)) is None:
                continue
            if issubclass(kind, Handle) and not hasattr(kind, "__state__"):
                # a sum, so that the order of the classes does not count
                total += self._of_table(store.tables.by_kind[kind])
            else:
                entities = sorted(holders)
                components = [data.entities[entity][kind] for entity in entities]
                plain.append((kind.__name__, entities, read(components)))
        for kind, resource in data.resources.by_kind.items():
            if (read := _reader(kind)) is not None and kind not in self._without:
                values = read([resource])
                if not _is_untouched(kind, values):  # as it may have been made by a frame
                    plain.append((kind.__name__, [], values))
        plain.sort(key=lambda part: part[:2])
        return (total + self._of_values(plain)) % 2**32

    def allow_for_move(self, old: str, new: str) -> None:
        """Count paths in the folder `new` as if they were still in `old`."""
        if old != new:
            self._moved = json.dumps(new)[1:-1], json.dumps(old)[1:-1]

    def _of_values(self, values: list[Any]) -> int:
        try:
            text = _encode(values, default=partial(_as_json, json_converter()))
        except (TypeError, ValueError, RecursionError):  # odd keys, a huge int or a cycle
            text = _encode(to_json(values))
        text = _WHOLE.sub("", text)  # as `state()` has 900 equal to 900.0
        self.cost += len(text) // 25
        return crc32((text.replace(*self._moved) if self._moved else text).encode())

    def _of_table(self, table: Table) -> int:
        version, rows, total = self._orders.get(table.kind) or (-1, np.zeros(0, np.int64), 0)
        if version != table.version:
            rows = np.fromiter(table.handles, np.int64, len(table.handles))
            entities = self._data.store.tables.owners[rows]
            order = entities.argsort()
            rows = rows[order]
            total = crc32(entities[order].data, crc32(table.kind.__name__.encode()))
            self._orders[table.kind] = table.version, rows, total
        records = table.record_bytes.take(rows, axis=0)
        self.cost += 3 + records.size // 400 + len(table.palettes) * (2 + len(rows) // 100)
        order, enums = _canonical_form(table.kind)
        for stored, by_name in enums:
            positions = records.view(table.records.dtype)[stored]
            positions[...] = by_name.take(positions)
        total = crc32(records.take(order, axis=1).data, total)
        for name, palette in sorted(table.palettes.items()):
            copy, sums = self._palettes.get((table.kind, name)) or (None, rows)
            if copy is None or not _same_objects(copy.values, palette.values):
                sums = np.array([self._of_values([value]) for value in palette.values])
                self._palettes[table.kind, name] = palette.copy(), sums
            total = crc32(sums.take(table.columns[name].take(rows)).data, total)
        return total


def _same_objects(one: list[Any], two: list[Any]) -> bool:
    return len(one) == len(two) and all(map(is_, one, two))


def _as_json(convert: Callable[[object], Any], value: Any) -> Any:
    """For whatever the JSON encoder does not know."""
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return [value.shape, crc32(value.tobytes())]
    data = convert(value)
    return None if data is OMITTED else data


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


def _is_untouched(kind: type, values: list[Any]) -> bool:
    try:
        return values == _initial_values(kind)
    except ValueError:  # it holds an array
        return False


@per_class
def _initial_values(kind: Any) -> list[Any] | None:
    """Those of a dataclass that the world would make by itself, with no arguments."""
    read = _reader(kind)
    automatic = issubclass(kind, AutoResource) and is_dataclass(kind)
    if read is None or not automatic or kind.create.__func__ is not AutoResource.create.__func__:  # type: ignore[attr-defined]
        return None
    try:
        return read([kind()])
    except TypeError:
        return None


@per_class
def _reader(kind: type) -> Callable[[list[Any]], list[Any]] | None:
    """What gives the listed values of some instances; None if `state()` leaves the class out."""
    if not is_listed(kind):
        return None
    if hasattr(kind, "__state__") or not is_dataclass(kind) or not public_fields(kind):
        return list
    get = attrgetter(*sorted(public_fields(kind)))

    def read(objects: list[Any]) -> list[Any]:
        try:
            return list(map(get, objects))
        except AttributeError:  # a field that was never set
            return objects

    return read
