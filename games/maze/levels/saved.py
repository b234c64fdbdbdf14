"""Reading a saved level, and finding the line of whatever is wrong with it."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from engine import suggest

from .level import MAX_GOALS, MAX_WALLS, VERSION, Level, LevelError, Movement

_Side = Annotated[int, Meta(ge=1, le=8192)]
_Place = Annotated[float, Meta(ge=-1e6, le=1e6)]
_Width = Annotated[float, Meta(ge=0, le=1e6)]
_Length = Annotated[float, Meta(gt=0, le=1e6)]

_FIELDS: dict[str, tuple[Any, str]] = {
    "size": (tuple[_Side, _Side], "[width, height]"),
    "start": (tuple[_Place, _Place], "[x, y]"),
    "radius": (_Length, "a number of pixels"),
    "step": (_Length, "a number of pixels"),
    "movement": (Movement, '"step" or "glide"'),
    "goals": (tuple[tuple[_Place, _Place, _Length, _Length], ...], "[[left, top, width, height]]"),
    "walls": (
        tuple[tuple[_Place, _Place, _Place, _Place, _Width], ...],
        "[[x1, y1, x2, y2, width]]",
    ),
}
"""The type of each field of a `Level`, and how to write it."""
_LIMITS = {"goals": MAX_GOALS, "walls": MAX_WALLS}
_SEPARATORS = re.compile(r"[\s,:]*")


def from_json(text: str) -> Level:
    """The level that the text holds. A field that it leaves out is as on the empty canvas."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    given = _parse(text)
    version = given.pop("version", None)
    if version is None:
        raise LevelError(1, f'this JSON is no level: it lacks "version": {VERSION}')
    if version not in (VERSION, str(VERSION)):
        cause = f"the level is of version {version!r}, and this game reads version {VERSION}"
        raise LevelError(_line(text, "version"), f"{cause}; update the game")
    level = Level(**{name: _field(text, name, value) for name, value in given.items()})
    if not level.fits(*level.start):
        cause = f"a token of radius {level.radius:g} at {level.start} is not wholly on the canvas"
        raise LevelError(_line(text, "start"), f"{cause}; change start, radius or size")
    return level


def _parse(text: str) -> dict[str, Any]:
    try:
        pairs = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg}"
        raise LevelError(error.lineno, cause) from None
    except (RecursionError, ValueError):
        raise LevelError(1, "the JSON is nested too deeply, or has too long a number") from None
    given: dict[str, Any] = {}
    for name, value in pairs:
        if name in given:  # JSON would keep the last, and the next save would lose the first
            raise LevelError(_line(text, name), f"{name!r} is given twice; keep one")
        given[name] = value
    return given


def _field(text: str, name: str, value: Any) -> Any:
    if name not in _FIELDS:
        advice = suggest(name, _FIELDS) or f"; a level has {', '.join(_FIELDS)}"
        raise LevelError(_line(text, name), f"there is no field {name!r}{advice}")
    if name in _LIMITS and isinstance(value, list) and len(value) > _LIMITS[name]:
        cause = f"{len(value):,} {name} are over the limit of {_LIMITS[name]:,}"
        raise LevelError(_line(text, name), cause)
    kind, form = _FIELDS[name]
    try:
        return msgspec.convert(value, kind, strict=False)  # so that 900.0 and "900" are 900
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        line = _line(text, name, *map(int, re.findall(r"\d+", place)))
        raise LevelError(line, f"{name}{place[:-1]}: {cause}; write {name} as {form}") from None


def _line(text: str, *path: str | int) -> int:
    """The line of the value at `path` in valid JSON, or of the nearest one around it."""
    at = text.index("{")
    for key in path:
        at = dict(_members(text, at)).get(key, at)
    return text.count("\n", 0, at) + 1


def _members(text: str, at: int) -> Iterator[tuple[str | int, int]]:
    """The key or index of each value in the object or array at `at`, and where the value starts."""
    decoder, is_object, index = json.JSONDecoder(), text[at] == "{", 0
    at = _next_value(text, at + 1)
    while text[at] not in "]}":
        key, end = decoder.raw_decode(text, at) if is_object else (index, at)
        at = _next_value(text, end)
        yield key, at
        at, index = _next_value(text, decoder.raw_decode(text, at)[1]), index + 1


def _next_value(text: str, at: int) -> int:
    return match.end() if (match := _SEPARATORS.match(text, at)) else at
