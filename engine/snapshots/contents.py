"""What the contents of a Python object are, and how to copy them and write them back.

An object may have several parts: a subclass of `list` has items and attributes. Each `Part` works
on many objects of one class at once, which keeps its loops in C.
"""

from __future__ import annotations

import os
import sys
from array import array
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import is_dataclass
from enum import Enum
from itertools import chain, repeat
from pathlib import Path
from random import Random, SystemRandom
from types import MemberDescriptorType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from engine.columns.handle import Handle, read_loose, row_of, write_loose
from engine.ecs.resources import Transient
from engine.lru import per_class

UNSET: Any = object()
"""The value of a slot that has none."""

PYGAME_VALUES = ("Vector2", "Vector3", "Rect", "FRect", "Color")
_LIBRARIES = {"esper", "numpy", "pygame", "pymunk"}
_EMPTY_AT_FIRST: set[type] = {
    *(list, set, deque, OrderedDict, defaultdict, dict, bytearray, Random, SimpleNamespace, object)
}
_DATA_CLASSES = ("SimpleNamespace", "Namespace", "UserDict", "UserList", "ChainMap")
"""Those classes of the standard library whose attributes are all that they are."""


def _call_each(function: Callable[..., object], *columns: Iterable[Any]) -> None:
    deque(map(function, *columns), maxlen=0)


class Part:
    """One part of the objects of a class."""

    hashes = False
    """Whether writing it hashes other objects, which must then have been restored before."""

    def read(self, objects: list[Any]) -> list[Any]:
        """A shallow copy of this part of each object."""
        raise NotImplementedError

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        """Put the copies back."""

    def children(self, copies: list[Any]) -> Iterable[Any]:
        """The objects that the copies refer to."""
        return ()


class Attributes(Part):
    """An instance's `__dict__`."""

    def read(self, objects: list[Any]) -> list[Any]:
        return [each.__dict__.copy() for each in objects]

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        dicts = [each.__dict__ for each in objects]
        _call_each(dict.update, dicts, copies)
        if sum(map(len, dicts)) != sum(map(len, copies)):  # an attribute was added since
            _call_each(dict.clear, dicts)
            _call_each(dict.update, dicts, copies)

    def children(self, copies: list[Any]) -> Iterable[Any]:
        return chain.from_iterable(map(dict.values, copies))


class Slot(Part):
    """One of an instance's `__slots__`."""

    def __init__(self, name: str, descriptor: MemberDescriptorType) -> None:
        self.name, self._descriptor = name, descriptor

    def read(self, objects: list[Any]) -> list[Any]:
        try:
            return list(map(self._descriptor.__get__, objects))
        except AttributeError:
            return list(map(getattr, objects, repeat(self.name), repeat(UNSET)))

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        for each, value in zip(objects, copies, strict=True):
            self._descriptor.__set__(each, value)
            if value is UNSET:
                self._descriptor.__delete__(each)

    def children(self, copies: list[Any]) -> Iterable[Any]:
        return copies


class Items(Part):
    """The items of a list or deque, or of a tuple or frozenset, which need no writing back."""

    def __init__(self, base: Any) -> None:
        self.base = base

    def read(self, objects: list[Any]) -> list[Any]:
        return list(map(tuple, objects))

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        if self.base is list:
            _call_each(list.__init__, objects, copies)
        elif self.base is deque:
            _call_each(self.base.clear, objects)
            _call_each(self.base.extend, objects, copies)

    def children(self, copies: list[Any]) -> Iterable[Any]:
        return chain.from_iterable(copies)


class Members(Items):
    """The members of a set. One that is unchanged is left alone, so that it keeps its order."""

    hashes = True

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        for each, members in zip(objects, copies, strict=True):
            if tuple(each) != members:
                set.clear(each)
                set.update(each, members)


class Entries(Part):
    """The keys and values of a dict."""

    hashes = True

    def __init__(self, base: Any) -> None:
        self.base = base

    def read(self, objects: list[Any]) -> list[Any]:
        return list(map(dict, objects))

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        _call_each(self.base.clear, objects)
        _call_each(self.base.update, objects, copies)

    def children(self, copies: list[Any]) -> Iterable[Any]:
        return chain(chain.from_iterable(copies), chain.from_iterable(map(dict.values, copies)))


class Elements(Part):
    """The elements of a NumPy array. A read-only array is shared rather than copied."""

    def read(self, objects: list[Any]) -> list[Any]:
        return [np.array(each) if each.flags.writeable else each for each in objects]

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        for each, copy in zip(objects, copies, strict=True):
            if each is not copy:
                each.flags.writeable = True
                if each.shape != copy.shape:
                    each.resize(copy.shape, refcheck=False)
                each[...] = copy

    def children(self, copies: list[Any]) -> Iterable[Any]:
        return chain.from_iterable(copy.flat for copy in copies if copy.dtype == np.object_)


