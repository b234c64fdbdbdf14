from contextlib import suppress

import ifaddr
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import EngineError
from plugins.net.client.addresses import own_address, room_url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" LocalHost:8765/Den/\n", "ws://localhost:8765/Den"),
        ("WSS://localhost/games/den", "wss://localhost/games/den"),
        ("ws://[::1]:80/den", "ws://[::1]:80/den"),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, url):
    assert room_url(typed) == url


@pytest.mark.parametrize(
    "typed", ["", "localhost:8765", "http://h/den", "ws:///den", "h:99999/den", "h/a b", "[/den"]
)
def test_a_bad_address_is_refused_with_the_pattern(typed):
    with pytest.raises(EngineError, match="ws://HOST:PORT/ROOM"):
        room_url(typed)


@given(st.text("ws:/[]@.?#% ah01棋").map(lambda text: text + "/den"))
def test_any_text_is_refused_or_read_to_a_settled_spelling(text):
    url = None
    with suppress(EngineError):
        url = room_url(text)
    assert url is None or room_url(url) == url


def test_a_friend_is_given_the_address_of_a_real_adapter(monkeypatch):
    listed = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth1": "169.254.3.3",
        "wlan0": "10.0.0.7",
    }
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in listed.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert own_address() == "10.0.0.7"
    del adapters[1:]
    assert own_address() == "127.0.0.1"


@pytest.mark.parametrize(
    "virtual",
    [
        *("Hyper-V Virtual Ethernet Adapter #2", "VirtualBox Host-Only Ethernet Adapter"),
        *("VMware Virtual Ethernet Adapter for VMnet8", "TAP-Windows Adapter V9", "Wintun"),
        *("vEthernet (WSL)", "tailscale0", "wg0", "tun0", "bridge100", "utun3", "ztabc123"),
    ],
)
def test_a_virtual_adapter_is_passed_over_on_every_system(monkeypatch, virtual):
    listed = {virtual: "192.168.56.1", "Intel(R) Wi-Fi 6 AX201 160MHz": "192.168.1.9"}
    adapters = [
        ifaddr.Adapter("{0}", name, [ifaddr.IP(ip, 24, name)]) for name, ip in listed.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert own_address() == "192.168.1.9"
