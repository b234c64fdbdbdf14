"""What the thread of a relay connection reports to its `RelayClient`."""

from typing import Literal, NamedTuple

from plugins.net.protocol import RELAY_HOST

MAX_HOST_BYTES = 8 * 2**20
"""Of a message from the host. A guest's must fit in one of the relay's."""


class RelayEvent(NamedTuple):
    """What has happened on the connection."""

    kind: Literal["connected", "retrying", "failed", "arrived", "gone", "message"]
    member: int = RELAY_HOST
    """Who arrived, went or sent the message."""
    data: bytes = b""
    reason: str = ""
    """For "retrying" and "failed"."""
