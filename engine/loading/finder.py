"""Finding a game by its name or path, and importing it."""

from __future__ import annotations

import sys
from contextvars import ContextVar
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from os.path import expanduser
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from engine.errors import EngineError, suggest
from engine.loading.clashes import settle_clashes
from engine.resources.assets import BUNDLED

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint


is_importing_a_game: ContextVar[bool] = ContextVar("is_importing_a_game", default=False)


def import_game(name: str) -> ModuleType:
    """Import a folder or `.py` file; else a bundled game; else one from an installed package."""
    token = is_importing_a_game.set(True)
    try:
        return _import_named(name)
    finally:
        is_importing_a_game.reset(token)


def _import_named(name: str) -> ModuleType:
    path = Path(expanduser(name))
    if path.name == "__init__.py":
        path = path.parent
    short = path.as_posix().removeprefix("games/")
    for candidate in (path, Path(f"{path}.py"), Path("games", short)):
        if _is_importable(candidate):
            return import_from(candidate.resolve(), root_of(candidate.resolve()))
    if short in bundled_games():
        if BUNDLED.name == "_bundled":
            return import_module(f"engine._bundled.games.{short}")
        return import_from(BUNDLED / "games" / short, BUNDLED)
    if short in installed("engine.games"):
        return import_module(installed("engine.games")[short].module)
    if path.is_dir():
        raise EngineError(
            f"the folder {name} is not a game; give it an __init__.py with `def plugin(app)`"
        )
    known = [*local_games(), *bundled_games(), *installed("engine.games")]
    advice = suggest(name, known) or suggest(short, known) or "; `engine list` shows those found"
    raise EngineError(f"there is no game {name!r}{advice}")


def bundled_games() -> dict[str, Path]:
    """The source file of each game that comes with the engine."""
    return {file.parent.name: file for file in sorted(BUNDLED.glob("games/*/__init__.py"))}


def local_games() -> dict[str, Path]:
    """The source of what looks like a game in the working directory or its `games/`."""
    patterns = ("*.py", "*/__init__.py", "games/*.py", "games/*/__init__.py")
    files = sorted(file for pattern in patterns for file in Path().glob(pattern) if file.is_file())
    return {
        file.as_posix().removesuffix("/__init__.py"): file
        for file in files
        if b"\ndef plugin(" in b"\n" + file.read_bytes()
    }


def installed(group: str) -> dict[str, EntryPoint]:
    """The entry points that installed packages offer in a group."""
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=group)}


def _is_importable(path: Path) -> bool:
    return (path / "__init__.py").is_file() or (path.suffix == ".py" and path.is_file())


def root_of(path: Path) -> Path:
    """The folder that a game's module name starts from: Python's choice, so that tests agree."""
    root, stem = Path.cwd().resolve(), path.with_suffix("") if path.is_file() else path
    below = root in stem.parents and all(map(str.isidentifier, stem.relative_to(root).parts))
    if not below or (root / "__init__.py").is_file():
        return _project_of(path)
    return root


def search_path(path: Path, root: Path) -> list[Path]:
    """The folders that a game can import its own modules from."""
    return list(dict.fromkeys((root, _project_of(path), path.parent if path.is_file() else root)))


def _project_of(game: Path) -> Path:
    """The folder that a game's own imports start from, such as that of `plugins.mine`."""
    folder = next(each for each in game.parents if not (each / "__init__.py").is_file())
    return folder.parent if folder.name == "games" else folder


def import_from(path: Path, root: Path) -> ModuleType:
    """Import the game at `path`, under the name that it has from the folder `root`."""
    source = path / "__init__.py" if path.is_dir() else path
    name = ".".join((path if path.is_dir() else path.with_suffix("")).relative_to(root).parts)
    for folder in search_path(path, root):
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
    if (hiding := _origin("plugins")) is not None:
        raise EngineError(f"{hiding} hides the engine's own plugins; delete or rename that file")
    settle_clashes()
    # pytest may have imported it first under another name, as `rocks` for `games.rocks`.
    for known in (name, path.stem):
        if getattr(sys.modules.get(known), "__file__", None) == str(source):
            return sys.modules[known]
    if _origin(name) == source:
        return import_module(name)

    # Python gives that name to something else, such as `random.py` or another folder's game.
    alias = f"game_{path.stem}".replace(".", "_")
    while alias in sys.modules and sys.modules[alias].__file__ != str(source):
        alias += "_"
    if alias not in sys.modules:
        spec = spec_from_file_location(alias, source)
        assert spec is not None and spec.loader is not None
        sys.modules[alias] = module = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[alias]
            raise
    return sys.modules[alias]


def _origin(name: str) -> Path | None:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return None
    return Path(spec.origin).resolve() if spec and spec.origin else None
