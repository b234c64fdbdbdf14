"""Running `engine` as a user does."""

import os
import shutil
import subprocess
import sysconfig

ENGINE = shutil.which("engine", path=sysconfig.get_path("scripts"))


def engine(*arguments, cwd, **variables):
    """The finished process, run with no display."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT")
    env = {name: value for name, value in os.environ.items() if name not in hidden} | variables
    command = [ENGINE, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=200)
