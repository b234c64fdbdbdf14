"""Between a dataclass and the bytes of its file: `{"version": 1, "data": {...}}`."""

import ctypes
import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeAlias, get_args, get_type_hints

import numpy as np

from engine import EngineError
from plugins.saves.comparing import changes

Data: TypeAlias = dict[str, Any]
Migration: TypeAlias = Callable[[Data, int], Data]


class DamagedError(EngineError):
    """No version of the game could read this file."""


@dataclass
class _Header:
    """What every version's file has."""

    version: int


class Schema:
    """One kept dataclass, with its file name and version."""

    def __init__(self, kind: type, name: str, version: int, migrate: Migration | None) -> None:
        if not (isinstance(kind, type) and is_dataclass(kind)):
            raise EngineError(f"cannot keep {kind!r}; give a dataclass, as in keep(app, Record)")
        self.kind: type = kind
        self.name, self.version, self._migrate = name or kind.__name__.lower(), version, migrate
        if not re.fullmatch(r"[\w-]{1,100}", self.name):
            raise EngineError(f"a save cannot be called {name!r}; use letters, digits, _ and -")
        if type(version) is not int or version < 1:
            raise EngineError(f"the version of {kind.__name__} is {version!r}; count from 1")
        self._refuse_columnar_fields()
        if problem := self.to_data(self.to_instance({}), {})[1]:
            raise problem

    def to_instance(self, data: Data) -> Any:
        """An instance, with defaults for the fields that `data` lacks."""
        instance = self._convert(data)
        _assign_defaults(instance)
        return instance

    def _convert(self, data: Data) -> Any:
        import msgspec

        try:
            # Not strict, so that a whole number may be written 120.0 or "120".
            return msgspec.convert(data, self.kind, strict=False, str_keys=True)
        except (msgspec.ValidationError, TypeError) as error:
            if data:
                raise DamagedError(str(error)) from None
            raise self._unfit(error, "give each field a default, and a plain type") from None

    def to_data(self, instance: object, written: Data) -> tuple[Data, EngineError | None]:
        """An instance as JSON data, and the error for a field that would not come back the same.

        Such a field keeps its value in `written`, so that it costs the player no other.
        """
        import msgspec

        data, problems = {}, {}
        for name in (field.name for field in fields(self.kind) if field.name[0] != "_"):
            try:
                value = getattr(instance, name)
                data[name] = msgspec.to_builtins(value, str_keys=True, enc_hook=_from_numpy)
            except (TypeError, RecursionError) as error:
                problems[name] = f"{name}: {error}"
        if data != written:
            problems |= self._read_back(instance, data)
        if not problems:
            return data, None
        safe = {name: value for name, value in data.items() if name not in problems}
        safe |= {name: written[name] for name in problems if name in written}
        fix = "keep plain data in it, and annotate each field in full, as list[tuple[int, int]]"
        return safe, self._unfit(next(iter(problems.values())), fix)

    def _read_back(self, instance: object, data: Data) -> dict[str, str]:
        """What goes wrong with each field on its way through a file."""
        problems, loaded = {}, {}
        for name, value in data.items():
            try:
                loaded[name] = json.loads(json.dumps(value))
            except ValueError as error:
                problems[name] = f"{name}: {error}"
        loaded, unreadable = self.salvage(loaded)
        again = self._convert(loaded)
        for name in loaded:
            found = changes(getattr(instance, name), getattr(again, name), name)
            if (change := next(found, None)) is not None:
                problems[name] = change
        return problems | unreadable

    def salvage(self, data: Data) -> tuple[Data, dict[str, str]]:
        """The fields of `data` that can be read, and what is wrong with each of the others."""
        data, problems = dict(data), {}
        while True:
            try:
                self._convert(data)
            except DamagedError as error:
                place = re.search(r"`\$\.(\w+)", str(error))
                name = place[1] if place and place[1] in data else self._first_unreadable(data)
                problems[name] = str(error) if place else f"{name}: {error}"
                del data[name]
            else:
                return data, problems

    def _first_unreadable(self, data: Data) -> str:
        """For an error that names no field."""
        so_far = {}
        for name, value in data.items():
            so_far[name] = value
            try:
                self._convert(so_far)
            except DamagedError:
                break
        return name

    def _refuse_columnar_fields(self) -> None:
        for name, hint in _hints(self.kind).items():
            for kind in _classes_in(hint, set()):
                if issubclass(kind, ctypes.Structure):
                    problem = f"{name} may hold a {kind.__name__}, which is @columnar"
                    raise self._unfit(problem, "keep its numbers instead, or save the whole game")

    def encode(self, data: Data) -> bytes:
        """The file. `json` writes it, as msgspec would turn an infinite best time into null."""
        return json.dumps({"version": self.version, "data": data}, indent=2).encode() + b"\n"

    def decode(self, content: bytes) -> tuple[int, Data]:
        """The version that wrote a file, and its data brought up to this version."""
        import msgspec

        try:
            document = json.loads(content)
            version = msgspec.convert(document, _Header, strict=False).version
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise DamagedError(str(error)) from None
        if version > self.version:
            raise EngineError(f"it has version {version}, and this game reads {self.version}")
        if version < 1 or not isinstance(data := document.get("data"), dict):
            raise DamagedError('it needs a "version" of 1 or more, and an object as "data"')
        if version < self.version:
            return version, self._upgrade(data, version)
        return version, data

    def _upgrade(self, data: Data, version: int) -> Data:
        """A failure here may be the game's and not the file's, so it does not count as damage."""
        try:
            if self._migrate is not None:
                for step in range(version, self.version):
                    data = self._migrate(data, step)
            if not isinstance(data, dict):
                raise TypeError("migrate must return the dict")
            self._convert(data)
        except Exception as error:
            reason = error if isinstance(error, DamagedError) else repr(error)
            raise EngineError(f"migrating it from version {version} failed: {reason}") from None
        return data

    def _unfit(self, error: object, fix: str) -> EngineError:
        return EngineError(f"{self.kind.__name__} cannot be saved ({error}); {fix}")


