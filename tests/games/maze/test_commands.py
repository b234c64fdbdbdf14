import json
import shutil
from pathlib import Path

from tests.command import engine
from tests.desktop import wait_for
from tests.games.maze.playing import SAMPLES


def test_a_replay_needs_no_level_file_and_saves_none(desktop, tmp_path):
    shutil.copyfile(SAMPLES / "hook.txt", "hook.txt")
    window = desktop.run("maze", "--level", "hook.txt", "--record", "run.replay")
    window.drag((20, 20), (90, 60))
    window.key("ctrl+s")
    wait_for(Path("hook.json").exists, "the saved level")
    window.close(settle=0)
    assert len(json.loads(Path("hook.json").read_text())["walls"]) == 17
    Path("hook.txt").unlink()
    Path("hook.json").unlink()
    done = engine("replay", "run.replay", "--headless", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert not Path("hook.json").exists()
