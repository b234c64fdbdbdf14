import json
import socket
import stat
import sys
import threading
from contextlib import closing

import pytest
from websockets.sync.server import serve as serve_plainly

from engine import App, EngineError, Events, Outside, Stage
from plugins import net
from plugins.net import Network, Refused, StateArrived, Status
from plugins.net.client.tickets import Ticket, Tickets
from tests.plugins.net.harness import Relay, Words, eventually, serving


class Player:
    """An app that uses the plugin and notes its events."""

    def __init__(self, folder=None):
        self.app, self.states, self.refusals = App(), [], []

        def note(states: Events[StateArrived], refusals: Events[Refused]):
            self.states += [arrived.state for arrived in states]
            self.refusals += [refused.code for refused in refusals]

        self.app.use(net)
        self.app.add(Stage.UPDATE, note)
        self.outside = self.app.world.resource(Outside)
        self.outside.user_folder = folder
        self.network = self.app.world.resource(Network)
        self.close = self.app.close

    def until(self, condition):
        eventually(condition, self.app.step)
        return self

    def reaches(self, status):
        return self.until(lambda: self.network.status is status)

    def sees(self, *moves):
        return self.until(lambda: self.network.state.get("moves") == list(moves))

    def join(self, server, side):
        self.network.join(f"{server.url}/den", side)
        return self.reaches(Status.ONLINE)

    def host(self, side="left", **options):
        self.network.host(Words, side, **{"port": 0, "bind": "127.0.0.1", **options})
        return self.reaches(Status.ONLINE)

    def move(self, move):
        self.network.move(move)
        return self.until(lambda: not self.network.waiting)


@pytest.fixture
def player(stack):
    return lambda folder=None: stack.enter_context(closing(Player(folder)))


@pytest.fixture
def relay(stack, server):
    return stack.enter_context(closing(Relay(server.port)))


def test_states_and_refusals_arrive_as_events(server, player):
    left, right = player().join(server, "left"), player().join(server, "right")
    left.move("one").move("two")
    assert left.refusals == ["out_of_turn"]
    assert [state["moves"] for state in right.sees("one").states] == [[], ["one"]]
    assert right.network.seats == {"left": "present", "right": "present"}


@pytest.mark.parametrize("towards", ["server", "client"])
def test_a_move_or_its_answer_lost_with_the_socket_is_played_once(server, relay, player, towards):
    left, right = player().join(relay, "left"), player().join(server, "right")
    left.until(lambda: left.network.seats.get("right") == "present")
    relay.lose = lambda way, data: way == towards
    left.network.move("one")
    left.until(lambda: relay.lost)
    relay.cut()
    assert "Reconnecting" in left.reaches(Status.RECONNECTING).network.notice
    relay.lose = lambda way, data: False
    relay.cut()
    left.until(lambda: not left.network.waiting)
    assert left.network.state == right.sees("one").network.state
    assert (left.network.state["revision"], left.refusals, left.network.notice) == (1, [], "")


def test_a_resent_move_does_not_land_after_a_take_back(server, relay, player):
    left, right = player().join(relay, "left"), player().join(server, "right")
    relay.lose = lambda way, data: way == "client"
    left.network.move("one")
    left.app.step()
    right.sees("one").network.send({"type": "undo"})
    right.sees()
    relay.lose = lambda way, data: False
    relay.cut()
    left.until(lambda: not left.network.waiting)
    assert (left.network.state["moves"], left.network.state["revision"]) == ([], 2)


def test_the_seat_is_ours_even_if_the_answer_to_the_first_join_is_lost(relay, player):
    relay.lose = lambda way, data: b"joined" in data or bool(relay.lost)
    left = player()
    left.network.join(f"{relay.url}/den", "left")
    left.until(lambda: relay.lost)
    relay.lose = lambda way, data: False
    relay.cut()
    assert left.reaches(Status.ONLINE).move("one").network.state["moves"] == ["one"]


