"""Making the objects of a snapshot file from their nodes.

The file is untrusted. No node names a function, and no constructor, `__setattr__` or
`__setstate__` of a class that it names is run. Damage shows as any ordinary exception.
"""

from __future__ import annotations

import math
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum, Flag
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype
from numpy.typing import NDArray

from engine.columns.handle import Handle, layout_of
from engine.ecs.resources import AutoResource, Transient
from engine.ecs.world import World
from engine.errors import EngineError
from engine.snapshots import contents
from engine.snapshots.classes import ClassNames
from engine.snapshots.contents import UNSET, Entries, Items, Part, Slot, empty_instance, parts_of
from engine.snapshots.encoding import LIBRARY_CLASSES
from engine.snapshots.format import MAX_BYTES, MAX_VALUES
from engine.snapshots.values import CODECS

_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
_MAX_KEY_DEPTH = 300


class Objects:
    """The objects of one document. Each is made when first asked for, and filled by `finish`."""

    def __init__(
        self,
        nodes: list[list[Any]],
        classes: list[type],
        data: bytes,
        world: World,
        names: ClassNames,
        shared: list[Any] | None,
    ) -> None:
        self.classes = classes
        self.handles: dict[tuple[int, type], Handle] = {}
        """The columnar components, by entity and class. Fill it before asking for any object."""
        self.writes: list[Callable[[], None]] = []
        """What puts values into the objects given to `reuse`."""
        self._nodes, self._data = nodes, memoryview(data)
        self._world, self._names, self._shared = world, names, shared
        self._made: dict[int, Any] = {}
        self._unfilled: dict[int, Callable[[], None]] = {}
        """By the `id` of the object."""
        self._unhashed: list[Callable[[], None]] = []
        """What fills each dict and set, which must wait until their keys are complete."""
        self._completed: set[int] = set()
        self._bytes_left, self._steps_left = MAX_BYTES, 4 * MAX_VALUES

    def reuse(self, reference: list[int], candidates: dict[type, Any]) -> None:
        """If the node is of one of these objects' classes, have its values go into that object."""
        tag, *arguments = self._nodes[reference[0]]
        if tag != "object" or type(arguments[0]) is not int:
            return
        kind = self.classes[arguments[0]]
        frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
        if kind in candidates and not frozen and not issubclass(kind, tuple | frozenset):
            existing = self._made[reference[0]] = candidates[kind]
            self._unfilled[id(existing)] = partial(self._refill, existing, *arguments[1:])

    def get(self, value: Any) -> Any:
        """The scalar itself, or the object that a reference stands for."""
        if type(value) is not list:
            if type(value) is dict:
                raise ValueError("a value is neither a scalar nor a reference")
            return value
        (index,) = value
        if index not in self._made:
            for inner in self._tuples_within(_index(index)):
                self._made[inner] = self._make(self._nodes[inner])
        return self._made[index]

    def key(self, value: Any) -> Any:
        """Like `get`, but filled at once with all that its hash might read, but dicts and sets."""
        waiting = [made := self.get(value)]
        for each in waiting:
            if (parts := parts_of(type(each))) and id(each) not in self._completed:
                self._completed.add(id(each))
                if (fill := self._unfilled.pop(id(each), None)) is not None:
                    fill()
                waiting += [child for part in parts for child in part.children(part.read([each]))]
        self._check_key(made, 0)
        return made

    def finish(self) -> None:
        """Fill every object that has been made, and those that they lead to."""
        while self._unfilled:
            self._unfilled.popitem()[1]()
        while self._unhashed:  # the inner ones first
            self._unhashed.pop()()

    def array(self, description: Any, shape: list[int], place: list[int]) -> NDArray[Any]:
        return np.frombuffer(self._bytes(place), _dtype(description)).reshape(shape).copy()

    def _bytes(self, place: list[int]) -> bytes:
        start, length = map(_index, place)
        self._bytes_left -= length  # many nodes could name the same bytes
        if self._bytes_left < 0 or start + length > len(self._data):
            raise ValueError("it points outside its data")
        return bytes(self._data[start : start + length])

    def _tuples_within(self, index: int) -> Iterator[int]:
        """The nodes to make for this one: a tuple after its items, however long the chain."""
        path = {index: self._items_of(index)}
        while path:
            last = next(reversed(path))
            if (inner := next(path[last], None)) is None:
                yield path.popitem()[0]
            elif inner in path:
                raise ValueError("a tuple holds itself")
            elif inner not in self._made:
                path[inner] = self._items_of(inner)

    def _items_of(self, index: int) -> Iterator[int]:
        match self._nodes[index]:
            case ["object", kind, _, [items, _]] if issubclass(self._instance_class(kind), tuple):
                yield from (_index(item[0]) for item in items if type(item) is list)

    def _make(self, node: list[Any]) -> Any:
        match node:
            case ["object", kind, dict(attributes), base]:
                return self._instance(self._instance_class(kind), attributes, base)
            case ["enum", int(kind), member] if issubclass(self.classes[kind], Enum):
                return _member(self.classes[kind], member)
            case ["class", int(kind)] if self._names.may_refer_to(self.classes[kind]):
                return self.classes[kind]
            case ["component", int(entity), int(kind)]:
                return self.handles[entity, self.classes[kind]]
            case ["columnar", int(kind), dict(values)] if issubclass(self.classes[kind], Handle):
                return self._loose_handle(self.classes[kind], values)
            case ["value", str(name), value]:
                return CODECS[name].read(value)
            case ["bytes", place]:
                return self._bytes(place)
            case ["world"]:
                return self._world
            case ["resource", int(kind)]:
                return self._resource(self.classes[kind])
            case ["transient"]:
                return None
            case ["shared", int(index)] if self._shared is not None:
                return self._shared[index]
        return self._make_library_value(node)

    def _make_library_value(self, node: list[Any]) -> Any:
        match node:
            case ["array", stored, bool(writeable)]:
                values = self.array(*stored)
                values.flags.writeable = writeable
                return values
            case ["view", base, description, shape, int(offset), strides, bool(writeable)]:
                return _view(self.get(base), description, shape, offset, strides, writeable)
            case ["scalar", stored]:
                return self.array(*stored)[()]
            case ["object array", shape, list(items)]:
                flat = np.empty(len(items), object)
                self._unfilled[id(flat)] = partial(self._fill_array, flat, items)
                return flat.reshape(shape)
            case ["typed array", str(code), list(items)]:
                return array(code, items)
            case ["generator", {"bit_generator": name} as state] if name in _BIT_GENERATORS:
                generator = np.random.Generator(getattr(np.random, name)())
                contents.GENERATOR.put(generator, _checked_generator_state(state))
                return generator
            case ["random state", dict(state)]:
                legacy = np.random.RandomState()
                legacy.set_state(_checked_generator_state(state))
                return legacy
            case ["pygame", name, list(numbers)] if name in contents.PYGAME_VALUES:
                import pygame

                return getattr(pygame, name)(*numbers)
            case ["surface", int(width), int(height), alpha, place]:
                import pygame

                surface = pygame.image.frombytes(self._bytes(place), (width, height), "RGBA")
                if alpha is not None:
                    surface.set_alpha(alpha)
                return surface
        raise ValueError(f"it has the unknown object {str(node)[:60]}")

    def _instance_class(self, name: str | int) -> type:
        if isinstance(name, str):
            return LIBRARY_CLASSES[name]
        kind = self.classes[name]
        if issubclass(kind, Handle):
            raise EngineError(f"{kind.__name__} has become @columnar since the snapshot was taken")
        allowed = self._shared is not None or self._names.may_instantiate(kind)
        if not allowed or issubclass(kind, Transient | Enum | type):
            raise EngineError(f"the snapshot holds a {kind.__name__}, which is not game state")
        return kind

    def _instance(self, kind: Any, attributes: dict[str, Any], base: Any) -> Any:
        made: Any
        if issubclass(kind, tuple):
            made = tuple.__new__(kind, map(self.get, base[0]))
        elif issubclass(kind, frozenset):
            made = frozenset.__new__(kind, map(self.key, base[0]))
        elif scalar := next((each for each in (str, int, float) if issubclass(kind, each)), None):
            made = scalar.__new__(kind, base)
        else:
            made = empty_instance(kind)
        self._unfilled[id(made)] = partial(self._fill, made, attributes, base)
        return made

    def _fill(self, made: Any, attributes: dict[str, Any], base: Any) -> None:
        kind = type(made)
        values = {name: self.get(value) for name, value in attributes.items()}
        if is_dataclass(kind):
            values = _with_defaults(kind, values)
        for part in parts_of(kind):
            if part is contents.ATTRIBUTES:
                slots = {each.name for each in parts_of(kind) if isinstance(each, Slot)}
                vars(made).update({n: v for n, v in values.items() if n not in slots})
            elif isinstance(part, Slot):
                part.write([made], [values.get(part.name, UNSET)])
            elif isinstance(part, Entries):
                keys, items, factory = base
                pairs = list(map(self.get, keys)), list(map(self.get, items))
                self._unhashed.append(partial(self._hash_into, made, part, *pairs))
                if isinstance(made, defaultdict):
                    defaultdict.__init__(made, self.get(factory))
            elif isinstance(part, Items) and not isinstance(made, tuple | frozenset):
                if isinstance(made, deque):
                    deque.__init__(made, (), base[1])
                members = list(map(self.get, base[0]))
                if part.hashes:
                    self._unhashed.append(partial(self._hash_into, made, part, members, None))
                else:
                    part.write([made], [members])
            elif part is contents.NUMBERS:
                part.write([made], [tuple(base)])
            elif part is contents.RANDOM:
                part.write([made], [tuple(self.array(*base).tolist())])
            elif part is contents.BUFFER:
                part.write([made], [self._bytes(base)])

    def _hash_into(self, made: Any, part: Part, keys: list[Any], values: list[Any] | None) -> None:
        for key in keys:
            self._check_key(key, 0)
        part.write([made], [keys if values is None else dict(zip(keys, values, strict=True))])
        if len(made) != len(keys):
            raise ValueError("keys that were different have become equal")

    def _refill(self, existing: Any, attributes: dict[str, Any], base: Any) -> None:
        """Fill a new object, and leave a write that copies it, so that a failure harms nothing."""
        kind = type(existing)
        fresh = self._instance(kind, attributes, base)
        self._unfilled.pop(id(fresh))()
        for name, value in attributes.items():
            if type(value) is list and self._nodes[value[0]] == ["transient"]:
                object.__setattr__(fresh, name, getattr(existing, name, None))
        if contents.package_of(kind) in ("engine", "plugins") and hasattr(
            existing, "__dict__"
        ):  # for what an older file lacks
            vars(fresh).update({**vars(existing), **vars(fresh)})
        self.writes.append(partial(_copy_into, existing, fresh))

    def _fill_array(self, flat: NDArray[Any], items: list[Any]) -> None:
        for index, item in enumerate(items):
            flat[index] = self.get(item)

    def _loose_handle(self, kind: Any, values: dict[str, Any]) -> Any:
        handle, layout = kind.__new__(kind), layout_of(kind)
        values = _with_defaults(kind, {name: self.key(value) for name, value in values.items()})
        for name in (*layout.numbers, *layout.objects):
            setattr(handle, name, values[name])
        return handle

    def _resource(self, kind: type) -> Any:
        present = self._world.data.resources.by_kind
        if kind not in present and issubclass(kind, AutoResource) and issubclass(kind, Transient):
            return self._world.resource(kind)
        return present.get(kind)

    def _check_key(self, value: Any, depth: int) -> None:
        """Refuses a key whose hash would take for ever, or overflow the stack."""
        self._steps_left -= 1
        if depth > _MAX_KEY_DEPTH or self._steps_left < 0:
            raise ValueError("a key is nested too deeply")
        children: Any = value if isinstance(value, tuple) else ()
        code = getattr(type(value).__hash__, "__code__", None)
        if code is not None and code.co_filename == "<string>" and is_dataclass(value):  # generated
            hashed = (f for f in fields(value) if (f.compare if f.hash is None else f.hash))
            children = [getattr(value, field.name, None) for field in hashed]
        for child in children:
            self._check_key(child, depth + 1)


