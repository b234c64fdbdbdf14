"""Which of a project's files belong to a game, and which libraries they import.

The game's own files go into a build as they are, in their own layout, and are imported as under
`engine run`. So `__file__`, `assets/` folders and tracebacks work as they do in the source.
"""

from __future__ import annotations

import ast
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from engine.errors import EngineError
from engine.loading.clashes import ADDED_LATER, BUILT_IN
from engine.loading.finder import root_of, search_path
from engine.loading.game import Game
from engine.resources.assets import BUNDLED

MARKER = "engine-build.json"
"""The file in a build's `_internal` folder that says how to start its game."""

_NOT_SHIPPED = (".*", "__pycache__", "*.pyc", "*.replay", "test_*.py", "*_test.py", "conftest.py")
_INSTALLED = {Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")}


@dataclass
class Sources:
    """A game's own files, all below `base`."""

    game: Path
    root: Path
    """The folder that the game's module name starts from."""
    base: Path
    files: set[Path] = field(default_factory=set)
    imports: set[tuple[str, str]] = field(default_factory=set)
    """What they import from elsewhere: a module, and a name in it or ''."""

    @property
    def libraries(self) -> set[str]:
        """The top-level packages among the imports."""
        return {module.partition(".")[0] for module, _ in self.imports}

    def relative(self, path: Path) -> str:
        return path.relative_to(self.base).as_posix()


def find_sources(game: Game, extra: Iterable[Path] = ()) -> Sources:
    """Collect the game's folder, what it imports from its project, their assets, and `extra`."""
    path = game.path.resolve()
    if path.parent == BUNDLED / "games":
        root = BUNDLED
    elif installed := [folder for folder in _INSTALLED if folder in path.parents]:
        root = max(installed, key=lambda folder: len(folder.parts))
    else:
        root = root_of(path)
    folders = search_path(path, root)
    sources = Sources(path, root, min(folders, key=lambda folder: len(folder.parts)))
    search = _Search(sources, folders)
    search.add(path)
    search.add_module(".".join(path.relative_to(root).with_suffix("").parts))
    for name, module in list(sys.modules.items()):  # what the game has imported by `import_module`
        if (file := vars(module).get("__file__")) and Path(file) in search.resolve(name):
            search.add_module(name)
    for each in extra:
        if not each.exists() or sources.base not in each.resolve().parents:
            raise EngineError(f"cannot include {each}: give a file or folder inside {sources.base}")
        search.add(each.resolve())
    return sources


def imports_in(file: Path, package: str = "") -> Iterator[tuple[str, str]]:
    """Each module that a file imports, with a name in it or ''. Relative ones need `package`."""
    for node in ast.walk(_parse(file)):
        if isinstance(node, ast.Import):
            yield from ((each.name, "") for each in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parents = package.split(".")[: -node.level + 1 or None] if node.level else []
            module = ".".join(filter(None, [*parents, node.module]))
            if module and module != "__future__":
                yield from ((module, each.name.strip("*")) for each in node.names)


def _parse(file: Path) -> ast.AST:
    try:
        return ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # a draft that the game does not import
        return ast.Module([], [])


class _Search:
    """Follows imports through the project's folders."""

    def __init__(self, sources: Sources, folders: list[Path]) -> None:
        self._sources, self._folders = sources, folders
        self._package = sources.game.relative_to(sources.root).parts[0].removesuffix(".py")

    def add(self, path: Path) -> None:
        """Add a file, or what is worth shipping of a folder."""
        for file in _shipped_files(path) if path.is_dir() else [path]:
            if file not in self._sources.files:
                self._sources.files.add(file)
                if file.suffix == ".py":
                    self._follow(file)

    def add_module(self, name: str) -> bool:
        """Add a module and the packages above it. Returns whether it is the project's own."""
        parts = name.split(".")
        for count in range(1, len(parts) + 1):
            for file in self.resolve(".".join(parts[:count])):
                # A package may hold data, and modules that it imports by name. One that only
                # contains the game, such as `games`, may also hold other games.
                whole = file.name == "__init__.py" and file.parent not in self._sources.game.parents
                self.add(file.parent if whole else file)
                self.add(file)
        return bool(self.resolve(name))

    def resolve(self, name: str) -> list[Path]:
        """The project's file for a module, in a list; empty for any other module."""
        top, _, rest = name.partition(".")
        plugin = rest.partition(".")[0]
        if top == "plugins" and (BUILT_IN / plugin).is_dir() and plugin not in ADDED_LATER:
            return []
        if top == "engine" or (top in sys.stdlib_module_names and top != self._package):
            return []
        for folder in self._folders:
            if (folder in _INSTALLED and top != self._package) or folder / top == BUILT_IN:
                continue
            stem = folder.joinpath(*name.split("."))
            for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
                if file.is_file():
                    return [file]
        return []

    def _follow(self, file: Path) -> None:
        if (assets := file.parent / "assets").is_dir():
            self.add(assets)
        for path in _named_beside(file):
            if self._sources.base in path.parents and path not in self._sources.game.parents:
                self.add(path)
        package = ".".join(file.parent.relative_to(self._sources.base).parts)
        for module, name in imports_in(file, package):
            own = [self.add_module(each) for each in (module, f"{module}.{name}".rstrip("."))]
            if not any(own):
                self._sources.imports.add((module, name))


def _named_beside(file: Path) -> Iterator[Path]:
    """What a module finds from its own place, as in `Path(__file__).parent / "levels"`."""
    nodes = list(ast.walk(_parse(file)))
    if not any(isinstance(node, ast.Name) and node.id == "__file__" for node in nodes):
        return
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
            path = Path(os.path.normpath(file.parent / text))
            if text.strip("./\\") and _is_shipped(path) and os.path.exists(path):  # noqa: PTH110
                yield path


def _shipped_files(folder: Path) -> Iterator[Path]:
    for path in sorted(filter(_is_shipped, folder.iterdir())):
        if path.is_file():
            yield path
        elif path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):  # no loops
            yield from _shipped_files(path)


def _is_shipped(path: Path) -> bool:
    """Not tests, hidden files, virtual environments or earlier builds."""
    if path.name == "tests" or any(fnmatch(path.name, pattern) for pattern in _NOT_SHIPPED):
        return False
    folder = path.with_suffix("") if path.suffix == ".zip" else path
    return not (os.path.isfile(path / "pyvenv.cfg") or is_a_build(folder))  # noqa: PTH113


def is_a_build(folder: Path) -> bool:
    """Whether `engine build` made this folder."""
    return os.path.isfile(folder / "_internal" / MARKER)  # noqa: PTH113
