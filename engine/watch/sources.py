"""Running a game's edited source in its old modules, so that its classes stay the same objects.

The world holds instances of those classes, and queries find them by class.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from importlib import invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any, TypeGuard

from engine.loading.game import Game
from engine.report import is_ours

_CONSTANTS = (int, float, str, tuple)


class CannotKeepWorldError(Exception):
    """The edit needs a new start. The message says why."""


class Sources:
    """The user's own modules, with the source that each was last run from."""

    def __init__(self, game: Game) -> None:
        self._home = game.path
        self._trees = {module: _parse(module) for module in self._modules()}

    @property
    def files(self) -> list[Path]:
        return [_file(module) for module in self._trees]

    def rerun(self) -> None:
        """Run all the modules again, each after those that it imports."""
        trees = {module: _parse(module) for module in self._trees}  # syntax errors come first
        for module, tree in trees.items():
            before, after = _classes(self._trees[module]), _classes(tree)
            for name in before.keys() & after.keys():
                if ast.dump(_outline(before[name])) != ast.dump(_outline(after[name])):
                    raise CannotKeepWorldError(f"the class {name} changed")
        invalidate_caches()
        for module, tree in trees.items():
            _run_in(module, tree, set(_classes(self._trees[module])))
        self._trees = {module: _parse(module) for module in self._modules()}

    def forget(self) -> None:
        """Have the next import run every module afresh."""
        for module in self._modules():
            # Python trusts cached bytecode if the source has the same size and second of saving.
            Path(cache_from_source(_file(module))).unlink(missing_ok=True)
            del sys.modules[module.__name__]
        invalidate_caches()

    def _modules(self) -> Iterator[ModuleType]:
        """In the order in which their imports finished."""
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__file__", "")).endswith(".py") and name != "__main__":
                file = _file(module)
                nearby = {Path.cwd(), self._home.parent}.intersection(file.parents)
                if self._home in (file, *file.parents) or (nearby and not is_ours(file)):
                    yield module


def _run_in(module: ModuleType, tree: ast.Module, kept: set[str]) -> None:
    namespace, old = vars(module), dict(vars(module))
    futures = [s for s in tree.body if isinstance(s, ast.ImportFrom) and s.module == "__future__"]

    def run(statement: ast.stmt, scope: dict[str, Any]) -> None:
        code = ast.Module([*futures, statement], [])
        exec(compile(code, _file(module), "exec", dont_inherit=True), namespace, scope)

    for statement in tree.body:
        if not (isinstance(statement, ast.ClassDef) and statement.name in kept):
            run(statement, namespace)
            continue
        for name in (n.id for n in ast.walk(_outline(statement)) if isinstance(n, ast.Name)):
            if isinstance(old.get(name), _CONSTANTS) and old[name] != namespace[name]:
                raise CannotKeepWorldError(f"{name} changed, which the class {statement.name} uses")
        twin: dict[str, Any] = {}
        run(statement, twin)
        for method in filter(_is_swappable, statement.body):
            setattr(namespace[statement.name], method.name, vars(twin[statement.name])[method.name])


def _is_swappable(statement: ast.stmt) -> TypeGuard[ast.FunctionDef]:
    """A method can move to another class unless `super()` or a private name ties it to its own."""
    if not isinstance(statement, ast.FunctionDef):
        return False
    mangled = statement.name.startswith("__") and not statement.name.endswith("__")
    return not mangled and not any(getattr(n, "id", "") == "super" for n in ast.walk(statement))


def _outline(definition: ast.ClassDef) -> ast.Module:
    """All of a class that cannot be changed under its instances."""
    heads = [*definition.decorator_list, *definition.bases, *(k.value for k in definition.keywords)]
    body = definition.body[1:] if ast.get_docstring(definition) else definition.body
    return ast.Module([*map(ast.Expr, heads), *(s for s in body if not _is_swappable(s))], [])


def _classes(tree: ast.Module) -> dict[str, ast.ClassDef]:
    return {each.name: each for each in tree.body if isinstance(each, ast.ClassDef)}


def _file(module: ModuleType) -> Path:
    return Path(module.__file__ or "").resolve()


def _parse(module: ModuleType) -> ast.Module:
    return ast.parse(_file(module).read_bytes(), _file(module))
