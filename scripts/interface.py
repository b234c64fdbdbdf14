"""The public interface of the checkout in the working directory, as JSON.

At a release, store it with `python scripts/interface.py > tests/released/VERSION/interface.json`.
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
from pathlib import Path
from typing import Any

Parameters = list[tuple[str, str, bool]]
"""The name and kind of each, and whether it has a default."""

COMMANDS = ("run", "new", "list", "systems", "replay", "check", "serve", "build", "play")


def public_modules() -> list[str]:
    files = sorted([*Path().glob("plugins/*/__init__.py"), *Path().glob("games/*/__init__.py")])
    files += sorted(Path().glob("games/*/*/__init__.py"))
    names = [".".join(file.parent.parts) for file in files if b"__all__" in file.read_bytes()]
    tools = (f"engine.{name}" for name in ("tools", "gym") if Path(f"engine/{name}.py").exists())
    return ["engine", "engine.testing", *tools, *names]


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
    pages = (page for page in Path().glob("docs/**/*.md") if page.name != "architecture.md")
    manual = "".join(page.read_text("utf-8") for page in pages)
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", manual))))
    names: dict[str, Parameters | None] = {}
    for module in map(import_module, public_modules()):
        for name in module.__all__:
            value = getattr(module, name)
            names[f"{module.__name__}:{name}"] = parameters_of(value)
            members = members_of(value) if isinstance(value, type) else {}
            for member in sorted(documented.intersection(members)):
                called = members[member] if inspect.isroutine(members[member]) else None
                names[f"{module.__name__}:{name}.{member}"] = parameters_of(called)
    games = [file.parent.name for file in sorted(Path().glob("games/*/__init__.py"))]
    commands = [(name,) for name in COMMANDS] + [("systems", game) for game in games]
    flags = {" ".join(command): flags_of(*command) for command in commands}
    return {"names": names, "flags": {command: found for command, found in flags.items() if found}}


if __name__ == "__main__":
    interface = describe()
    parts = (
        f'"{part}": {{\n' + ",\n".join(f"{json.dumps(k)}: {json.dumps(v)}" for k, v in rows.items())
        for part, rows in interface.items()
    )
    sys.stdout.write("{" + "\n},\n".join(parts) + "\n}}\n")
