import sys
from pathlib import Path

import pytest

from tests.desktop import wait_for


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_frames_reach_x_without_opengl(desktop):
    game = desktop.folder / "blue.py"
    game.write_text(
        "from engine import Window\ndef plugin(app): app.insert(Window(background='blue'))"
    )
    window = desktop.run(game)
    wait_for(lambda: window.photograph().get_at((5, 5))[:3] == (0, 0, 255), "a frame")
    assert "libGL" not in Path(f"/proc/{window.process.pid}/maps").read_text()
