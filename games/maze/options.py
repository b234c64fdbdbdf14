"""The game's flags, and the level that they ask for."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from engine import EngineError, Outside, Rng, option

from .levels import Level, Movement, generate, is_saved_level, read_level
from .saving import LevelFile


@dataclass
class Options:
    """With neither `level` nor `generate`, the game starts on an empty canvas."""

    level: Path | None = option(None, "open a saved level or a micromouse text maze")
    generate: str | None = option(None, "make a new maze", metavar="16x16", bare="16x16")
    movement: Movement | None = option(None, "by default, step on the canvas and glide in a maze")
    collision: Literal["custom", "pymunk"] = option("custom", "what computes the collisions")
    menu: bool = option(False, "show the menu even without a window, as for `engine check`")

    def __state__(self) -> dict[str, Any]:
        """Leave `menu` out of `state()`, which replays of version 0.1 compare field by field."""
        return {name: value for name, value in vars(self).items() if name != "menu"}


def choose_level(options: Options, outside: Outside, rng: Rng) -> tuple[Level, LevelFile]:
    """Open or generate the first level. Returns it, and where it is to be saved."""
    if options.level is not None and options.generate is not None:
        raise EngineError("--level and --generate each choose the maze; leave one of them out")
    if options.level is not None:
        level, file = open_level(options.level, outside.read(options.level))
    else:
        level = Level() if options.generate is None else generate(options.generate, rng)
        file = LevelFile()
    return replace(level, movement=options.movement or level.movement), file


def open_level(path: Path, data: bytes) -> tuple[Level, LevelFile]:
    """The level in a file's contents, and where it is to be saved."""
    level, file = read_level(data, path), LevelFile(Path(f"{path.stem}.json"))
    if is_saved_level(data):
        file.claim(path, data)
    return level, file
