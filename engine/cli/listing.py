"""`engine list` and `engine systems`, and the tables that commands print."""

import argparse
import ast
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from engine.cli.arguments import game_parser, parse_game
from engine.loading.finder import bundled_games, installed, local_games
from engine.runtime.app import App
from engine.runtime.profile import Profile
from engine.terminal import printable


def list_games(argv: list[str]) -> int:
    """List the games and plugins that can be found."""
    argparse.ArgumentParser("engine list", description=list_games.__doc__).parse_args(argv)
    bundled = {f"games/{name}": file for name, file in bundled_games().items()}
    local = {n: file for n, file in local_games().items() if file.resolve() not in bundled.values()}
    rows = [(name, "game, here", _summary(file)) for name, file in local.items()]
    rows += [(name, "game, bundled", _summary(file)) for name, file in bundled.items()]
    for kind in ("game", "plugin"):
        for name, point in installed(f"engine.{kind}s").items():
            package = point.dist.name if point.dist else "a package"
            rows.append((name, f"{kind}, from {package}", f"import {point.module}"))
    print_table(("NAME", "WHAT", "ABOUT"), rows)
    return 0


def list_systems(argv: list[str]) -> int:
    """Show a game's systems in the order that they run."""
    game, _, options = parse_game(game_parser("systems", list_systems.__doc__), argv)
    with App() as app:
        rows = [
            (
                str(entry.moment),
                entry.name,
                entry.plugin,
                " and ".join(" or ".join(map(str, gate)) for gate in entry.gates),
            )
            for entry in game.install(app, options).schedule()
        ]
    print_table(("STAGE", "SYSTEM", "PLUGIN", "WHEN"), rows)
    return 0


def print_profile(profile: Profile) -> None:
    """Print the time by system, slowest first."""
    # By name, so that the versions of a reloaded system share a row.
    seconds: defaultdict[tuple[str, ...], float] = defaultdict(float)
    calls: Counter[tuple[str, ...]] = Counter()
    for entry, spent in profile.slowest():
        name = entry.name, str(entry.moment), entry.plugin
        seconds[name] += spent
        calls[name] += profile.calls[entry]
    total = sum(seconds.values())
    rows = [
        (
            *(*system, f"{calls[system]:7}", f"{spent * 1e3:9.1f}"),
            *(f"{spent * 1e3 / calls[system]:9.3f}", f"{spent / total:5.0%}"),
        )
        for system, spent in sorted(seconds.items(), key=lambda item: -item[1])
    ]
    print_table(("SYSTEM", "STAGE", "PLUGIN", "  CALLS", " TOTAL MS", "MS A CALL", "SHARE"), rows)


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print aligned columns, a row to a line however narrow the terminal, so that grep works."""
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    for row in (heads, *rows):
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))


def _summary(file: Path) -> str:
    """The first line of a module's docstring, read without running the module."""
    try:
        return (ast.get_docstring(ast.parse(file.read_bytes())) or "").partition("\n")[0]
    except SyntaxError as error:
        return f"(syntax error at line {error.lineno})"
