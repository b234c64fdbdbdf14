"""A game with what was written about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..rules import UNFINISHED, Game

VERSION_TAG = "RecordVersion"
VERSION = "1"


@dataclass(frozen=True)
class Record:
    """A main line, its tags, and its result, which may be by resignation or agreement."""

    game: Game
    result: str = UNFINISHED
    tags: Mapping[str, str] = field(default_factory=dict)
