"""A fast path for the usual save, whose values have exactly their annotated types.

It spares a game's start the import of msgspec. Whatever needs a conversion or an error message
raises `InexactError`, and is left to msgspec.
"""

from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum, Flag
from functools import partial
from types import NoneType, UnionType
from typing import Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

Converter: TypeAlias = Callable[[Any], Any]

_LARGEST_INT = 2**63 - 1


class InexactError(Exception):
    """The annotation or the value is not one for the fast path."""


def converter(hint: Any, *, reading: bool, within: tuple[type, ...] = ()) -> Converter:
    """A function from JSON data to a value of this type, or if not `reading` the reverse."""
    inner = partial(converter, reading=reading, within=(*within, hint))
    form, terms = get_origin(hint), get_args(hint)
    if hint in (bool, int, float, str):
        return partial(_exactly, hint)
    if form is UnionType and terms[1:] == (NoneType,):
        item = inner(terms[0])
        return lambda value: None if value is None else item(value)
    if form is list and terms:
        item = inner(terms[0])
        return lambda value: list(map(item, _exactly(list, value)))
    if form is dict and terms[:1] == (str,):
        item = inner(terms[1])
        return lambda value: {_exactly(str, k): item(v) for k, v in _exactly(dict, value).items()}
    if form is Literal and all(type(term) is str for term in terms):
        return partial(_look_up, {term: term for term in terms})
    if isinstance(hint, type) and issubclass(hint, Enum) and not issubclass(hint, Flag):
        return _of_enum(hint, reading)
    if type(hint) is type and is_dataclass(hint) and hint not in within:
        names, hints = [field.name for field in fields(hint)], get_type_hints(hint)
        if hasattr(hint, "__post_init__") or names != [n for n in hints if n[0] != "_"]:
            raise InexactError
        members = {name: inner(hints[name]) for name in names}
        return partial(_read_fields if reading else _write_fields, hint, members)
    raise InexactError


def _exactly(kind: Any, value: Any) -> Any:
    if type(value) is not kind or (kind is int and abs(value) > _LARGEST_INT):
        raise InexactError
    return value


def _look_up(table: dict[Any, Any], key: Any) -> Any:
    if type(key) not in (str, int) or key not in table:
        raise InexactError
    return table[key]


def _of_enum(kind: type[Enum], reading: bool) -> Converter:
    members = {member.value: member for member in kind if type(member.value) in (str, int)}
    if len(members) != len(kind) or len(set(map(type, members))) != 1:
        raise InexactError
    return partial(_look_up, members) if reading else lambda member: _exactly(kind, member).value


def _read_fields(kind: Any, members: dict[str, Converter], data: Any) -> Any:
    """Like msgspec, it runs no constructor and passes over unknown keys."""
    _exactly(dict, data)
    instance = kind.__new__(kind)
    for field in fields(kind):
        if field.name in data:
            value = members[field.name](data[field.name])
        elif field.default_factory is not MISSING:
            value = field.default_factory()
        elif (value := field.default) is MISSING:
            raise InexactError
        object.__setattr__(instance, field.name, value)
    return instance


def _write_fields(kind: type, members: dict[str, Converter], instance: Any) -> dict[str, Any]:
    _exactly(kind, instance)
    return {name: write(getattr(instance, name)) for name, write in members.items()}