class LooseFields(Part):
    """The fields of a columnar component that is on no entity. The tables have the others'."""

    def read(self, objects: list[Any]) -> list[Any]:
        return [read_loose(each) if row_of(each) is None else None for each in objects]

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        for each, copy in zip(objects, copies, strict=True):
            if copy is not None and row_of(each) is None:
                write_loose(each, *copy)

    def children(self, copies: list[Any]) -> Iterable[Any]:
        return chain.from_iterable(copy[1] for copy in copies if copy is not None)


class Value(Part):
    """Contents that refer to nothing else, and that the class has its own calls for."""

    def __init__(self, get: Callable[[Any], Any], put: Callable[[Any, Any], object]) -> None:
        self.get, self.put = get, put

    def read(self, objects: list[Any]) -> list[Any]:
        return list(map(self.get, objects))

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        _call_each(self.put, objects, copies)


def _put_slice(target: Any, value: Any) -> None:
    target[:] = value


def _put_generator(generator: Any, state: Any) -> None:
    generator.bit_generator.state = state


ATTRIBUTES, ELEMENTS, LOOSE_FIELDS = Attributes(), Elements(), LooseFields()
_TWISTER: Any = Random.__base__
RANDOM = Value(_TWISTER.getstate, _TWISTER.setstate)
BUFFER = Value(lambda each: each[:], _put_slice)
NUMBERS = Value(tuple, lambda each, numbers: each.update(numbers))
GENERATOR = Value(lambda each: each.bit_generator.state, _put_generator)
RANDOM_STATE = Value(lambda each: each.get_state(legacy=False), lambda e, s: e.set_state(s))
_BY_BASE: dict[type, Part] = {
    **{base: Items(base) for base in (list, deque, tuple, frozenset)},
    set: Members(set),
    OrderedDict: Entries(OrderedDict),
    dict: Entries(dict),
    np.ndarray: ELEMENTS,
    Random: RANDOM,
    bytearray: BUFFER,
    array: BUFFER,
}
_BY_NAME = {
    **{("pygame", name): NUMBERS for name in PYGAME_VALUES},
    ("numpy", "Generator"): GENERATOR,
    ("numpy", "RandomState"): RANDOM_STATE,
}
"""For the classes of libraries that may not have been imported."""


@per_class
def parts_of(kind: type) -> Sequence[Part]:
    """The parts of this class's instances. With none, they are kept by reference."""
    if issubclass(kind, Transient | Enum | type | ModuleType | SystemRandom):
        return ()
    if issubclass(kind, Handle):
        return (LOOSE_FIELDS,)
    known = (_BY_BASE.get(b) or _BY_NAME.get((package_of(b), b.__name__)) for b in kind.__mro__)
    inherited = next(filter(None, known), None)
    parts = [inherited] if inherited else []
    if is_library_class(kind) and not (inherited is RANDOM or kind.__name__ in _DATA_CLASSES):
        return parts
    if kind.__dictoffset__:
        parts.append(ATTRIBUTES)
    for base in kind.__mro__:
        if "__slots__" in vars(base):
            slots = (pair for pair in vars(base).items() if type(pair[1]) is MemberDescriptorType)
            parts += [Slot(name, descriptor) for name, descriptor in slots]
    return parts


def empty_instance(kind: type) -> Any:
    """One made without running the class's code. `TypeError` if it has a base that needs to."""
    for base in kind.__mro__:
        if base in _EMPTY_AT_FIRST or _BY_NAME.get((package_of(base), base.__name__)) is NUMBERS:
            return base.__new__(kind)  # type: ignore[call-overload]
    raise TypeError(kind)


def is_library_class(kind: type) -> bool:
    """Whether the insides of its instances are a library's business, or the engine's."""
    if is_dataclass(kind):  # `make_dataclass` puts its classes in the module `types`
        return False
    if package_of(kind) == "engine":
        return not kind.__module__.startswith(("engine.resources.", "engine._bundled."))
    if package_of(kind) in _LIBRARIES or "pymunk" in map(package_of, kind.__mro__):
        return True
    return is_standard_library(kind)


def is_standard_library(kind: type) -> bool:
    """The name is not enough: a game may have a `wave.py` of its own."""
    if package_of(kind) not in sys.stdlib_module_names:
        return False
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    homes = (Path(os.__file__).parent, Path(sys.base_exec_prefix))
    return file is None or any(Path(file).is_relative_to(home) for home in homes)


def package_of(kind: type) -> str:
    """The top-level package that defines a class."""
    return str(kind.__module__).partition(".")[0]
