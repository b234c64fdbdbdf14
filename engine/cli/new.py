"""`engine new`."""

import argparse
import keyword
import shlex
import sys
import unicodedata
from importlib.util import find_spec
from pathlib import Path
from string import Template

from engine.errors import EngineError
from engine.resources.assets import Assets

_TEMPLATES = Path(__file__).with_name("template")


def new(argv: list[str]) -> int:
    """Start a game: a folder with code, assets and a test."""
    parser = argparse.ArgumentParser("engine new", description=new.__doc__)
    parser.add_argument("folder", metavar="NAME", type=Path, help="such as rocks, or games/rocks")
    folder: Path = parser.parse_args(argv).folder
    _check(folder)
    files = {
        "__init__.py": _filled("game.py.in", folder.name),
        f"test_{folder.name}.py": _filled("test.py.in", folder.name),
        "assets/player.png": Assets().find("ship.png").read_bytes(),
    }
    try:
        (folder / "assets").mkdir(parents=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    except OSError as error:
        raise EngineError(f"cannot make {folder}: {error.strerror}") from None
    typed = shlex.quote(str(folder))
    print(f"Made {folder}. Next:\n  engine run {typed} --watch\n  pytest {typed}")
    return 0


def _check(folder: Path) -> None:
    name = folder.name
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise EngineError(f"{folder} is already there; choose another name")
    as_python_reads_it = unicodedata.normalize("NFKC", name)
    if not name.isidentifier() or name != as_python_reads_it or name.startswith("__"):
        raise EngineError(
            f"Python could not import a game called {name!r}; "
            "use letters, digits and _, with a letter first, as in space_rocks"
        )
    if keyword.iskeyword(name):
        raise EngineError(f"{name!r} is a word of Python's own; try {name}_game")
    beside = folder.with_suffix(".py").exists()
    if beside or name in sys.stdlib_module_names or name == "games" or find_spec(name):
        raise EngineError(f"a game called {name!r} would shadow that module; try {name}_game")


def _filled(template: str, name: str) -> bytes:
    text = Template((_TEMPLATES / template).read_text("utf-8"))
    return text.substitute(title=name.replace("_", " ").strip().capitalize()).encode()
