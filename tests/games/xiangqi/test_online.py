"""Clients of the engine in a room. All servers are on the loopback address."""

import json
import socket
from contextlib import closing

import pytest

from engine import Outside
from games.xiangqi import REFEREE
from games.xiangqi.board.view import Board
from games.xiangqi.chat import Chat
from games.xiangqi.play.table import Table
from plugins.net import Network, Status
from tests.games.xiangqi.player import SHORT_MATE, spot
from tests.plugins.net.harness import Relay, ServerProcess, Words, eventually, serving


def until(condition, *players):
    eventually(condition, lambda: [player.app.step() for player in players])


def online(*players):
    until(lambda: all(p[Network].status is Status.ONLINE for p in players), *players)


def agree(moves, *players):
    def is_so():
        return all(p.match.moves == moves and not p[Network].waiting for p in players)

    until(is_so, *players)


def play(moves, red, black, *others):
    for move in moves:
        before = red.match.moves
        (black if len(before) % 2 else red).move(move)
        agree([*before, move], red, black, *others)


def press(player, name, *others):
    until(lambda: name in player.buttons, player, *others)
    player.press(name)


@pytest.fixture
def server():
    with serving(REFEREE) as served:
        yield served


@pytest.fixture
def pair(sit, server):
    players = [sit(join=f"{server.url}/room", side=side) for side in ("red", "black")]
    online(*players)
    return players


def test_two_players_reach_mate_before_a_spectator(sit, server, pair):
    watcher = sit(join=f"{server.url}/room", side="watch")
    online(watcher)
    watcher.move("b2e2")
    assert not watcher.buttons & {"resign", "draw", "takeback"}
    play(SHORT_MATE, *pair, watcher)
    assert {player.headline for player in (*pair, watcher)} == {"Red wins by checkmate"}


def test_each_player_has_their_own_side_below_and_moves_no_other(pair):
    red, black = pair
    assert red.pieces[210] == black.pieces[10] == spot("e0")
    black.move("h2e2", "h7e7")
    assert (red.headline, black.headline) == ("Your move", "Red to move")
    assert not black[Network].waiting


def test_offers_are_declined_and_accepted(pair):
    red, black = pair
    play(["h2e2", "h9g7"], red, black)
    press(red, "draw")
    until(lambda: black.news == "Red offers a draw.", *pair)
    until(lambda: red.news == "You have offered a draw.", *pair)
    press(black, "decline")
    until(lambda: red.news == "Your offer was declined.", *pair)
    press(red, "takeback")
    press(black, "accept", red)
    agree([], *pair)
    press(black, "draw")
    press(red, "accept", black)
    until(lambda: red.headline == black.headline == "Draw by agreement", *pair)


def test_a_resignation_is_followed_by_a_rematch(pair):
    red, black = pair
    play(["h2h9"], red, black)
    red.press("resign", "ok")
    until(lambda: black.headline == "Black wins by resignation", *pair)
    press(black, "rematch")
    press(red, "accept", black)
    agree([], *pair)
    assert len(black.pieces) == 32


def test_a_new_move_brings_a_player_back_from_an_earlier_position_but_no_spectator(
    sit, server, pair
):
    red, black = pair
    watcher = sit(join=f"{server.url}/room", side="watch")
    play(["h2e2", "h9g7"], red, black, watcher)
    for player in (red, black, watcher):
        player.key("home")
    red.move("b2b3")
    red.key("end")
    play(["h0g2"], red, black, watcher)
    assert (black[Board].ply, watcher[Board].ply) == (None, 0)


def test_only_the_server_calls_time(sit, server):
    red = sit(join=f"{server.url}/room", side="red", clock="10+0")
    online(red)
    black = sit(join=f"{server.url}/room", tick_rate=0.01)  # whose ticks take 100 s each
    online(black)
    play(["h2e2", "h9g7"], red, black)
    black.app.step(10)
    assert (black.match.clock.red, black.match.result) == (0, "*")


def test_a_flag_falls_for_both(sit, server):
    pair = [sit(join=f"{server.url}/a", side=side, clock="0.002+0") for side in ("red", "black")]
    online(*pair)
    play(["h2e2", "h9g7"], *pair)
    until(lambda: {player.headline for player in pair} == {"Black wins on time"}, *pair)


