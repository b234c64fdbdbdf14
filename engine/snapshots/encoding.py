"""From an `Image` to the document that a snapshot file holds. `docs/snapshots.md` has the format.

Each object becomes one node in a flat list, and is referred to as `[index]`. That keeps shared
references shared, and needs no recursion for long chains or cycles.
"""

from __future__ import annotations

from array import array
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, defaultdict, deque
from collections.abc import Callable
from enum import Enum, Flag
from functools import cached_property
from random import Random
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.format import dtype_to_descr
from numpy.typing import NDArray

from engine.columns.handle import Handle, layout_of, write_loose
from engine.columns.table import TableCopy
from engine.ecs.resources import Transient
from engine.ecs.world import World
from engine.errors import EngineError
from engine.snapshots import contents
from engine.snapshots.classes import ClassNames
from engine.snapshots.contents import UNSET, Entries, Items, Part, Slot, package_of
from engine.snapshots.image import Image
from engine.snapshots.values import CODEC_NAMES, CODECS

Where: TypeAlias = "tuple[Where | None, str]"
"""The way to a value, for an error message: the way to its owner, and the last step."""

LIBRARY_CLASSES: dict[str, type] = {
    kind.__name__: kind
    for kind in (
        *(list, tuple, set, frozenset, dict, deque, OrderedDict, defaultdict, Counter),
        *(ChainMap, UserDict, UserList, SimpleNamespace, Random, bytearray),
    )
}
"""Those whose instances a file may hold, by name."""

_INLINE = (str, float, bool, type(None))


