"""A virtual screen, for the tests and benchmarks that need a real window."""

from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE, Popen


@contextmanager
def virtual_screen() -> Iterator[dict[str, str]]:
    """Run a 1920x1080 Xvfb on a free display, and give the variables that send windows to it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"]
    command.append("-noreset")  # or it restarts, refusing clients, whenever its last one leaves
    with Popen(command, stdout=PIPE, stderr=DEVNULL) as server:
        try:
            assert server.stdout
            yield {"DISPLAY": f":{int(server.stdout.readline())}", "SDL_VIDEODRIVER": "x11"}
        finally:
            server.terminate()
