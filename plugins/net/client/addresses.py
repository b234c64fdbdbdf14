"""Room URLs as players type them, and this machine's address as a friend must type it."""

from ipaddress import IPv4Address
from urllib.parse import urlsplit

from engine import EngineError
from plugins.net.protocol import ROOM_NAME, ROOM_NAME_RULE

LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
VIRTUAL_ADAPTERS = ("br-", "docker", "lxc", "utun", "vbox", "veth", "virbr", "vmnet")


def room_url(text: str) -> str:
    """Check a room's URL and return it in one spelling. `ws://` may be left out."""
    text = text.strip()
    example = "write it like ws://HOST:PORT/ROOM"
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        sound = parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0
    except ValueError as error:
        raise EngineError(f"{text!r} is not a room's address ({error}); {example}") from None
    if not sound or parts.query or parts.fragment or "@" in parts.netloc or " " in parts.netloc:
        raise EngineError(f"{text!r} is not a room's address; {example}")
    path = parts.path.rstrip("/")
    if not ROOM_NAME.fullmatch(path.rpartition("/")[2]):
        raise EngineError(f"{text!r} names no room; {example}, where {ROOM_NAME_RULE}")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def own_address() -> str:
    """Return this machine's likeliest address on its network, from its list of adapters."""
    import ifaddr

    found = [
        (IPv4Address(entry.ip), adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    ]
    found.sort(key=lambda pair: (pair[0].is_loopback, pair[0].is_link_local, pair[1]))
    return str(found[0][0]) if found else "127.0.0.1"
