"""The command line of a command that takes a game, with that game's own options."""

import argparse
from contextlib import suppress
from contextvars import ContextVar
from typing import Any

from engine.errors import EngineError
from engine.loading.game import Game, find_game
from engine.runtime.options import add_flags
from engine.terminal import printable

program: ContextVar[str | None] = ContextVar("program", default=None)
"""In a built game, its name, which stands for `engine COMMAND GAME`."""


def game_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    """A parser for `engine COMMAND GAME`, to add the command's flags to."""
    parser = argparse.ArgumentParser(
        prog=program.get() or f"engine {command}",
        description=description,
        allow_abbrev=False,  # or a new flag could break a command line that works today
    )
    about = (
        argparse.SUPPRESS if program.get() else "a folder, a .py file or a name in `engine list`"
    )
    parser.add_argument("game", metavar="GAME", help=about)
    return parser


def parse_game(
    parser: argparse.ArgumentParser, argv: list[str], *, flags_win: bool = False
) -> tuple[Game, argparse.Namespace, dict[str, Any]]:
    """The game, the command's flags, and the game's options as typed.

    An option of the game takes the place of a flag of the same name, unless `flags_win`.
    """
    name = argv[0] if argv and argv[0][:1] != "-" else parser.parse_known_args(argv)[0].game
    flags = parser.parse_args(["GAME"])  # each flag's default, even if the game takes its name
    try:
        game = find_game(name)
    except EngineError as error:
        if argv[0] != name:  # the value of a flag that is not known yet may have been taken for it
            error.add_note("a game's own options go after its name")
        raise
    about = printable(game.module.__doc__ or "").strip().partition("\n")[0].replace("%", "%%")
    group = parser.add_argument_group(f"options of {game.name}", about)
    group.conflict_handler = "error" if flags_win else "resolve"

    def add_option(flag: str, **settings: Any) -> None:
        with suppress(argparse.ArgumentError):  # the command has that flag
            group.add_argument(flag, **settings)

    add_flags(game.options, add_option)
    given = vars(parser.parse_args(argv, flags))
    options = {k.removeprefix("option."): v for k, v in given.items() if k.startswith("option.")}
    return game, flags, options


def count(text: str) -> int:
    """An argument type: a whole number from 0 up."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)
