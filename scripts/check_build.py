"""Build a game, and use it as a player would: `uv run -m scripts.check_build`.

One build covers the project's own plugin and assets, helper processes, saves, a crash and its
replay, the size, and what must be left out.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from engine import write_atomically

LIMIT_MB = 50
LEFT_OUT = ("pytest", "_pytest", "pymunk", "websockets", "numba", "llvmlite", "rich")

PLUGIN = """
import multiprocessing, subprocess, sys
from dataclasses import dataclass
from importlib.util import find_spec

from engine import Assets, Stage, Time
from plugins import saves


@dataclass
class Visits:
    count: int = 0


def report(visits: Visits, assets: Assets, time: Time) -> None:
    if time.tick == 70:
        visits.count += 1
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print("pool:", pool.apply(square, [7]))
        module = subprocess.check_output([sys.executable, "-m", __name__], text=True)
        print("module:", module.strip())
        print("asset:", assets.find("note.txt").read_text())
        print("bundled:", [name for name in LEFT_OUT if find_spec(name)])
    if time.tick == 80:
        raise RuntimeError("the planned crash")


def square(number):
    return number * number


def plugin(app):
    saves.keep(app, Visits)
    app.add(Stage.UPDATE, report)
"""

USE_PLUGIN = """
from plugins import probe

template = plugin


def plugin(app):
    app.use(template, probe)
"""


def run(*command: object, cwd: Path, status: int = 0, **variables: str) -> str:
    """All that the command printed. It must end with this status."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    expect(done.returncode == status, f"{command} gave status {done.returncode}:\n{done.stdout}")
    return done.stdout


def expect(condition: object, problem: str) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {problem}")


def check(folder: Path) -> None:
    project, player, engine = (
        folder / "project",
        folder / "player é",
        (sys.executable, "-m", "engine"),
    )
    source = PLUGIN.replace("LEFT_OUT", repr(LEFT_OUT))
    write_atomically(project / "plugins/probe/__init__.py", source.encode())
    write_atomically(project / "plugins/probe/__main__.py", b"print('ran')")
    write_atomically(project / "plugins/probe/assets/note.txt", b"found")
    run(*engine, "new", "rocks", cwd=project)
    with (project / "rocks/__init__.py").open("a") as game:
        game.write(USE_PLUGIN)
    flags = ("--name", "Space Rocks", "--icon", "rocks/assets/player.png")
    print(run(*engine, "build", "rocks", "--out", "dist", *flags, cwd=project))

    archive = project / "dist/Space Rocks.zip"
    expect(archive.stat().st_size <= LIMIT_MB * 1e6, f"the zip file is over {LIMIT_MB} MB")
    shutil.unpack_archive(archive, player)
    shutil.rmtree(project / "dist")
    program = player / "Space Rocks" / f"Space Rocks{'.exe' if os.name == 'nt' else ''}"
    program.chmod(0o755)  # Python's unzip drops modes
    expect(any(program.parent.glob("licenses/numpy-*/*")), "NumPy's licence is missing")
    before = sorted(player.rglob("*"))

    hidden = project.rename(folder / "hidden")
    user = {"ENGINE_USER_FOLDER": str(folder / "user"), "SDL_AUDIODRIVER": "dummy"}
    said = run(program, "--tick-rate", 600, cwd=player, status=1, SDL_VIDEODRIVER="dummy", **user)
    for line in ("pool: 49", "module: ran", "asset: found", "bundled: []", "the planned crash"):
        expect(line in said, f"the game did not print {line!r}:\n{said}")
    expect("usage:" not in said, f"a helper process was taken for the game:\n{said}")
    said = run(program, "--headless", "--ticks", 1, "--state", "-", cwd=player, status=0, **user)
    expect(json.loads(said)["resources"]["Visits"] == {"count": 1}, "the save did not come back")
    expect(sorted(player.rglob("*")) == before, "the game wrote into its own folder")

    hidden.rename(project)
    (replay,) = folder.glob("user/Space Rocks/crashes/*.replay")
    said = run(*engine, "replay", replay, "--headless", cwd=project, status=1)
    in_source = str(project / "plugins" / "probe") in said
    expect("the planned crash" in said and in_source, f"the replay did not crash alike:\n{said}")
    print("The build works.")


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        check(Path(scratch).resolve())
