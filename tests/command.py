"""Running `engine` as a user does."""

import os
import subprocess
import sys
from pathlib import Path

ENGINE = str(Path(sys.executable).with_name("engine"))


def engine(*arguments, cwd, **variables):
    """The finished process, run with no display."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT")
    env = {name: value for name, value in os.environ.items() if name not in hidden} | variables
    command = [ENGINE, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=200)
