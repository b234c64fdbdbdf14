"""What a game's systems see of the network: one resource and its events."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from engine import AutoResource, EngineError, Transient
from plugins.net.client.addresses import room_url
from plugins.net.protocol import CHAT, DEFAULT_PORT, MAX_NAME, WATCH, plain_text
from plugins.net.referee import Referee


class Status(Enum):
    """The state of the connection. The client keeps trying unless it is `FAILED` or `OFFLINE`."""

    OFFLINE = auto()
    CONNECTING = auto()
    ONLINE = auto()
    RECONNECTING = auto()
    FAILED = auto()


@dataclass(frozen=True)
class StateArrived:
    """The server sent the room's state: on each join, and after each change."""

    state: dict[str, Any]


@dataclass(frozen=True)
class Refused:
    """Something that this client sent was not allowed."""

    code: str
    message: str


@dataclass(frozen=True)
class Said:
    """A player in the room has sent a line of chat. One's own lines come back too."""

    side: str
    name: str
    text: str


@dataclass(frozen=True)
class JoinRequest(Transient):
    """A request to join the room at `url`, as one of `sides`."""

    url: str
    sides: tuple[str, ...]
    settings: dict[str, Any]
    name: str


@dataclass(frozen=True)
class HostRequest(Transient):
    """A request to run a server and join a room of it."""

    rules: type[Referee]
    side: str
    settings: dict[str, Any]
    bind: str
    port: int
    name: str


@dataclass(kw_only=True)
class Network(AutoResource):
    """This client's place in a room. Its methods only record a request, so none of them waits."""

    status: Status = Status.OFFLINE
    notice: str = ""
    """A sentence for the screen, when the status is not `ONLINE`."""
    side: str | None = None
    """After a join as one of several, None until the seat is ours."""
    address: str = ""
    """When hosting, the URL to give a friend."""
    seats: dict[str, str] = field(default_factory=dict)
    """For each side: "present", "away" or "free"."""
    state: dict[str, Any] = field(default_factory=dict)
    outbox: list[dict[str, Any]] = field(default_factory=list)
    """Sent, and not yet answered."""
    name: str = ""
    """This player's name for the others. Set it before `join` or `host`."""
    names: dict[str, str] = field(default_factory=dict)
    """For each side whose player has given one."""
    can_chat: bool = False
    """Whether the server has chat. Those of release 0.1 do not."""
    error: str = ""
    """The server's error code, if that is why the status is `FAILED`."""
    _request: JoinRequest | HostRequest | None = None
    _last_id: int = 0

    @property
    def waiting(self) -> bool:
        """Whether anything sent is still unanswered."""
        return bool(self.outbox)

    @property
    def request(self) -> JoinRequest | HostRequest | None:
        """Internal: the room that the game has asked to be in."""
        return self._request

    def join(
        self, url: str, side: str | Sequence[str], *, settings: Mapping[str, Any] | None = None
    ) -> None:
        """Join the room at `ws://HOST:PORT/ROOM`, as a side or as "watch".

        Of several sides it takes the one that this player has left there, or else the first that
        is free. `settings` reach `Referee.start` if this join makes the room.
        """
        sides = (side,) if isinstance(side, str) else tuple(side)
        if not sides:
            raise EngineError('there is no side to join as; give one or more, or "watch"')
        request = JoinRequest(room_url(url), sides, _as_json(settings or {}), self._plain_name())
        self._begin(request, sides[0] if len(sides) == 1 else None, "Connecting...")
        self.address = request.url

    def host(
        self,
        referee: type[Referee],
        side: str,
        *,
        port: int = DEFAULT_PORT,
        settings: Mapping[str, Any] | None = None,
        bind: str = "0.0.0.0",
    ) -> None:
        """Run a server inside this program and join it, resuming an unfinished game if any."""
        if side not in (*referee.sides, WATCH):
            raise EngineError(f"there is no side {side!r}; choose from {(*referee.sides, WATCH)}")
        if not 0 <= port <= 65535:
            raise EngineError(f"there is no port {port}; choose one from 0 (any) to 65535")
        request = HostRequest(
            referee, side, _as_json(settings or {}), bind, port, self._plain_name()
        )
        referee.start(request.settings)  # refuses bad settings now, not in some later tick
        self._begin(request, side, "Starting a server...")

    def leave(self) -> None:
        """Disconnect, and stop hosting. The seat stays ours, to be joined again."""
        self._request = None
        self.status, self.notice, self.side, self.address = Status.OFFLINE, "", None, ""
        self.seats, self.state, self.outbox = {}, {}, []
        self.names, self.can_chat, self.error = {}, False, ""

    def move(self, move: str) -> None:
        """Play a move in the position of the latest state."""
        self.send({"type": "move", "move": move, "ply": len(self.state.get("moves", ()))})

    def say(self, text: str) -> None:
        """Send a line of chat to the room."""
        self.send({"type": CHAT, "text": plain_text(text)})

    def send(self, message: Mapping[str, Any]) -> None:
        """Send a message for `Referee.act`, again after each reconnection until it is answered."""
        if not isinstance(message.get("type"), str):
            raise EngineError(f'{message} has no type; write it like {{"type": "resign"}}')
        self._last_id += 1
        revision = self.state.get("revision", 0)
        self.outbox.append({**_as_json(message), "id": self._last_id, "revision": revision})

    def _plain_name(self) -> str:
        return plain_text(self.name)[:MAX_NAME]

    def _begin(self, request: JoinRequest | HostRequest, side: str | None, notice: str) -> None:
        self.leave()
        self._request = request
        self.status, self.notice, self.side = Status.CONNECTING, notice, side


def _as_json(data: Mapping[str, Any]) -> dict[str, Any]:
    """Return a copy for the client's thread, refusing now what could not be sent then."""
    try:
        return dict(json.loads(json.dumps({**data}, allow_nan=False, ensure_ascii=False).encode()))
    except (TypeError, ValueError) as error:
        raise EngineError(f"cannot send {data!r} ({error}); give JSON data") from None
