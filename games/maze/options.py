"""The game's flags, and the level that they ask for."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from engine import EngineError, Outside, Rng, option

from .levels import Level, Movement, generate, is_saved_level, read_level
from .saving import LevelFile


@dataclass
class Options:
    """With neither `level` nor `generate`, the game starts on an empty canvas."""

    level: Path | None = option(None, "open a saved level or a micromouse text maze")
    generate: str | None = option(None, "make a maze from the seed", metavar="16x16", bare="16x16")
    movement: Movement | None = option(None, "by default, step on the canvas and glide in a maze")
    collision: Literal["custom", "pymunk"] = option("custom", "what computes the collisions")


def choose_level(options: Options, file: LevelFile, outside: Outside, rng: Rng) -> Level:
    """Open or make the level, and note where it is to be saved."""
    if options.level is not None and options.generate is not None:
        raise EngineError("--level and --generate each choose the maze; leave one of them out")
    if options.level is not None:
        data = outside.read(options.level)
        level = read_level(data, options.level)
        if is_saved_level(data):
            file.claim(options.level, data)
        else:
            file.path = Path(f"{options.level.stem}.json")
    elif options.generate is not None:
        level = generate(options.generate, rng)
    else:
        level = Level()
    return replace(level, movement=options.movement or level.movement)
