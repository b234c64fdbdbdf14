"""Two real windows, a real mouse and a real server, and what they record."""

import json
import shlex
import sys
from contextlib import ExitStack, closing, suppress

import pytest

from engine.replay.format import unpack
from tests.command import engine
from tests.desktop import wait_for
from tests.games.xiangqi.player import SHORT_MATE, spot
from tests.plugins.net.harness import Relay, ServerProcess, Stranger


class Gallery:
    """A spectator, who knows only what the server says."""

    def __init__(self, stack, url):
        self.stranger = Stranger(stack, url).join("watch")
        self.heard = {"state": self.stranger.state, "seats": self.stranger.hear("seats")}

    def latest(self, kind):
        with suppress(TimeoutError):
            while True:
                message = json.loads(self.stranger.socket.recv(0.1))
                self.heard[message["type"]] = message
        return self.heard[kind]

    def wait_for_both(self):
        wait_for(lambda: set(self.latest("seats")["seats"].values()) == {"present"}, "both players")


@pytest.mark.slow
def test_a_whole_game_by_mouse_outlives_a_socket_a_server_and_a_client(desktop, tmp_path):
    windows = {}

    def open_window(side, url):
        flags = ("--join", f"{url}/room", "--side", side, "--record", f"{side}.replay")
        windows[side] = desktop.run("xiangqi", *flags)

    def play(ply):
        side, move = ("red", "black")[ply % 2], SHORT_MATE[ply]

        def is_played():  # a window that has not yet heard of the last move ignores the mouse
            windows[side].drag(spot(move[:2], side), spot(move[2:], side))
            return gallery.latest("state")["moves"] == SHORT_MATE[: ply + 1]

        windows[side].focus()
        wait_for(is_played, move)

    with ExitStack() as stack:
        server = stack.enter_context(closing(ServerProcess("games/xiangqi", tmp_path / "db")))
        relay = stack.enter_context(closing(Relay(server.port)))
        open_window("red", server.url)
        open_window("black", relay.url)
        gallery = Gallery(stack, f"{server.url}/room")
        play(0)
        play(1)

        relay.cut()
        play(2)
        play(3)

        server.close()
        again = ServerProcess("games/xiangqi", tmp_path / "db", port=server.port)
        stack.callback(again.close)
        gallery = Gallery(stack, f"{again.url}/room")
        gallery.wait_for_both()
        play(4)

        windows["black"].process.kill()
        open_window("black", relay.url)
        play(5)
        play(6)

        def black_offers_a_rematch():  # which it can do only once it has heard the result
            windows["black"].click((876, 611))
            return gallery.latest("state")["offer"] == {"what": "rematch", "side": "black"}

        windows["black"].focus()
        wait_for(black_offers_a_rematch, "a rematch")
        for side, window in windows.items():
            match = window.close()["resources"]["Match"]
            assert (match["moves"], match["result"]) == (SHORT_MATE, "1-0"), side

    replayed = engine("replay", "red.replay", "--headless", cwd=tmp_path)  # with no server
    assert replayed.returncode == 0, replayed.stderr
    tape = b"".join(unpack((tmp_path / "red.replay").read_bytes(), "red.replay")).decode()
    tokens = [json.loads(t.read_text())["token"] for t in tmp_path.glob("user/xiangqi/net/*.json")]
    assert len(tokens) == 2
    assert SHORT_MATE[-1] in tape
    assert not any(token in tape for token in tokens)


@pytest.mark.slow
def test_a_replay_needs_neither_program_nor_record_and_a_check_starts_no_program(tmp_path):
    (tmp_path / "program").write_text("open('started', 'w'); exit(3)")
    (tmp_path / "a.pgn").write_text("1. C2=5")
    flags = ("--opponent", shlex.join([sys.executable, "program"]), "--open", "a.pgn")
    checked = engine("check", "xiangqi", "--seeds", 1, "--ticks", 30, *flags, cwd=tmp_path)
    assert checked.returncode == 0, checked.stderr
    assert not (tmp_path / "started").exists()

    run = ("run", "xiangqi", "--headless", "--ticks", 600, "--record", "a.replay")
    assert engine(*run, *flags, cwd=tmp_path).returncode == 0
    for name in ("started", "a.pgn"):
        (tmp_path / name).unlink()
    replayed = engine("replay", "a.replay", "--headless", cwd=tmp_path)
    assert replayed.returncode == 0, replayed.stderr
    assert not (tmp_path / "started").exists()
