"""The server that runs inside a hosting player's program."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from plugins.net.client.addresses import reachable_addresses
from plugins.net.client.network import HostRequest
from plugins.net.client.tickets import Ticket, Tickets
from plugins.net.protocol import new_room_name, server_url
from plugins.net.server.limits import Limits
from plugins.net.server.listener import Listener
from plugins.net.server.room import Room
from plugins.net.server.store import Store


@asynccontextmanager
async def hosted(
    request: HostRequest, tickets: Tickets, folder: Path | None
) -> AsyncIterator[tuple[str, str, str]]:
    """Serve while the context lasts. Gives the host's URL, a friend's URL and the host's token."""
    path = None if folder is None else folder / f"hosted-{request.port}.sqlite"
    with closing(Store(path, request.rules)) as store:
        ticket = _choose_room(request, tickets, store)
        async with Listener(store, Limits()).listening(request.bind, request.port) as port:
            near, far = reachable_addresses(request.bind)
            own_url, friends_url = (f"{server_url(at, port)}/{ticket.room}" for at in (near, far))
            yield own_url, friends_url, ticket.token


def _choose_room(request: HostRequest, tickets: Tickets, store: Store) -> Ticket:
    """Return to the room last hosted if its game goes on; otherwise make one."""
    place, fresh = f"hosted on {request.port}", request.rules.start(request.settings)
    ticket = tickets.find(place, request.side)
    if ticket is not None and (room := store.load(ticket.room)) is not None:
        referee = room.referee
        if not referee.finished and (referee.moves or referee.save() == fresh.save()):
            return ticket
    name = new_room_name()
    store.save([Room(name, fresh)])  # before a friend can make it with other settings
    return tickets.keep(place, request.side, Ticket(name))