def _hints(kind: type) -> dict[str, Any]:
    try:
        return get_type_hints(kind)
    except NameError:  # msgspec reports it
        return {}


def _classes_in(hint: Any, seen: set[type]) -> Iterator[type]:
    """The classes that an annotation names, and those that their own fields name."""
    inner = get_args(hint)
    if isinstance(hint, type) and hint not in seen:
        seen.add(hint)
        yield hint
        inner = (
            tuple(_hints(hint).values()) if is_dataclass(hint) or issubclass(hint, tuple) else ()
        )
    for each in inner:
        yield from _classes_in(each, seen)


def with_unknown(new: Any, stored: Any, known: Any) -> Any:
    """`new`, with the fields of `stored` that were lost when it was read as `known`."""
    parts = (new, stored, known)
    if all(isinstance(part, dict) for part in parts):
        unknown = {key: value for key, value in stored.items() if key not in known}
        merged = {key: with_unknown(new[key], stored.get(key), known.get(key)) for key in new}
        return merged | {key: value for key, value in unknown.items() if key not in new}
    if all(isinstance(part, list | tuple) for part in parts) and stored != known:
        return _items_with_unknown(new, stored, known) if _has_fields(stored) else new
    return new


def _has_fields(data: Any) -> bool:
    return isinstance(data, dict) or (isinstance(data, list) and any(map(_has_fields, data)))


def _items_with_unknown(new: list[Any], stored: list[Any], known: list[Any]) -> list[Any]:
    """An item is the one that it equals, wherever it moved; else the one whose place it has."""
    free = dict(enumerate(zip(stored, known, strict=False)))
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, (_, item) in free.items():
        places[json.dumps(item, sort_keys=True)].append(index)
    equals = (places[json.dumps(item, sort_keys=True)] for item in new)
    origins = [free.pop(indices.popleft()) if indices else None for indices in equals]
    return [
        with_unknown(item, *(origin or free.get(index, (None, None))))
        for index, (item, origin) in enumerate(zip(new, origins, strict=True))
    ]


def _assign_defaults(value: Any) -> None:
    """msgspec leaves a default on the class when it reads, and then omits it when it writes."""
    if is_dataclass(value):
        for field in fields(value):
            object.__setattr__(value, field.name, member := getattr(value, field.name))
            _assign_defaults(member)
    elif isinstance(value, dict | list | tuple | set | frozenset):
        for member in value.values() if isinstance(value, dict) else value:
            _assign_defaults(member)


def _from_numpy(value: object) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"it holds a {type(value).__name__}")
