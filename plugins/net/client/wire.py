"""One connection to a server, and the messages that cross it."""

from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection, connect

from engine import EngineError
from plugins.net.protocol import CHAT

Message = dict[str, Any]

PING_SECONDS = 5  # a silent connection is given up after at most twice this

# The fields that the plugin reads, by type of message. Other types are ignored.
SHAPES = {
    "joined": msgspec.defstruct("Joined", [("side", str), ("chat", bool, False)]),
    "reseated": msgspec.defstruct("Reseated", [("side", str)]),
    CHAT: msgspec.defstruct("Chat", [("side", str), ("name", str), ("text", str)]),
    "state": msgspec.defstruct("State", [("moves", list[str]), ("revision", int)]),
    "seats": msgspec.defstruct("Seats", [("seats", dict[str, str]), ("names", dict[str, str], {})]),
    "ack": msgspec.defstruct("Ack", [("id", int)]),
    "error": msgspec.defstruct("Error", [("code", str), ("message", str), ("id", int, 0)]),
}


def open_socket(url: str) -> connect:
    """Return a connection to enter with `async with`."""
    return connect(
        url,
        proxy=None,
        open_timeout=PING_SECONDS,
        ping_interval=PING_SECONDS,
        ping_timeout=PING_SECONDS,
        close_timeout=1,
    )


async def send(socket: ClientConnection, message: Message) -> None:
    """Send one message."""
    await socket.send(msgspec.json.encode(message), text=True)


async def receive(socket: ClientConnection) -> Message:
    """Return the next message of a type that we know."""
    while True:
        try:
            message = msgspec.json.decode(await socket.recv(), type=Message)
            if shape := SHAPES.get(str(message.get("type"))):
                msgspec.convert(message, shape)
                return message
        except (ValueError, RecursionError) as error:
            raise EngineError(f"the server speaks another protocol: {error}") from None
