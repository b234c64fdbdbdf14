"""`engine COMMAND ...`: finding the command, and reporting its failure."""

import os
import sys
from collections.abc import Callable
from importlib import import_module
from operator import attrgetter

from engine.errors import EngineError, suggest
from engine.loading.clashes import built_in_name, settle_clashes
from engine.loading.finder import installed
from engine.terminal import tolerate_any_character

Command = Callable[[list[str]], int]

_BUILT_IN = {
    "run": "engine.cli.run:run",
    "new": "engine.cli.new:new",
    "list": "engine.cli.listing:list_games",
    "systems": "engine.cli.listing:list_systems",
    "replay": "engine.cli.replay:replay",
    "check": "engine.cli.check:check",
    "build": "engine.cli.build:build",
}


def main(argv: list[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    name, *rest = (sys.argv[1:] if argv is None else argv) or ["--help"]
    return run_command(lambda: find_command(name)(rest))


def run_command(command: Callable[[], int]) -> int:
    """Return the command's exit status. If it raises, say why on standard error."""
    tolerate_any_character()
    try:
        status = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as under `engine list | head -1`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        from engine.report import describe

        print(describe(error), file=sys.stderr)
        return 1
    return status


def find_command(name: str) -> Command:
    """The function of a built-in command, or of one that an installed package adds."""
    if name in ("-h", "--help"):
        return _help
    if name == "--version":
        return _version
    commands = _BUILT_IN if name in _BUILT_IN else _commands()
    if name not in commands:
        advice = suggest(name, commands) or "; `engine --help` lists them"
        raise EngineError(f"there is no command {name!r}{advice}")
    module, function = map(str.strip, commands[name].split(":"))
    if module.startswith("plugins."):
        settle_clashes()
    command: Command = attrgetter(function)(import_module(built_in_name(module)))
    return command


def _commands() -> dict[str, str]:
    return _BUILT_IN | {name: point.value for name, point in installed("engine.commands").items()}


def _help(argv: list[str]) -> int:
    print("usage: engine COMMAND [--help] ...\n       engine --version\n\ncommands:")
    for name in _commands():
        summary = (find_command(name).__doc__ or "").strip().partition("\n")[0]
        print(f"  {name:<9}{summary}")
    return 0


def _version(argv: list[str]) -> int:
    from importlib.metadata import version

    print("engine", version("engine2d"))
    return 0
