import socket
import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.xiangqi.referee import XiangqiReferee
from plugins.net.server.limits import TokenBucket
from tests.plugins.net.harness import eventually


@pytest.fixture
def left(server, dial):
    return dial(server).join("left")


@pytest.fixture
def right(server, dial):
    return dial(server).join("right")


def join_error(stranger, side, **extra):
    return stranger.ask(**{"type": "join", "version": 1, "side": side, **extra})["code"]


def test_a_move_reaches_everyone_in_its_room_and_nobody_else(server, dial, left, right):
    watcher, neighbour = dial(server).join("watch"), dial(server, "other").join("left")
    state = left.move("one", 0)
    assert (state["type"], state["moves"], state["revision"]) == ("state", ["one"], 1)
    assert right.hear() == watcher.hear() == state
    assert neighbour.move("uno", 0)["moves"] == ["uno"]


@pytest.mark.parametrize("proof", [{}, {"token": "guess"}, {"token": ""}, {"claim": "x" * 32}])
def test_a_taken_seat_needs_its_token_even_when_its_player_is_away(server, dial, left, proof):
    left.socket.close()
    assert join_error(dial(server), "left", **proof) == "seat_taken"
    assert dial(server).join("left", token=left.token).token == left.token


def test_a_token_opens_only_its_own_seat(server, dial, left, right):
    dial(server, "other").join("left")
    assert join_error(dial(server), "right", token=left.token) == "seat_taken"
    assert join_error(dial(server, "other"), "left", token=left.token) == "seat_taken"


def test_a_client_cannot_choose_a_short_token(server, dial):
    assert join_error(dial(server), "left", claim="1234") == "malformed"
    assert len(dial(server).join("left", token="1234").token) == 43


def test_the_newest_connection_holds_the_seat(server, dial, left):
    again = dial(server).join("left", token=left.token)
    assert left.close_code() == 4001
    assert again.move("one", 0)["moves"] == ["one"]


def test_the_room_hears_who_comes_and_goes(server, dial, left):
    assert left.hear("seats")["seats"] == {"left": "present", "right": "free"}
    dial(server).join("right").socket.close()
    assert [left.hear("seats")["seats"]["right"] for _ in range(2)] == ["present", "away"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "malformed"),
        ("[]", "malformed"),
        ("{}", "malformed"),
        (b"\xff\xfe", "malformed"),
        pytest.param('{"a":' + "[" * 4000, "malformed", id="nested"),
        ('{"type": "move", "move": "\\ud800", "ply": 0}', "malformed"),
        ('{"type": "move", "move": "one"}', "malformed"),
        ('{"type": "move", "move": 1, "ply": 0}', "malformed"),
        ('{"type": "move", "move": "one", "ply": -1}', "malformed"),
        ('{"type": "move", "move": "one", "ply": false}', "malformed"),
        ('{"type": "move", "move": "one", "ply": 2}', "wrong_ply"),
        ('{"type": "move", "move": "one", "ply": 0, "revision": 9}', "stale"),
        ('{"type": "move", "move": "123", "ply": 0}', "illegal_move"),
        ('{"type": "move", "move": "crash", "ply": 0}', "server_fault"),
        ('{"type": "dance"}', "unknown_type"),
        ('{"type": "join", "version": 1, "side": "right"}', "already_joined"),
    ],
)
def test_a_bad_message_gets_an_error_and_the_game_goes_on(left, text, code):
    left.socket.send(text)
    error = left.hear()
    assert (error["type"], error["code"]) == ("error", code)
    assert error["message"]
    assert left.move("one", 0)["revision"] == 1


def test_a_refused_join_makes_no_room_and_may_be_tried_again(server, dial):
    stranger = dial(server)
    assert stranger.move("one", 0)["code"] == "not_joined"
    assert join_error(stranger, "middle") == "unknown_side"
    assert {join_error(stranger, "left", version=v) for v in (2, "1", True, None)} == {"version"}
    assert not server.listener.registry.open_rooms
    assert stranger.join("left").state["moves"] == []


def test_only_the_side_to_move_may_move_and_only_until_the_end(server, dial, left, right):
    assert right.move("one", 0)["code"] == "out_of_turn"
    assert dial(server).join("watch").move("one", 0)["code"] == "spectator"
    assert left.move("stop", 0) == right.hear()
    assert right.move("more", 1)["code"] == "game_over"


def test_a_played_move_sent_again_changes_nothing(left, right):
    assert left.move("one", 0) == left.move("one", 0) == right.hear()
    latest = right.move("two", 1)
    assert left.hear() == left.move("one", 0) == latest
    assert left.move("other", 0)["code"] == "wrong_ply"


def test_a_revision_from_before_a_take_back_is_stale(left):
    left.move("one", 0, revision=0)
    left.ask(type="undo")
    assert left.move("one", 0, revision=0)["code"] == "stale"
    assert left.move("one", 0, revision=2)["moves"] == ["one"]


def test_an_offer_that_crosses_a_move_does_not_spoil_it(left, right):
    assert right.ask(type="nudge") == left.hear()
    assert left.move("one", 0, revision=0)["moves"] == ["one"]


def test_an_id_comes_back_in_the_ack_or_the_error(left):
    assert left.move("123", 0, id=7)["id"] == 7
    assert left.move("one", 0, id=8)["type"] == "state"
    assert left.hear() == {"type": "ack", "id": 8}


