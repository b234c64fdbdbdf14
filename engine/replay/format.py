"""The bytes of a replay file: a signature, then checksummed blocks of one zlib stream.

Each block holds a JSON list of records, and is complete in itself up to there. So a file that
stops anywhere is good up to its last whole block, while any other change is seen as damage.
"""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from engine.errors import EngineError

SIGNATURE = b"\x89engine replay\r\n"
VERSION = 2
"""Version 2 added checksums between the checkpoints, and more kinds of input."""
MAX_BYTES = 64 * 2**20
"""Of a file, and also of the JSON that it expands to."""
MAX_CONTAINERS = 6_000_000
"""Lists and objects in that JSON. Each takes some 25 times its length in memory."""
MAX_TICKS = 10_000_000

_VERSION = struct.Struct(">H")
_BLOCK = struct.Struct(">III")  # the length, its own checksum, and that of the data
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=float)


class DamageError(Exception):
    """The file has changed since it was written."""


def encode(records: list[Any]) -> bytes:
    """The text of one block."""
    return _ENCODER.encode(records).encode()


class Packer:
    """Turns the texts of blocks into the successive pieces of one file."""

    def __init__(self) -> None:
        self._stream = zlib.compressobj()
        self._lead = SIGNATURE + _VERSION.pack(VERSION)

    def pack(self, text: bytes) -> bytes:
        data = self._stream.compress(text) + self._stream.flush(zlib.Z_SYNC_FLUSH)
        lead, self._lead = self._lead, b""
        return lead + _BLOCK.pack(len(data), _checksum(len(data)), zlib.crc32(data)) + data


def pack(texts: Iterable[bytes]) -> bytes:
    """A whole file."""
    return b"".join(map(Packer().pack, texts))


def unpack(content: bytes, name: str) -> Iterator[bytes]:
    """The text of each whole block of the file called `name`."""
    start = len(SIGNATURE) + _VERSION.size
    if not content.startswith(SIGNATURE) or len(content) < start:
        raise EngineError(
            f"{name} is not a replay, or its start is damaged; `engine run --record` makes one"
        )
    version = version_of(content)
    if version > VERSION:
        raise EngineError(
            f"{name} is too new: it has format version {version}, and this engine reads up to "
            f"{VERSION}; upgrade the engine"
        )
    if version < 1:
        raise DamageError("it has no version")
    stream, room, containers = zlib.decompressobj(), MAX_BYTES, 0
    for data in _blocks(content, start):
        text = stream.decompress(data, room + 1)
        room -= len(text)
        containers += count_containers(text)
        if room < 0 or containers > MAX_CONTAINERS:
            raise too_large(name)
        yield text


def version_of(content: bytes) -> int:
    """The format version of a file that `unpack` accepts."""
    return int(_VERSION.unpack_from(content, len(SIGNATURE))[0])


def count_containers(text: bytes) -> int:
    """At least the number of lists and objects in this JSON text."""
    return text.count(b"[") + text.count(b"{")


def too_large(name: str) -> EngineError:
    """The refusal of a file past `MAX_BYTES`."""
    return EngineError(
        f"{name} is too large: a replay holds {MAX_BYTES // 2**20} MB at most, packed or unpacked, "
        f"and {MAX_CONTAINERS:,} lists and objects; record a shorter run"
    )


def _blocks(content: bytes, start: int) -> Iterator[bytes]:
    while start + _BLOCK.size <= len(content):
        length, of_length, of_data = _BLOCK.unpack_from(content, start)
        data = content[start + _BLOCK.size : start + _BLOCK.size + length]
        whole = len(data) == length
        if of_length != _checksum(length) or (whole and of_data != zlib.crc32(data)):
            raise DamageError(f"the block at byte {start:,} fails its checksum")
        if not whole:
            return
        yield data
        start += _BLOCK.size + length


def _checksum(length: int) -> int:
    return zlib.crc32(length.to_bytes(4))
