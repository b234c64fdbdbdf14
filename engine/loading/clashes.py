"""A project's own plugin that has the name of a built-in one.

Both are `plugins.NAME`. As a rule only one can be imported, so the clash is reported. But a
release that adds a built-in plugin must not break the projects that already have one of that name.
For those names the project's wins, and the engine's own code gets the built-in one under an alias.
"""

from __future__ import annotations

import builtins
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.resources.assets import BUNDLED
from engine.terminal import warn

ADDED_LATER = ("character", "navigation", "netplay", "tiles")
"""The built-in plugins that release 0.1.0 did not have."""

BUILT_IN = Path(__file__).resolve().parents[2] / "plugins"
_ALIAS = "engine._plugins"
_ENGINES_OWN = (BUILT_IN, BUILT_IN.with_name("engine"), BUNDLED / "games")

_overridden: dict[str, ModuleSpec] = {}
"""The project's plugins that win, by full name."""
_import = builtins.__import__
_warn_once = cache(warn)


def settle_clashes() -> None:
    """Look at the `plugins` folders on `sys.path`. Call this before importing a project's code."""
    for path, spec in _clashes():
        if (name := path.name) not in ADDED_LATER:
            _warn_once(
                f"warning: {spec.origin or path} has the name of the built-in plugins.{name}, and "
                f"only one of the two can be imported; rename yours, for example to my_{name}"
            )
        elif spec.name not in _overridden:
            _override(path, spec)


def built_in_name(module: str) -> str:
    """The name under which a module of a built-in plugin can be imported now."""
    if ".".join(module.split(".")[:2]) in _overridden:
        return _ALIAS + module.removeprefix("plugins")
    return module


def _clashes() -> Iterator[tuple[Path, ModuleSpec]]:
    for folder in map(Path, list(import_module("plugins").__path__)):
        is_an_engines = (folder.parent / "engine/loading/finder.py").is_file()
        if is_an_engines or folder.resolve() == BUILT_IN:
            continue
        for name in sorted(file.parent.name for file in BUILT_IN.glob("*/__init__.py")):
            spec = PathFinder.find_spec(f"plugins.{name}", [str(folder)])
            # A folder without `__init__.py` is a package too, unless it only holds leftovers.
            if spec is not None and (spec.origin or any((folder / name).rglob("*.py"))):
                yield folder / name, spec


def _override(path: Path, spec: ModuleSpec) -> None:
    if not _overridden:
        sys.modules[_ALIAS] = _AliasPackage(_ALIAS)
        sys.meta_path.insert(0, _ProjectFirst)
        builtins.__import__ = _import_for_anyone
    if spec.origin is None:  # or Python would search all of `plugins` for its parts again
        spec.submodule_search_locations = [str(path)]
    _overridden[spec.name] = spec
    if not _is_engines_own(getattr(sys.modules.get(spec.name), "__file__", None)):
        return
    # `engine play` has imported the built-in one before it looks for the game.
    for loaded in [each for each in sys.modules if f"{each}.".startswith(f"{spec.name}.")]:
        sys.modules[built_in_name(loaded)] = sys.modules[loaded]
        if loaded == spec.name or spec.submodule_search_locations is not None:
            del sys.modules[loaded]
    vars(sys.modules["plugins"]).pop(path.name, None)


class _ProjectFirst:
    """An import finder that knows only the project's overriding plugins."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return _overridden.get(name)


class _AliasPackage(ModuleType):
    """The `plugins` package as the engine's own code sees it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.__path__ = [str(BUILT_IN)]

    def __getattr__(self, name: str) -> ModuleType:
        if not (BUILT_IN / name).is_dir():
            raise AttributeError(name)
        return import_module(built_in_name(f"plugins.{name}"))


def _import_for_anyone(
    name: str,
    globals: Mapping[str, Any] | None = None,
    locals: Mapping[str, Any] | None = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    """`__import__`, which gives the engine's own code the built-in plugins."""
    if globals and (level or name.startswith("plugins")):
        full = resolve_name("." * level + name, globals.get("__package__")) if level else name
        if full.partition(".")[0] == "plugins" and _is_engines_own(globals.get("__file__")):
            alias = _ALIAS if full == "plugins" else built_in_name(full)
            module = _import(alias, {}, {}, fromlist or ())
            return module if fromlist else sys.modules[_ALIAS]  # `import plugins.tiles`
    return _import(name, globals, locals, fromlist or (), level)


def _is_engines_own(file: object) -> bool:
    return isinstance(file, str) and not set(_ENGINES_OWN).isdisjoint(Path(file).resolve().parents)
