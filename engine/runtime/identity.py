"""What makes two apps the same game, for snapshot files and online play."""

import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from engine.runtime.schedule import Scheduled
from engine.runtime.sources import is_built_in


class Identity(NamedTuple):
    """What makes two apps the same game."""

    name: str
    """The game's name; for an app built by hand, its plugins and the systems added beside them."""
    systems: list[str]
    """The names of the game's own systems. A later version of it still has some of them."""
    modules: list[str]
    """Those of its own plugins and systems. Their names may differ from one process to another."""


def identity_of(
    entries: list[Scheduled], plugins: Mapping[Any, list[Scheduled]], top_level: Iterable[Any]
) -> Identity:
    """That of an app with these systems and plugins. `top_level` are those that no plugin used."""
    own = [entry for entry in entries if not is_built_in(entry.system)]
    names = {*map(_short_name, top_level), *(entry.name for entry in plugins.get(None, ()))}
    definitions = (*plugins, *(entry.system for entry in own))
    modules = [each.__module__ for each in definitions if each and not is_built_in(each)]
    return Identity(" + ".join(sorted(names)), sorted({entry.name for entry in own}), modules)


def _short_name(plugin: Callable[..., object]) -> str:
    """Such as `maze`, under whatever name its module was imported."""
    name = getattr(plugin, "__name__", type(plugin).__name__)
    file = getattr(sys.modules.get(plugin.__module__), "__file__", None)
    if name != "plugin" or file is None:
        return name
    return Path(file).parent.name if Path(file).stem == "__init__" else Path(file).stem
