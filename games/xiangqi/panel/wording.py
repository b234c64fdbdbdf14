"""The panel's text about the match."""

import math
from typing import NamedTuple

from plugins.net import Network, Status

from ..board.view import Board
from ..match import Match
from ..play.program import Opponent
from ..play.table import AS_RECORDED, Notice, Table
from ..rules import DRAW, Side, win_for

OFFERS = {"draw": "a draw", "takeback": "a take-back", "rematch": "a rematch"}
REASONS = {"time": "on time", AS_RECORDED: "as recorded", "move limit": "by the move limit"}
GETTING_READY = "The computer is getting ready, which is slow only the first time."
SEATS = {"present": "Connected", "away": "Disconnected", "free": "Seat free"}


class Line(NamedTuple):
    """Some words, and whether they call for attention."""

    text: str
    is_urgent: bool = False


def headline(match: Match, board: Board, table: Table, network: Network) -> Line:
    """Return the connection's trouble, or else the result, or else whose turn it is."""
    if network.status in (Status.CONNECTING, Status.RECONNECTING):
        return Line(f"{network.status.name.title()}...", network.status is Status.RECONNECTING)
    if network.status is Status.FAILED:
        return Line("Not connected", True)
    if match.finished:
        winner = next((side for side in Side if win_for(side) == match.result), None)
        how = REASONS.get(match.reason, f"by {match.reason}") if match.reason else ""
        return Line(f"{f'{winner.title()} wins' if winner else 'Draw'} {how}".strip())
    position = (board.game if board.ply is None else match.game).position
    turn = "Your move" if table.sides == (position.turn,) else f"{position.turn.title()} to move"
    return Line(f"Check! {turn}", True) if position.in_check else Line(turn)


def detail(
    match: Match, board: Board, table: Table, network: Network, opponent: Opponent, notice: Notice
) -> Line:
    """Return the text under the headline: any trouble, or else notices and offers."""
    if trouble := network.notice or opponent.fault:
        is_seated = network.status is Status.RECONNECTING and table.sides
        more = notice.text or ("Your seat and your moves are kept." if is_seated else "")
        return Line(f"{trouble}\n{more}".strip(), network.status is not Status.CONNECTING)
    lines = [notice.text]
    if offer := match.offer:
        what = OFFERS.get(offer.what, offer.what) + " with sides swapped" * offer.swap
        is_ours = table.sides == (offer.side,)
        lines += [
            f"You have offered {what}." if is_ours else f"{offer.side.title()} offers {what}."
        ]
    if opponent.is_loading:
        lines += [GETTING_READY]
    if board.in_variation:
        lines += [f"In a variation: {board.ply} of {len(board.line(match).moves)} moves played."]
    elif board.ply is not None:
        lines += [f"Looking back: {board.ply} of {len(match.moves)} moves played."]
    elif match.reason == AS_RECORDED:
        lines += ["Step back with the arrow keys, or move a piece to play on."]
    for side in Side:
        if network.seats.get(side) == "away" and not match.finished:
            lines += [f"{side.title()} has lost the connection, and keeps the seat."]
    if free := _free_seats(network):
        lines += [f"Waiting for {' and '.join(free)} to join."]
    return Line("\n".join(filter(None, lines)))


def invitation(network: Network) -> str:
    """Return the words above the room's address."""
    if network.status is not Status.ONLINE:
        return "The room is at"
    free = _free_seats(network)
    return f"A friend can join as {' or '.join(free)} at" if free else "A friend can watch at"


def player(side: Side, match: Match, table: Table, network: Network, opponent: Opponent) -> str:
    """Say who is in a seat."""
    name = table.tags.get(side.title()) or table.tags.get("White", "") * (side is Side.RED)
    if side in opponent.sides:
        name = f"Level {opponent.level}" if opponent.level else "Program"
        is_thinking = match.turn is side and not match.finished
        doing = "Stopped" if opponent.fault else "Thinking..." if is_thinking else ""
    elif table.sides == (side,):
        name, doing = name if network.names else "", "You"
    elif network.status is Status.ONLINE:
        seat = network.seats.get(side, "")
        doing = "" if name and seat == "present" else SEATS.get(seat, "")
    else:
        doing = ""
    return " · ".join(filter(None, (name, doing)))


def score(side: Side, match: Match) -> str:
    """Return a side's share of the result."""
    return "½" if match.result == DRAW else "1" if match.result == win_for(side) else "0"


def clock_face(seconds: float) -> str:
    """Return `1:05:00` or `9:58`, or in the last ten seconds `0:07.3`. It rounds up."""
    tenths = math.ceil(round(seconds * 10, 6))
    if tenths < 100:
        return f"0:{tenths / 10:04.1f}"
    minutes, whole = divmod(math.ceil(tenths / 10), 60)
    if minutes < 60:
        return f"{minutes}:{whole:02}"
    return f"{minutes // 60}:{minutes % 60:02}:{whole:02}"


def _free_seats(network: Network) -> list[str]:
    return [side.title() for side in Side if network.seats.get(side) == "free"]
