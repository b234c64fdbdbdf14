import os
import subprocess
from contextlib import suppress

import pytest

from engine import load
from examples.tic_tac_toe import TicTacToe
from plugins.net import Refusal
from plugins.render import Circle, Line, Text
from tests.plugins.net.harness import ENGINE, ROOT, eventually

GAME = "examples/tic_tac_toe.py"


@pytest.fixture
def client(stack):
    def start(server, side):
        return stack.enter_context(load(ROOT / GAME, join=f"{server.url}/den", side=side))

    return start


def shows(app, caption):
    eventually(lambda: any(caption in text.text for text in app.world.query(Text)), app.step)


def click(app, column, row):
    app.input.move_mouse(120 + 140 * column, 160 + 140 * row)
    app.input.press("mouse_left")
    app.input.release("mouse_left")
    app.step()


def play(app, column, row):
    shows(app, "Your move")
    click(app, column, row)
    eventually(lambda: not app.state()["resources"]["Network"]["outbox"], app.step)


def test_the_game_tree_has_the_published_numbers_of_endings():
    level, endings = {(frozenset(), frozenset()): (TicTacToe(), 1)}, {}
    while level:
        previous, level = level, {}
        for referee, ways in previous.values():
            if referee.finished:
                endings[referee.result] = endings.get(referee.result, 0) + ways
                continue
            for cell in (file + rank for file in "abc" for rank in "123"):
                with suppress(Refusal):
                    after = referee.play(cell, 0)
                    board = frozenset(after.moves[::2]), frozenset(after.moves[1::2])
                    level[board] = after, level.get(board, (None, 0))[1] + ways
    assert endings == {"X wins": 131_184, "O wins": 77_904, "A draw": 46_080}


def test_two_clients_play_by_mouse_through_a_killed_server(launch, client, tmp_path):
    server = launch(GAME, tmp_path / "db")
    x, o, watcher = (client(server, side) for side in ("x", "o", "watch"))
    play(x, 0, 0)
    play(o, 0, 1)
    play(x, 0, 1)  # taken, so it is still X's move
    play(x, 1, 1)

    server.close()
    shows(o, "Reconnecting")
    launch(GAME, tmp_path / "db", port=server.port)
    play(o, 2, 0)
    play(x, 2, 2)
    for app in (x, o, watcher):
        shows(app, "X wins")
        assert (len(app.world.query(Line)), len(app.world.query(Circle))) == (6, 2)

    click(o, 1, 1)
    shows(x, "Your move")
    assert len(x.world.query(Line)) == 0


def test_a_killed_client_process_gets_its_seat_back(launch, dial, stack, tmp_path):
    server = launch(GAME, tmp_path / "db")
    watcher = dial(server).join("watch")
    command = [*ENGINE, "run", GAME, "--headless", "--ticks", "999999999"]
    command += ["--join", f"{server.url}/den", "--side", "o"]
    env = os.environ | {"ENGINE_USER_FOLDER": str(tmp_path / "player")}
    for _ in range(2):
        player = stack.enter_context(subprocess.Popen(command, cwd=ROOT, env=env))
        stack.callback(player.kill)
        eventually(lambda: watcher.hear("seats")["seats"]["o"] == "present")
        player.kill()
        assert watcher.hear("seats")["seats"]["o"] == "away"
