"""The public interface as JSON: `uv run -m scripts.interface`.

At a release, store it as `tests/released/VERSION/interface.json`.
`tests/released/test_interface.py` then holds every later version to it.
"""

import inspect
import io
import json
import re
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib import import_module
from typing import Any

from engine.loading.finder import bundled_games
from scripts import ROOT

Parameters = list[tuple[str, str, bool]]
"""The name and kind of each, and whether it has a default."""

COMMANDS = ("run", "new", "list", "systems", "replay", "check", "serve", "build", "play")


def engine_modules() -> list[str]:
    """The public modules of the engine and its plugins."""
    plugins = (f"plugins.{file.parent.name}" for file in sorted(ROOT.glob("plugins/*/__init__.py")))
    return ["engine", "engine.testing", "engine.tools", "engine.gym", *plugins]


def game_modules() -> list[str]:
    """The packages of the bundled games that export something."""
    files = [file for file in ROOT.glob("games/**/__init__.py") if b"__all__" in file.read_bytes()]
    return sorted(".".join(file.parent.relative_to(ROOT).parts) for file in files)


@cache
def documented_words() -> frozenset[str]:
    """Every name that the users' manual has in backticks."""
    pages = (page for page in ROOT.glob("docs/**/*.md") if page.name != "architecture.md")
    manual = "".join(page.read_text("utf-8") for page in pages)
    return frozenset(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", manual))))


def parameters_of(value: Any) -> Parameters | None:
    """None for what is not called, or has no signature."""
    if not callable(value):
        return None
    try:
        listed = inspect.signature(value).parameters.values()
    except ValueError:
        return None
    return [(p.name, p.kind.name, p.default is not p.empty) for p in listed]


@cache
def members_of(kind: type) -> dict[str, Any]:
    """With the fields of a dataclass, and what `__init__` assigns."""
    own = [
        base for base in kind.__mro__ if base.__module__.startswith(("engine", "plugins", "games"))
    ]
    members: dict[str, Any] = dict.fromkeys(getattr(kind, "__dataclass_fields__", ()))
    for base in reversed(own):
        members |= dict.fromkeys(getattr(base, "__annotations__", ()))
        with suppress(OSError, TypeError):
            members |= dict.fromkeys(re.findall(r"\bself\.([a-z]\w*)", inspect.getsource(base)))
        members |= {name: getattr(kind, name, None) for name in vars(base)}
    return {name: value for name, value in members.items() if name[0] != "_"}


def flags_of(*command: str) -> list[str]:
    from engine.cli.main import main

    with redirect_stdout(text := io.StringIO()), suppress(SystemExit):
        main([*command, "--help"])
    return sorted(set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text.getvalue())))


def describe() -> dict[str, Any]:
    """Exports, the members of exported classes that the manual names, and flags."""
    names: dict[str, Parameters | None] = {}
    for module in map(import_module, [*engine_modules(), *game_modules()]):
        for name in module.__all__:
            value = getattr(module, name)
            names[f"{module.__name__}:{name}"] = parameters_of(value)
            members = members_of(value) if isinstance(value, type) else {}
            for member in sorted(documented_words().intersection(members)):
                called = members[member] if inspect.isroutine(members[member]) else None
                names[f"{module.__name__}:{name}.{member}"] = parameters_of(called)
    commands = [(name,) for name in COMMANDS] + [("systems", game) for game in bundled_games()]
    flags = {" ".join(command): flags_of(*command) for command in commands}
    return {"names": names, "flags": {command: found for command, found in flags.items() if found}}


if __name__ == "__main__":
    interface = describe()
    parts = (
        f'"{part}": {{\n' + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in rows.items())
        for part, rows in interface.items()
    )
    sys.stdout.write("{" + "\n},\n".join(parts) + "\n}}\n")
