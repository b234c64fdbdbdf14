"""The levels that the menu offers."""

import json
from dataclasses import dataclass
from enum import Enum
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from engine import EngineError

from ..levels import Level

NAMES = "Warm-up", "Slalom", "Citadel", "Honeycomb", "Rings"
"""The bundled levels, easiest first."""
SIZES = "6x6", "10x10", "16x16", "24x16", "32x20", "48x30"

_FOLDER = Path(__file__).parents[1] / "assets" / "levels"


class Kind(Enum):
    """Where a level comes from. The values are stored in the profile."""

    CANVAS = "CANVAS"
    NEW_MAZE = "NEW_MAZE"
    BUNDLED = "BUNDLED"
    FILE = "FILE"
    COPY = "COPY"
    """A file that the game keeps for itself, so Ctrl+S does not write to it."""


@dataclass(frozen=True)
class Play:
    """Event: the player has chosen a level."""

    kind: Kind
    name: str = ""
    path: str = ""


@cache
def bundled(name: str) -> Level:
    """One of `NAMES`. These files are part of the game, so they need no `Outside` and no checks."""
    if name not in NAMES:  # a profile can name any
        raise EngineError(f"there is no level called {name!r}")
    fields = json.loads((_FOLDER / f"{name.lower()}.json").read_bytes())
    del fields["version"]
    return Level(**{name: _with_tuples(value) for name, value in fields.items()})


def _with_tuples(value: Any) -> Any:
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value


@cache
def bundled_key(name: str) -> str:
    return key_of(bundled(name))


def key_of(level: Level) -> str:
    """A digest of the level's contents, whatever the order of its walls and goals."""
    numbers = [*level.size, *level.start, level.radius, level.step, len(level.goals)]
    digest = blake2b(level.movement.encode(), digest_size=8)
    for part in (numbers, sorted(level.goals), sorted(level.walls)):
        digest.update(np.array(part, "<f8").tobytes())
    return digest.hexdigest()
