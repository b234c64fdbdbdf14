"""The entry point of a built game: `engine run` or `engine play`, with the game filled in."""

from __future__ import annotations

import json
import os
import re
import sys
from contextlib import suppress
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from time import strftime
from typing import Any

from engine.cli import arguments
from engine.cli.main import run_command
from engine.cli.run import run
from engine.errors import EngineError
from engine.files import unused_path, write_atomically
from engine.loading.clashes import built_in_name, settle_clashes
from engine.loading.finder import import_from
from engine.loading.game import Game, register, user_folder

_INTERNAL = Path(__file__).resolve().parents[2]
_PROJECT = _INTERNAL / "project"
_PYTHON_FLAG = re.compile(r"-[bBdEIOPqsSuv]+|-[WX].*")


def main() -> int:
    """Run the game, or act as the Python of one of its helper processes."""
    start = json.loads((_INTERNAL / "engine-build.json").read_bytes())
    _prepare_process(start)
    if _ran_as_python(sys.argv[1:]):
        return 0
    argv = sys.argv[1:]
    errors: list[Exception] = []

    def play() -> int:
        try:
            return _play(start, argv)
        except Exception as error:
            errors.append(error)
            raise

    status = run_command(play)
    if errors and "--headless" not in argv:
        _tell_player(start["name"], errors[0])
    return status


def _prepare_process(start: dict[str, Any]) -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # on Windows with no console
            nowhere = Path(os.devnull).open("r" if name == "stdin" else "w")  # noqa: SIM115
            setattr(sys, name, nowhere)
    sys.path += [str(_PROJECT / folder) for folder in start["search"]]
    sys.dont_write_bytecode = True
    settle_clashes()
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_folder(start["name"]) / "kernels"))
    if sys.platform == "linux":
        # Other programs must not load our libraries. A copy of this one sets the path again.
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = original


def _ran_as_python(argv: list[str]) -> bool:
    """Serve `multiprocessing`, and `sys.executable` with `-m MODULE`, `-c CODE` or a script."""
    if "--multiprocessing-fork" in argv:
        import multiprocessing

        multiprocessing.freeze_support()
    while argv and _PYTHON_FLAG.fullmatch(argv[0]):
        argv = argv[2:] if argv[0] in ("-W", "-X") else argv[1:]
    match argv:
        case ["-m", module, *rest]:
            import runpy

            sys.argv[1:] = rest
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            sys.argv[:] = ["-c", *rest]
            exec(code, {"__name__": "__main__"})
        case [script, *_] if script.endswith(".py") and _PROJECT in Path(script).parents:
            import runpy

            sys.argv[:] = argv
            sys.path.insert(0, str(Path(script).parent))
            runpy.run_path(script, run_name="__main__")
        case _:
            return False
    return True


def _play(start: dict[str, Any], argv: list[str]) -> int:
    source, name = start["game"], start["name"]
    game = Game(import_from(_PROJECT / source, _PROJECT / start["root"]), None, source, name)
    register(source, game)
    arguments.program.set(name)
    own = {f"--{each.name}" for each in fields(game.options)} if game.options else set[str]()
    given = {word.partition("=")[0] for word in argv} - own
    if "--watch" in given:
        raise EngineError("--watch needs the game's source; use it with `engine run`")
    if not given & {"--host", "--join", "--relay"}:
        return run([source, *argv])
    if not start["netplay"]:
        raise EngineError(f"{name} was built without netplay; its author can add --netplay")
    status: int = import_module(built_in_name("plugins.netplay.command")).play([source, *argv])
    return status


def _tell_player(name: str, error: Exception) -> None:
    """A player may have no terminal, so show a dialog, and leave the details in a file."""
    import pygame

    from engine.report import describe

    folder = user_folder(name) / "crashes"
    cause = error if isinstance(error, EngineError) else f"{type(error).__name__}: {error}"
    message = f"{name} had to stop.\n\n{_wrapped(str(cause)[:500])}"
    is_refusal = isinstance(error, EngineError) and not hasattr(error, "__notes__")
    if is_refusal and sys.stderr.isatty():  # such as a mistyped flag, which has been printed
        return
    with suppress(EngineError):
        report = unused_path(folder / f"{name}-{strftime('%Y%m%d-%H%M%S')}.txt")
        write_atomically(report, describe(error).encode(errors="replace") + b"\n")
        message += f"\n\nTo help fix this, send the game's author the newest files in\n{folder}"
    if os.environ.get("SDL_VIDEODRIVER") not in ("dummy", "offscreen"):
        with suppress(pygame.error, ValueError):  # there is no display
            pygame.display.message_box(name, message, message_type="error")


def _wrapped(text: str) -> str:
    from textwrap import fill

    return "\n".join(fill(line, 80) for line in text.splitlines())
