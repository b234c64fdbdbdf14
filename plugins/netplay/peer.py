"""`Peer`: one machine's handle on an online match."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Self

from engine import App, EngineError, Input
from engine.tools import MAX_PLAYERS
from plugins.net import RelayClient
from plugins.netplay.guest import GuestSession
from plugins.netplay.host import HostSession
from plugins.netplay.session import Session, check_settings

DEFAULT_DELAY, DEFAULT_TIMEOUT = 1, 10


class Peer:
    """Plays an app online. Make one with `host` or `join`, and call `advance` once a tick."""

    def __init__(self, session: Session) -> None:
        self.session = session
        """Internal: for the window and the command."""
        self._closed = False
        session.app.world.on_close(self.close)

    @classmethod
    def host(
        cls,
        app: App,
        players: int | None = 2,
        port: int = 0,
        *,
        bind: str = "0.0.0.0",
        relay: str | None = None,
        delay: int = DEFAULT_DELAY,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Host a match on a port of this machine, or at the `relay` with that URL.

        It begins when `players` have come, the host included; with None, when `start` is called.
        """
        check_settings(delay, timeout)
        if players is not None and players not in range(2, MAX_PLAYERS + 1):
            raise EngineError(f"a match cannot have {players!r} players; give 2 to {MAX_PLAYERS}")
        with ExitStack() as stack:
            link = RelayClient.host(port=port, bind=bind, relay=relay)
            stack.callback(link.close)
            peer = cls(HostSession(app, link, players, delay, timeout))
            stack.pop_all()
        return peer

    @classmethod
    def join(
        cls,
        app: App,
        url: str,
        *,
        watch: bool = False,
        delay: int = DEFAULT_DELAY,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Join a match, as a spectator if `watch` is set or the seats are taken.

        If the host cannot be reached or runs another game, `advance` raises an `EngineError`.
        """
        check_settings(delay, timeout)
        return cls(GuestSession(app, RelayClient(url), delay, timeout, watch=watch))

    @property
    def url(self) -> str:
        """The address to join."""
        return self.session.link.url

    @property
    def player(self) -> int | None:
        """This machine's number in `Players`. None for a spectator, and until the host has said."""
        return self.session.player

    @property
    def input(self) -> Input:
        """This machine's devices. Press keys here, not on the app's `Input`."""
        return self.session.queue.devices

    @property
    def confirmed(self) -> int:
        """How many ticks have been run with everyone's real input."""
        return self.session.timeline.confirmed

    @property
    def delay(self) -> int:
        """Ticks from a local press to its effect. More of it shortens the others' rollbacks."""
        return self.session.delay

    @delay.setter
    def delay(self, ticks: int) -> None:
        check_settings(ticks, self.session.timeout)
        self.session.delay = ticks

    @property
    def notice(self) -> str:
        """A sentence for the screen if something is holding the match up, else empty."""
        return self.session.notice

    @property
    def repairs(self) -> list[str]:
        """The latest times that a guest's state differed from the host's, with the first field."""
        return list(self.session.repairs)

    def start(self) -> None:
        """On the host, begin with the players who are here."""
        if not isinstance(self.session, HostSession):
            raise EngineError("only the host can start the match")
        self.session.start()

    def advance(self) -> None:
        """Do one frame's work, without waiting: receive, roll back, run a new tick, and send.

        It runs no new tick while this peer is too far ahead, or a player is yet to come.
        """
        if self._closed:
            raise EngineError("this peer is closed; host or join again")
        self.session.advance()
        self.session.after_advance()

    def close(self) -> None:
        """Leave the match. Closing the app does it too."""
        if not self._closed:
            self._closed = True
            self.session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
