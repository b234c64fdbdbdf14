"""A match in a room, which the server referees."""

from dataclasses import dataclass

from engine import AutoResource, EngineError, Events, Outside, Transient, World, printable
from plugins.net import Network, Refused, StateArrived, Status

from ..match import Match
from ..options import Options
from ..profile import Profile
from ..referee import XiangqiReferee
from ..rules import Game
from .archive import Archive
from .program import set_opponent
from .table import Annotations, Mode, Notice, Play, Request, Retry, Table, sentence


@dataclass
class Room:
    """How to reach a room: the `url` to join, or else the `port` to host on."""

    side: str | None
    """None is whichever is free, or to a host Red."""
    clock: str | None
    url: str | None = None
    port: int = 0
    bind: str = ""

    def connect(self, network: Network) -> None:
        """Join or host it. A player who has had a seat there gets it back."""
        settings = {} if self.clock is None else {"clock": self.clock}
        if self.url is None:
            side = self.side or "red"
            network.host(XiangqiReferee, side, port=self.port, settings=settings, bind=self.bind)
        else:
            network.join(self.url, self.side or ("black", "red"), settings=settings)


@dataclass
class PrintedAddress(AutoResource, Transient):
    """The address that was last printed in the terminal."""

    address: str = ""


def play_online(world: World, room: Room) -> None:
    """Leave the present match for the one in a room."""
    waiting = XiangqiReferee.of(Game(), room.clock)
    world.run(_introduce)
    room.connect(network := world.resource(Network))
    room.side = network.side
    set_opponent(world, None, ())
    world.resource(Table).seat(room.side or "watch")
    world.resource(Match).follow(waiting.view(0))
    world.insert(room)
    world.insert(Archive())
    world.insert(Annotations())
    world.insert(Notice())
    world.insert(Mode.ONLINE)


def _introduce(network: Network, options: Options, profile: Profile | None) -> None:
    network.name = profile.name if profile else options.name or ""


def print_address(room: Room, network: Network, printed: PrintedAddress, outside: Outside) -> None:
    """Print the address of a hosted room once it is open, for the host to pass on."""

    def print_once() -> None:
        if printed.address != network.address:
            printed.address = network.address
            print(f"A friend can join at {printable(network.address)}", flush=True)

    if room.url is None and network.status is Status.ONLINE:
        outside.act(print_once)


def receive_state(
    states: Events[StateArrived],
    refusals: Events[Refused],
    network: Network,
    room: Room,
    match: Match,
    table: Table,
    notice: Notice,
) -> None:
    """Copy the server's latest state, and show its refusals."""
    if network.side not in (None, room.side):  # a seat was found, or the sides were swapped
        room.side = network.side
        table.seat(str(room.side))
    if network.status is Status.ONLINE:
        table.tags = {side.title(): name for side, name in network.names.items()}
    for arrived in list(states)[-1:]:
        offer, before = match.offer, (match.moves, match.result)
        try:
            match.follow(arrived.state)
        except EngineError as error:
            network.leave()
            network.status = Status.FAILED
            network.notice = sentence(f"that room holds no game of xiangqi: {error}")
        was_ours = offer is not None and offer.side in table.sides
        if was_ours and match.offer is None and before == (match.moves, match.result):
            notice.show("your offer was declined")
    for refused in refusals:
        notice.show(refused.message)


def send_requests(
    plays: Events[Play],
    requests: Events[Request],
    retries: Events[Retry],
    room: Room,
    match: Match,
    network: Network,
) -> None:
    """Send this tick's moves and requests. The network resends them until they are answered."""
    for _ in retries:
        room.connect(network)
    for play in plays:
        if play.after == match.game.moves:
            network.move(str(play.move))
    for request in requests:
        network.send(request.message)


def unconfirmed_move(network: Network, match: Match) -> str | None:
    """Return the move that is on its way to the server, if it would still be legal there."""
    for sent in network.outbox:
        in_time = sent.get("ply") == len(match.moves) and not match.finished
        if in_time and sent["move"] in map(str, match.game.position.legal_moves()):
            return str(sent["move"])
    return None
