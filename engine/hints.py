"""What to add to Python's own message about a name that was not found."""

import re
import sys
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from engine.errors import suggest

_PLUGINS = Path(__file__).parents[1] / "plugins"
_NOT_IMPORTED = re.compile(r"cannot import name '(\w+)' from '(?:engine|plugins)\b")


def hint_for(error: BaseException) -> str:
    """An ending for the error's message, or ''."""
    if isinstance(error, ImportError) and (match := _NOT_IMPORTED.match(str(error))):
        homes = _homes()
        nearest = get_close_matches(match[1], homes, n=1)
        return f"; write `from {homes[nearest[0]]} import {nearest[0]}`" if nearest else ""
    if isinstance(error, NameError) and (home := _homes().get(error.name or "")):
        return f"; write `from {home} import {error.name}`"
    if isinstance(error, AttributeError) and error.name and sys.version_info < (3, 12):
        # Later versions of `traceback` suggest a name themselves.
        return suggest(error.name, [name for name in dir(error.obj) if name[0] != "_"])
    return ""


def _homes() -> dict[str, str]:
    """The package that exports each public name."""
    plugins = [file.parent.name for file in sorted(_PLUGINS.glob("*/__init__.py"))]
    homes = dict.fromkeys(plugins, "plugins")
    for package in (*(f"plugins.{name}" for name in plugins), "engine.testing", "engine"):
        homes |= dict.fromkeys(getattr(import_module(package), "__all__", ()), package)
    del homes["plugin"]
    return homes
