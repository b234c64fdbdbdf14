"""A real window on a virtual screen, driven by xdotool.

With the `desktop` fixture:

    window = desktop.run("games/maze")
    window.drag((205, 20), (205, 300))
    window.key("Right", times=15)
    state = window.close()
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from scripts.xvfb import virtual_screen

ROOT = Path(__file__).resolve().parents[1]
PATIENCE = 60  # seconds; only a failing test waits this long
ENGINE = (sys.executable, "-c", "from engine.cli.main import main; raise SystemExit(main())")


def wait_for(condition, what):
    """Poll `condition` until it gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return found


def require(*programs):
    if sys.platform == "win32":  # under Wine the PATH could lead to Linux's
        pytest.skip(f"needs {' and '.join(programs)}, on Linux")
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"needs {' and '.join(missing)}")


class Desktop:
    """A display, and the programs started on it, which work in `folder`."""

    def __init__(self, display, folder):
        self.folder = folder
        self.processes = []
        self.env = {
            **os.environ,
            **display,
            "SDL_AUDIODRIVER": "dummy",
            "ENGINE_USER_FOLDER": str(folder / "user"),
            "PYTHONPATH": str(ROOT),
        }

    def start(self, *command):
        """Start any program. It ends with the test."""
        self.processes.append(subprocess.Popen(command, env=self.env, cwd=self.folder))
        return self.processes[-1]

    def start_window_manager(self):
        """Full screen and the close button need one."""
        require("openbox")
        self.start("openbox")
        wait_for(lambda: self.xdotool("get_num_desktops", check=False), "openbox")

    def run(self, game, *flags):
        """`engine run` a bundled game or an absolute path, and wait for its window."""
        state = self.folder / f"state-{len(self.processes)}.json"
        process = self.start(*ENGINE, "run", str(game), "--state", str(state), *map(str, flags))

        def shown():
            assert process.poll() is None, "the game ended before it showed a window"
            return self.xdotool("search", "--onlyvisible", "--pid", process.pid, check=False)

        return GameWindow(self, process, wait_for(shown, "the window").split()[-1], state)

    def xdotool(self, *words, check=True):
        command = ["xdotool", *map(str, words)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, text=True, check=check, timeout=PATIENCE
        )
        return done.stdout.strip()

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


class GameWindow:
    """A running game. Points are in the real window's pixels, and keys have X's names."""

    def __init__(self, desktop, process, window_id, state_file):
        self.desktop, self.process, self.id = desktop, process, window_id
        self.state_file = state_file
        self.xdotool = desktop.xdotool
        self.focus()

    def focus(self):
        self.xdotool("windowraise", self.id, "windowfocus", "--sync", self.id)
        time.sleep(0.3)  # SDL drops a click that comes right after the focus

    @property
    def size(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.id).split()
        geometry = dict(line.split("=") for line in lines)
        return int(geometry["WIDTH"]), int(geometry["HEIGHT"])

    def resize(self, width, height):
        self.xdotool("windowmove", self.id, 0, 0, "windowsize", "--sync", self.id, width, height)

    def key(self, name, times=1):
        """Tap a key, such as `Right` or `ctrl+s`."""
        self.xdotool("key", "--delay", 40, *[name] * times)

    def move(self, point):
        self.xdotool("mousemove", "--window", self.id, *point)

    def click(self, point, button=1):
        self.move(point)
        self.xdotool("click", button)

    def drag(self, start, end):
        self.move(start)
        self.xdotool("mousedown", 1)
        self.move(end)
        self.xdotool("mouseup", 1)

    def press_close_button(self):
        """Not by Alt+F4: the first key on a new screen changes the keymap, and while openbox
        binds its shortcuts again they go to the game.
        """
        require("wmctrl")
        subprocess.run(["wmctrl", "-i", "-c", self.id], env=self.desktop.env, check=True)

    def photograph(self):
        """What the screen shows of the window, as a pygame surface."""
        import pygame

        require("import")
        path = self.desktop.folder / "photograph.png"
        subprocess.run(["import", "-window", self.id, path], env=self.desktop.env, check=True)
        return pygame.image.load(path)

    def close(self, settle=1.0):
        """Give the game `settle` seconds to take its input, then Ctrl+C. Returns its state."""
        time.sleep(settle)
        self.process.send_signal(signal.SIGINT)
        return self.last_state()

    def last_state(self):
        """Wait for the game to end, and return its state."""
        self.process.wait(PATIENCE)
        return json.loads(self.state_file.read_text())


@pytest.fixture
def desktop(tmp_path):
    """A 1920x1080 screen of the test's own, with no window manager."""
    require("Xvfb", "xdotool")
    with virtual_screen() as display:
        screen = Desktop(display, tmp_path)
        try:
            yield screen
        finally:
            screen.close()
