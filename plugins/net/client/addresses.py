"""Room URLs as players type them, and this machine's address as a friend must type it."""

import re
from ipaddress import IPv4Address
from urllib.parse import urlsplit

from engine import EngineError
from plugins.net.protocol import ROOM_NAME, ROOM_NAME_RULE

LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
VIRTUAL_ADAPTER = re.compile(
    # Linux and macOS name an interface; Windows describes it.
    r"^(br-|bridge\d|cni|flannel|lx[cd]|podman|ppp|tap|u?tun|vbox|veth|virbr|vmenet|vmnet|wg|zt)"
    r"|anyconnect|bluetooth|docker|hamachi|hyper-v|loopback|nordlynx|parallels|tailscale|tunnel"
    r"|virtual|vmware|vpn|wintun|wireguard|wsl|zerotier",
    re.IGNORECASE,
)


def room_url(text: str) -> str:
    """Check a room's URL and return it in one spelling. `ws://` may be left out."""
    text = text.strip()
    example = "write it like ws://HOST:PORT/ROOM"
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        valid = parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0
    except ValueError as error:
        raise EngineError(f"{text!r} is not a room's address ({error}); {example}") from None
    if not valid or parts.query or parts.fragment or "@" in parts.netloc or " " in parts.netloc:
        raise EngineError(f"{text!r} is not a room's address; {example}")
    path = parts.path.rstrip("/")
    if not ROOM_NAME.fullmatch(path.rpartition("/")[2]):
        raise EngineError(f"{text!r} names no room; {example}, where {ROOM_NAME_RULE}")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def reachable_addresses(bind: str) -> tuple[str, str]:
    """Return the addresses of a server bound to `bind`: from this machine, and from a friend's."""
    near = LOOPBACK_OF_WILDCARD.get(bind, bind)
    return near, own_address() if bind == "0.0.0.0" else near


def own_address() -> str:
    """Return this machine's likeliest address on its network, from its list of adapters."""
    import ifaddr

    found = [
        (IPv4Address(entry.ip), bool(VIRTUAL_ADAPTER.search(adapter.nice_name)))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if entry.is_IPv4
    ]
    found.sort(key=lambda pair: (pair[0].is_loopback, pair[0].is_link_local, pair[1]))
    return str(found[0][0]) if found else "127.0.0.1"
