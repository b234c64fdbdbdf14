"""The systems that pass requests from `Network` to the client's thread, and its updates back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from engine import AutoResource, Outside, Transient, World
from plugins.net.client.network import (
    HostRequest,
    JoinRequest,
    Network,
    Refused,
    Said,
    StateArrived,
    Status,
)
from plugins.net.protocol import CHAT, MAX_CHAT, MAX_NAME, plain_text

if TYPE_CHECKING:
    from plugins.net.client.thread import ClientThread
    from plugins.net.client.tickets import Tickets


class ClientHandle(AutoResource, Transient):
    """The live side of `Network`. It is reached only through `Outside`, so a replay has none."""

    def __init__(self) -> None:
        self._request: JoinRequest | HostRequest | None = None
        self._thread: ClientThread | None = None
        self._tickets: Tickets | None = None
        self._last_posted = 0

    @classmethod
    def create(cls, world: World) -> Self:
        """Make one that disconnects when the world closes."""
        connection = cls()
        world.on_close(connection.close)
        return connection

    def follow(self, network: Network, outside: Outside) -> None:
        """Connect to where `network` now wants to be, and post its new messages."""
        if network.request is not self._request:
            self._switch(network.request, outside)
        for message in network.outbox:
            if self._thread is not None and message["id"] > self._last_posted:
                self._thread.post(message)
                self._last_posted = message["id"]

    def updates(self) -> list[dict[str, Any]] | None:
        """Return what has happened since the last call, or None if nothing has."""
        return (self._thread.updates() or None) if self._thread and self._request else None

    def close(self) -> None:
        """Disconnect, and wait until the sockets are closed."""
        if self._thread is not None:
            self._thread.stop()
            self._thread.wait()

    def _switch(self, request: JoinRequest | HostRequest | None, outside: Outside) -> None:
        from plugins.net.client.thread import ClientThread
        from plugins.net.client.tickets import Tickets

        self._request, self._last_posted = request, 0
        if self._thread is not None:
            self._thread.stop()
        if request is not None:
            folder = outside.user_folder and outside.user_folder / "net"
            self._tickets = self._tickets or Tickets(folder)
            self._thread = ClientThread(request, self._tickets, folder, previous=self._thread)


def transmit(network: Network, connection: ClientHandle, outside: Outside) -> None:
    """Pass on what the game has asked of the network."""
    outside.act(lambda: connection.follow(network, outside))


def receive(network: Network, connection: ClientHandle, outside: Outside, world: World) -> None:
    """Bring `Network` up to date with what has arrived, and send the events."""
    transmit(network, connection, outside)  # updates of a room that was left must not get through
    for update in outside.fetch("net", connection.updates) or ():
        _apply_update(update, network, world)
    if network.outbox and network.status in (Status.OFFLINE, Status.FAILED):
        network.outbox = []
        world.send(Refused("offline", "there is no connection; join a room first"))


def _apply_update(update: dict[str, Any], network: Network, world: World) -> None:
    match update["type"]:
        case "status":
            network.status, network.notice = Status[update["status"]], update["notice"]
            network.error = update.get("code", "")
        case "address":
            network.address = update["address"]
        case "joined":
            network.side, network.can_chat = update["side"], update.get("chat", False)
        case "reseated":
            network.side = update["side"]
        case "seats":
            network.seats = update["seats"]
            names = update.get("names", {})
            network.names = {side: plain_text(name)[:MAX_NAME] for side, name in names.items()}
        case kind if kind == CHAT:
            name, text = plain_text(update["name"]), plain_text(update["text"])
            world.send(Said(update["side"], name[:MAX_NAME], text[:MAX_CHAT]))
        case "state":
            network.state = update
            world.send(StateArrived(update))
        case "error":
            world.send(Refused(update["code"], update["message"]))
    if update["type"] in ("ack", "error"):
        network.outbox = [sent for sent in network.outbox if sent["id"] != update.get("id")]
