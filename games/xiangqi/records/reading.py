"""Telling a record's format from its content, and reading one game from it."""

import math
import re

from engine import EngineError, printable

from ..notation import MOVE_PATTERN
from .dhtmlxq import is_dhtmlxq, read_dhtmlxq
from .pgn import read_pgn
from .record import Record
from .xqf import is_xqf, read_xqf

SIZE_LIMIT = 16 * 1024 * 1024
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950"]


def read_record(data: bytes, number: int = 1) -> Record:
    """Return a file's game `number`, counted from 1."""
    if number < 1:
        raise EngineError(f"games are counted from 1, so there is no game {number}")
    if len(data) > SIZE_LIMIT:
        raise EngineError("it is over 16 MB; split it into smaller files")
    try:
        if is_xqf(data):
            return read_xqf(data, number)
        text = _decode(data)
        return read_dhtmlxq(text, number) if is_dhtmlxq(text) else read_pgn(text, number)
    except EngineError as error:  # it may quote the file
        raise EngineError(printable(str(error))) from None


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # A few characters of GBK are valid Big5 as well, but only one reading of them holds moves.
    # A comment may look like noise, so no reading is ruled out for that, and UTF-8 wins a tie.
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf)
    decoded = max(readings, key=lambda r: (_count_moves(r), r.encoding == "utf_8"), default=None)
    if decoded is None:
        raise EngineError("it is neither XQF nor text in UTF-8, UTF-16, GBK or Big5")
    return str(decoded)


def _count_moves(reading: object) -> int:
    return len(re.findall(MOVE_PATTERN, str(reading)[:10_000]))
