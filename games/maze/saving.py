"""Saving the level, without ever overwriting a file that holds anything else."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_IWUSR

from engine import AutoResource, EngineError, Outside, World, unused_path, write_atomically
from plugins.input import Actions

from .editing import edited_level
from .hud import Notice
from .levels import to_json


@dataclass(frozen=True)
class Saved:
    """Event: the level has been written to this file."""

    path: str


@dataclass
class LevelFile(AutoResource):
    """Where the level is to be saved."""

    path: Path = Path("level.json")
    _contents: bytes | None = field(default=None, init=False, repr=False)
    """What this run last read from that file or wrote to it. Only that may be replaced."""

    def claim(self, path: Path, data: bytes) -> None:
        """Note that this file, which now holds `data`, is the level's own."""
        self.path, self._contents = path, data

    def write(self, data: bytes) -> str:
        """Write to the level's own file, or else under the first free name. Returns the path."""
        path = Path(os.path.expanduser(self.path))
        if not self._may_replace(path):
            path = unused_path(path)
        write_atomically(path, data)
        return str(path.resolve())

    def _may_replace(self, path: Path) -> bool:
        try:
            writable = path.is_file() and bool(path.stat().st_mode & S_IWUSR)
            return writable and path.read_bytes() == self._contents
        except OSError:
            return False


def save_on_request(actions: Actions, world: World) -> None:
    """Save when the player asks."""
    if actions.pressed("save"):
        world.run(save)


def save(file: LevelFile, outside: Outside, world: World) -> bool:
    """Save the level as it is now, and say where or why not. Returns whether it was saved."""
    data = to_json(world.run(edited_level))
    try:
        path = outside.fetch("save level", lambda: file.write(data))
    except EngineError as error:
        world.send(Notice(f"Not saved: {error}"))
        return False
    if path is not None:
        file.claim(Path(path), data)
        world.send(Saved(path))
        world.send(Notice(f"Saved to {path}"))
        outside.act(lambda: print(f"Saved to {path}"))
    return path is not None
