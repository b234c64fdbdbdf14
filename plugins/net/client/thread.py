"""The client's background thread, so that no system waits for the network."""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from engine import EngineError
from plugins.net.client.network import HostRequest, JoinRequest, Status
from plugins.net.client.tickets import Ticket, Tickets
from plugins.net.referee import Refusal

log = logging.getLogger(__name__)


class ClientThread:
    """Runs one request. It starts its work once the `previous` thread has ended."""

    def __init__(
        self,
        request: JoinRequest | HostRequest,
        tickets: Tickets,
        folder: Path | None,
        previous: "ClientThread | None",
    ) -> None:
        self._tickets = tickets
        self._folder = folder
        self._updates: deque[dict[str, Any]] = deque()
        self._outgoing: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._loop = asyncio.new_event_loop()
        self._stopped = asyncio.Event()
        self._thread = threading.Thread(
            target=self._work, args=(request, previous), name="plugins.net", daemon=True
        )
        self._thread.start()

    def post(self, message: dict[str, Any]) -> None:
        """Send a message as soon as there is a connection."""
        with suppress(RuntimeError):  # the loop is closed after `stop`
            self._loop.call_soon_threadsafe(self._outgoing.put_nowait, message)

    def updates(self) -> list[dict[str, Any]]:
        """Return what has happened since the last call."""
        return [self._updates.popleft() for _ in range(len(self._updates))]

    def stop(self) -> None:
        """Ask the thread to close its sockets and end."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stopped.set)

    def wait(self) -> None:
        """Wait a few seconds at most for the thread to end."""
        self._thread.join(timeout=5)

    def _work(self, request: JoinRequest | HostRequest, previous: "ClientThread | None") -> None:
        if previous is not None:
            previous.wait()  # it may still hold the port and the database
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._until_stopped(request))

    async def _until_stopped(self, request: JoinRequest | HostRequest) -> None:
        work = asyncio.create_task(self._connect(request))
        await self._stopped.wait()
        work.cancel()
        await asyncio.wait([work])

    async def _connect(self, request: JoinRequest | HostRequest) -> None:
        try:
            if isinstance(request, HostRequest):
                await self._host(request)
            else:
                await self._run_session(request, partial(self._token_for, request.url))
        except Exception as error:
            if not isinstance(error, EngineError):
                log.exception("the connection failed")
            text = str(error) or type(error).__name__
            notice = f"{text[0].upper()}{text[1:]}."
            failure = {"type": "status", "status": Status.FAILED.name, "notice": notice}
            self._updates.append(
                failure | {"code": error.code if isinstance(error, Refusal) else ""}
            )

    async def _host(self, request: HostRequest) -> None:
        from plugins.net.client.hosting import hosted

        async with hosted(request, self._tickets, self._folder) as (own_url, friends_url, token):
            self._updates.append({"type": "address", "address": friends_url})
            join = JoinRequest(own_url, (request.side,), request.settings, request.name)
            await self._run_session(join, lambda _: token)

    async def _run_session(self, request: JoinRequest, token_for: Callable[[str], str]) -> None:
        from plugins.net.client.session import Session

        def keep_token(side: str, token: str) -> None:
            self._tickets.keep(request.url, side, Ticket(request.url, token))

        await Session(request, token_for, keep_token, self._outgoing, self._updates.append).run()

    def _token_for(self, url: str, side: str) -> str:
        return (self._tickets.find(url, side) or self._tickets.keep(url, side, Ticket(url))).token
