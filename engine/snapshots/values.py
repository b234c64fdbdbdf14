"""Immutable values of the standard library, as JSON data and back."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple
from uuid import UUID


class Codec(NamedTuple):
    """How the values of one class are written and read."""

    kind: type
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _read_int(text: str) -> int:
    return int(text, 16)


def _write_moment(moment: datetime | time) -> list[Any]:
    return [moment.isoformat(), moment.fold, getattr(moment.tzinfo, "key", None)]


def _read_moment(kind: Any, text: str, fold: int, zone: str | None) -> Any:
    moment = kind.fromisoformat(text).replace(fold=fold)
    if zone is None:
        return moment
    from zoneinfo import ZoneInfo

    return moment.replace(tzinfo=ZoneInfo(zone))


CODECS = {
    "int": Codec(int, hex, _read_int),
    "complex": Codec(complex, lambda z: [z.real, z.imag], lambda pair: complex(*pair)),
    "range": Codec(range, lambda r: [r.start, r.stop, r.step], lambda ends: range(*ends)),
    "slice": Codec(slice, lambda s: [s.start, s.stop, s.step], lambda ends: slice(*ends)),
    "decimal": Codec(Decimal, str, Decimal),
    "fraction": Codec(
        Fraction,
        lambda f: [hex(f.numerator), hex(f.denominator)],
        lambda terms: Fraction(*map(_read_int, terms)),
    ),
    "date": Codec(date, date.isoformat, date.fromisoformat),
    "datetime": Codec(datetime, _write_moment, lambda data: _read_moment(datetime, *data)),
    "time": Codec(time, _write_moment, lambda data: _read_moment(time, *data)),
    "timedelta": Codec(
        timedelta, lambda t: [t.days, t.seconds, t.microseconds], lambda parts: timedelta(*parts)
    ),
    "uuid": Codec(UUID, str, UUID),
    "path": Codec(type(Path()), Path.as_posix, Path),
    "posix path": Codec(PurePosixPath, str, PurePosixPath),
    "windows path": Codec(PureWindowsPath, str, PureWindowsPath),
}
"""By the name that a file uses."""

CODEC_NAMES = {codec.kind: name for name, codec in CODECS.items()}
