"""The names and numbers that server and client agree on; docs/protocol.md explains them."""

import re
import secrets
import unicodedata
from enum import IntEnum

VERSION = 1
DEFAULT_PORT = 8765
WATCH = "watch"
ROOM_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
ROOM_NAME_RULE = "a room's name is 1 to 64 letters (A-Z, a-z), digits, '-' or '_'"

CHAT = "room_chat"
"""The type of a chat message. A game's own messages may well be called "chat"."""
MAX_NAME, MAX_CHAT = 24, 200
"""In characters."""
CHAT_BURST, CHAT_RATE = 5, 0.5

RELAY_HOST, RELAY_EVERYONE = 0, 255
"""Member numbers in a relay's room. Guests have those between."""


class CloseReason(IntEnum):
    """The WebSocket close codes with which the server ends a connection."""

    OVER_LIMIT = 1008
    TRY_AGAIN = 1013
    REPLACED = 4001
    FINISHED = 4002
    IDLE = 4003


def plain_text(text: str) -> str:
    """Return one line that is safe to show: no control, direction or other invisible characters."""
    words = ("".join(filter(str.isprintable, word)) for word in text.split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))


def new_room_name() -> str:
    """Return a random name, with no character that is easily read as another."""
    return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(5))


def server_url(host: str, port: int) -> str:
    """Return the URL of a server, to which `/ROOM` is added."""
    return f"ws://[{host}]:{port}" if ":" in host else f"ws://{host}:{port}"
