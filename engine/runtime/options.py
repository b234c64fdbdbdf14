"""A game's `Options`: declared as a dataclass, given as flags or keywords."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, field, fields
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from engine.errors import EngineError, suggest

T = TypeVar("T")


def option(default: T, help: str, *, metavar: str | None = None, bare: object = None) -> T:
    """A field of `Options` with a line for `--help`.

    `metavar` names its value there. `bare` is what the flag means when no value follows it.
    """
    metadata = {"help": help, "metavar": metavar, "bare": bare}
    if isinstance(default, list):  # dataclasses refuse a default that instances would share
        return cast(T, field(default_factory=default.copy, metadata=metadata))
    return field(default=default, metadata=metadata)


def make_options(kind: type | None, values: Mapping[str, Any]) -> Any:
    """An instance of `kind`, from values of the fields' types or as typed on a command line."""
    known = _fields(kind)
    for name in values:
        if name not in known:
            fix = suggest(name, known) or f"; it has {', '.join(known) or 'none'}"
            raise EngineError(f"the game has no option {name!r}{fix}")
    for name, (declared, _) in known.items():
        if name not in values and declared.default is declared.default_factory is MISSING:
            raise EngineError(f"the game needs its option {name!r}; give {_flag(name)}")
    converted = {name: _convert(name, known[name][1], value) for name, value in values.items()}
    return None if kind is None else kind(**converted)


def add_flags(kind: type | None, add_argument: Callable[..., object]) -> None:
    """Declare a flag for each field. Its value, if given, is stored as `option.NAME`."""
    import argparse

    for name, (declared, hint) in _fields(kind).items():
        text = declared.metadata.get("help", "")
        if declared.default not in (MISSING, None, "") and declared.default is not False:
            text = f"{text} (default: {_spell(declared.default)})".lstrip()
        settings: dict[str, Any] = {"dest": f"option.{name}", "default": argparse.SUPPRESS}
        if hint is bool:
            settings["action"] = (
                argparse.BooleanOptionalAction if declared.default else "store_true"
            )
        else:
            metavar = "|".join(_choices(hint)) or ("FILE" if hint is Path else name.upper())
            settings["metavar"] = declared.metadata.get("metavar") or metavar
            if get_origin(hint) in (list, tuple):
                settings["nargs"] = "*"
            if declared.metadata.get("bare") is not None:
                settings.update(nargs="?", const=declared.metadata["bare"])
        add_argument(_flag(name), help=text.replace("%", "%%"), **settings)


def _fields(kind: type | None) -> dict[str, tuple[Field[Any], Any]]:
    """Each field with its type, less any `| None`."""
    if kind is None:
        return {}
    hints = get_type_hints(kind)
    for name, hint in hints.items():
        if get_origin(hint) in (Union, UnionType):
            hints[name] = next(each for each in get_args(hint) if each is not NoneType)
    return {each.name: (each, hints[each.name]) for each in fields(kind) if each.init}


def _convert(name: str, hint: Any, value: Any) -> Any:
    if value is None:
        return None
    if choices := _choices(hint):
        spellings = {word.lower(): choice for word, choice in choices.items()}
        if _spell(value).lower() not in spellings:
            raise EngineError(f"{_flag(name)} cannot be {value!r}; give {' or '.join(choices)}")
        return spellings[_spell(value).lower()]
    if get_origin(hint) in (list, tuple):
        return _convert_items(name, hint, [value] if isinstance(value, str | Path) else [*value])
    if hint is float and isinstance(value, int):
        return float(value)
    if isinstance(value, str) and hint in (int, float, Path):
        try:
            return hint(value)
        except ValueError:
            wanted = "a whole number" if hint is int else "a number"
            raise EngineError(f"{_flag(name)} cannot be {value!r}; give {wanted}") from None
    return value


def _convert_items(name: str, hint: Any, items: list[Any]) -> Any:
    form, hints = get_origin(hint), get_args(hint)
    if form is list or ... in hints:
        hints = hints[:1] * len(items)
    if len(items) != len(hints):
        raise EngineError(f"{_flag(name)} takes {len(hints)} values, not {len(items)}")
    return form(_convert(name, *pair) for pair in zip(hints, items, strict=True))


def _choices(hint: Any) -> dict[str, Any]:
    if isinstance(hint, type) and issubclass(hint, Enum):
        return {_spell(member): member for member in hint}
    return {str(each): each for each in get_args(hint)} if get_origin(hint) is Literal else {}


def _spell(value: object) -> str:
    return value.name.lower() if isinstance(value, Enum) else str(value)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_typed(options: dict[str, Any]) -> dict[str, Any] | None:
    """Options as a command line would give them, for a replay. None if one has no such form."""

    def typed(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [typed(item) for item in value]
        if isinstance(value, Enum):
            return value.name
        if value is None or isinstance(value, str | int | float):
            return value
        return os.fspath(value)

    try:
        return {name: typed(value) for name, value in options.items()}
    except TypeError:
        return None
