"""A game with what was written about it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine import EngineError

from ..rules import DRAW, UNFINISHED, Game
from .tree import MoveTree

VERSION_TAG = "RecordVersion"
VERSION = "1"

RESULTS = {
    **dict.fromkeys(["1-0", "红胜", "紅勝", "红先胜", "紅先勝"], "1-0"),
    **dict.fromkeys(["0-1", "黑胜", "黑勝", "红先负", "紅先負"], "0-1"),
    **dict.fromkeys(["1/2-1/2", "1⁄2-1⁄2", "½-½", "0.5-0.5", "0,5-0,5"], DRAW),
    **dict.fromkeys(["和棋", "和局", "红先和", "紅先和"], DRAW),
    "*": UNFINISHED,
}
"""The spellings of a result that may follow the moves."""

_HEADER_RESULTS = {
    **RESULTS,
    **dict.fromkeys(["2-0", "1.0-0.0", "redwin", "redwon", "先胜", "先勝", "红方胜"], "1-0"),
    **dict.fromkeys(["0-2", "0.0-1.0", "blackwin", "blackwon", "先负", "先負", "黑方胜"], "0-1"),
    **dict.fromkeys(["1-1", ".5-.5", "0.5", "1/2", "1⁄2", "=", "draw", "和", "先和"], DRAW),
}


@dataclass(frozen=True)
class Record:
    """A main line, its tags, and its result, which may be by resignation or agreement.

    `tree` holds the comments and variations.
    """

    game: Game
    result: str = UNFINISHED
    tags: Mapping[str, str] = field(default_factory=dict)
    tree: MoveTree = field(default_factory=MoveTree, compare=False)


def result_of(game: Game, *claims: str) -> str:
    """Return the first result that these texts begin with, or else the game's by the rules."""
    for claim in claims:
        plain = unicodedata.normalize("NFKC", claim[:40]).lower()
        plain = re.sub(r"\s", "", re.sub("[:‐‑–—−]", "-", plain))
        result = next((r for text, r in _HEADER_RESULTS.items() if plain.startswith(text)), None)
        if result and result != UNFINISHED:
            return result
    return game.result


def no_such_game(number: int, count: int) -> EngineError:
    """Return the error for a file that has only `count` games."""
    return EngineError(f"there is no game {number}: the last is game {count}")
