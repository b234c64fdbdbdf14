"""`engine new`."""

import argparse
import keyword
import re
import sys
import unicodedata
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from engine.errors import EngineError
from engine.resources.assets import BUNDLED, Assets
from engine.terminal import shell_command

_TEMPLATES = Path(__file__).with_name("template")
_GAMES = ("platformer", "topdown")
_IGNORED = b"__pycache__/\n.pytest_cache/\n.venv/\ndist/\n*.actual.png\n*.diff.png\n"


def new(argv: list[str]) -> int:
    """Start a game: a folder with code, assets, tests and a workflow that builds it."""
    parser = argparse.ArgumentParser("engine new", description=new.__doc__)
    parser.add_argument("folder", metavar="NAME", type=Path, help="such as rocks, or games/rocks")
    parser.add_argument(
        "--template", choices=_GAMES, help="copy this bundled game (default: a small game)"
    )
    flags = parser.parse_args(argv)
    folder: Path = flags.folder
    _check(folder)
    name = folder.name
    files = _copy_of(flags.template, name) if flags.template else _small_game(name)
    files[".github/workflows/build.yml"] = _filled("workflow.yml.in", name)
    files[".gitignore"] = _IGNORED
    try:
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
    except OSError as error:
        raise EngineError(f"cannot make {folder}: {error.strerror}") from None
    play, test = shell_command("engine", "run", folder, "--watch"), shell_command("pytest", folder)
    print(f"Made {folder}. Next:\n  {play}\n  {test}")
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


def _small_game(name: str) -> dict[str, bytes]:
    return {
        "__init__.py": _filled("game.py.in", name),
        f"test_{name}.py": _filled("test.py.in", name),
        "assets/player.png": Assets().find("ship.png").read_bytes(),
    }


def _copy_of(template: str, name: str) -> dict[str, bytes]:
    """A bundled game with its tests, under a new name and title."""
    source = BUNDLED / "games" / template
    files = {}
    for file in sorted(source.rglob("*")):
        path = file.relative_to(source).as_posix()
        if file.is_file() and not re.search(r"(^|/)(\.|__pycache__/)", path):
            files[path.replace(f"test_{template}.py", f"test_{name}.py")] = file.read_bytes()
    new_title = f'"{_title(name)}"'.encode()
    for old_title in re.findall(rb'Window\([^"\n]*("[^"]*")', files["__init__.py"]):
        files |= {
            p: data.replace(old_title, new_title) for p, data in files.items() if p.endswith(".py")
        }
    return files


def _filled(template: str, name: str) -> bytes:
    values = {"NAME": name, "TITLE": _title(name), "VERSION": version("engine2d")}
    text = (_TEMPLATES / template).read_text("utf-8")
    return re.sub("@(NAME|TITLE|VERSION)@", lambda match: values[match[1]], text).encode()


def _title(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()
