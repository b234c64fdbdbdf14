"""Telling the engine's own code from a game's."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).resolve().parents[2]
"""Holds `engine` and the built-in `plugins`, in a checkout and when installed."""


def is_built_in(definition: Any) -> bool:
    """Whether a class or function belongs to the engine or to a built-in plugin."""
    name = str(getattr(definition, "__module__", ""))
    package = name.partition(".")[0]
    if package not in ("engine", "plugins") or name.startswith("engine._bundled."):
        return False
    # A project's own plugins share the name `plugins`, so it takes the folder to tell.
    return _is_under(str(getattr(sys.modules.get(name), "__file__", "")), package)


def built_in_plugin(definition: Any) -> str | None:
    """The name of the built-in plugin that a class or function belongs to, if there is one."""
    if not is_built_in(definition) or not definition.__module__.startswith("plugins."):
        return None
    return str(definition.__module__.split(".")[1])


@cache
def _is_under(file: str, package: str) -> bool:
    return Path(file).resolve().is_relative_to(_ROOT / package)
