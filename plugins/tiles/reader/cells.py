"""Decoding the cells of a tile layer."""

import base64
import zlib

import msgspec
import numpy as np

from engine import EngineError
from plugins.tiles.model import Gids
from plugins.tiles.reader import schema


def decode_cells(chunk: schema.Chunk, layer: schema.Layer) -> Gids:
    """A chunk's global tile ids, as rows. The caller has checked its size against the limit."""
    count = chunk.width * chunk.height
    if isinstance(chunk.data, list):
        cells = np.array(chunk.data, np.uint32)
    elif layer.encoding == "csv":
        cells = _from_csv(chunk.data)
    else:
        data = _from_base64(chunk.data, layer.compression, 4 * count)
        cells = np.frombuffer(data, "<u4", len(data) // 4)
    if len(cells) != count:
        found = len(cells) if len(cells) < count else "more"
        raise EngineError(
            f"its size of {chunk.width}x{chunk.height} needs {count} cells, and its data has "
            f"{found}; save the map again from Tiled"
        )
    return cells.reshape(chunk.height, chunk.width)


def _from_csv(text: str) -> Gids:
    try:
        array = f"[{text.rstrip().removesuffix(',')}]"
        return np.array(msgspec.json.decode(array, type=list[schema.Gid]), np.uint32)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise EngineError(f"its cells are not tile numbers between commas ({error})") from None


def _from_base64(text: str, compression: str, size: int) -> bytes:
    """Decompresses at most one cell more than `size` bytes, however much the data holds."""
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        if compression == "zstd":
            return _from_zstandard(data, size + 4)
        if compression:
            either_header = zlib.MAX_WBITS | 32  # zlib's or gzip's
            return zlib.decompressobj(either_header).decompress(data, size + 4)
    except (ValueError, zlib.error) as error:
        raise EngineError(f"its {compression or 'base64'} data is damaged ({error})") from None
    return data


def _from_zstandard(data: bytes, limit: int) -> bytes:
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(data).read(limit)
    except zstandard.ZstdError as error:
        raise ValueError(error) from None
