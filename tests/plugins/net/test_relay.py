import asyncio
import json
import threading
from contextlib import closing

import pytest

from plugins.net import RelayClient
from plugins.net.server.limits import RelayLimits
from plugins.net.server.relay import Relay
from tests.plugins.net.harness import PATIENCE, eventually

CLAIM = "c" * 32


@pytest.fixture
def relay(stack):
    def start(**limits):
        loop, stop, relay = asyncio.new_event_loop(), asyncio.Event(), Relay(RelayLimits(**limits))

        async def run():
            async with relay.listening("127.0.0.1", 0) as port:
                relay.url = f"ws://127.0.0.1:{port}"
                await stop.wait()

        thread = threading.Thread(target=loop.run_until_complete, args=(run(),), daemon=True)
        thread.start()
        for step in (loop.close, thread.join, lambda: loop.call_soon_threadsafe(stop.set)):
            stack.callback(step)
        eventually(lambda: hasattr(relay, "url"))
        return relay

    return start


def enter(stranger, **claim):
    stranger.answer = stranger.ask(type="relay", version=1, **claim)
    return stranger


def next_binary(stranger):
    while isinstance(data := stranger.socket.recv(PATIENCE), str):
        pass
    return data


def wait_for(client, kind):
    events = []
    eventually(lambda: events, lambda: events.extend(e for e in client.receive() if e.kind == kind))
    return events[0]


def test_a_message_carries_its_true_sender_and_stays_in_its_room(relay, dial):
    server = relay()
    host, other = enter(dial(server), claim=CLAIM), enter(dial(server, "other"), claim=CLAIM)
    first, second = enter(dial(server)), enter(dial(server))
    first.socket.send(b"\x00to the host")
    first.socket.send(b"\xffto all")
    assert [next_binary(host), next_binary(host)] == [b"\x01to the host", b"\x01to all"]
    assert next_binary(second) == b"\x01to all"
    enter(dial(server, "other")).socket.send(b"\xffelsewhere")
    assert next_binary(other) == b"\x01elsewhere"


def test_a_room_has_one_host_and_is_gone_with_its_last_member(relay, dial):
    server = relay(guests=1, rooms=1)
    assert enter(dial(server)).answer["code"] == "no_host"
    host, guest = enter(dial(server), claim=CLAIM), enter(dial(server))
    assert enter(dial(server), claim="x" * 32).answer["code"] == "seat_taken"
    assert enter(dial(server)).answer["code"] == "full"
    assert enter(dial(server, "other"), claim=CLAIM).answer["code"] == "full"
    host.socket.close()
    assert guest.hear() == {"type": "member", "member": 0, "present": False}
    guest.socket.close()
    eventually(lambda: not server.rooms)


@pytest.mark.parametrize(
    ("limits", "data", "code"),
    [
        ({"burst": 3, "rate": 0.001}, b"\x01", "rate_limit"),
        ({"burst_bytes": 300, "rate_bytes": 0.001}, bytes(100), "rate_limit"),
        ({}, "text", "malformed"),
    ],
)
def test_a_member_past_a_limit_is_cut_off(relay, dial, limits, data, code):
    host = enter(dial(relay(**limits)), claim=CLAIM)
    for _ in range(4 if limits else 1):
        host.socket.send(data)
    assert (host.hear()["code"], host.close_code()) == (code, 1008)


def test_a_large_message_from_the_host_arrives_whole(stack):
    host = stack.enter_context(closing(RelayClient.host(bind="127.0.0.1")))
    wait_for(host, "connected")
    guest = stack.enter_context(closing(RelayClient(host.url)))
    data = json.dumps(list(range(50_000))).encode()
    host.send(wait_for(host, "arrived").member, data)
    assert wait_for(guest, "message").data == data


def test_a_rooms_server_and_a_relay_each_say_what_they_are(relay, server, dial, stack):
    client = stack.enter_context(closing(RelayClient(f"{server.url}/den")))
    assert "turn-based" in wait_for(client, "failed").reason
    assert "relay" in dial(relay()).ask(type="join", version=1, side="left")["message"]
