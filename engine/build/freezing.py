"""Running PyInstaller, in a process of its own. `run_spec` is what that process does."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from engine.build.plan import Plan
from engine.errors import EngineError
from engine.resources.assets import BUNDLED

_UNUSED = (
    # Tools for authors
    *("engine.watch", "watchfiles", "rich", "pytest", "_pytest", "hypothesis", "PyInstaller"),
    # What the libraries would use if it happened to be installed
    *("setuptools", "pkg_resources", "IPython", "matplotlib", "scipy", "yaml", "jinja2"),
    *("coverage", "pygments", "psutil", "OpenGL", "tkinter", "readline", "curses", "mypy"),
    # Large parts of them that the engine never calls
    *("PIL._avif", "PIL.AvifImagePlugin", "zstandard._cffi", "numpy.f2py", "pydoc_data"),
)
_FROM_THE_PLAYERS_SYSTEM = re.compile(r"lib(stdc\+\+|gcc_s|X\w*|xcb[\w-]*|E?GL\w*|drm|tbb)\.so.*")
"""On Linux, the graphics drivers need versions of these at least as new as the drivers."""

_SPEC = "from engine.build.freezing import run_spec\nrun_spec(SPECPATH)\n"


class Contents(NamedTuple):
    """What PyInstaller has put into a build."""

    packages: list[str]
    """The top-level names of the Python modules."""
    system_libraries: list[str]
    """The paths of shared libraries that come from no Python package."""


def require_pyinstaller() -> None:
    if find_spec("PyInstaller") is None:
        raise EngineError("building needs PyInstaller; install it with `pip install pyinstaller`")


def freeze(plan: Plan, work: Path, icon: Path | None) -> tuple[Path, Contents]:
    """Build the program and its libraries below `work`, and return its folder."""
    (work / "start.py").write_text(_start_script(plan), "utf-8")
    excludes = [name for name in _UNUSED if not _imports(plan, name)]
    # The inspector can show rigid bodies, which is no reason to bundle pymunk.
    if "plugins.physics" not in sys.modules and not _imports(plan, "plugins.physics"):
        excludes.append("plugins.physics")
    settings = {
        "name": plan.choices.name,
        "excludes": excludes if plan.numba else [*excludes, "numba", "llvmlite"],
        # Only Windows has the choice. On macOS a program without one would need an app bundle.
        "console": plan.choices.console or sys.platform != "win32",
        "icon": str(icon) if icon and sys.platform == "win32" else None,
    }
    (work / "settings.json").write_text(json.dumps(settings), "utf-8")
    (work / "game.spec").write_text(_SPEC, "utf-8")
    command = [sys.executable, "-P", "-m", "PyInstaller", "--log-level=WARN", "game.spec"]
    done = subprocess.run(command, cwd=work, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        last_lines = done.stderr.decode(errors="replace").strip().splitlines()[-15:]
        raise EngineError("\n  ".join(["PyInstaller failed:", *last_lines]))
    contents = Contents(*json.loads((work / "contents.json").read_bytes()))
    folder = work / "dist" / plan.choices.name
    if sys.platform == "linux":
        _strip_debug_info(folder / "_internal")
    return folder, contents


def _strip_debug_info(internal: Path) -> None:
    """A Python compiled from source has 30 MB of it. `strip` can break other wheels' libraries."""
    patterns = ("libpython*", "**/lib-dynload/*.so", "zstandard/*.so")
    files = [file for pattern in patterns for file in internal.glob(pattern)]
    if files := [f for f in files if not f.is_symlink() and b".debug_info\0" in f.read_bytes()]:
        subprocess.run(["strip", "--strip-debug", *files], check=True)  # PyInstaller needs it too


def _imports(plan: Plan, module: str) -> bool:
    return any(f"{each}.{name}.".startswith(f"{module}.") for each, name in plan.sources.imports)


def _start_script(plan: Plan) -> str:
    """The program's entry point, which also shows PyInstaller what the game imports."""
    imports = {*plan.sources.imports, ("engine.cli.frozen", "")}
    imports |= {("plugins.netplay.command", "")} if plan.netplay else set()
    imports |= {("engine.kernels.helper", "")} if plan.numba else set()
    lines = [
        f"from {module} import {name}" if name else f"import {module}" for module, name in imports
    ]
    return (
        "def never_called():\n"
        + "".join(f"    {line}\n" for line in sorted(lines))
        + "\nfrom engine.cli.frozen import main\nraise SystemExit(main())\n"
    )


def run_spec(folder: str) -> None:
    """The body of the spec file."""
    from PyInstaller.building.api import COLLECT, EXE, PYZ
    from PyInstaller.building.build_main import Analysis

    work = Path(folder)
    settings = json.loads((work / "settings.json").read_bytes())
    found = Analysis(
        [str(work / "start.py")],
        pathex=[] if BUNDLED.name == "_bundled" else [str(BUNDLED)],
        excludes=settings["excludes"],
        hooksconfig={"engine": {"bundled_games": False}},
    )
    binaries = [each for each in found.binaries if _is_wanted(*each)]
    modules = [name for name, _, _ in found.pure]
    absent = tuple(f"{name}-" for name in ("numba", "pymunk") if name not in modules)
    data = [each for each in found.datas if _is_wanted(*each) and not each[0].startswith(absent)]
    program = EXE(
        PYZ(found.pure),
        found.scripts,
        exclude_binaries=True,
        name=settings["name"],
        console=settings["console"],
        icon=settings["icon"],
    )
    COLLECT(program, binaries, data, name=settings["name"])
    modules += [Path(name).parts[0] for name, _, kind in binaries if kind == "EXTENSION"]
    system = [source for _, source, kind in binaries if _is_from_the_system(source, kind)]
    contents = Contents(sorted({name.partition(".")[0] for name in modules}), sorted(system))
    (work / "contents.json").write_text(json.dumps(contents), "utf-8")


def _is_wanted(name: str, source: Any, kind: str) -> bool:
    path = Path(name)
    if path.parts[0].endswith(".dist-info"):  # the rest has paths on the author's machine
        return path.name in ("METADATA", "entry_points.txt")
    if sys.platform != "linux":
        return True
    # A wheel's libraries find each other without these links, which many unzip tools would break.
    if kind == "SYMLINK" and Path(source).parts[0].endswith(".libs"):
        return False
    return not _FROM_THE_PLAYERS_SYSTEM.fullmatch(name)


def _is_from_the_system(source: str, kind: str) -> bool:
    return kind == "BINARY" and "site-packages" not in Path(source).parts
