import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from engine import EngineError
from plugins.net.command import serve as serve_command
from tests.plugins.net.harness import ENGINE, ROOT


def test_games_seats_and_tokens_outlive_kill_9(launch, dial, tmp_path):
    server = launch("games/xiangqi", tmp_path / "db")
    assert re.fullmatch(r"listening on ws://127\.0\.0\.1:[1-9]\d*\n", server.greeting)
    red, black = dial(server).join("red"), dial(server).join("black")
    told = red.move("h2e2", 0)
    server.close()
    stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"h2e2" in stored
    assert red.token.encode() not in stored

    server = launch("games/xiangqi", tmp_path / "db", port=server.port)
    assert dial(server).ask(type="join", version=1, side="black")["code"] == "seat_taken"
    red = dial(server).join("red", token=red.token)
    black = dial(server).join("black", token=black.token)
    assert red.state == black.state == red.move("h2e2", 0) == told
    assert black.move("h9g7", 1)["moves"] == ["h2e2", "h9g7"]
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        assert "h9g7" in db.execute("SELECT referee FROM rooms").fetchone()[0]


def test_limits_are_flags_and_a_stop_signal_closes_politely(launch, dial, tmp_path):
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as a script's `engine serve &` has it
    try:
        server = launch("games/xiangqi", tmp_path / "db", "--max-rooms", "1")
    finally:
        signal.signal(signal.SIGINT, usual)
    red = dial(server).join("red")
    assert dial(server, "other").ask(type="join", version=1, side="red")["code"] == "full"
    if sys.platform != "win32":  # where `terminate` kills without a signal
        server.process.terminate()
        assert (red.close_code(), server.process.wait()) == (1001, 0)


def test_serving_imports_no_pygame_and_a_busy_port_is_a_plain_error(server, tmp_path):
    python, *rest = ENGINE
    flags = ["serve", "games/xiangqi", "--db", tmp_path / "db", "--port", str(server.port)]
    command = [python, "-X", "importtime", *rest, *flags]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode != 0
    assert "choose another port" in run.stderr
    assert "websockets" in run.stderr
    assert "pygame" not in run.stderr
    assert "Traceback" not in run.stderr


def test_a_game_with_no_referee_is_told_what_to_add(tmp_path):
    (tmp_path / "solitaire.py").write_text("def plugin(app): pass")
    with pytest.raises(EngineError, match="set REFEREE"):
        serve_command([str(tmp_path / "solitaire.py")])
