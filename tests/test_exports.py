"""Code outside a package uses only what that package exports."""

import ast
from importlib import import_module

import pytest

from scripts import ROOT
from scripts.interface import documented_words, engine_modules

PUBLIC = engine_modules()


def private_imports(source, own):
    """The names that `source`, a file of the package `own`, imports and should not."""
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.ImportFrom) or node.level:
            continue
        module = node.module
        if module.startswith(("engine", "plugins.")) and not f"{module}.".startswith(f"{own}."):
            exported = import_module(module).__all__ if module in PUBLIC else ()
            yield from (f"{module}.{each.name}" for each in node.names if each.name not in exported)


@pytest.mark.parametrize("folder", ["plugins", "games", "examples"])
def test_only_exports_are_imported(folder):
    found = {
        (file.name, name)
        for file in (ROOT / folder).rglob("*.py")
        for name in private_imports(file.read_bytes(), ".".join(file.relative_to(ROOT).parts[:2]))
    }
    assert not found


def test_an_internal_import_is_noticed():
    source = "from engine.ecs.store import Store\nfrom plugins.movement import motion, move"
    names = list(private_imports(source, "games.maze"))
    assert names == ["engine.ecs.store.Store", "plugins.movement.motion"]


@pytest.mark.parametrize("package", PUBLIC)
def test_each_export_is_in_the_manual(package):
    assert set(import_module(package).__all__) - documented_words() == set()
