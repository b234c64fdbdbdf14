"""Outside programs to play against: a real one, and scripted ones."""

import shlex
import sys
from pathlib import Path

import pytest

STOCKFISH = Path("/usr/games/fairy-stockfish")
needs_stockfish = pytest.mark.skipif(
    not STOCKFISH.exists() or sys.platform == "win32", reason="needs fairy-stockfish"
)

SCRIPT = """
import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == {protocol!r}: print({protocol!r} + "ok", flush=True)
    if word == "isready": print("readyok", flush=True)
    if word == "go": {on_go}
"""


def scripted(on_go, protocol="ucci"):
    """Return the command of a program that runs a line of Python when asked for a move."""
    return shlex.join([sys.executable, "-uc", SCRIPT.format(protocol=protocol, on_go=on_go)])