def test_the_server_flags_a_clock_unasked_and_refuses_the_late_move(serve, dial):
    server = serve(XiangqiReferee)
    red, black = dial(server).join("red", settings={"clock": "0.002+5"}), dial(server).join("black")
    assert red.move("h2e2", 0) == black.hear()
    assert black.move("h9g7", 1) == red.hear()
    flagged = red.hear()
    assert (flagged["result"], flagged["reason"]) == ("0-1", "time")
    assert red.move("h0g2", 2)["code"] == "game_over"
    assert dial(server).join("watch").state == black.hear() == flagged


def test_a_clock_runs_on_in_a_room_that_everyone_has_left(serve, dial):
    server = serve(XiangqiReferee)
    red, black = dial(server).join("red", settings={"clock": "1+0"}), dial(server).join("black")
    assert red.move("h2e2", 0) == black.hear()
    black.move("h9g7", 1)
    red.socket.close()
    black.socket.close()
    eventually(lambda: not server.listener.registry.open_rooms)
    server.store._epoch -= 61
    assert dial(server).join("red", token=red.token).state["result"] == "0-1"


def test_a_move_that_cannot_be_stored_is_told_to_nobody(serve, dial, tmp_path):
    server = serve(db=tmp_path / "db")
    left, right = dial(server).join("left"), dial(server).join("right")
    right.hear("seats")
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        db.execute("CREATE TRIGGER fail BEFORE INSERT ON rooms BEGIN SELECT raise(FAIL, 'x'); END")
        left.send(type="move", move="one", ply=0)
        assert list(_until_closed(right)) == []
        assert left.close_code() == 1013
        db.execute("DROP TRIGGER fail")
    back = dial(server).join("left", token=left.token)
    assert back.state["moves"] == []
    assert back.move("one", 0)["moves"] == ["one"]


def _until_closed(stranger):
    with pytest.raises(ConnectionClosed):
        while True:
            yield stranger.hear()


@pytest.mark.parametrize("name", ["", "a" * 65, "a/b", "..", "a%20b", "a?b", "棋", "a';--"])
def test_a_bad_room_name_is_refused_with_the_rule(server, dial, name):
    with pytest.raises(InvalidStatus) as refused:
        dial(server, name)
    assert refused.value.response.status_code == 404
    assert b"1 to 64" in refused.value.response.body


def test_a_message_past_the_size_limit_closes_only_its_connection(left, right):
    assert left.move("a" * 4000, 0) == right.hear()
    left.send(type="move", move="a" * 4096, ply=2)
    assert left.close_code() == 1009
    assert right.move("two", 1)["revision"] == 2


def test_a_burst_of_100_is_answered_in_full(server, dial):
    left = dial(server, max_queue=None).join("left")
    for _ in range(100):
        left.send(type="nudge")
    assert [left.hear()["revision"] for _ in range(100)] == list(range(1, 101))


def test_a_flood_is_cut_off_with_the_rule(serve, dial):
    stranger = dial(serve(burst=5, rate=0.001))
    for _ in range(6):
        stranger.send(type="hello")
    codes = [message["code"] for message in _until_closed(stranger)]
    assert codes == ["not_joined"] * 5 + ["rate_limit"]
    assert stranger.close_code() == 1008


def test_a_token_bucket_refills_at_its_rate_up_to_its_burst():
    bucket = TokenBucket(burst=3, rate=2, now=0)
    assert all(bucket.spend(now) for now in (0, 0, 0, 0.5, 1, 1.5))
    assert [bucket.spend(100) for _ in range(4)] == [True, True, True, False]


@pytest.mark.parametrize("limit", ["rooms", "stored_rooms"])
def test_a_room_past_the_limit_is_refused_while_the_others_go_on(serve, dial, limit):
    server = serve(**{limit: 2})
    for name in "ab":
        dial(server, name).join("left")
    assert join_error(dial(server, "c"), "left") == "full"
    assert dial(server, "a").join("right").token


def test_spectators_cannot_crowd_a_player_out(serve, dial):
    server = serve(spectators=1)
    dial(server).join("watch")
    assert join_error(dial(server), "watch") == "full"
    assert dial(server).join("left").token


def test_a_connection_past_the_limit_is_turned_away(serve, dial):
    server = serve(connections=1)
    dial(server).join("left")
    with pytest.raises(InvalidStatus, match="503"):
        dial(server)


def test_a_connection_that_never_joins_is_closed(serve, dial):
    assert dial(serve(join_seconds=0.3)).close_code() == 1008


def test_a_connection_that_answers_no_ping_is_closed(serve, dial):
    server = serve(ping_seconds=0.1)
    deaf = dial(server, max_queue=1).join("left")  # its full queue stops it reading pings
    for _ in range(3):
        deaf.send(type="nudge")
    eventually(lambda: not server.listener.registry.open_rooms)


@pytest.mark.parametrize(
    ("limit", "move", "code"), [("idle_seconds", "one", 4003), ("finished_seconds", "stop", 4002)]
)
def test_a_quiet_room_leaves_memory_and_comes_back_whole(serve, dial, limit, move, code):
    server = serve(**{limit: 0.3})
    left = dial(server).join("left")
    state = left.move(move, 0)
    assert left.close_code() == code
    assert not server.listener.registry.open_rooms
    assert dial(server).join("left", token=left.token).state == state


def test_a_spectator_that_stops_reading_is_dropped_and_delays_nobody(server, dial):
    left = dial(server).join("left", settings={"padding": 200_000})
    narrow = socket.create_connection(("127.0.0.1", server.port))
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    dial(server, sock=narrow, max_queue=1).join("watch")
    assert [left.ask(type="nudge")["revision"] for _ in range(100)] == list(range(1, 101))
    assert [client.side for client in server.listener.registry.open_rooms["den"].clients] == [
        "left"
    ]
