"""The server that runs inside a hosting player's program."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from plugins.net.client.addresses import LOOPBACK_OF_WILDCARD, own_address
from plugins.net.client.network import Hosting
from plugins.net.client.tickets import Ticket, Tickets
from plugins.net.protocol import server_url
from plugins.net.server.limits import Limits
from plugins.net.server.listener import Listener
from plugins.net.server.room import Room
from plugins.net.server.store import Store

ROOM_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is easily read as another


@asynccontextmanager
async def hosted(
    plan: Hosting, tickets: Tickets, folder: Path | None
) -> AsyncIterator[tuple[str, str, str]]:
    """Serve while the context lasts. Gives the host's URL, a friend's URL and the host's token."""
    path = None if folder is None else folder / f"hosted-{plan.port}.sqlite"
    with closing(Store(path, plan.rules)) as store:
        ticket = _choose_room(plan, tickets, store)
        async with Listener(store, Limits()).listening(plan.bind, plan.port) as port:
            near = LOOPBACK_OF_WILDCARD.get(plan.bind, plan.bind)
            far = own_address() if plan.bind == "0.0.0.0" else near
            own_url, friends_url = (f"{server_url(at, port)}/{ticket.room}" for at in (near, far))
            yield own_url, friends_url, ticket.token


def _choose_room(plan: Hosting, tickets: Tickets, store: Store) -> Ticket:
    """Return to the room last hosted if its game goes on; otherwise make one."""
    place, fresh = f"hosted on {plan.port}", plan.rules.start(plan.settings)
    ticket = tickets.find(place, plan.side)
    if ticket is not None and (room := store.load(ticket.room)) is not None:
        referee = room.referee
        if not referee.finished and (referee.moves or referee.save() == fresh.save()):
            return ticket
    name = "".join(secrets.choice(ROOM_LETTERS) for _ in range(5))
    store.save([Room(name, fresh)])  # before a friend can make it with other settings
    return tickets.keep(place, plan.side, Ticket(name))