@pytest.mark.parametrize("lost_towards", ["server", "client"])
def test_a_move_into_a_dropped_socket_stays_shown_and_is_played_once(sit, server, lost_towards):
    with closing(Relay(server.port)) as relay:
        red, black = sit(join=f"{relay.url}/room", side="red"), sit(join=f"{server.url}/room")
        online(red, black)
        relay.lose = lambda towards, data: towards == lost_towards
        red.drag("h2e2")
        until(lambda: relay.lost, red)
        red.settle()
        assert (red.pieces[231], red.match.moves) == (spot("e2"), [])
        relay.cut()
        until(lambda: red.headline == "Reconnecting...", red)
        until(lambda: "Red has lost the connection" in black.news, black)
        relay.lose = lambda towards, data: False
        relay.cut()
        agree(["h2e2"], red, black)
        play(["h9g7"], red, black)
        assert red.news == ""


def test_a_move_that_comes_too_late_glides_back(sit, server):
    with closing(Relay(server.port)) as relay:
        red, black = sit(join=f"{relay.url}/room", side="red"), sit(join=f"{server.url}/room")
        online(red, black)
        relay.lose = lambda towards, data: True
        red.move("h2e2")
        black.press("resign", "ok")
        until(lambda: black.match.finished and relay.lost, red, black)
        relay.cut()
        relay.lose = lambda towards, data: False
        until(lambda: red.match.finished and not red[Network].waiting, red)
    red.settle()
    assert (red.pieces[231], red.match.moves, red.match.result) == (spot("h2"), [], "1-0")


def test_a_taken_seat_is_a_message_and_the_menu_offers_another(sit, server, pair):
    late = sit(join=f"{server.url}/room", side="black")
    until(lambda: late.headline == "Not connected", late)
    assert "taken" in late.news
    late.press("menu", "join", "side", "ok")
    online(late)
    assert late[Network].side == "watch"


@pytest.mark.parametrize(("taken", "general"), [("red", 10), ("black", 210)])
def test_with_no_side_given_a_player_sits_in_the_free_seat(sit, server, taken, general):
    online(first := sit(join=f"{server.url}/room", side=taken))
    online(second := sit(join=f"{server.url}/room"))
    second.settle()
    assert second.pieces[general] == spot("e0")
    play(["h2e2", "h9g7"], *([first, second] if taken == "red" else [second, first]))


def test_a_rematch_leaves_a_copy_of_the_game_before_it(pair, tmp_path):
    red, black = pair
    red[Outside].user_folder = tmp_path
    play(["h2e2"], red, black)
    black.press("resign", "ok")
    press(red, "rematch", black)
    press(black, "accept", red)
    agree([], *pair)
    (copy,) = tmp_path.glob("games/*.pgn")
    assert copy.read_text().endswith("1. H2-E2\n1-0\n")


def test_a_room_of_another_game_is_a_message(sit):
    with serving(Words) as served:
        player = sit(join=f"{served.url}/room", side="watch")
        until(lambda: "no game of xiangqi" in player.news, player)
        assert player.headline == "Not connected"


def test_a_room_that_has_closed_can_be_entered_again_for_a_rematch(sit):
    with serving(REFEREE, finished_seconds=0.05) as served:
        red = sit(join=f"{served.url}/room", side="red")
        online(red)
        red.press("resign", "ok")
        press(red, "retry")
        until(lambda: red[Network].state, red)
        assert red.match.result == "0-1"


def test_the_menu_leads_back_to_the_seat_after_a_restart_and_no_token_shows(
    sit, server, tmp_path, monkeypatch
):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    first = sit()
    first.press("side", "side", "side", "join")  # round to Red
    first.type("address", f"{server.url}/room")
    first.press("ok")
    online(first)
    first.move("h2e2")
    agree(["h2e2"], first)
    first.app.close()
    second = sit()
    second.press("join", "ok")
    agree(["h2e2"], second)
    assert "resign" in second.buttons
    (ticket,) = tmp_path.glob("xiangqi/net/*.json")
    assert json.loads(ticket.read_text())["token"] not in json.dumps(second.app.state())


