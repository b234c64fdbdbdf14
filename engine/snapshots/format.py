"""The bytes of a snapshot file: a header, then one zlib stream of JSON text and binary data."""

from __future__ import annotations

import json
import struct
import zlib
from typing import Any

from engine.errors import EngineError

SIGNATURE = b"\x89engine snapshot\r\n"
VERSION = 1
MAX_BYTES = 256 * 2**20
"""Of a file, and also of what it expands to."""
MAX_TEXT_BYTES = 64 * 2**20
MAX_VALUES = 5_000_000
"""In the JSON text. Arrays and columns are binary data, and do not count."""

_HEADER = struct.Struct(">HIII")  # the version, the lengths of text and data, and the CRC-32


def pack(document: dict[str, Any], data: bytes) -> bytes:
    """A whole file."""
    text = json.dumps(document, separators=(",", ":"), check_circular=False).encode()
    _check_size(len(text), len(data), count_values(text))
    body = zlib.compress(text + data, 1)
    return SIGNATURE + _HEADER.pack(VERSION, len(text), len(data), zlib.crc32(body)) + body


def unpack(content: bytes) -> tuple[Any, bytes]:
    """The reverse of `pack`. It raises `ValueError` or `zlib.error` for damage."""
    start = len(SIGNATURE) + _HEADER.size
    if len(content) > MAX_BYTES:
        raise _too_large()
    if not content.startswith(SIGNATURE) or len(content) < start:
        raise EngineError(
            "this is not a snapshot, or its start is damaged; `bytes(app.snapshot())` makes one"
        )
    version, text_length, data_length, checksum = _HEADER.unpack_from(content, len(SIGNATURE))
    if version > VERSION:
        raise EngineError(
            f"the snapshot is too new: it has format version {version}, and this engine reads up "
            f"to {VERSION}; upgrade the engine"
        )
    if version < 1 or zlib.crc32(content[start:]) != checksum:
        raise ValueError("it fails its checksum")
    _check_size(text_length, data_length, 0)
    expanded = zlib.decompressobj().decompress(content[start:], text_length + data_length + 1)
    if len(expanded) != text_length + data_length:
        raise ValueError("its length is wrong")
    text = expanded[:text_length]
    _check_size(text_length, data_length, count_values(text))
    return json.loads(text.decode()), expanded[text_length:]


def count_values(text: bytes) -> int:
    """An upper bound on the objects that parsing this JSON text would make."""
    return sum(map(text.count, (b",", b"[", b"{", b":")))


def _check_size(text_length: int, data_length: int, values: int) -> None:
    if text_length > MAX_TEXT_BYTES or text_length + data_length > MAX_BYTES or values > MAX_VALUES:
        raise _too_large()


def _too_large() -> EngineError:
    return EngineError(
        f"the snapshot is too large: a file holds at most {MAX_BYTES >> 20} MB, and outside NumPy "
        f"arrays and columns at most {MAX_VALUES:,} values in {MAX_TEXT_BYTES >> 20} MB; "
        "keep what can be worked out again in a Cache"
    )
