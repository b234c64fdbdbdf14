"""Reading what clients send."""

from typing import Annotated, Any, TypeVar

import msgspec

from plugins.net.protocol import VERSION
from plugins.net.referee import Refusal

Shape = TypeVar("Shape")
Count = Annotated[int, msgspec.Meta(ge=0)]


class Envelope(msgspec.Struct):
    """The fields that any message may have."""

    type: str
    id: Count | None = None
    revision: int | None = None


class Join(msgspec.Struct):
    """A request for a seat, or to watch."""

    side: str
    token: str | None = None
    claim: Annotated[str, msgspec.Meta(min_length=32)] | None = None
    settings: dict[str, Any] = {}
    # Earlier servers ignored these two fields, so a value of another type is no error.
    name: Any = None
    follow_seat: Any = None


class Chat(msgspec.Struct):
    """A line of text for everyone in the room."""

    text: str


class Move(msgspec.Struct):
    """A move, with the number of moves played before it."""

    move: str
    ply: Count


def read_object(data: str | bytes) -> dict[str, Any]:
    """Decode one JSON object."""
    try:
        return msgspec.json.decode(data, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal("malformed", f"send one JSON object in each message: {error}") from None


def read_as(shape: type[Shape], message: dict[str, Any]) -> Shape:
    """Check a message's fields against `shape`. Unknown fields are ignored."""
    try:
        return msgspec.convert(message, shape)
    except msgspec.ValidationError as error:
        raise Refusal("malformed", str(error)) from None


def read_join(message: dict[str, Any]) -> Join:
    """Check a join: its version first, since another version may have other fields."""
    version = message.get("version")
    if type(version) is not int or version != VERSION:
        raise Refusal("version", f'this server speaks one version: join with "version": {VERSION}')
    return read_as(Join, message)
