"""Where a run was made: its game, so as to find that again, and its platform."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.errors import EngineError
from engine.loading.finder import bundled_games, installed
from engine.loading.game import Game
from engine.resources.assets import BUNDLED

_LIBRARIES = ("numpy", "numba", "pygame-ce", "pymunk")


@dataclass(frozen=True)
class GameLocation:
    """The paths that lead to a game. One that comes with the engine has its name alone."""

    name: str
    absolute: str = ""
    from_project: str = ""
    """From the working directory of the run."""
    from_file: str = ""
    """From the folder of the replay."""

    @classmethod
    def of(cls, game: Game, name: str, project: Path, file: Path) -> GameLocation:
        """That of a game that was run as `name` in the folder `project`."""
        if game.source is not None:  # a built game, whose replays its author is to open
            return cls(game.source, from_project=game.source)
        path = game.path.resolve()
        if path.parent == BUNDLED / "games":
            return cls(f"games/{game.name}")
        folder = file.resolve().parent
        return cls(name, str(path), _relative(project, path), _relative(folder, path))

    def find(self, file: Path) -> tuple[Path, str]:
        """For the replay at `file`: the folder to work in, and the game's name from there."""
        for project, way in self._candidates(file.resolve().parent):
            if _has_plugin(project / way):
                return project, way
        short = self.name.removeprefix("games/")
        if not self.absolute and short in bundled_games():
            return Path.cwd(), f"games/{short}"
        if short in installed("engine.games"):
            return Path.cwd(), short
        raise EngineError(
            f"{file} is a replay of {self.name!r}, which is not here; "
            "run this in the game's project, or give --game GAME"
        )

    def _candidates(self, folder: Path) -> Iterator[tuple[Path, str]]:
        if way := self.from_project:
            yield Path.cwd(), way
            yield from ((project, way) for project in (folder, *folder.parents))
        for way in filter(None, (self.from_file, self.absolute)):
            yield Path.cwd(), str(folder / way)

    def moved(self, game: Game) -> tuple[str, str]:
        """The folder that has moved with the game since: where it was, and where it is."""
        old, new = Path(self.absolute or game.path), game.path.resolve()
        while old.name == new.name and old.parent.name and new.parent.name:  # short of the root
            old, new = old.parent, new.parent
        return str(old), str(new)


@cache
def this_platform() -> dict[str, str]:
    """All that can change the last bits of a float."""
    import platform

    system = " ".join(filter(None, (sys.platform, platform.machine(), *platform.libc_ver())))
    libraries = {"engine": _version("engine2d")} | {name: _version(name) for name in _LIBRARIES}
    return {"system": system, "python": platform.python_version(), **libraries}


def _version(package: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(package)
    except PackageNotFoundError:  # a built game leaves out what it does not use
        return "absent"


def _relative(start: Path, path: Path) -> str:
    with suppress(ValueError):  # on another drive
        return Path(os.path.relpath(path, start)).as_posix()
    return ""


def _has_plugin(path: Path) -> bool:
    """Asked before importing, so that a replay cannot have just any script run."""
    with suppress(OSError, ValueError):
        source = path / "__init__.py" if path.is_dir() else path
        return source.suffix == ".py" and b"plugin" in source.read_bytes()
    return False
