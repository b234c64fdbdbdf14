"""The names and numbers that server and client agree on; docs/protocol.md explains them."""

import re
from enum import IntEnum

VERSION = 1
DEFAULT_PORT = 8765
WATCH = "watch"
ROOM_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
ROOM_NAME_RULE = "a room's name is 1 to 64 letters (A-Z, a-z), digits, '-' or '_'"


class Goodbye(IntEnum):
    """The WebSocket close codes with which the server ends a connection."""

    OVER_LIMIT = 1008
    TRY_AGAIN = 1013
    REPLACED = 4001
    FINISHED = 4002
    IDLE = 4003


def server_url(host: str, port: int) -> str:
    """Return the URL of a server, to which `/ROOM` is added."""
    return f"ws://[{host}]:{port}" if ":" in host else f"ws://{host}:{port}"
