"""Code outside a package uses only what that package exports."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLUGINS = [f"plugins.{file.parent.name}" for file in sorted(ROOT.glob("plugins/*/__init__.py"))]
PUBLIC = ["engine", "engine.testing", "engine.tools", "engine.gym", *PLUGINS]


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
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    manual = "".join(page.read_text("utf-8") for page in pages)
    named = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", manual))))
    assert set(import_module(package).__all__) - named == set()
