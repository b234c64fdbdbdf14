"""What pytest and PyInstaller load by themselves, in any project of the environment.

Such a project may have a module `engine` of its own, so nothing here imports that name on load.
"""

from importlib.util import find_spec
from pathlib import Path

ENGINE_FILE = Path(__file__).resolve().parents[1] / "engine" / "__init__.py"


def engine_is_ours() -> bool:
    """Whether `import engine` would give the game engine."""
    try:
        spec = find_spec("engine")
    except ValueError:  # a test has put a stand-in into `sys.modules`
        return False
    return spec is not None and Path(spec.origin or "").resolve() == ENGINE_FILE


def pyinstaller_hook_folders() -> list[str]:
    """Where PyInstaller finds `hook-engine.py`."""
    return [str(Path(__file__).parent)]
