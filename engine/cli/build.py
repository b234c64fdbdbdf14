"""`engine build`."""

import argparse
from pathlib import Path

from engine.cli.arguments import game_parser, parse_game
from engine.cli.listing import print_table
from engine.terminal import printable


def build(argv: list[str]) -> int:
    """Make a program of a game, for players who have no Python."""
    from engine.build import bundle
    from engine.build.freezing import require_pyinstaller
    from engine.build.plan import Choices, make_plan

    split = argv.index("--") if "--" in argv else len(argv)
    flags, game_flags = _parser().parse_args(argv[:split]), argv[split + 1 :]
    require_pyinstaller()
    game, _, options = parse_game(game_parser("build", None), [flags.game, *game_flags])
    name = game.name if flags.name is None else flags.name
    bundle.check_destination(flags.out, name)
    choices = Choices(name, flags.icon, flags.console, flags.kernels, flags.netplay, flags.include)
    plan = make_plan(game, options, choices)
    result = bundle.build(plan, flags.out, flags.game, game_flags, lambda x: print(x, flush=True))

    total = "total", sum(each.unpacked for each in result.sizes), result.zip_file.stat().st_size
    rows = [(part, f"{a / 1e6:11.1f}", f"{b / 1e6:9.1f}") for part, a, b in (*result.sizes, total)]
    print()
    print_table(("PART", "UNPACKED MB", "ZIPPED MB"), rows)
    print(f"\n{result.verdict}")
    if plan.netplay:
        print("It can be played online, with --host and --join.")
    if plan.was_played_large and not plan.numba and flags.kernels is None:
        print("Your own runs have had large scenes. If players can reach those, add --kernels.")
    print(printable(f"Made {result.program} and {result.zip_file}"))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = game_parser("build", build.__doc__)
    parser.epilog = "Flags after -- are the game's own options, for the build's trial runs."
    add, either = parser.add_argument, argparse.BooleanOptionalAction
    add("--out", type=Path, default=Path("dist"), metavar="DIR", help="where to (default: dist)")
    add("--name", help="the name of the program (default: that of the game)")
    add("--icon", type=Path, metavar="FILE", help="an image for the window and the .exe")
    add("--console", action="store_true", help="on Windows, open a console beside the game")
    add("--kernels", action=either, help="bundle numba (default: if the game needs it)")
    add("--netplay", action=either, help="bundle --host and --join (default: if it reads Players)")
    add(
        "--include",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="one more file or folder of the project",
    )
    return parser