def test_a_host_shows_the_address_that_a_friend_joins(sit):
    host = sit(bind="127.0.0.1", clock="5+3")
    host.press("host")
    host.type("port", 0)
    host.press("ok")
    until(lambda: host.news == "Waiting for Black to join.", host)
    friend = sit()
    friend.press("join")
    friend.type("address", host[Network].address)
    friend.key("return")
    online(friend)
    play(["h2e2", "h9g7"], host, friend)
    assert friend.match.clock.control == "5+3"


def test_leaving_for_a_local_game_hears_no_more_of_the_room(pair):
    red, black = pair
    black.press("menu", "here")
    black.move("b2e2")
    red.move("h2e2")
    agree(["h2e2"], red)
    until(lambda: "Black has lost the connection" in red.news, *pair)
    assert black.match.moves == ["b2e2"]


def test_a_move_made_while_the_server_is_dead_is_played_when_it_returns(sit, tmp_path):
    with closing(ServerProcess("games/xiangqi", tmp_path / "db")) as first:
        red, black = (sit(join=f"{first.url}/room", side=side) for side in ("red", "black"))
        online(red, black)
        play(["h2e2"], red, black)
    until(lambda: red.headline == black.headline == "Reconnecting...", red, black)
    black.move("h9g7")
    with closing(ServerProcess("games/xiangqi", tmp_path / "db", port=first.port)):
        agree(["h2e2", "h9g7"], red, black)


def test_a_host_that_restarts_resumes_the_game_and_the_friend_returns(sit, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_USER_FOLDER", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    host = sit(host=port, bind="127.0.0.1")
    online(host)
    friend = sit(join=host[Network].address)
    online(friend)
    play(["h2e2"], host, friend)
    host.app.close()
    until(lambda: friend.headline == "Reconnecting...", friend)
    friend.move("h9g7")
    agree(["h2e2", "h9g7"], sit(host=port, bind="127.0.0.1"), friend)


@pytest.fixture
def friends(sit, server):
    url = f"{server.url}/room"
    players = [
        sit(join=url, side=s, name=n, menu=True) for s, n in (("red", "Ann"), ("black", "胡"))
    ]
    until(lambda: all(len(player[Network].names) == 2 for player in players), *players)
    return players


def test_players_have_names_and_chat_without_working_the_board(friends):
    red, black = friends
    play(["h2e2"], red, black)
    red.press("chat")
    red.app.input.write("fs {hi}")
    red.key("f", "home", "return")
    until(lambda: black[Chat].lines, red, black)
    assert black[Chat].lines == ["Ann: fs {hi}"]
    assert black[Table].tags == {"Red": "Ann", "Black": "胡"}
    assert (red[Table].near, red[Board].ply) == ("red", None)
    assert not {"hint", "review"} & red.buttons


def test_a_rematch_swaps_the_sides_when_both_want_it(friends):
    red, black = friends
    red.press("resign", "ok")
    press(red, "swap", black)
    until(lambda: "rematch with sides swapped" in black.news, red, black)
    press(black, "accept", red)
    until(lambda: (red[Table].sides, black[Table].sides) == (("black",), ("red",)), red, black)
    play(["h2e2", "h9g7"], black, red)
    assert red[Table].tags == {"Red": "胡", "Black": "Ann"}


def test_a_full_room_offers_to_watch(sit, server, friends):
    late = sit(join=f"{server.url}/room", menu=True)
    press(late, "watch")
    online(late)
    play(["h2e2"], *friends, late)
    assert late[Table].sides == ()


def test_the_host_prints_the_address_once_and_can_copy_it(sit, capsys, monkeypatch):
    copied = []
    monkeypatch.setattr(
        "games.xiangqi.study.clipboard.write_clipboard", lambda _, t: copied.append(t)
    )
    host = sit(host=0, bind="127.0.0.1", menu=True)
    online(host)
    host.press("copy address")
    assert copied == [host[Network].address]
    assert capsys.readouterr().out == f"A friend can join at {copied[0]}\n"