def test_a_move_made_while_the_server_is_down_is_played_when_it_returns(tmp_path, player, serve):
    with serving(db=tmp_path / "db") as first:
        left = player().join(first, "left")
    left.reaches(Status.RECONNECTING).network.move("one")
    left.app.step(50)
    assert left.network.waiting
    serve(db=tmp_path / "db", port=first.port)
    assert left.sees("one").network.status is Status.ONLINE


def test_ticks_go_on_while_a_server_says_nothing(player):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        left = player()
        left.network.join(f"127.0.0.1:{silent.getsockname()[1]}/den", "left")
        left.app.step(200)
        assert (left.network.status, left.network.notice) == (Status.CONNECTING, "Connecting...")


def test_two_clients_with_one_folder_get_their_own_seats_back(server, player, tmp_path):
    for side, move in ("left", "one"), ("right", "two"):
        player(tmp_path).join(server, side).move(move).close()
    left, right = player(tmp_path).join(server, "left"), player(tmp_path).join(server, "right")
    left.move("three")
    right.sees("one", "two", "three").move("four")
    assert left.sees("one", "two", "three", "four").refusals == right.refusals == []


def test_the_token_is_in_a_private_file_and_in_nothing_recorded(server, player, tmp_path):
    left, fetched = player(tmp_path), []
    fetch = left.outside.fetch
    left.outside.fetch = lambda *args: fetched.append(fetch(*args)) or fetched[-1]
    left.join(server, "left").move("one")
    (file,) = tmp_path.rglob("*.json")
    seen = json.dumps([left.app.state(), fetched])
    assert '"one"' in seen
    assert json.loads(file.read_text())["token"] not in seen
    if sys.platform != "win32":  # where the user's folder gives the permissions
        assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_nothing_is_opened_or_written_when_the_outside_is_shut(player, tmp_path):
    left, threads = player(tmp_path), threading.active_count()
    left.outside.act = left.outside.fetch = lambda *args: None
    left.network.host(Words, "left", port=0, bind="127.0.0.1")
    left.network.move("one")
    left.app.step(20)
    assert threading.active_count() <= threads
    assert not list(tmp_path.iterdir())


def test_a_taken_seat_fails_with_its_reason_and_another_can_be_chosen(server, player):
    player().join(server, "left")
    late = player()
    late.network.join(f"{server.url}/den", "left")
    assert "left seat is taken" in late.reaches(Status.FAILED).network.notice
    assert late.move("one").refusals == ["offline"]
    assert late.join(server, "right").network.side == "right"


def test_of_several_sides_each_window_takes_a_free_one_until_there_is_none(
    server, player, tmp_path
):
    windows = [player(tmp_path).join(server, ["right", "left"]) for _ in range(2)]
    assert [window.network.side for window in windows] == ["right", "left"]
    late = player()
    late.network.join(f"{server.url}/den", ["right", "left"])
    assert "all taken" in late.reaches(Status.FAILED).network.notice
    assert late.network.side is None


@pytest.mark.parametrize(("folder", "side"), [("ours", "left"), ("another's", "right")])
def test_of_several_sides_a_player_returns_to_their_own(server, player, tmp_path, folder, side):
    player(tmp_path / "ours").join(server, "left").close()
    eventually(lambda: not server.listener.registry.open_rooms)
    assert player(tmp_path / folder).join(server, ["right", "left"]).network.side == side


def test_of_several_sides_only_one_is_taken_though_the_answer_is_lost(server, relay, player):
    relay.lose = lambda way, data: b'"joined","side":"left"' in data or bool(relay.lost)
    left = player()
    left.network.join(f"{relay.url}/den", ["left", "right"])
    left.until(lambda: relay.lost)
    relay.lose = lambda way, data: False
    relay.cut()
    left.until(lambda: left.network.seats)
    assert left.network.seats == {"left": "present", "right": "free"}


def test_a_second_window_takes_the_seat_over_and_the_first_gives_way(server, player, tmp_path):
    first = player(tmp_path).join(server, "left")
    second = player(tmp_path).join(server, "left")
    assert "another window" in first.reaches(Status.FAILED).network.notice
    assert second.move("one").network.status is Status.ONLINE