def _copy_into(target: Any, source: Any) -> None:
    for part in parts_of(type(source)):
        part.write([target], part.read([source]))


def default_of(kind: type, name: str) -> Any:
    """The value for a field that a class has gained since the file was written."""
    field = kind.__dataclass_fields__[name]  # type: ignore[attr-defined]
    if field.default_factory is not MISSING:
        return field.default_factory()
    if field.default is MISSING:
        raise EngineError(
            f"the snapshot has no value for {kind.__name__}.{name}; give that field a default"
        )
    return field.default


def _with_defaults(kind: type, values: dict[str, Any]) -> dict[str, Any]:
    absent = [field for field in fields(kind) if field.name not in values]
    optional = [f for f in absent if f.init or not f.default is f.default_factory is MISSING]
    return values | {field.name: default_of(kind, field.name) for field in optional}


def _member(kind: Any, stored: str | int) -> Enum:
    if issubclass(kind, Flag) and isinstance(stored, int):
        return kind(stored)  # type: ignore[no-any-return]
    if stored not in kind.__members__:
        raise EngineError(f"the snapshot holds {kind.__name__}.{stored}, which no longer exists")
    member: Enum = kind.__members__[stored]
    return member


def _dtype(description: Any) -> np.dtype[Any]:
    """JSON has turned the tuples of a structured type into lists."""
    if isinstance(description, list):
        description = [
            (name, _dtype(kind), *map(tuple, shape)) for name, kind, *shape in description
        ]
        dtype = np.dtype(description) if all(f[0] for f in description) else _padded(description)
    else:
        dtype = descr_to_dtype(description)
    if dtype.hasobject or not dtype.itemsize:
        raise ValueError("an array has a type that cannot be stored")
    return dtype


def _padded(description: list[Any]) -> np.dtype[Any]:
    return descr_to_dtype([(name, kind.str, *shape) for name, kind, *shape in description])


def _view(
    base: Any, description: Any, shape: list[int], offset: int, strides: list[int], writeable: bool
) -> NDArray[Any]:
    if type(base) is not np.ndarray or base.dtype.hasobject or math.prod(shape) > MAX_BYTES:
        raise ValueError("a view has no array behind it")
    view: NDArray[Any] = np.ndarray(shape, _dtype(description), base, _index(offset), strides)
    view.flags.writeable = writeable and base.flags.writeable
    return view


def _checked_generator_state(state: dict[str, Any]) -> Any:
    """NumPy does not check the position in a generator's buffer."""
    if not 0 <= state["state"].get("pos", 0) <= 624 or not 0 <= state.get("buffer_pos", 0) <= 4:
        raise ValueError("a random generator has an impossible state")
    return state


def _index(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError(f"{value!r} is not an index")
    return value
