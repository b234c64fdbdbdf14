"""Naming classes in a snapshot file, and finding them again without importing anything."""

from __future__ import annotations

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path

from engine.snapshots.contents import is_library_class, is_standard_library, package_of

_GAME = "<game>"
"""Stands for the game's own package, whose name depends on where it was run from."""
_BUNDLED = "engine._bundled."
_SIMPLE_TYPES = (bool, int, float, str, bytes, list, tuple, set, frozenset, dict, deque, Counter)


class ClassNames:
    """The classes that the snapshot files of one game may name.

    `modules` are those of the game's plugins and systems, with the game's own first. `known` are
    classes that its world already has, which win over others of the same name.
    """

    def __init__(self, modules: list[str], known: Iterable[type]) -> None:
        self._game = modules[0] if modules else _GAME
        self._packages = {module.partition(".")[0] for module in modules} | {"__main__", "plugins"}
        self._known = {self.name(kind): kind for kind in (*_SIMPLE_TYPES, *known)}

    def name(self, kind: type) -> str:
        """Such as `plugins.movement.components:Transform`."""
        module = kind.__module__
        if f"{module}.".startswith(f"{self._game}."):
            module = _GAME + module.removeprefix(self._game)
        return f"{module.removeprefix(_BUNDLED)}:{kind.__qualname__}"

    def find(self, name: str) -> type | None:
        """The class of this name, if it has been imported."""
        if name not in self._known and (found := self._search(name)) is not None:
            self._known[name] = found
        return self._known.get(name)

    def may_instantiate(self, kind: type) -> bool:
        """Whether a file may hold an instance. None of the class's own code is run to make one."""
        if is_library_class(kind) or hasattr(kind, "__del__"):
            return False
        return is_dataclass(kind) or issubclass(kind, tuple) or self._is_trusted(kind)

    def may_refer_to(self, kind: type) -> bool:
        """Whether a file may hold the class itself as a value, which a game might then call."""
        if kind in _SIMPLE_TYPES or issubclass(kind, Enum):
            return True
        if package_of(kind) in ("engine", "plugins") and not kind.__module__.startswith(_BUNDLED):
            return is_dataclass(kind) and self._is_trusted(kind)
        return self.may_instantiate(kind) and self._is_trusted(kind)

    def _is_trusted(self, kind: type) -> bool:
        """The game's own classes and the engine's are, and those of other libraries are not."""
        if package_of(kind) == "engine":
            return kind.__module__.startswith(("engine.resources.", _BUNDLED))
        if package_of(kind) in self._packages:
            return True
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        installed = {"site-packages", "dist-packages"}.intersection(Path(file).parts)
        return not installed and not is_standard_library(kind)

    def _search(self, name: str) -> type | None:
        module, _, path = name.partition(":")
        if module.startswith(_GAME):
            module = self._game + module.removeprefix(_GAME)
        found: object = sys.modules.get(module) or sys.modules.get(_BUNDLED + module)
        for step in path.split("."):  # by `vars`, since a module's `__getattr__` may import
            found = getattr(found, "__dict__", {}).get(step)
        if isinstance(found, type) and self.name(found) == name:
            return found
        # A class made in a function; or one that has moved to another module of the same package.
        namesakes = [kind for kind in all_classes() if kind.__qualname__ == path]
        exact = [kind for kind in namesakes if self.name(kind) == name]
        package = _package_in(name)
        moved = [kind for kind in namesakes if _package_in(self.name(kind)) == package]
        # A decorator such as `@columnar` leaves the class that it replaced, which has no slots.
        return max(reversed(exact or moved), key=lambda k: "__slots__" in vars(k), default=None)


def _package_in(name: str) -> list[str]:
    parts = name.partition(":")[0].split(".")
    return parts[:2] if parts[0] in ("plugins", "games") else parts[:1]


def all_classes() -> Iterator[type]:
    """Every class that exists in this process."""
    waiting: list[type] = [object]
    seen: set[int] = set()
    for kind in waiting:
        subclasses: list[type] = type.__subclasses__(kind)
        for subclass in subclasses:
            if id(subclass) not in seen:
                seen.add(id(subclass))
                waiting.append(subclass)
                yield subclass
