"""The thread that does all of the client's waiting."""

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
from plugins.net.client.network import Hosting, Status, Visit
from plugins.net.client.tickets import Ticket, Tickets

log = logging.getLogger(__name__)


class Line:
    """Carries out one plan on a thread, which starts its work once the `previous` line is done."""

    def __init__(
        self, plan: Visit | Hosting, tickets: Tickets, folder: Path | None, previous: "Line | None"
    ) -> None:
        self._tickets = tickets
        self._folder = folder
        self._news: deque[dict[str, Any]] = deque()
        self._outgoing: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._loop = asyncio.new_event_loop()
        self._hung_up = asyncio.Event()
        self._thread = threading.Thread(
            target=self._work, args=(plan, previous), name="plugins.net", daemon=True
        )
        self._thread.start()

    def post(self, message: dict[str, Any]) -> None:
        """Send a message as soon as there is a connection."""
        with suppress(RuntimeError):  # the loop is closed after a hang-up
            self._loop.call_soon_threadsafe(self._outgoing.put_nowait, message)

    def news(self) -> list[dict[str, Any]]:
        """Return what has happened since the last call."""
        return [self._news.popleft() for _ in range(len(self._news))]

    def hang_up(self) -> None:
        """Ask the thread to close its sockets and end."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._hung_up.set)

    def wait(self) -> None:
        """Wait a few seconds at most for the thread to end."""
        self._thread.join(timeout=5)

    def _work(self, plan: Visit | Hosting, previous: "Line | None") -> None:
        if previous is not None:
            previous.wait()  # it may still hold the port and the database
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._until_hung_up(plan))

    async def _until_hung_up(self, plan: Visit | Hosting) -> None:
        work = asyncio.create_task(self._carry_out(plan))
        await self._hung_up.wait()
        work.cancel()
        await asyncio.wait([work])

    async def _carry_out(self, plan: Visit | Hosting) -> None:
        try:
            if isinstance(plan, Hosting):
                await self._host(plan)
            else:
                await self._stay(plan, partial(self._token_for, plan.url))
        except Exception as error:
            if not isinstance(error, EngineError):
                log.exception("the connection failed")
            text = str(error) or type(error).__name__
            notice = f"{text[0].upper()}{text[1:]}."
            self._news.append({"type": "status", "status": Status.FAILED.name, "notice": notice})

    async def _host(self, plan: Hosting) -> None:
        from plugins.net.client.hosting import hosted

        async with hosted(plan, self._tickets, self._folder) as (own_url, friends_url, token):
            self._news.append({"type": "address", "address": friends_url})
            await self._stay(Visit(own_url, (plan.side,), plan.settings), lambda _: token)

    async def _stay(self, visit: Visit, token_for: Callable[[str], str]) -> None:
        from plugins.net.client.session import Session

        await Session(visit, token_for, self._outgoing, self._news.append).run()

    def _token_for(self, url: str, side: str) -> str:
        return (self._tickets.find(url, side) or self._tickets.keep(url, side, Ticket(url))).token
