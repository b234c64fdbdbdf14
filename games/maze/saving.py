"""Saving the level, and never over a file that holds anything else."""

import os
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from stat import S_IWUSR

from engine import AutoResource, EngineError, Events, Outside, Query, write_atomically
from plugins.collision import Wall
from plugins.input import Actions

from .editing import stroke_of
from .hud import Notice
from .levels import Level, to_json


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
        path = wanted = Path(os.path.expanduser(self.path))
        if not self._may_replace(wanted):
            numbers = count(2)
            while os.path.lexists(path):
                path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
        write_atomically(path, data)
        return str(path.resolve())

    def _may_replace(self, path: Path) -> bool:
        try:
            writable = path.is_file() and bool(path.stat().st_mode & S_IWUSR)
            return writable and path.read_bytes() == self._contents
        except OSError:
            return False


def save(
    actions: Actions,
    level: Level,
    walls: Query[Wall],
    file: LevelFile,
    outside: Outside,
    notices: Events[Notice],
) -> None:
    """Save the level with its walls as they are now, and say where or why not."""
    if not actions.pressed("save"):
        return
    data = to_json(replace(level, walls=tuple(map(stroke_of, walls))))
    try:
        path = outside.fetch("save level", lambda: file.write(data))
    except EngineError as error:
        notices.send(Notice(f"Not saved: {error}"))
        return
    if path is not None:
        file.claim(Path(path), data)
        notices.send(Notice(f"Saved to {path}"))
        outside.act(lambda: print(f"Saved to {path}"))
