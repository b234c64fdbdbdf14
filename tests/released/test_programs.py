"""The games and examples of each release, unchanged, still play their replays on this engine."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMITS = {"0.1.0": "bbd294c9df94f772dad01b7c275276ac36b7894a"}
PROGRAM = """
import sys
from pathlib import Path
from engine.replay.player import Player
from engine.replay.reading import read_replay

for file in map(Path, sys.argv[1:]):
    replay = read_replay(file)
    with Player(replay, replay.header.game.name) as player:
        player.play()
        player.app.screenshot()
    print(file.name, player.compared)
ours = ("games.", "examples.")
sources = [module.__file__ for name, module in sys.modules.items() if name.startswith(ours)]
assert sources and all(Path(source).is_relative_to(Path.cwd()) for source in sources), sources
"""


@pytest.mark.slow
@pytest.mark.parametrize("release", COMMITS)
def test_released_code_plays_its_own_replays(release, tmp_path):
    if shutil.which("git") is None or not (ROOT / ".git").exists():
        pytest.skip("needs the project's git history")
    command = ["git", "archive", COMMITS[release], "games", "examples"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command, cwd=ROOT))) as archive:
        archive.extractall(tmp_path, filter="data")
    of_examples = sorted(Path(__file__).with_name(release).glob("*.replay"))
    assert len(of_examples) == len(list(tmp_path.glob("examples/*.py")))
    replays = [*of_examples, *sorted(ROOT.glob("tests/replays/*.replay"))]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *replays],
        cwd=tmp_path.resolve(),
        env=os.environ | {"SDL_VIDEODRIVER": "dummy"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(int(line.split()[-1]) >= 2 for line in done.stdout.splitlines())
