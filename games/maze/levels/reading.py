"""From a file's bytes to a level, whichever of the two formats it is in."""

import json
from pathlib import Path

from engine import EngineError

from .level import Level, LevelError


def read_level(data: bytes, file: Path) -> Level:
    """The level in `data`. `file` is for the message if it is broken."""
    try:
        # Each reader is imported when it is needed, so that the game starts sooner.
        if is_saved_level(data):
            from .saved import from_json

            return from_json(_text(data))
        from .micromouse import from_micromouse

        return from_micromouse(_text(data))
    except LevelError as error:
        raise EngineError(f"{file}, {error}") from None


def is_saved_level(data: bytes) -> bool:
    """Whether `data` is JSON, whatever its file is called."""
    return _text(data).lstrip().startswith("{")


def _text(data: bytes) -> str:
    # Both formats are ASCII, so only the letters of a title can be lost.
    return data.decode(json.detect_encoding(data), errors="replace")