class Encoder:
    """Writes one image. Give `shared` a list to take what a file cannot, for this process only."""

    def __init__(
        self, image: Image, world: World, names: ClassNames, shared: list[Any] | None = None
    ) -> None:
        self.data = bytearray()
        """The binary data that the document points into."""
        self._image, self._world, self._names, self._shared = image, world, names, shared
        self._nodes: list[Any] = []
        self._references: dict[int, list[int]] = {}
        self._waiting: list[tuple[Any, Where]] = []
        """Every object that has a node, which also keeps its `id` from being reused."""
        self._classes: dict[type, int] = {}

    def document(self) -> dict[str, Any]:
        """The whole image as JSON data."""
        image = self._image
        document = {
            "next_entity": image.next_entity,
            "rows": len(image.structure.allocation.owners),
            "free_rows": image.structure.allocation.free,
            "entities": [self._entity(entity) for entity in image.structure.records],
            "tables": [self._table(kind, copy) for kind, copy in image.tables.items()],
            "resources": [
                self._value(each, (None, f"resource {kind.__name__}"))
                for kind, each in image.resources.items()
            ],
            "pending": self._values(image.pending_states.values(), "a state"),
            "entered": self._values(image.entered_states.values(), "a state"),
            "queues": [
                [self._class(kind), first, tick_start, [self._events(each) for each in chunks]]
                for kind, (chunks, first, tick_start) in image.queues.items()
                if chunks and (not issubclass(kind, Transient) or self._shared is not None)
            ],
            "readers": {
                name: [position, self._events(backlog)]
                for name, (position, backlog) in image.readers.items()
            },
        }
        for value, where in self._waiting:  # which grows meanwhile
            self._nodes.append(self._node(value, where))
        if self._shared is not None:
            self._shared.append(list(self._classes))
        names = [self._names.name(kind) for kind in self._classes]
        return document | {"classes": names, "objects": self._nodes}

    def _entity(self, entity: int) -> list[Any]:
        """A columnar component is its class alone, as its values are in the tables."""
        record = self._image.structure.records[entity]
        components = [
            self._class(kind)
            if isinstance(component, Handle)
            else self._value(component, (None, f"entity {entity} {kind.__name__}"))
            for kind, component in record.components.items()
            if not isinstance(component, Transient) or self._shared is not None
        ]
        return [entity, record.row, components]

    def _table(self, kind: Any, copy: TableCopy) -> dict[str, Any]:
        layout = layout_of(kind)
        records = self._image.structure.records.values()
        rows = np.array([record.row for record in records if kind in record.components])
        numbers = np.frombuffer(copy.records, np.dtype(layout.record))
        columns = {name: numbers[stored] for name, stored in layout.numbers.items()}
        for name, raw in copy.columns.items():
            hint = layout.private[name][0] if name in layout.private else np.int64
            columns[name] = np.frombuffer(raw, hint)
        return {
            "kind": self._class(kind),
            "columns": {name: self._array(column[rows]) for name, column in columns.items()},
            "enums": {name: [m.name for m in members] for name, members in layout.enums.items()},
            "palettes": {
                name: [self._values(palette.values, f"{kind.__name__}.{name}"), palette.free]
                for name, palette in copy.palettes.items()
            },
        }

    def _events(self, events: tuple[Any, ...]) -> list[Any]:
        return [
            self._value(event, (None, f"event {type(event).__name__}"))
            for event in events
            if not isinstance(event, Transient) or self._shared is not None
        ]

    def _values(self, values: Any, place: str) -> list[Any]:
        return [self._value(value, (None, place)) for value in values]

    def _value(self, value: Any, where: Where) -> Any:
        """A scalar as itself, and anything else as a reference to its node."""
        if type(value) in _INLINE or (type(value) is int and value.bit_length() < 1000):
            return value
        if id(value) not in self._references:
            self._references[id(value)] = [len(self._waiting)]
            self._waiting.append((value, where))
        return self._references[id(value)]

    def _class(self, kind: type) -> int:
        return self._classes.setdefault(kind, len(self._classes))

    def _bytes(self, raw: bytes | bytearray) -> list[int]:
        self.data += raw
        return [len(self.data) - len(raw), len(raw)]

    def _array(self, values: NDArray[Any]) -> list[Any]:
        return [dtype_to_descr(values.dtype), list(values.shape), self._bytes(values.tobytes())]

    def _node(self, value: Any, where: Where) -> list[Any]:
        kind, parts = type(value), self._image.heap.contents(value)
        node = self._with_contents(value, parts, where) if parts else self._by_reference(value)
        if node is not None:
            return node
        if self._shared is not None:
            self._shared.append(value)
            return ["shared", len(self._shared) - 1]
        what = "function" if callable(value) and not isinstance(value, type) else kind.__name__
        what = f"the class {value.__name__}" if isinstance(value, type) else f"a {what}"
        raise EngineError(
            f"{_spell(where)} is {what}, which cannot go into a snapshot file; keep data there "
            "instead, such as an enum member, or move it to a Transient resource"
        )

    def _by_reference(self, value: Any) -> list[Any] | None:
        """The node of an object that the snapshot did not copy, if it can have one."""
        kind = type(value)
        if isinstance(value, Enum):
            return [
                "enum",
                self._class(kind),
                value.value if isinstance(value, Flag) else value.name,
            ]
        if value is self._world:
            return ["world"]
        if (
            self._world.data.resources.by_kind.get(kind) is value
            and kind not in self._image.resources
        ):
            return ["resource", self._class(kind)]
        if isinstance(value, Transient):
            return ["transient"]
        if self._shared is not None:
            return self._empty_instance(value) if kind in self._image.resources else None
        if isinstance(value, type):
            return ["class", self._class(value)] if self._names.may_refer_to(value) else None
        if kind in CODEC_NAMES:
            return ["value", CODEC_NAMES[kind], CODECS[CODEC_NAMES[kind]].write(value)]
        if kind is bytes:
            return ["bytes", self._bytes(value)]
        if isinstance(value, np.generic) and not value.dtype.hasobject:
            return ["scalar", self._array(np.asarray(value))]
        if (package_of(kind), kind.__name__) == ("pygame", "Surface"):
            from pygame.image import tobytes

            return [
                "surface",
                *value.get_size(),
                value.get_alpha(),
                self._bytes(tobytes(value, "RGBA")),
            ]
        return self._empty_instance(value)

    def _empty_instance(self, value: object) -> list[Any] | None:
        """Such as a marker component with `slots=True`."""
        kind = type(value)
        empty = not contents.parts_of(kind) and kind.__basicsize__ <= object.__basicsize__ + 8
        if empty and self._names.may_instantiate(kind):
            return ["object", self._class(kind), {}, None]
        return None

    def _with_contents(self, value: Any, parts: dict[Part, Any], where: Where) -> list[Any] | None:
        kind = type(value)
        if isinstance(value, Handle):
            return self._handle(value, parts[contents.LOOSE_FIELDS], where)
        if kind is np.ndarray:
            return self._ndarray(value, parts[contents.ELEMENTS], where)
        if (copy := parts.get(contents.NUMBERS)) is not None and package_of(kind) == "pygame":
            return ["pygame", kind.__name__, list(copy)]
        for name, part in (
            ("generator", contents.GENERATOR),
            ("random state", contents.RANDOM_STATE),
        ):
            if part in parts and package_of(kind) == "numpy":
                return [name, _plain_state(parts[part])]
        if kind is array:
            return ["typed array", value.typecode, parts[contents.BUFFER].tolist()]
        library = LIBRARY_CLASSES.get(kind.__name__) is kind
        if not (library or self._names.may_instantiate(kind) or self._shared is not None):
            return None
        if (base := self._base(value, parts, where)) is UNSET:
            return None
        attributes = dict(parts.get(contents.ATTRIBUTES, {}))
        attributes |= {part.name: copy for part, copy in parts.items() if isinstance(part, Slot)}
        fields = {
            name: self._value(each, (where, f".{name}"))
            for name, each in attributes.items()
            if each is not UNSET and name != "__orig_class__"  # which `Stack[int]()` leaves
        }
        return ["object", kind.__name__ if library else self._class(kind), fields, base]

    def _base(self, value: Any, parts: dict[Part, Any], where: Where) -> Any:
        """What an object holds besides its attributes, or `UNSET` if that cannot be written."""
        part, copy = next(iter(parts.items()))
        if isinstance(part, Items):
            item: Callable[[int, Any], Any] = lambda n, each: self._value(each, (where, f"[{n}]"))  # noqa: E731
            return [list(map(item, range(len(copy)), copy)), getattr(value, "maxlen", None)]
        if isinstance(part, Entries):
            keys = [self._value(key, (where, " (a key)")) for key in copy]
            values = [self._value(each, (where, _key_step(key))) for key, each in copy.items()]
            factory = value.default_factory if isinstance(value, defaultdict) else None
            return [keys, values, self._value(factory, (where, ".default_factory"))]
        if part is contents.RANDOM:
            return self._array(np.array(copy, np.uint32))
        if isinstance(value, bytearray):
            return self._bytes(copy)
        if part is contents.NUMBERS:
            return list(copy)
        for scalar in (str, int, float):
            if isinstance(value, scalar):
                return scalar.__getnewargs__(value)[0]  # type: ignore[arg-type]
        try:
            contents.empty_instance(type(value))
        except TypeError:  # such as a subclass of `Surface`
            return UNSET
        return None if part is contents.ATTRIBUTES or isinstance(part, Slot) else UNSET

    def _handle(self, handle: Handle, loose: Any, where: Where) -> list[Any] | None:
        kind = type(handle)
        if loose is None:
            entity = self._entity_of_handle.get(id(handle))
            return None if entity is None else ["component", entity, self._class(kind)]
        layout, then = layout_of(kind), kind.__new__(kind)
        write_loose(then, *loose)
        fields = {
            name: self._value(getattr(then, name), (where, f".{name}"))
            for name in (*layout.numbers, *layout.objects)
        }
        return ["columnar", self._class(kind), fields]

    def _ndarray(self, value: NDArray[Any], copy: NDArray[Any], where: Where) -> list[Any] | None:
        writeable, base = copy is not value, self._whole_arrays.get(id(_owner(value)))
        if copy.dtype == np.object_:
            items = [self._value(each, (where, f".flat[{n}]")) for n, each in enumerate(copy.flat)]
            return ["object array", list(copy.shape), items]
        if copy.dtype.hasobject:
            return None
        if base is not None and base is not value:
            offset = value.ctypes.data - base.ctypes.data
            layout = [dtype_to_descr(copy.dtype), list(copy.shape), offset, list(value.strides)]
            return ["view", self._value(base, where), *layout, writeable]
        return ["array", self._array(copy), writeable]

    @cached_property
    def _whole_arrays(self) -> dict[int, NDArray[Any]]:
        """For the `id` of what owns some memory, an array of the snapshot that spans all of it."""
        whole: dict[int, NDArray[Any]] = {}
        for each in self._image.heap.objects_with(contents.ELEMENTS):
            spans = type(each) is np.ndarray and each.nbytes == _owner(each).nbytes
            if spans and each.flags.c_contiguous and each.size and each.flags.writeable:
                whole.setdefault(id(_owner(each)), each)
        return whole

    @cached_property
    def _entity_of_handle(self) -> dict[int, int]:
        records = self._image.structure.records
        return {id(each): e for e, record in records.items() for each in record.components.values()}


def _owner(values: NDArray[Any]) -> NDArray[Any]:
    return values.base if isinstance(values.base, np.ndarray) else values


def _plain_state(state: Any) -> Any:
    """The state of one of NumPy's generators, as JSON data."""
    if isinstance(state, dict):
        return {key: _plain_state(each) for key, each in state.items()}
    return state.tolist() if isinstance(state, np.ndarray | np.generic) else state


def _key_step(key: object) -> str:
    return f"[{key!r}]" if isinstance(key, str | Enum) else "[...]"


def _spell(where: Where | None) -> str:
    steps = []
    while where is not None:
        where, step = where
        steps.append(step)
    return "".join(reversed(steps))
