"""Going online from a game's own menu."""

from dataclasses import KW_ONLY, dataclass
from functools import partial

from engine import EngineError, Events, Outside, World
from engine.tools import Running
from plugins.net import DEFAULT_PORT
from plugins.netplay.peer import Peer


@dataclass(frozen=True)
class Host:
    """Event: host a match from the world as it is after this tick.

    It begins when `players` have come. With None, the host begins it from the waiting screen.
    """

    players: int | None = None
    _: KW_ONLY
    port: int = DEFAULT_PORT
    bind: str = "0.0.0.0"
    relay: str | None = None
    """The URL of an `engine serve`, to use in place of a port of this machine."""


@dataclass(frozen=True)
class Join:
    """Event: join a match, whose world takes the place of this one. With no `url`, ask for it."""

    url: str | None = None
    _: KW_ONLY
    watch: bool = False


def go_online(hosts: Events[Host], joins: Events[Join], outside: Outside, world: World) -> None:
    """Open the waiting screen, if the game is in a window and not online already."""
    for request in (*hosts, *joins):
        outside.act(partial(_open_lobby, request, world))


def _open_lobby(request: Host | Join, world: World) -> None:
    try:
        loop = world.resource(Running).loop
    except EngineError:  # there is no window
        return
    if loop.driver is not None:
        return
    from plugins.netplay.lobby import Lobby

    def connect(url: str) -> Peer:
        if isinstance(request, Join):
            return Peer.join(loop.app, url, watch=request.watch)
        return Peer.host(
            loop.app, request.players, request.port, bind=request.bind, relay=request.relay
        )

    Lobby(loop, connect, request.url if isinstance(request, Join) else "", from_menu=True)
