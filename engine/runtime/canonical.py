"""Values as bytes that are equal wherever `state()` shows the same, on any platform."""

from __future__ import annotations

import json
import math
import re
import struct
from collections import deque
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np

from engine.runtime.state import OMITTED, json_converter

_NUMBERS = {bool, int, float, *(np.dtype(code).type for code in "?bBhHiIlLqQefd")}
_SEQUENCES = {list, tuple, deque}
_MAX_NESTING = 3
_EXACT_AS_FLOAT = 2**53
_WHOLE = re.compile(r"\.0(?=[],}])")


class CanonicalEncoder:
    """Encodes lists of values. 900 is the same as 900.0, and a tuple the same as a list."""

    def __init__(self) -> None:
        self.array_bytes = 0
        """The size of the arrays in the latest values. Only their checksums were encoded."""
        self._moved: tuple[str, str] | None = None
        self._convert = json_converter()
        self._json = json.JSONEncoder(
            separators=(",", ":"), sort_keys=True, check_circular=False, default=self._as_json
        ).encode

    def allow_for_move(self, old: str, new: str) -> None:
        """Encode paths in the folder `new` as if they were still in `old`."""
        self._moved = None if old == new else (self._text(new)[1:-1], self._text(old)[1:-1])

    def encode(self, values: list[Any]) -> bytes:
        self.array_bytes = 0
        if (packed := _packed_numbers(values)) is not None:
            return packed
        try:
            return self._as_text(values)
        except (TypeError, ValueError, RecursionError):  # odd keys, a huge int, a cycle, a surface
            data = [None if each is OMITTED else each for each in map(json_converter(), values)]
            return _packed_numbers(data) or self._as_text(data)

    def _as_text(self, values: list[Any]) -> bytes:
        self._convert = json_converter()
        text = self._text(values)
        return (text.replace(*self._moved) if self._moved else text).encode()

    def _text(self, value: object) -> str:
        """With slashes for the backslashes of a path on Windows."""
        return _WHOLE.sub("", self._json(value)).replace("\\\\", "/")

    def _as_json(self, value: Any) -> Any:
        """For whatever the JSON encoder does not know."""
        if type(value) is np.ndarray and value.dtype.kind in "biuf":
            self.array_bytes += value.nbytes
            return [value.shape, crc32(value.tobytes())]
        if (data := self._convert(value)) is OMITTED:
            raise TypeError  # its container must be written without it
        return data


def _packed_numbers(values: list[Any]) -> bytes | None:
    """Numbers, or evenly nested sequences of them, as doubles: ten times as fast as text."""
    lengths: list[int] = []
    for _ in range(_MAX_NESTING):
        kinds = set(map(type, values))
        if kinds <= _NUMBERS:
            try:  # text is exact for a large int, and the same for every NaN
                exact = math.hypot(*values) < _EXACT_AS_FLOAT
            except OverflowError:
                return None
            layout = f"<{len(lengths)}I{len(values)}d"
            return struct.pack(layout, *lengths, *values) if exact else None
        if not kinds <= _SEQUENCES:
            break
        lengths += map(len, values)
        values = list(chain.from_iterable(values))
    return None
