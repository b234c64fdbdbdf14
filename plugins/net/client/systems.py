"""The systems that carry wishes from `Network` to the line, and news back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from engine import AutoResource, Outside, Transient, World
from plugins.net.client.network import Hosting, Network, Refused, StateArrived, Status, Visit

if TYPE_CHECKING:
    from plugins.net.client.line import Line
    from plugins.net.client.tickets import Tickets


class Switchboard(AutoResource, Transient):
    """The live side of `Network`. It is reached only through `Outside`, so a replay has none."""

    def __init__(self) -> None:
        self._plan: Visit | Hosting | None = None
        self._line: Line | None = None
        self._tickets: Tickets | None = None
        self._last_posted = 0

    @classmethod
    def create(cls, world: World) -> Self:
        """Make one that hangs up when the world closes."""
        switchboard = cls()
        world.on_close(switchboard.close)
        return switchboard

    def follow(self, network: Network, outside: Outside) -> None:
        """Connect to where `network` now wants to be, and post its new messages."""
        if network._plan is not self._plan:
            self._switch(network._plan, outside)
        for message in network.outbox:
            if self._line is not None and message["id"] > self._last_posted:
                self._line.post(message)
                self._last_posted = message["id"]

    def news(self) -> list[dict[str, Any]] | None:
        """Return what has happened since the last call, or None if nothing has."""
        return (self._line.news() or None) if self._line and self._plan else None

    def close(self) -> None:
        """Hang up, and wait until the sockets are closed."""
        if self._line is not None:
            self._line.hang_up()
            self._line.wait()

    def _switch(self, plan: Visit | Hosting | None, outside: Outside) -> None:
        from plugins.net.client.line import Line
        from plugins.net.client.tickets import Tickets

        self._plan, self._last_posted = plan, 0
        if self._line is not None:
            self._line.hang_up()
        if plan is not None:
            folder = outside.user_folder and outside.user_folder / "net"
            self._tickets = self._tickets or Tickets(folder)
            self._line = Line(plan, self._tickets, folder, previous=self._line)


def transmit(network: Network, switchboard: Switchboard, outside: Outside) -> None:
    """Pass on what the game has asked of the network."""
    outside.act(lambda: switchboard.follow(network, outside))


def receive(network: Network, switchboard: Switchboard, outside: Outside, world: World) -> None:
    """Bring `Network` up to date with what has arrived, and send the events."""
    transmit(network, switchboard, outside)  # news of a room that was left must not get through
    for news in outside.fetch("net", switchboard.news) or ():
        _take_in(news, network, world)
    if network.outbox and network.status in (Status.OFFLINE, Status.FAILED):
        network.outbox = []
        world.send(Refused("offline", "there is no connection; join a room first"))


def _take_in(news: dict[str, Any], network: Network, world: World) -> None:
    match news["type"]:
        case "status":
            network.status, network.notice = Status[news["status"]], news["notice"]
        case "address":
            network.address = news["address"]
        case "joined":
            network.side = news["side"]
        case "seats":
            network.seats = news["seats"]
        case "state":
            network.state = news
            world.send(StateArrived(news))
        case "error":
            world.send(Refused(news["code"], news["message"]))
    if news["type"] in ("ack", "error"):
        network.outbox = [sent for sent in network.outbox if sent["id"] != news.get("id")]
