"""What PyInstaller cannot find by following the engine's imports."""

from importlib.metadata import PackageNotFoundError
from pathlib import Path
from typing import Any

from PyInstaller.utils.hooks import copy_metadata, get_hook_config

from engine2d_hooks import ENGINE_FILE


def hook(api: Any) -> None:
    if Path(api.__file__).resolve() != ENGINE_FILE:  # another project's module of that name
        return
    package, plugins = ENGINE_FILE.parent, ENGINE_FILE.parents[1] / "plugins"
    bundled = package / "_bundled" if (package / "_bundled").is_dir() else package.parent
    api.add_datas([(str(bundled / "assets"), "engine/_bundled/assets")])
    # A replay notes the versions of these, and the inspector is found by an entry point.
    for name in ("engine2d", "numpy", "pygame-ce", "numba", "pymunk"):
        try:
            api.add_datas(copy_metadata(name))
        except PackageNotFoundError:
            continue
    api.add_imports("plugins.inspector")
    # numba names its cache after a kernel's source file.
    api.set_module_collection_mode("plugins", "pyz+py")
    api.set_module_collection_mode("engine", "pyz+py")
    if get_hook_config(api, "engine", "bundled_games") is not False:
        api.add_datas([(str(bundled / "games"), "engine/_bundled/games")])
        api.add_imports(*(f"plugins.{file.parent.name}" for file in plugins.glob("*/__init__.py")))
        api.add_imports(*_imports_of_games(bundled / "games"))


def _imports_of_games(folder: Path) -> set[str]:
    """They are data to PyInstaller, so it does not read them."""
    from engine.build.sources import imports_in

    files = [file for file in folder.rglob("*.py") if not file.name.startswith("test_")]
    return {module for file in files for module, _ in imports_in(file)}
