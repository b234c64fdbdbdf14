"""Replays of the bundled games. Those in tests/replays are tests in their own right."""

import secrets
import socket
from random import Random

import pytest

from engine.replay.format import unpack
from engine.replay.player import Player
from engine.replay.reading import read_replay
from games.xiangqi import Match
from scripts.record_replays import MATE, record_networked_xiangqi, recording


@pytest.mark.slow
def test_a_minute_of_maze_with_a_mouse_that_never_rests_takes_under_100_kilobytes(tmp_path):
    random, path = Random(0), tmp_path / "maze.replay"
    x = y = 250
    with recording(path, "maze", generate="4x4", movement="step") as app:
        for tick in range(60 * 60):
            x, y = (round((each + random.gauss(0, 8)) % 500, 2) for each in (x, y))
            app.input.move_mouse(x, y)
            if tick % 10 == 0:
                key = random.choice(("left", "right", "up", "down"))
                (app.input.release if app.input.held(key) else app.input.press)(key)
            app.step()
    assert len(read_replay(path).inputs) == 3600 and path.stat().st_size < 100_000


def test_a_networked_game_holds_no_seat_token_and_replays_with_no_socket(tmp_path, monkeypatch):
    tokens, make_token = [], secrets.token_urlsafe
    monkeypatch.setattr(
        secrets, "token_urlsafe", lambda n: tokens.append(make_token(n)) or tokens[-1]
    )
    record_networked_xiangqi(path := tmp_path / "net.replay")
    text = b"".join(unpack(path.read_bytes(), "")).decode()
    assert len(tokens) >= 2 and MATE[-1] in text and not any(token in text for token in tokens)

    monkeypatch.setattr(socket, "socket", None)
    with Player(read_replay(path)) as player:
        player.play()
        match = player.app.world.resource(Match)
    assert (tuple(match.moves), match.result) == (MATE, "1-0")
