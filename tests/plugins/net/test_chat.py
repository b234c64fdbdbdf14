"""Names, chat, swapped seats, and the error code behind a Watch button."""

from dataclasses import dataclass

import pytest

from engine import App
from engine.testing import collect
from plugins import net
from plugins.net import Network, Refused, Said, Status
from tests.plugins.net.harness import Words, eventually


@dataclass(frozen=True)
class Swapping(Words):
    def swaps_seats(self, before):
        return self.nudges > before.nudges


@pytest.fixture
def client(stack):
    def start(server, side, name=""):
        app = stack.enter_context(App())
        app.use(net)
        network = app.world.resource(Network)
        network.name = name
        network.join(f"{server.url}/den", side)
        eventually(lambda: network.status is not Status.CONNECTING, app.step)
        return app, network

    return start


def test_players_see_each_others_names_and_chat_as_plain_text(server, client, dial):
    app, network = client(server, "left", "  Ann\x1b[2J\u202e\n將 " + "x" * 30)
    said = collect(app, Said)
    other = dial(server).join("right", name="Bo\x00b")
    other.send(type="room_chat", text="hi\r\n\x07<b>there</b>")
    eventually(lambda: said, app.step)
    assert network.names == {"left": "Ann[2J 將 " + "x" * 15, "right": "Bob"}
    network.say("%s {0}")
    eventually(lambda: len(said) == 2 and not network.waiting, app.step)
    assert said[0] == Said("right", "Bob", "hi <b>there</b>")
    assert (said[1].side, said[1].text) == ("left", "%s {0}")


def test_chat_is_limited_in_length_and_rate_even_over_a_new_connection(server, dial):
    left = dial(server).join("left")
    assert left.ask(type="room_chat", text="x" * 201)["code"] == "too_long"
    assert left.ask(type="room_chat", text="\x00 ")["code"] == "malformed"
    assert dial(server).join("watch").ask(type="room_chat", text="hi")["code"] == "spectator"
    answers = [left.ask(type="room_chat", text="x" * 200).get("code") for _ in range(12)]
    assert (answers[:5], "too_fast" in answers) == ([None] * 5, True)
    again = dial(server).join("left", token=left.token)
    assert "too_fast" in [again.ask(type="room_chat", text="hi").get("code") for _ in range(4)]


def test_a_client_of_release_0_1_gets_the_messages_that_it_always_did(server, dial):
    stranger = dial(server)
    joined = stranger.ask(type="join", version=1, side="left", name=7)
    assert joined.keys() == {"type", "side", "token"}
    assert stranger.hear("seats").keys() == {"type", "seats"}
    assert stranger.ask(type="chat", text="a game's own")["code"] == "unknown_type"


def test_chat_with_a_server_that_has_none_is_refused(server, client, monkeypatch):
    from plugins.net.server import messages, registry

    def without_name(message):
        return messages.read_join({k: v for k, v in message.items() if k != "name"})

    monkeypatch.setattr(registry, "read_join", without_name)
    app, network = client(server, "left")
    refusals = collect(app, Refused)
    network.say("hello")
    eventually(lambda: refusals, app.step)
    assert (network.can_chat, refusals[0].code, network.waiting) == (False, "no_chat", False)


def test_swapped_players_keep_their_names_and_tokens_even_if_away(serve, client, dial):
    server = serve(Swapping)
    app, network = client(server, "left", "Ann")
    away = dial(server).join("right", name="Bob")
    away.socket.close()
    network.send({"type": "nudge"})
    eventually(lambda: not network.waiting, app.step)
    assert (network.side, network.names) == ("right", {"right": "Ann", "left": "Bob"})
    back = dial(server)
    joined = back.ask(type="join", version=1, side="right", token=away.token, follow_seat=True)
    assert joined["side"] == "left"
    back.hear("state")
    assert back.move("one", 0)["moves"] == ["one"]
    eventually(lambda: network.state["moves"], app.step)
    network.join(network.address, "right")
    eventually(lambda: network.status is not Status.CONNECTING, app.step)
    assert (network.status, network.side) == (Status.ONLINE, "right")


@pytest.mark.parametrize("sides", ["left", ["left", "right"]])
def test_a_full_room_gives_its_code_and_can_be_watched(server, client, dial, sides):
    dial(server).join("left"), dial(server).join("right")
    app, network = client(server, sides)
    assert (network.status, network.error) == (Status.FAILED, "seat_taken")
    network.join(network.address, "watch")
    eventually(lambda: network.status is Status.ONLINE, app.step)
    assert network.error == ""
