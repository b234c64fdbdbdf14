"""Between a dataclass and the bytes of its file: `{"version": 1, "data": {...}}`."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeAlias

import numpy as np

from engine import EngineError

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
        self.check(self.to_data(self.to_instance({})))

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

    def to_data(self, instance: object) -> Data:
        """An instance as JSON data that shares nothing with it."""
        import msgspec

        try:
            data: Data = msgspec.to_builtins(instance, str_keys=True, enc_hook=_from_numpy)
        except TypeError as error:
            raise self._unfit(error, "keep only plain data in it") from None
        return data

    def check(self, data: Data) -> None:
        """Refuse to write what would be taken for damage when read."""
        try:
            self._convert(data)
        except DamagedError as error:
            raise self._unfit(error, "mend the value, or the field's annotation") from None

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
        self._convert(data)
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

    def _unfit(self, error: Exception, mend: str) -> EngineError:
        return EngineError(f"{self.kind.__name__} cannot be saved ({error}); {mend}")


def with_unknown(new: Any, stored: Any, known: Any) -> Any:
    """`new`, with the fields of `stored` that were lost when it was read as `known`."""
    parts = (new, stored, known)
    if all(isinstance(part, dict) for part in parts):
        unknown = {key: value for key, value in stored.items() if key not in known}
        merged = {key: with_unknown(new[key], stored.get(key), known.get(key)) for key in new}
        return merged | {key: value for key, value in unknown.items() if key not in new}
    if all(isinstance(part, list | tuple) for part in parts) and stored != known:
        return _items_with_unknown(new, stored, known)
    return new


def _items_with_unknown(new: list[Any], stored: list[Any], known: list[Any]) -> list[Any]:
    """An item is the one that it equals, wherever it moved; else the one whose place it has."""
    free = dict(enumerate(zip(stored, known, strict=False)))
    origins = [free.pop(next((i for i in free if free[i][1] == item), -1), None) for item in new]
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
