"""`engine check` on each bundled game and example: `uv run -m scripts.check_games`.

The whole of it takes some ten minutes. CI runs it with `--quick`, which plays for fewer ticks and
leaves out the games' other modes.
"""

import argparse
import subprocess
import sys

from engine.loading.finder import bundled_games
from scripts import ROOT

OTHER_MODES = (
    "maze --collision pymunk",
    "maze --menu",
    "maze --generate 8x8",
    "missile --collision pymunk",
    "missile --menu",
    "missile --survive",
    "xiangqi --menu --local",
    "platformer --level 2",
)


def check(arguments: str, ticks: int) -> bool:
    """Tell whether it found no fault."""
    limits = ["--ticks", str(ticks), "--seeds", "1", "--jobs", "1"]
    command = [sys.executable, "-m", "engine", "check", *arguments.split(), *limits]
    return subprocess.run(command, cwd=ROOT).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    games = [f"games/{name}" for name in bundled_games()]
    examples = [f"examples/{file.name}" for file in sorted(ROOT.glob("examples/*.py"))]
    if quick:
        ticks = dict.fromkeys(games, 200) | dict.fromkeys(examples, 60)
    else:
        ticks = dict.fromkeys([*games, *OTHER_MODES], 600) | dict.fromkeys(examples, 200)
    if failed := [each for each, count in ticks.items() if not check(each, count)]:
        raise SystemExit(f"engine check failed on: {', '.join(failed)}")


if __name__ == "__main__":
    main()
