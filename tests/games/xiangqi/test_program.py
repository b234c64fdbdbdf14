"""Playing against an outside program."""

import select
import shlex
import socket
import sys
from contextlib import suppress

from tests.games.xiangqi.programs import STOCKFISH, needs_stockfish, scripted
from tests.plugins.net.harness import eventually

HORSE = "print('bestmove h9g7', flush=True)"


def until(player, condition):
    eventually(condition, player.app.step)


def wait_for(path):
    """A line of a program, which thinks until a file appears."""
    is_there = f"lambda: os.path.exists({str(path)!r})"
    return f"import os, time; [time.sleep(0.01) for _ in iter({is_there}, True)]"


@needs_stockfish
def test_fairy_stockfish_answers_and_opens(sit):
    player = sit(opponent=str(STOCKFISH), think=0.05, side="black")
    until(player, lambda: len(player.match.moves) == 1)
    player.move(str(player.match.game.position.legal_moves()[0]))
    until(player, lambda: len(player.match.moves) == 3)


@needs_stockfish
def test_a_spectator_watches_it_play_both_sides_to_mate(sit):
    fen = "4k4/9/9/9/9/9/9/9/R8/R2K5 w"
    player = sit(opponent=str(STOCKFISH), think=0.1, side="watch", fen=fen)
    until(player, lambda: player.match.finished)
    assert player.match.result == "1-0"


def test_the_game_runs_on_while_the_program_thinks(sit, tmp_path):
    player = sit(opponent=scripted(f"{wait_for(tmp_path / 'go')}; {HORSE}"))
    player.move("h2e2", "b9c7")
    player.settle()
    assert player.match.moves == ["h2e2"]
    (tmp_path / "go").touch()
    until(player, lambda: player.match.moves == ["h2e2", "h9g7"])


def test_an_answer_to_a_move_that_was_taken_back_is_not_played(sit, tmp_path):
    asked = tmp_path / "asked"
    first = f"open({str(asked)!r}, 'a').write('x'); n = os.path.getsize({str(asked)!r})"
    wait = wait_for(tmp_path / "go")
    reply = "print('bestmove', 'h9g7' if n == 1 else 'b9c7', flush=True)"
    player = sit(opponent=scripted(f"import os; {first}; {wait}; {reply}"), think=60)
    player.move("h2e2")
    until(player, asked.exists)
    player.press("takeback")
    player.move("b2e2")
    (tmp_path / "go").touch()
    until(player, lambda: len(player.match.moves) == 2)
    assert player.match.moves == ["b2e2", "b9c7"]


def test_a_take_back_undoes_the_reply_too_and_a_draw_is_declined(sit):
    player = sit(opponent=scripted(HORSE))
    player.move("h2e2")
    until(player, lambda: len(player.match.moves) == 2)
    player.press("draw")
    assert (player.match.result, player.news) == ("*", "The program declines the draw.")
    player.press("takeback")
    assert player.match.moves == []


def test_a_crash_is_a_message_and_the_program_can_be_started_again(sit, tmp_path):
    mended = tmp_path / "mended"
    crash_once = f"import os; os.path.exists({str(mended)!r}) or sys.exit(3); {HORSE}"
    player = sit(opponent=scripted(crash_once))
    player.move("h2e2")
    until(player, lambda: "exit status 3" in player.news)
    mended.touch()
    player.press("retry")
    until(player, lambda: player.match.moves == ["h2e2", "h9g7"])


def test_the_program_ends_with_its_match(sit, tmp_path):
    player = sit()
    player.press("program")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (script := tmp_path / "my program").write_text(
            f"import socket; socket.create_connection({listener.getsockname()}).recv(1)"
        )
        player.type("command", shlex.join([sys.executable, str(script)]))
        player.press("ok")
        until(player, lambda: select.select([listener], [], [], 0)[0])
        connection, _ = listener.accept()
    player.press("menu", "here")
    with connection, suppress(ConnectionResetError):  # which is how it ends on Windows
        connection.settimeout(10)
        assert connection.recv(1) == b""
