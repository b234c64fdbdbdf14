"""Finding images, fonts and sounds by name."""

from os.path import expanduser
from pathlib import Path

from engine.ecs.resources import AutoResource, Transient
from engine.errors import EngineError, suggest

_PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
"""The folder with `games/` and `assets/`: inside the package, or beside it in a checkout."""

_SHELVES = ("", "images", "fonts", "sounds")


class Assets(AutoResource, Transient):
    """The `assets/` folders beside the game and its plugins, and then the engine's own."""

    def __init__(self) -> None:
        self.folders = [BUNDLED / "assets"]
        self.version = 0
        """Goes up when a file changes under `--watch`. Caches of assets should then start over."""
        self.watched: set[Path] = set()
        """Files outside `folders` that `--watch` should notice too."""

    def watch(self, path: Path) -> None:
        """Have `--watch` raise `version` when this file is saved, wherever it is."""
        self.watched.add(path.resolve())

    def find(self, name: str | Path) -> Path:
        """The file called `name` in a folder or its `images`, `fonts` or `sounds`; else a path."""
        places = [folder / shelf for folder in self.folders for shelf in _SHELVES]
        for path in (*(place / name for place in places), Path(expanduser(name))):
            if path.is_file():
                return path
        known = [str(f.relative_to(p)) for p in places for f in p.rglob("*") if f.is_file()]
        fix = suggest(str(name), known) or "; put it in the game's assets/ folder"
        raise EngineError(f"there is no asset {str(name)!r}{fix}")