def test_leaving_keeps_the_seat_and_silences_the_room(server, player):
    left, right = player().join(server, "left").move("one"), player().join(server, "right")
    left.network.leave()
    right.move("two")
    eventually(lambda: right.network.seats["left"] == "away", lambda: _step(left, right))
    assert (left.network.status, left.network.state) == (Status.OFFLINE, {})
    assert left.join(server, "left").network.state["moves"] == ["one", "two"]


def _step(*players):
    for each in players:
        each.app.step()


def test_a_message_too_long_for_the_server_is_refused_once(server, player):
    left = player().join(server, "left").move("a" * 5000).move("one")
    assert (left.refusals, left.network.state["moves"]) == (["too_big"], ["one"])


def test_a_client_waits_for_a_full_server_to_have_space(serve, dial, player):
    server = serve(rooms=1)
    other, left = dial(server, "other").join("left"), player()
    left.network.join(f"{server.url}/den", "left")
    left.until(lambda: "rooms open" in left.network.notice)
    other.socket.close()
    assert left.reaches(Status.ONLINE).network.notice == ""


def test_a_client_stays_away_from_a_finished_room_once_it_closes(serve, player):
    left = player().join(serve(finished_seconds=0.01), "left").move("stop")
    assert left.reaches(Status.OFFLINE).network.state["result"] == "over"


@pytest.mark.parametrize("answer", ["hello", "[]", '{"type": "state"}', '{"type": "error"}'])
def test_a_server_of_something_else_is_a_failure_and_no_crash(player, answer):
    def attend(connection):
        for _ in connection:
            connection.send(answer)

    with serve_plainly(attend, "127.0.0.1", 0) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        left = player()
        left.network.join(f"127.0.0.1:{other.socket.getsockname()[1]}/den", "left")
        assert "another protocol" in left.reaches(Status.FAILED).network.notice


def test_a_friend_joins_a_host_at_the_address_shown(player):
    host, friend = player().host(settings={"padding": 3}).move("one"), player()
    friend.network.join(host.network.address, "right")
    assert friend.sees("one").network.state["padding"] == "..."


def test_a_host_that_restarts_resumes_its_game_and_the_friend_returns(player, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    host, friend = player(tmp_path).host(port=port).move("one"), player()
    friend.network.join(host.network.address, "right")
    friend.sees("one")
    host.close()
    friend.reaches(Status.RECONNECTING)
    again = player(tmp_path).host(port=port)
    friend.move("two")
    assert again.sees("one", "two").network.address == host.network.address


def test_hosting_again_makes_a_new_room_after_a_result_or_for_new_settings(player, tmp_path):
    host = player(tmp_path).host().move("stop")
    assert host.host().network.state["moves"] == []
    assert host.host(settings={"padding": 2}).network.state["padding"] == ".."


def test_hosting_on_a_busy_port_says_so(server, player):
    host = player()
    host.network.host(Words, "left", port=server.port, bind="127.0.0.1")
    assert "choose another port" in host.reaches(Status.FAILED).network.notice


def test_a_system_is_tested_alone_by_reading_the_outbox(world):
    def answer(network: Network):
        network.move("three")

    world.insert(Network(state={"moves": ["one", "two"], "revision": 5}))
    world.run(answer)
    (sent,) = world.resource(Network).outbox
    assert sent == {"type": "move", "move": "three", "ply": 2, "revision": 5, "id": 1}


@pytest.mark.parametrize("message", [{}, {"type": "a", "b": {1}}, {"type": "\ud800"}])
def test_what_cannot_be_sent_is_refused_at_the_call(message):
    with pytest.raises(EngineError):
        Network().send(message)


def test_version_1_of_a_ticket_still_reads_and_a_newer_one_is_left_alone(tmp_path):
    Tickets(tmp_path).keep("place", "left", Ticket("any"))
    (file,) = tmp_path.iterdir()
    file.write_text('{"version": 1, "room": "den", "token": "secret"}')
    assert Tickets(tmp_path).find("place", "left") == Ticket("den", "secret")
    for text in '{"version": 2}', '{"version": 1}', "", "[]":
        file.write_text(text)
        with pytest.raises(EngineError, match=file.name):
            Tickets(tmp_path).find("place", "left")
